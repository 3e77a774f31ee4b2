# shellcheck shell=bash disable=SC2154

# apply_operator KUBECONFIG SECONDS installs config/ with the images last built, and waits for it.
apply_operator() {
  local kubectl=("$repo/bin/kubectl" --kubeconfig "$1" -n cleanroom-system) manifests
  manifests=$("$repo/hack/render" "$(<"$repo/bin/images/manager.name")" "$(<"$repo/bin/images/runner.name")")
  quietly "${kubectl[@]}" apply -f - <<<"$manifests"
  # kubectl wait fails at once on a CRD that has no conditions yet.
  await "$2" "${kubectl[@]}" wait crd -l app.kubernetes.io/name=cleanroom --for condition=Established ||
    die "the CRDs were not established"
  quietly "${kubectl[@]}" rollout status deployment/cleanroom-manager --timeout "$2s" || {
    "${kubectl[@]}" get pods >&2
    "${kubectl[@]}" events | tail -n 10 >&2
    "${kubectl[@]}" logs deployment/cleanroom-manager --tail 30 >&2 || true
    die "the manager did not become ready"
  }
}

# The cluster that runs straight on this host, from hack/node.
# shellcheck shell=bash disable=SC2154

state=$cache/cluster
api=127.0.0.1:16443

# The command line guards against a PID that has since been reused.
native_running() {
  [[ -s $state/pid ]] && grep -qzxF "$state/node/run" "/proc/$(<"$state/pid")/cmdline" 2>/dev/null
}

# exec_inside CMD... replaces this shell. The command dies with it, which nsenter alone does not see to.
exec_inside() {
  native_running || die "no cluster of hack/node is running: start one with 'CLEANROOM_CLUSTER=native make cluster'"
  local caller_path=$PATH
  # shellcheck source=/dev/null
  source "$state/env"
  PATH=$PATH:$caller_path KUBECONFIG=$state/pki/kubeconfig KUBECACHEDIR=$state/.kube/cache \
    exec nsenter --target "$(<"$state/pid")" --net --mount --pid --uts --ipc --wd="$PWD" setpriv --pdeathsig KILL "$@"
}

inside() (exec_inside "$@")
control() { inside "$state/node/control" "$state" "$@"; }
native_load() { inside "$state/node/import-image" <"$1"; }

native_up() {
  if native_running; then
    [[ $(<"$state/digest") == "$(node_digest)" ]] ||
      say "The running cluster was started from other node scripts; 'make cluster-down' first to use this checkout's."
  else
    native_start
  fi
  kubeconfig "$state/pki" $api | replace 600 "$repo/bin/kubeconfig"
  if ! await 120 node_settled || ! native_running; then
    tail -n 5 "$state/node.log" "$state"/log/* >&2
    die "the node did not start: see $state/node.log and $state/log"
  fi
  quietly "$repo/bin/kubectl" -n kube-system rollout status deployment/coredns --timeout=120s
  await 30 "$repo/bin/kubectl" get serviceaccount default
  control start kube-router
}

node_settled() { [[ -e $state/started ]] || ! native_running; }

native_start() {
  ((EUID == 0)) || die "without a Docker engine the cluster needs root, for its namespaces and cgroups"
  [[ $cache != /var/lib/* && $cache != /run/* ]] || die "the node hides /var/lib and /run: set CLEANROOM_CACHE elsewhere"
  native_down
  require_free_port "${api#*:}"
  prepare_node "$state" $api busybox
  say "Starting the cluster"
  detach "$state/node.log" env -i "$state/node/run" "$state"
  await 10 native_running || die "the node did not start: $(<"$state/node.log")"
}

native_down() {
  local group parent
  if native_running; then
    parent=$(awk '/^PPid/ { print $2 }' "/proc/$(<"$state/pid")/status")
    # The kernel ends a PID namespace with its first process, and the mounts go with the last.
    kill -KILL "$(<"$state/pid")"
    await 10 test ! -e "/proc/$parent" || true
  fi
  if [[ -e $state/cgroups ]]; then
    while read -r group; do
      await 60 remove_cgroup "$group" || die "could not remove the cgroup $group"
    done <"$state/cgroups"
  fi
  rm -rf --one-file-system "$state"
}

remove_cgroup() { [[ ! -d $1 ]] || find "$1" -depth -type d -delete; }

store_path() {
  local uid
  uid=$("$repo/bin/kubectl" -n cleanroom-system get pvc cleanroom-store -o 'jsonpath={.metadata.uid}' 2>/dev/null) ||
    uid=$(cat "$state/store-uid" 2>/dev/null) || die "the operator's volume does not exist: run 'make deploy'"
  # Remembered for tests that ask while the API server is down.
  echo "$uid" | replace 600 "$state/store-uid"
  echo "$state/volumes/$uid"
}

# The manager is not root, so file modes bind it. Unlike a remount, they also outlast its restart.
store_readonly() {
  local dir
  dir=$(store_path)
  case $1 in
  on) await 10 drop_write_access "$dir" ;;
  off) chmod -R u+w "$dir" && chmod 777 "$dir" ;;
  *) die "usage: hack/cluster store-readonly on|off" ;;
  esac
}

# Fails if the manager made a new folder meanwhile.
drop_write_access() { chmod -R a-w "$1" && [[ -z $(find "$1" -type d -perm /222) ]]; }

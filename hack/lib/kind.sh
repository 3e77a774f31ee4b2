# The cluster for hosts with a Docker engine.
# shellcheck shell=bash disable=SC2154

kind() { KUBECONFIG=$repo/bin/kubeconfig "$(tool kind)/bin/kind" "$@"; }
kind_running() { kind get clusters 2>/dev/null | grep -x cleanroom >/dev/null; }
kind_load() { kind load image-archive --name cleanroom "$1"; }
kind_down() { kind delete cluster --name cleanroom; }

kind_up() {
  kind_running || kind create cluster --name cleanroom --wait 2m --config - <<END
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
featureGates: {ImageVolume: true}
END
  kind export kubeconfig --name cleanroom
  kind_load "$("$repo/hack/image" busybox)"
}

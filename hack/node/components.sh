# Starts the node's programs and keeps them running.
# shellcheck shell=bash disable=SC2154

# supervise NAME CMD... restarts the command whenever it ends, except while stopped/NAME exists.
supervise() {
  while :; do
    if [[ ! -e stopped/$1 ]]; then
      "${@:2}" &
      echo $! >"pids/$1"
      wait $! || true
      rm -f "pids/$1"
    fi
    sleep 0.5
  done >>"log/$1" 2>&1 &
}

start() { supervise "$1" "$@"; }
until_ok() { until "$@" &>/dev/null; do sleep 0.3; done; }

# A socket file joins the two network namespaces.
start_relay() {
  supervise relay-host nsenter --net=/proc/self/fd/3 \
    socat -b 65536 "TCP-LISTEN:${API_LISTEN#*:},bind=${API_LISTEN%:*},fork,reuseaddr,nodelay,backlog=256" UNIX-CONNECT:/run/api.sock
  supervise relay-node socat -b 65536 UNIX-LISTEN:/run/api.sock,fork,unlink-early,backlog=256 TCP:127.0.0.1:6443,nodelay 3<&-
}

start_components() {
  local etcd=http://127.0.0.1:2379 archive
  start etcd --data-dir /var/lib/etcd --listen-client-urls $etcd --advertise-client-urls $etcd
  start containerd --config containerd.toml
  start kube-apiserver --etcd-servers $etcd --advertise-address "$node_ip" --service-cluster-ip-range "$service_cidr" \
    --tls-cert-file pki/server.crt --tls-private-key-file pki/server.key --client-ca-file pki/ca.crt \
    --service-account-issuer https://kubernetes.default.svc --service-account-key-file pki/tokens.key \
    --service-account-signing-key-file pki/tokens.key --authorization-mode RBAC --allow-privileged \
    --kubelet-client-certificate pki/admin.crt --kubelet-client-key pki/admin.key \
    --kubelet-preferred-address-types InternalIP --feature-gates ImageVolume=true,MutatingAdmissionPolicy=true \
    --runtime-config admissionregistration.k8s.io/v1beta1=true # Tests inject sidecars with a policy.

  until_ok ctr version
  for archive in images/*.tar; do "$here/import-image" <"$archive"; done
  until_ok kubectl get --raw /readyz

  start kube-controller-manager --kubeconfig "$KUBECONFIG" --leader-elect=false --root-ca-file pki/ca.crt \
    --service-account-private-key-file pki/tokens.key --flex-volume-plugin-dir /var/lib/volume-plugins
  start kube-scheduler --kubeconfig "$KUBECONFIG" --leader-elect=false
  start kubelet --kubeconfig "$KUBECONFIG" --config kubelet.yaml --node-ip "$node_ip"
  kubectl apply -f manifests
  until_ok kubectl get node "$node_name"

  # The zeroes keep kube-proxy away from settings that it shares with the host.
  start kube-proxy --kubeconfig "$KUBECONFIG" --proxy-mode iptables --cluster-cidr "$pod_cidr" --oom-score-adj 0 \
    --conntrack-max-per-core 0 --conntrack-tcp-timeout-established 0 --conntrack-tcp-timeout-close-wait 0
  start kube-router --kubeconfig "$KUBECONFIG" --hostname-override "$node_name" --service-cluster-ip-range "$service_cidr" \
    --run-firewall --run-router=false --run-service-proxy=false --enable-cni=false
  supervise provisioner "$here/provision-volumes" "$state/volumes"
}

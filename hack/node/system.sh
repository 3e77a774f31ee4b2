# The node's private view of the machine: mounts, sysctls and network.
# shellcheck shell=bash disable=SC2154

prepare_mounts() {
  local dir setting
  # unshare has cut propagation to the host; the kubelet wants it within the namespace.
  mount --make-rshared /
  mount -t proc proc /proc
  mount -t sysfs sysfs /sys
  mount -t tmpfs tmpfs /run
  for dir in var/lib var/log; do
    mkdir -p $dir && mount --bind $dir /$dir
  done
  # These have no namespace and the kubelet insists on their values, so it is shown plain files.
  mkdir /run/sysctl
  for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
    kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    echo "${setting#*=}" >"/run/sysctl/${setting//\//.}"
    mount --bind "/run/sysctl/${setting//\//.}" "/proc/sys/${setting%=*}"
  done
}

prepare_network() {
  echo "$node_name" >/proc/sys/kernel/hostname
  ip link set lo up
  # A bridge without an address of its own borrows a pod's, and changes it when that pod goes.
  ip link add cni0 address 02:00:0a:f4:00:01 type bridge
  ip address add "$node_ip/${pod_cidr#*/}" dev cni0
  ip link set cni0 up
  ip address add "$internet_ip/32" dev lo
  # There is no default route, and the node needs some route before it can reach a Service.
  ip route add "$service_cidr" dev cni0
  echo 1 >/proc/sys/net/ipv4/ip_forward
  echo 1 >/proc/sys/net/bridge/bridge-nf-call-iptables || {
    echo "Services and NetworkPolicy need the br_netfilter module: run 'modprobe br_netfilter'." >&2
    return 1
  }
}

# Configuration files of the node's programs. What is not set here has its stock value.
# shellcheck shell=bash disable=SC2154

write_config() {
  mkdir -p cni
  cat >cni/10-pods.conflist <<END
{"cniVersion": "1.0.0", "name": "pods", "plugins": [{
  "type": "bridge", "bridge": "cni0", "isGateway": true, "hairpinMode": true,
  "ipam": {"type": "host-local", "subnet": "$pod_cidr", "routes": [{"dst": "0.0.0.0/0"}]}}]}
END
  # Lowering an OOM score takes CAP_SYS_RESOURCE, which root lacks in some sandboxes.
  cat >containerd.toml <<END
version = 3
imports = []
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.nri.v1.nri"]
[plugins."io.containerd.cri.v1.images".pinned_images]
sandbox = "localhost/pause:1"
[plugins."io.containerd.cri.v1.runtime"]
restrict_oom_score_adj = true
disable_apparmor = true
[plugins."io.containerd.cri.v1.runtime".cni]
bin_dirs = ["$CNI_BIN"]
conf_dir = "$state/cni"
END
  cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: cgroupfs
failSwapOn: false
oomScoreAdj: 0
maxPods: 250
authentication:
  x509: {clientCAFile: "$state/pki/ca.crt"}
  anonymous: {enabled: false}
clusterDNS: [$dns_ip]
clusterDomain: cluster.local
resolvConf: ""
volumePluginDir: /var/lib/volume-plugins
# A collected image could not be pulled again, and the disk's free share is the host's affair.
imageGCHighThresholdPercent: 100
evictionHard: {memory.available: 100Mi}
featureGates: {ImageVolume: true, KubeletCrashLoopBackOffMax: true}
crashLoopBackOff: {maxContainerRestartPeriod: 1s}
END
}

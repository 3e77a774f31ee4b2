# Prepares the folder that hack/node/run works from, for this host or for the VM.
# shellcheck shell=bash disable=SC2154
source "$repo/hack/node/addresses.sh"

new_key() { openssl ecparam -name prime256v1 -genkey -noout -out "$1.key"; }

# issue NAME SUBJECT EXTENSION
issue() {
  new_key "$1"
  openssl req -new -key "$1.key" -subj "$2" |
    quietly openssl x509 -req -CA ca.crt -CAkey ca.key -CAcreateserial -days 365 -extfile <(echo "$3") -out "$1.crt"
}

# kubeconfig PKI_FOLDER HOST:PORT
kubeconfig() {
  cat <<END
apiVersion: v1
kind: Config
current-context: cleanroom
contexts:
  - name: cleanroom
    context: {cluster: cleanroom, user: admin}
clusters:
  - name: cleanroom
    cluster:
      server: https://$2
      certificate-authority-data: $(base64 -w0 "$1/ca.crt")
users:
  - name: admin
    user:
      client-certificate-data: $(base64 -w0 "$1/admin.crt")
      client-key-data: $(base64 -w0 "$1/admin.key")
END
}

make_pki() (
  mkdir -m 700 "$1" && cd "$1" || exit
  new_key tokens
  new_key ca
  openssl req -x509 -key ca.key -subj /CN=cleanroom-ca -days 365 -out ca.crt
  issue server /CN=kube-apiserver \
    "subjectAltName=IP:127.0.0.1,IP:$node_ip,IP:$api_service_ip,DNS:kubernetes.default.svc"
  issue admin /O=system:masters/CN=admin extendedKeyUsage=clientAuth
  # shellcheck disable=SC2094 # The function and the file only share a name.
  kubeconfig . 127.0.0.1:6443 >kubeconfig
)

node_digest() { cat "$repo"/hack/node/* "$repo"/hack/manifests/* | digest; }

# prepare_node FOLDER LISTEN_ADDRESS IMAGE... copies the scripts in, so the node outlives its checkout.
prepare_node() {
  local dir=$1 name path='' programs archive
  debian_install ca-certificates conntrack iproute2 ipset iptables openssl socat util-linux
  for name in kubernetes node containerd etcd kube-router; do
    programs=$(tool $name)
    path+=$programs/bin:
  done
  mkdir -p "$(dirname "$dir")" && mkdir -m 700 "$dir" "$dir/images"
  for name in pause coredns "${@:3}"; do
    archive=$("$repo/hack/image" "$name")
    cp "$archive" "$dir/images/$name.tar"
  done
  cp -r "$repo/hack/node" "$repo/hack/manifests" "$dir/"
  node_digest >"$dir/digest"
  make_pki "$dir/pki"
  printf '%s=%q\n' PATH "$path/usr/sbin:/usr/bin:/sbin:/bin" CNI_BIN "$(tool node)/lib/cni" API_LISTEN "$2" >"$dir/env"
}

require_free_port() {
  if (: <>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; then
    die "port $1 on 127.0.0.1 is taken. A machine holds one cluster: is one running with another CLEANROOM_CACHE?"
  fi
}

# write_kubectl leaves bin/kubectl, which ignores the caller's KUBECONFIG so that it never reaches
# another cluster by accident. --kubeconfig still overrides it.
write_kubectl() {
  local programs
  programs=$(tool kubernetes)
  mkdir -p "$repo/bin"
  printf '#!/bin/bash\nKUBECONFIG=%q KUBECACHEDIR=%q exec %q "$@"\n' \
    "$repo/bin/kubeconfig" "$repo/bin/.kube" "$programs/bin/kubectl" | replace 755 "$repo/bin/kubectl"
}

# replace MODE FILE writes standard input there in one step, since the file may be in use.
replace() { (umask 077 && cat >"$2.$$") && chmod "$1" "$2.$$" && mv "$2.$$" "$2"; }

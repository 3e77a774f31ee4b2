# Builds the VM's initramfs and disk in $vm.
# shellcheck shell=bash disable=SC2154

# A script that loads modules from Debian's unpacked kernel, on the host and in the guest alike.
modprobe_script() {
  printf '#!/bin/bash\nLD_LIBRARY_PATH=%q exec %q -C /dev/null -d %q -S %q "$@"\n' \
    "$kernel/usr/lib/x86_64-linux-gnu" "$kernel/bin/modprobe" "$kernel" "$(ls "$kernel/lib/modules")"
}

make_initramfs() {
  local dir=$vm/initramfs busybox module order=100
  busybox=$(tool busybox)/bin/busybox
  mkdir -p "$dir/modules"
  cp "$busybox" "$dir/busybox"
  cp "$repo/hack/guest/early-init" "$dir/init"
  for module in $(bash <(modprobe_script) --show-depends -a virtio_pci virtio_blk ext4 9p 9pnet_virtio |
    awk '$1 == "insmod" && !seen[$2]++ { print $2 }'); do
    cp "$module" "$dir/modules/$((order++))-${module##*/}"
  done
  (cd "$dir" && find . | "$busybox" cpio -o -H newc 2>/dev/null) >"$vm/initramfs.cpio"
  rm -r "$dir"
}

# make_disk packs $vm/root, which already holds the node's state. A real filesystem, since on tmpfs
# the files that a container writes would count as its memory.
make_disk() {
  local root=$vm/root name
  mkdir -p "$root"/{dev,etc,proc,run,sys,tmp,usr,var/lib,var/log} "$root$cache/tools"
  for name in bin sbin lib lib64; do ln -s usr/$name "$root/$name"; done
  ln -s /run "$root/var/run"
  for name in alternatives ld.so.cache os-release passwd group protocols services; do
    [[ ! -e /etc/$name ]] || cp -RH /etc/$name "$root/etc/"
  done
  echo '127.0.0.1 localhost' >"$root/etc/hosts"
  touch "$root/etc/resolv.conf"
  openssl rand -hex 16 >"$root/etc/machine-id"
  echo "$cache/tools" >"$root/tools-path"
  cp "$repo/hack/guest/init" "$root/init"
  modprobe_script | replace 755 "$root/modprobe"
  quietly mkfs.ext4 -O ^has_journal -d "$root" "$vm/disk" 8G
  rm -rf "$root"
}

# Debian packages, from the release and mirror that the host uses.
# shellcheck shell=bash disable=SC2154

# debian_install PACKAGE... installs on the host those that are missing.
debian_install() {
  command -v apt-get >/dev/null || { say "No apt-get here; assuming these are installed: $*" && return; }
  local package missing=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing ${missing[*]}"
  apt_update
  DEBIAN_FRONTEND=noninteractive quietly apt-get install -y --no-install-recommends "${missing[@]}"
}

# One unreachable third-party source must not stop us; a missing package fails later by name.
apt_update() { apt-get "$@" update >/dev/null 2>&1 || true; }

# private_apt ARG... is apt-get on an empty system with its own lists, so it needs no root.
private_apt() (
  local options=(-o "Dir::State::lists=$cache/apt/lists" -o Dir::State::status=/dev/null
    -o "Dir::Cache=$cache/apt" -o Debug::NoLocking=1 -o APT::Sandbox::User=root)
  mkdir -p "$cache"/apt/{lists,archives}/partial
  exec 7>"$cache/apt/lock" && flock 7
  [[ -n $(find "$cache/apt/updated" -mmin -60 2>/dev/null) ]] || { apt_update "${options[@]}" && touch "$cache/apt/updated"; }
  apt-get "${options[@]}" "$@"
)

# debian_unpack FOLDER PACKAGE... unpacks packages and their dependencies, and runs none of their scripts.
debian_unpack() {
  local root=$1 debs=$1.debs name deb
  rm -rf "$debs" && mkdir -p "$debs/partial"
  quietly private_apt -o "Dir::Cache::archives=$debs" install -y --download-only --no-install-recommends "${@:2}"
  for name in bin sbin lib lib64; do
    mkdir -p "$root/usr/$name" && ln -sfn "usr/$name" "$root/$name"
  done
  for deb in "$debs"/*.deb; do
    dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink -C "$root" \
      --exclude=./usr/share/{doc,man,info,locale,lintian}
  done
  rm -rf "$debs"
}

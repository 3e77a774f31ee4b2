# Paths and small functions shared by the scripts in hack/.
# shellcheck shell=bash disable=SC2034
set -euo pipefail
shopt -s inherit_errexit

repo=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=$(realpath -m "${CLEANROOM_CACHE:-$HOME/.cache/cleanroom}")
export CGO_ENABLED=0
PATH=$PATH:/usr/sbin:/sbin

say() { echo "$*" >&2; }
die() { say "error: $*" && exit 1; }
tool() { "$repo/hack/tool" "$1"; }
digest() { sha256sum | cut -c1-12; }

# quietly CMD... shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || { say "$output" && return 1; }
}

# await SECONDS CMD... repeats the command until it succeeds.
await() {
  local deadline=$((SECONDS + $1))
  until "${@:2}" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || return 1
    sleep 0.2
  done
}

# cached NAME CMD... prints the cache folder NAME, after `CMD... FOLDER` has filled it once.
# The marker comes last, so an interrupted install is redone. Renaming a finished folder into
# place would not do: conda packages have their prefix written into them.
cached() {
  local dir=$cache/$1
  if [[ ! -e $dir/.complete ]]; then
    mkdir -p "$(dirname "$dir")"
    (
      flock 8
      [[ ! -e $dir/.complete ]] || exit 0
      say "Preparing $1"
      rm -rf "$dir"
      "${@:2}" "$dir" >&2 8>&-
      touch "$dir/.complete"
    ) 8>"$dir.lock"
  fi
  echo "$dir"
}

# detach LOG CMD... starts a command that outlives us and holds none of our files, pipes or locks.
detach() (
  local fd
  for fd in "/proc/$BASHPID"/fd/*; do
    fd=${fd##*/}
    if ((fd > 2 && fd != 255)); then exec {fd}>&-; fi
  done
  setsid --fork "${@:2}" </dev/null >"$1" 2>&1
)

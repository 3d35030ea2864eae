# shellcheck shell=bash
# What these tests share. CTest sets SOURCE, BUILD, VERSION, CMAKE, CXX and NVCC.
set -euo pipefail

# Where archive.sh leaves the unpacked tree.
tree="$BUILD/tests/package/moved here"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  printf 'FAILED: %s\n' "$*" >&2
  exit 1
}

# expect STATUS PATTERN COMMAND...: the command exits with that status, and prints a matching line.
expect() {
  local status=0 printed
  printed=$("${@:3}" 2>&1) || status=$?
  if ((status != $1)) || ! grep -qE -- "$2" <<<"$printed"; then
    fail "${*:3}"$'\n'"should exit with $1 and print /$2/, but exits with $status:"$'\n'"$printed"
  fi
}

# bare [NAME=VALUE...] COMMAND...: with nothing of the build's environment.
bare() { env -i PATH="$tree/bin:/usr/bin:/bin" HOME="$work" "$@"; }

cmake() { "$CMAKE" "$@"; }
ctest() { "${CMAKE%/*}/ctest" "$@"; }

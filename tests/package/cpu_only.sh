#!/usr/bin/env bash
# The CPU tier with no CUDA: installed by itself, and fetched from a git URL by the example.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

# CMake looks in /usr/local/cuda whatever the path is, so it is told not to look at all.
configure() {
  bare CXX="$CXX" CUDACXX=/nowhere "$CMAKE" -G Ninja -DCMAKE_MAKE_PROGRAM="$(command -v ninja)" \
    -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON --no-warn-unused-cli "$@"
}

# try_example FOLDER OPTION...
try_example() {
  configure -S "$SOURCE/examples/consumer" -B "$1" -DLEDGER_CUDA=OFF "${@:2}"
  cmake --build "$1"
  expect 0 'balance 50, lowest -30' "$1/scan_on_cpu"
}

configure -S "$SOURCE" -B alone -DSCANLAB_CUDA=OFF
cmake --install alone --prefix installed >/dev/null
try_example found -DCMAKE_PREFIX_PATH="$work/installed"

mkdir repository
cp -r "$SOURCE"/{CMakeLists.txt,tools,core,reference_cpu} repository
bare git -C repository init --quiet --initial-branch main
bare git -C repository add .
bare git -C repository -c user.name=test -c user.email=test commit --quiet --message scanlab
try_example fetched -DSCANLAB_GIT_URL="file://$work/repository"

# The parent gets the same settings and flags either way, and installs nothing of scanlab's.
settings() { grep -E '^(BUILD|CMAKE_(BUILD|CUDA|CXX|EXPORT|POSITION))_' "$1/CMakeCache.txt" | grep -v INTERNAL; }
flags() { grep -E '^  (FLAGS|DEFINES) =' "$1/build.ninja"; }
diff <(settings found && flags found) <(settings fetched && flags fetched)
cmake --install fetched --prefix parent
[[ ! -e parent && ! -e fetched/compile_commands.json ]] || fail "scanlab left files in its parent"

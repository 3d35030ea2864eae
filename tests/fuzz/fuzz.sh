#!/usr/bin/env bash
# Usage: ./build.sh exec tests/fuzz/fuzz.sh TARGET [SECONDS [LIBFUZZER_FLAG...]]
# Fuzzes one reader. The build, the corpus and any finding go to build-fuzz, or SCANLAB_FUZZ_BUILD.
set -euo pipefail
cd "$(dirname "$0")/../.."

target=${1:-}
seeds=tests/fuzz/seeds
build=${SCANLAB_FUZZ_BUILD:-build-fuzz}
if [[ -z $target || ! -d $seeds/$target ]]; then
  echo "fuzz.sh: name a target: $(cd "$seeds" && echo *)" >&2
  exit 2
fi
if ! clang=$(command -v clang++-22 || command -v clang++); then
  echo "fuzz.sh: libFuzzer needs clang, which environment.yml has" >&2
  exit 3
fi

if [[ ! -f $build/build.ninja ]]; then
  # clang must use the standard library that the other libraries were built with.
  gcc_folder=$(dirname "$("${CXX:-g++}" -print-libgcc-file-name)")
  cmake -S . -B "$build" -G Ninja -DSCANLAB_WERROR=OFF -DCMAKE_CXX_COMPILER="$clang" \
    -DCMAKE_CXX_FLAGS="--gcc-install-dir=$gcc_folder"
fi
cmake --build "$build" --parallel "${SCANLAB_JOBS:-$(nproc)}" --target fuzzer

# The words that a reader knows are the short strings in its source.
case $target in
  ptx | fat_binary) sources=(verify/emulator/ptx verify/emulator/machine) ;;
  manifest) sources=(verify/grader/manifest.cpp verify/grader/formula.cpp) ;;
  results) sources=(cli/bench/json.cpp) ;;
  token) sources=(verify/emulator/host/options.cpp verify/testing/detail/test_case.hpp) ;;
  *) sources=(cli/io verify/files) ;;
esac
LC_ALL=C grep -rohE '"[-.:%_[:alnum:]]{2,40}"' "${sources[@]}" | sort -u >"$build/$target.dict"

mkdir -p "$build/corpus/$target"
SCANLAB_FUZZ_TARGET=$target exec "$build/bin/fuzzer" "$build/corpus/$target" "$seeds/$target" \
  -dict="$build/$target.dict" -max_total_time="${2:-600}" -timeout=20 -malloc_limit_mb=256 \
  -artifact_prefix="$build/$target-" -print_funcs=0 -print_final_stats=1 "${@:3}"

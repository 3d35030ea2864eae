#!/usr/bin/env bash
# Builds a copy of the installed example against the moved tree, and runs its tests.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

cp -r "$tree/share/doc/scanlab/examples/consumer" 'my project'
CUDACXX=$NVCC CUDAHOSTCXX=$CXX cmake -S 'my project' -B build -G Ninja \
  -DCMAKE_PREFIX_PATH="$tree" -DCMAKE_CUDA_ARCHITECTURES=90-virtual
cmake --build build --parallel 1
export SCANLAB_DEVICE=emulator
SCANLAB_COVERAGE=$PWD/lines.info expect 0 '100% tests passed.* out of 3' \
  ctest --test-dir build --output-on-failure
expect 0 '^SF:.*/my project/kernel.cu' cat lines.info
expect 0 '^SF:.*/optimized/scan.cuh' cat lines.info
expect 1 'conflicting-writes' "$tree/bin/scanlab" emulate build/kernel_test -- 'find_overdrawn*'

# With a barrier less, its test must fail and name the line.
sed -i '/and those before/d' 'my project/kernel.cu'
cmake --build build --parallel 1
SCANLAB_SARIF=$PWD/found.sarif expect 8 'kernel.cu:[0-9]+: thread' \
  ctest --test-dir build --output-on-failure -R kernel_test
expect 0 '"uri": "file:///.*/my%20project/kernel.cu"' cat found.sarif

# The lines that its reports offer are honoured by verify_inclusive_scan too. The sums are still wrong.
sed -n 's/.*"suppression": "\(.*\)",/\1/p' found.sarif >>'my project/scanlab.supp'
rm found.sarif
SCANLAB_SARIF=$PWD/found.sarif expect 8 'should be' \
  ctest --test-dir build --output-on-failure -R kernel_test
expect 0 '"results": \[\]' cat found.sarif

# The same tree serves a machine with no CUDA.
cmake -S 'my project' -B host -G Ninja -DCMAKE_PREFIX_PATH="$tree" -DLEDGER_CUDA=OFF \
  -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON
cmake --build host
expect 0 'balance 50, lowest -30' host/scan_on_cpu

#!/usr/bin/env bash
# The program's commands, from the moved tree.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

expect 0 "^scanlab $VERSION$" bare scanlab --version

echo 3 1 4 1 5 >numbers
expect 0 'The 3 tiers agree' bare scanlab run scan numbers
expect 0 'scan.html' bare scanlab show scan numbers --output scan.html
expect 0 'Hillis' cat scan.html

expect 1 'one_barrier_a_round.cu:[0-9]+: thread' \
  bare scanlab emulate "$tree/share/doc/scanlab/examples/faults/one_barrier_a_round.cu"

# A .cu file may include the installed headers.
cat >header.cu <<'END'
#include <scanlab/core/host_device.hpp>
SCANLAB_HOST_DEVICE int answer() { return 42; }
int main() { return answer(); }
END
expect 42 '' bare scanlab emulate header.cu

expect 0 'wrote' bare scanlab lab start hillis-steele lab
expect 1 '^FAIL' bare scanlab lab check lab
cp "$tree/share/scanlab/labs/hillis-steele/solution.cu" .
expect 0 'Score: ([0-9]+) / \1$' bare scanlab lab check solution.cu --lab hillis-steele

// The calls of Thrust that need an exception of the checkers. They are also in the quick suite.
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/unique.h>

#include "tests/emulator/programs/sweep/thrust_sweep.cuh"

void run_sweep() {
  SWEEP_THRUST(a.erase(unique(ALL(a)), a.end()));
  SWEEP_THRUST(n = unique_by_key(ALL(a), b.begin()).first - a.begin(); a.resize(n); b.resize(n));
  // Where nothing is dropped, a tile writes its last key again while the next tile reads that key.
  SWEEP_THRUST(sequence(ALL(a)); unique(ALL(a)));
  SWEEP_THRUST(sequence(ALL(a)); unique_by_key(ALL(a), b.begin()));
  SWEEP_THRUST(set_intersection(ALL(up), ALL(up2), out.begin()));
  SWEEP_THRUST_OF(wide, set_intersection(ALL(up), ALL(up2), out.begin()));
}

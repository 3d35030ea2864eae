#include "verify/emulator/machine/instructions/lanewise.hpp"

namespace scanlab::emulator {

void run_general(lane_function function, warp_state& warp, const ptx_instruction& instruction,
                 lane_mask lanes) {
  const auto source = [&](std::size_t i) {
    return i < instruction.sources.size() ? read_lanes(warp, instruction.sources[i])
                                          : per_lane<u64>{};
  };
  per_lane<u64> a = source(0);
  const per_lane<u64> b = source(1);
  const per_lane<u64> c = source(2);
  const per_lane<u64> d = source(3);
  for (const unsigned lane : each_lane(lanes)) {
    a[lane] = function(instruction, {a[lane], b[lane], c[lane], d[lane]});
  }
  write_lanes(warp, instruction.destinations[0], lanes, a);
}

}  // namespace scanlab::emulator

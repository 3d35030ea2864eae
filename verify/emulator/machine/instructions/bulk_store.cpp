// `st.bulk`, with which one thread clears a range of shared memory. To observers it is a run of
// plain stores of 8 bytes.
#include "verify/emulator/machine/execute/addressing.hpp"
#include "verify/emulator/machine/execute/faults.hpp"
#include "verify/emulator/machine/execute/spins.hpp"
#include "verify/emulator/machine/instructions/families.hpp"

namespace scanlab::emulator {
namespace {

void clear_range(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  constexpr u32 piece = sizeof(u64);
  constexpr u64 most_bytes = u64{1} << 24U;
  for (const unsigned lane : each_lane(lanes)) {
    const u64 size = warp.value(instruction.addresses[1], lane);
    if (size % piece != 0 || size > most_bytes) {
      raise_fault(warp, fault_kind::illegal_instruction, lane_bit(lane),
                  "st.bulk of " + counted(size, "byte") + "; it takes multiples of 8, to 16 MiB");
    }
    for (u64 done = 0; done < size; done += piece) {
      access_groups groups(warp, instruction, access_kind::store, piece, lane_bit(lane));
      groups.aim(instruction.addresses[0], instruction.space, done);
      while (groups.next()) groups.announce();
      store_bytes(groups.access.data[lane], 0, piece);
    }
  }
  note_change(warp, lanes);
}

semantics decode_bulk_store(decoder& input) {
  input.take(".weak");
  input.take_space();
  input.instruction.type = ptx_type::b64;
  input.address();
  input.extent();
  if (input.immediate() != 0) input.malformed("st.bulk can store only zeros");
  input.implied_source(0, ptx_type::b64);
  return clear_range;
}

}  // namespace

const rule& bulk_store_rule() {
  static constexpr rule bulk_store{"st", ptx_opcode::st, decode_bulk_store};
  return bulk_store;
}

}  // namespace scanlab::emulator

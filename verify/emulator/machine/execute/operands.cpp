#include "verify/emulator/machine/execute/operands.hpp"

#include "verify/emulator/machine/instructions/special_registers.hpp"

namespace scanlab::emulator {

u64 warp_view::value(const ptx_operand& operand, unsigned lane) const {
  switch (operand.kind) {
    case operand_kind::none:
      return 0;
    case operand_kind::predicate:
      return has_lane(truth(operand), lane) ? 1 : 0;
    case operand_kind::constant:
      return operand.value;
    case operand_kind::special:
      return special_value(*this, operand, lane);
    case operand_kind::frame:
      return frame[lane] + operand.value;
    case operand_kind::reg:
      break;
  }
  if (operand.bytes == sizeof(u64)) return row_of<u64>(*this, operand)[lane];
  return row_of<u32>(*this, operand)[lane] & low_bits(operand.bytes * 8);
}

lane_mask warp_view::truth(const ptx_operand& predicate) const {
  return read_predicate(*this, predicate);
}

void write_some_words(u32* __restrict row, lane_mask lanes, const u32* __restrict words) {
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const u32 chosen = (lanes & lane_bits[lane]) != 0 ? ~u32{0} : 0;
    row[lane] = (words[lane] & chosen) | (row[lane] & ~chosen);
  }
}

void write_some_words(u64* row, lane_mask lanes, const u64* words) {
  for (const unsigned lane : each_lane(lanes)) row[lane] = words[lane];
}

per_lane<u64> read_lanes(warp_state& warp, const ptx_operand& source) {
  if (source.kind == operand_kind::special) return read_special(warp, source);
  per_lane<u64> values;
  if (source.kind == operand_kind::constant) {
    values.fill(source.value);
  } else if (source.kind != operand_kind::reg) {
    for (unsigned lane = 0; lane < warp_size; ++lane) values[lane] = warp.value(source, lane);
  } else if (source.bytes == sizeof(u64)) {
    std::memcpy(values.data(), row_of<u64>(warp, source), sizeof values);
  } else {
    const u32* row = row_of<u32>(warp, source);
    const auto meaningful = static_cast<u32>(low_bits(source.bytes * 8));
    for (unsigned lane = 0; lane < warp_size; ++lane) values[lane] = row[lane] & meaningful;
  }
  return values;
}

void write_lanes(warp_state& warp, const ptx_operand& destination, lane_mask lanes,
                 const per_lane<u64>& values) {
  if (destination.kind == operand_kind::predicate) {
    for (const unsigned lane : each_lane(lanes)) write_lane(warp, destination, lane, values[lane]);
  } else if (destination.bytes == sizeof(u64)) {
    write_words(warp, destination, lanes, values);
  } else {
    per_lane<u32> words;
    for (unsigned lane = 0; lane < warp_size; ++lane) words[lane] = static_cast<u32>(values[lane]);
    write_words(warp, destination, lanes, words);
  }
}

void write_lane(warp_state& warp, const ptx_operand& destination, unsigned lane, u64 value) {
  if (destination.kind == operand_kind::predicate) {
    write_predicate(warp, destination, lane_bit(lane), value != 0 ? all_lanes : 0);
  } else if (destination.bytes == sizeof(u64)) {
    row_of<u64>(warp, destination)[lane] = value;
  } else {
    row_of<u32>(warp, destination)[lane] = static_cast<u32>(value);
  }
}

}  // namespace scanlab::emulator

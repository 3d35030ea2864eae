// Moves between registers, and between the generic address space and the others.
#include "verify/emulator/machine/address_map.hpp"
#include "verify/emulator/machine/instructions/families.hpp"
#include "verify/emulator/machine/instructions/lanewise.hpp"

namespace scanlab::emulator {
namespace {

/// In `ptx_instruction::mode`: `cvta.to`.
constexpr u8 from_generic = 1;

template <class T>
T same(T value) {
  return value;
}

void move_predicate(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  write_predicate(warp, instruction.destinations[0], lanes,
                  read_predicate(warp, instruction.sources[0]));
}

void move_anything(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  write_lanes(warp, instruction.destinations[0], lanes, read_lanes(warp, instruction.sources[0]));
}

u64 join_words(u32 low, u32 high) { return (u64{high} << 32U) | low; }

/// The sources laid end to end, and cut up again into the destinations.
void repack(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  std::array<per_lane<u64>, 2> joined{};
  unsigned offset = 0;
  for (const ptx_operand& source : instruction.sources) {
    const per_lane<u64> part = read_lanes(warp, source);
    per_lane<u64>& word = joined[offset / 64];
    for (unsigned lane = 0; lane < warp_size; ++lane) word[lane] |= part[lane] << (offset % 64);
    offset += source.bytes * 8;
  }
  offset = 0;
  for (const ptx_operand& destination : instruction.destinations) {
    per_lane<u64> part = joined[offset / 64];
    for (u64& value : part) value >>= offset % 64;
    write_lanes(warp, destination, lanes, part);
    offset += destination.bytes * 8;
  }
}

void convert_address(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  const u64 window = address_map::window_of(instruction.space);
  per_lane<u64> addresses = read_lanes(warp, instruction.sources[0]);
  for (u64& address : addresses) {
    // An address in a small space may have wrapped below zero, to come back by a later offset.
    const u64 in_space = window == 0 ? address : static_cast<u64>(sign_extend(address, 32));
    address = instruction.mode == from_generic ? address - window : in_space + window;
  }
  write_lanes(warp, instruction.destinations[0], lanes, addresses);
}

void test_space(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  for (const unsigned lane : each_lane(lanes)) {
    const u64 address = warp.value(instruction.sources[0], lane);
    state_space space = address_map::space_of(address);
    const device_allocation* allocation = warp.run->memory->find(address);
    if (allocation != nullptr && allocation->kind == allocation_kind::constant) {
      space = state_space::constant;
    }
    write_lane(warp, instruction.destinations[0], lane, space == instruction.space ? 1 : 0);
  }
}

// Rules.

semantics copy_of(const draft_instruction& draft) {
  const ptx_type type = draft.instruction.type;
  const operand_kind source = draft.sources[0].kind;
  if (type == ptx_type::pred) return move_predicate;
  if (source == operand_kind::special || source == operand_kind::frame ||
      draft.sources[0].bytes != size_of(type)) {
    return move_anything;
  }
  return by_word(type, []<class T>(T) { return &dense<same<T>>; });
}

/// The type and number of the parts that the next operand splits a value into.
std::pair<ptx_type, unsigned> parts_of(const decoder& input, ptx_type whole) {
  const ptx::operand& written = input.peek_operand();
  if (written.form != ptx::operand_form::vector || written.items.size() == 1) return {whole, 1};
  for (const ptx_type part : {ptx_type::b8, ptx_type::b16, ptx_type::b32, ptx_type::b64}) {
    if (size_of(part) * written.items.size() == size_of(whole)) {
      return {part, size_of(whole) / size_of(part)};
    }
  }
  input.malformed("the vector does not add up to the type");
}

semantics decode_vector_mov(decoder& input) {
  input.destinations(input.take_type(types::words | type_set{ptx_type::b32}), 4, fit::exact);
  input.special_vector();
  return repack;
}

semantics decode_mov(decoder& input) {
  if (input.take(".v4")) return decode_vector_mov(input);
  const ptx_type type = input.take_type(types::plain | type_set{ptx_type::pred, ptx_type::b128});
  const auto [result_part, results] = parts_of(input, type);
  input.destinations(result_part, results, fit::exact);
  const auto [source_part, sources] = parts_of(input, type);
  const bool whole = results == 1 && sources == 1 && type != ptx_type::b128;
  input.sources(source_part, sources, whole ? fit::any : fit::exact);
  if (whole) return copy_of(input.draft());
  return results == 1 && sources == 2 && size_of(type) == sizeof(u64) ? &dense<join_words>
                                                                      : &repack;
}

void require_space(decoder& input) {
  if (input.take_space() == state_space::generic) decoder::refuse("it names no state space");
}

semantics decode_cvta(decoder& input) {
  if (input.take(".to")) input.instruction.mode = from_generic;
  require_space(input);
  input.destination(input.take_type({ptx_type::u64}));
  input.source(ptx_type::u64, fit::any);
  const bool same_address = address_map::window_of(input.instruction.space) == 0;
  return same_address ? copy_of(input.draft()) : convert_address;
}

semantics decode_isspacep(decoder& input) {
  require_space(input);
  input.destination(input.instruction.type = ptx_type::pred);
  input.source(ptx_type::u64);
  return test_space;
}

/// A cache policy is a token that only hints take, so any value will do.
semantics decode_createpolicy(decoder& input) {
  input.destination(input.take_type({ptx_type::b64}));
  input.implied_source(0, ptx_type::b64);
  input.ignore_the_rest();
  return copy_of(input.draft());
}

constexpr auto rules = std::to_array<rule>({
    {"mov", ptx_opcode::mov, decode_mov},
    {"cvta", ptx_opcode::cvta, decode_cvta},
    {"isspacep", ptx_opcode::isspacep, decode_isspacep},
    {"createpolicy", ptx_opcode::mov, decode_createpolicy},
});

}  // namespace

std::span<const rule> move_rules() { return rules; }

}  // namespace scanlab::emulator

#include "verify/emulator/trace/data_flow.hpp"

namespace scanlab::emulator::trace {
namespace {

constexpr per_lane<origins> no_origins{};

std::uint64_t register_key(const warp_view& warp, const ptx_operand& operand) {
  return std::uint64_t{warp.slot} << 32 | operand.index;
}

/// These get their results from a later event, which must still see their sources.
bool is_deferred(ptx_opcode opcode) {
  using enum ptx_opcode;
  return opcode == atom || opcode == shfl || opcode == vote || opcode == match || opcode == redux;
}

}  // namespace

const per_lane<origins>& data_flow::of(const warp_view& warp, const ptx_operand& operand) const {
  if (!operand.is_register()) return no_origins;
  const auto known = registers_.find(register_key(warp, operand));
  return known == registers_.end() ? no_origins : known->second;
}

/// A `cp.async` has two addresses: where to, and then where from.
const per_lane<origins>& data_flow::of_address(const warp_view& warp,
                                               const memory_access& access) const {
  const std::span<const ptx_operand> addresses = access.instruction->addresses;
  if (addresses.empty()) return no_origins;
  return of(warp, access.kind == access_kind::load ? addresses.back() : addresses.front());
}

void data_flow::set(const warp_view& warp, const ptx_operand& operand, lane_mask lanes,
                    const per_lane<origins>& from) {
  if (!operand.is_register()) return;
  if (lanes == all_lanes && from == no_origins) {
    registers_.erase(register_key(warp, operand));
    return;
  }
  per_lane<origins>& held = registers_[register_key(warp, operand)];
  for (const unsigned lane : each_lane(lanes)) held[lane] = from[lane];
}

per_lane<origins> data_flow::of_result(const warp_view& warp, const ptx_instruction& instruction,
                                       lane_mask lanes) {
  const std::span<const ptx_operand> sources = instruction.sources;
  if (instruction.opcode == ptx_opcode::selp) {
    // A choice is made of what it chose. Between two constants, it is made of its condition.
    if (!sources[0].is_register() && !sources[1].is_register()) return of(warp, sources[2]);
    per_lane<origins> chosen = of(warp, sources[1]);
    const per_lane<origins>& first = of(warp, sources[0]);
    for (const unsigned lane : each_lane(warp.truth(sources[2]))) chosen[lane] = first[lane];
    return chosen;
  }
  per_lane<origins> all{};
  for (const ptx_operand& source : sources) {
    const per_lane<origins>& more = of(warp, source);
    if (&more == &no_origins) continue;
    for (const unsigned lane : each_lane(lanes)) all[lane] = sets_.unite(all[lane], more[lane]);
  }
  return all;
}

void data_flow::compute(const warp_view& warp, const ptx_instruction& instruction,
                        lane_mask lanes) {
  if (lanes == 0 || instruction.destinations.empty() || is_deferred(instruction.opcode)) return;
  const per_lane<origins> from = of_result(warp, instruction, lanes);
  for (const ptx_operand& result : instruction.destinations) set(warp, result, lanes, from);
}

void data_flow::exchange(const warp_view& warp, const warp_collective& collective) {
  const bool is_shuffle = collective.opcode == ptx_opcode::shfl;
  per_lane<origins> offered{};
  origins all = origins::none;
  for (const unsigned lane : each_lane(collective.lanes)) {
    const ptx_instruction& instruction = *collective.instructions[lane];
    if (!instruction.sources.empty()) offered[lane] = of(warp, instruction.sources[0])[lane];
    if (!is_shuffle) all = sets_.unite(all, offered[lane]);
  }
  per_lane<origins> received{};
  for (const unsigned lane : each_lane(collective.lanes)) {
    const std::span<const ptx_operand> results = collective.instructions[lane]->destinations;
    received[lane] = is_shuffle ? offered.at(collective.source_lanes[lane]) : all;
    for (std::size_t i = 0; i < results.size(); ++i) {
      set(warp, results[i], lane_mask{1} << lane, i == 0 ? received : no_origins);
    }
  }
}

void data_flow::access_local(const warp_view& warp, const memory_access& access) {
  const bool loads = access.kind == access_kind::load;
  const auto operands = loads ? access.instruction->destinations : access.instruction->sources;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const std::size_t bytes = access.size / operands.size();
    per_lane<origins> from = loads ? no_origins : of(warp, operands[i]);
    for (const unsigned lane : each_lane(access.lanes)) {
      for (std::size_t byte = i * bytes; byte < (i + 1) * bytes; ++byte) {
        origins& kept = locals_[{warp.slot, lane, access.addresses[lane] + byte}];
        if (loads) {
          from[lane] = sets_.unite(from[lane], kept);
        } else {
          kept = from[lane];
        }
      }
    }
    if (loads) set(warp, operands[i], access.lanes, from);
  }
}

}  // namespace scanlab::emulator::trace

#include "verify/emulator/checkers/unset_rules.hpp"

#include <bit>
#include <string_view>

#include "verify/emulator/checkers/code_flow.hpp"

namespace scanlab::emulator {
namespace {

constexpr std::uint64_t every_bit = ~std::uint64_t{0};
constexpr unsigned word_bits = 32;
constexpr std::uint64_t byte_mask = 0xff;

bool is_scalar_integer(ptx_type type) { return type >= ptx_type::b8 && type <= ptx_type::s64; }

std::uint64_t shifted_left(std::uint64_t bits, std::uint64_t count) {
  return count >= 64 ? 0 : bits << count;
}

/// No bit of a difference or of a product's low half depends on higher bits.
std::uint64_t from_lowest_bit_up(std::uint64_t bits) { return bits | (0 - bits); }

/// One source in one lane.
struct input {
  std::uint64_t value = 0;
  std::uint64_t unset = 0;

  [[nodiscard]] std::uint64_t least() const { return value & ~unset; }
  [[nodiscard]] std::uint64_t most() const { return value | unset; }
};

struct outcome {
  std::uint64_t unset = 0;
  bool computed = false;
};

constexpr outcome all_unset{every_bit, true};

/// One instruction in one lane.
class lane_operation {
 public:
  lane_operation(const unset_registers& registers, const warp_view& warp,
                 const ptx_instruction& instruction, unsigned lane)
      : registers_(registers), warp_(warp), instruction_(instruction), lane_(lane) {}

  [[nodiscard]] unset_part result() const {
    if (instruction_.opcode == ptx_opcode::selp && !part(2)) return part(at(2).value != 0 ? 0 : 1);
    const outcome made = apply_rule();
    unset_part blamed;
    for (std::size_t i = 0; i < instruction_.sources.size(); ++i) {
      if (!blamed || (part(i).computed && !blamed.computed)) blamed = part(i);
    }
    return {made.unset, blamed.origin, made.computed || blamed.computed, is_added_to(made)};
  }

 private:
  /// Whether the result is one unset value plus set ones, or a copy of such a sum.
  [[nodiscard]] bool is_added_to(const outcome& made) const {
    using enum ptx_opcode;
    const ptx_opcode opcode = instruction_.opcode;
    const auto is_term = [&](std::size_t i) { return !part(i).computed || part(i).added_to; };
    if (opcode == mov || opcode == cvt) return part(0).added_to;
    if (!made.computed) return false;
    if (opcode == fma || opcode == mad) return !part(0) && !part(1) && is_term(2);
    if (opcode == add && !part(0)) return is_term(1);
    return (opcode == add || opcode == sub) && !part(1) && is_term(0);
  }

  [[nodiscard]] unset_part part(std::size_t source) const {
    return registers_.read(instruction_.sources[source], lane_);
  }

  [[nodiscard]] input at(std::size_t source) const {
    const ptx_operand& operand = instruction_.sources[source];
    const std::uint64_t unset = part(source).bits;
    if (operand.kind == operand_kind::predicate) {
      return {has_lane(warp_.truth(operand), lane_), unset};
    }
    // The value of %tid or of a stack address is not at hand, and no rule needs it badly.
    const bool readable = operand.is_register() || operand.kind == operand_kind::constant;
    return {readable ? warp_.value(operand, lane_) : 1, unset};
  }

  [[nodiscard]] outcome apply_rule() const {
    using enum ptx_opcode;
    if (instruction_.opcode == mov) return {packed()};
    if (instruction_.opcode == selp) return same_either_way() ? outcome{} : all_unset;
    const bool is_logic = instruction_.type == ptx_type::pred;
    if ((!is_scalar_integer(instruction_.type) && !is_logic) || instruction_.saturate) {
      return all_unset;
    }
    switch (instruction_.opcode) {
      case not_:
      case cvta:
        return {at(0).unset};
      case and_:
        return {(at(0).unset | at(1).unset) & at(0).most() & at(1).most()};
      case or_:
        return {(at(0).unset | at(1).unset) & ~at(0).least() & ~at(1).least()};
      case xor_:
        return {at(0).unset | at(1).unset, true};
      case cvt:
        return converted();
      case shl:
      case shr:
        return shifted();
      case shf:
        return funnel_shifted();
      case prmt:
        return permuted();
      case bfe:
        return extracted();
      case bfi:
        return inserted();
      case add:
        return sum(at(0), at(1));
      case sub:
        return {from_lowest_bit_up(at(0).unset | at(1).unset), true};
      case neg:
        return {from_lowest_bit_up(at(0).unset), true};
      case mul:
        return product();
      case mad:
        return product_and_sum();
      case setp:
        return is_decided() ? outcome{} : all_unset;
      default:
        return all_unset;
    }
  }

  [[nodiscard]] std::uint64_t packed() const {
    const std::size_t count = instruction_.sources.size();
    const std::size_t piece_bits = 8 * size_of(instruction_.type) / count;
    std::uint64_t unset = 0;
    for (std::size_t i = 0; i < count; ++i) unset |= shifted_left(part(i).bits, i * piece_bits);
    return unset;
  }

  [[nodiscard]] bool same_either_way() const {
    return !part(0) && !part(1) && at(0).value == at(1).value;
  }

  [[nodiscard]] outcome converted() const {
    if (!is_scalar_integer(instruction_.source_type) || instruction_.sources.size() != 1) {
      return all_unset;
    }
    return {widened(widened(at(0).unset, instruction_.source_type), instruction_.type)};
  }

  /// A shift by whole bytes moves a field. Any other is arithmetic, such as `2 * x`.
  [[nodiscard]] outcome shifted() const {
    if (part(1)) return all_unset;
    const std::uint64_t count = at(1).value;
    const bool computes = count % 8 != 0;
    if (instruction_.opcode == ptx_opcode::shl) return {shifted_left(at(0).unset, count), computes};
    const std::uint64_t unset = widened(at(0).unset, instruction_.type);
    if (!is_signed(instruction_.type)) return {count >= 64 ? 0 : unset >> count, computes};
    const std::int64_t copied_down =
        static_cast<std::int64_t>(unset) >> std::min<std::uint64_t>(count, 63);
    return {static_cast<std::uint64_t>(copied_down), computes};
  }

  [[nodiscard]] std::uint64_t both_words() const { return at(1).unset << word_bits | at(0).unset; }

  [[nodiscard]] outcome funnel_shifted() const {
    if (part(2)) return all_unset;
    const std::uint64_t count = has_modifier(instruction_, ".clamp")
                                    ? std::min<std::uint64_t>(at(2).value, word_bits)
                                    : at(2).value % word_bits;
    return {has_modifier(instruction_, ".l.") ? both_words() << count >> word_bits
                                              : both_words() >> count};
  }

  [[nodiscard]] outcome permuted() const {
    if (part(2) || has_modifier(instruction_, ".b32.")) return all_unset;
    constexpr std::uint64_t spread_sign = 8;
    std::uint64_t unset = 0;
    for (unsigned byte = 0; byte < word_bits / 8; ++byte) {
      const std::uint64_t selector = at(2).value >> 4 * byte;
      std::uint64_t chosen = both_words() >> 8 * (selector % 8) & byte_mask;
      if ((selector & spread_sign) != 0) chosen = chosen >> 7U != 0 ? byte_mask : 0;
      unset |= chosen << 8 * byte;
    }
    return {unset};
  }

  [[nodiscard]] outcome extracted() const {
    const std::uint64_t first = at(1).value & byte_mask;
    if (part(1) || part(2) || first >= 64) return all_unset;
    const std::uint64_t field = low_bits(at(2).value & byte_mask);
    const std::uint64_t unset = widened(at(0).unset, instruction_.type) >> first & field;
    const bool sign_unset = is_signed(instruction_.type) && unset > field / 2;
    return {sign_unset ? unset | ~field : unset};
  }

  [[nodiscard]] outcome inserted() const {
    if (part(2) || part(3)) return all_unset;
    const std::uint64_t first = at(2).value & byte_mask;
    const std::uint64_t field = shifted_left(low_bits(at(3).value & byte_mask), first);
    return {(shifted_left(at(0).unset, first) & field) | (at(1).unset & ~field)};
  }

  /// Unset bits spread only as far as a carry can. A sum of fields that do not overlap only packs.
  [[nodiscard]] outcome sum(input a, input b) const {
    const std::uint64_t whole = bits_of_bytes(instruction_.destinations.front().bytes);
    const bool packs = (a.most() & b.most()) == 0 && (a.unset | b.unset) != whole;
    return {a.unset | b.unset | ((a.least() + b.least()) ^ (a.most() + b.most())), !packs};
  }

  /// Compilers also multiply by a power of two where they mean to shift.
  [[nodiscard]] outcome product() const {
    const input factor = part(1) ? at(0) : at(1);
    const std::uint64_t unset = widened((part(1) ? at(1) : at(0)).unset, instruction_.type);
    if (unset == 0 || factor.most() == 0) return {};
    if (has_modifier(instruction_, ".hi")) return all_unset;
    if (factor.unset != 0) return {from_lowest_bit_up(unset | factor.unset), true};
    const int shift = std::countr_zero(factor.value);
    if (!std::has_single_bit(factor.value)) return {from_lowest_bit_up(unset << shift), true};
    return {unset << shift, shift % 8 != 0};
  }

  [[nodiscard]] outcome product_and_sum() const {
    if (has_modifier(instruction_, ".hi")) return all_unset;
    const outcome multiplied = product();
    const ptx_type type = instruction_.type;
    const std::uint64_t value = widened(at(0).value, type) * widened(at(1).value, type);
    const outcome added = sum({value, multiplied.unset}, at(2));
    return {added.unset, added.computed || multiplied.computed};
  }

  /// Whether a comparison comes out the same for every value of the unset bits.
  [[nodiscard]] bool is_decided() const {
    if (instruction_.sources.size() != 2) return false;
    const std::uint64_t whole = bits_of_bytes(size_of(instruction_.type));
    // With the sign bit flipped, signed numbers compare as unsigned ones do.
    const std::uint64_t sign = is_signed(instruction_.type) ? whole / 2 + 1 : 0;
    const input a{(at(0).value & whole) ^ sign, at(0).unset};
    const input b{(at(1).value & whole) ^ sign, at(1).unset};
    const auto is_any_of = [&](std::initializer_list<std::string_view> names) {
      return std::ranges::any_of(names,
                                 [&](auto name) { return has_modifier(instruction_, name); });
    };
    if (is_any_of({".eq", ".ne"})) return ((a.value ^ b.value) & ~a.unset & ~b.unset) != 0;
    if (is_any_of({".lt", ".lo", ".ge", ".hs"})) {
      return a.most() < b.least() || a.least() >= b.most();
    }
    return a.most() <= b.least() || a.least() > b.most();
  }

  const unset_registers& registers_;
  const warp_view& warp_;
  const ptx_instruction& instruction_;
  unsigned lane_;
};

/// A `mov` with several destinations: 128 bits from two halves, or the pieces of one register.
void unpack(unset_registers& registers, const warp_view& warp, const ptx_instruction& move,
            unsigned lane) {
  const std::size_t count = move.destinations.size();
  const std::size_t piece_bytes = size_of(move.type) / count;
  const std::array halves{registers.read(move.sources.front(), lane),
                          registers.read(move.sources.back(), lane)};
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t first = i * piece_bytes;
    unset_part piece = halves[first / sizeof(std::uint64_t)];
    piece.bits >>= 8 * (first % sizeof(std::uint64_t));
    registers.write(warp, move.destinations[i], lane, piece);
  }
}

/// What every lane gets from a vote, a match or a redux.
unset_part combined(const unset_registers& registers, const warp_view& warp,
                    const warp_collective& collective) {
  lane_mask unset = 0;
  lane_mask true_lanes = 0;
  unset_part result;
  for (const unsigned lane : each_lane(collective.lanes)) {
    const ptx_operand& source = collective.instructions[lane]->sources.front();
    if (const unset_part part = registers.read(source, lane)) {
      unset |= lane_bit(lane);
      result = {every_bit, part.origin, true};
    } else if (collective.opcode == ptx_opcode::vote) {
      true_lanes |= warp.truth(source) & lane_bit(lane);
    }
  }
  if (collective.opcode != ptx_opcode::vote) return result;
  const ptx_instruction& vote = *collective.instructions[first_lane(collective.lanes)];
  const lane_mask false_lanes = collective.lanes & ~unset & ~true_lanes;
  if (has_modifier(vote, ".ballot")) result.bits = unset;
  if (has_modifier(vote, ".any") && true_lanes != 0) return {};
  if (has_modifier(vote, ".all") && false_lanes != 0) return {};
  return result;
}

}  // namespace

std::uint64_t widened(std::uint64_t bits, ptx_type type) {
  const std::uint64_t whole = bits_of_bytes(size_of(type));
  bits &= whole;
  return is_signed(type) && bits > whole / 2 ? bits | ~whole : bits;
}

void propagate(unset_registers& registers, const warp_view& warp,
               const ptx_instruction& instruction, unsigned lane) {
  if (instruction.opcode == ptx_opcode::mov && instruction.destinations.size() > 1) {
    return unpack(registers, warp, instruction, lane);
  }
  const unset_part result = lane_operation(registers, warp, instruction, lane).result();
  for (const ptx_operand& destination : instruction.destinations) {
    registers.write(warp, destination, lane, result);
  }
}

void propagate(unset_registers& registers, const warp_view& warp, const warp_collective& collective,
               const unset_part& from_absent_lane) {
  const bool shuffles = collective.opcode == ptx_opcode::shfl;
  per_lane<unset_part> results{};
  if (shuffles) {
    for (const unsigned lane : each_lane(collective.lanes)) {
      const unsigned source = collective.source_lanes[lane];
      const unset_part choice = registers.read(collective.instructions[lane]->sources[1], lane);
      if (choice) {
        results[lane] = {every_bit, choice.origin, true};
      } else if (has_lane(collective.lanes, source)) {
        results[lane] = registers.read(collective.instructions[source]->sources.front(), source);
      } else {
        results[lane] = from_absent_lane;
      }
    }
  } else if (collective.opcode != ptx_opcode::elect) {
    results.fill(combined(registers, warp, collective));
  }
  for (const unsigned lane : each_lane(collective.lanes)) {
    const std::span<const ptx_operand> destinations = collective.instructions[lane]->destinations;
    registers.make_set(warp, destinations, lane_bit(lane));
    registers.write(warp, destinations.front(), lane, results[lane]);
  }
}

}  // namespace scanlab::emulator

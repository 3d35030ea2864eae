// A warp's registers are rows of 32 words. A value of up to 4 bytes takes a 4-byte word, whose
// upper bits mean nothing if the value is narrower; an 8-byte value takes an 8-byte word, and two
// rows. A predicate is a lane mask in the first word of its row. Constants have rows too, so an
// instruction need not care which it was given.
#pragma once

#include <bit>
#include <type_traits>

#include "verify/emulator/machine/execute/state.hpp"

namespace scanlab::emulator {

template <class T>
using word_of = std::conditional_t<sizeof(T) == sizeof(u64), u64, u32>;

template <class T>
constexpr T from_word(word_of<T> word) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<T>(word);
  } else {
    return static_cast<T>(word);
  }
}

template <class T>
constexpr word_of<T> to_word(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::bit_cast<word_of<T>>(value);
  } else {
    return static_cast<word_of<T>>(value);
  }
}

/// `lane_bit` as a table, because loops over it vectorise where loops that shift do not.
inline constexpr per_lane<lane_mask> lane_bits = [] {
  per_lane<lane_mask> bits{};
  for (unsigned lane = 0; lane < warp_size; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

/// The lanes for which `test(lane)` holds, in a form that vectorises.
template <class Test>
lane_mask lanes_where(Test test) {
  lane_mask truth = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    truth |= lane_bits[lane] & (0U - static_cast<lane_mask>(test(lane)));
  }
  return truth;
}

template <class Word>
Word* row_of(const warp_view& warp, const ptx_operand& reg) {
  return reinterpret_cast<Word*>(warp.registers + reg.index * row_bytes);
}

/// Of a register or a constant.
template <class Word>
const Word* words_of(const warp_view& warp, const ptx_operand& source) {
  return source.lanes != nullptr ? reinterpret_cast<const Word*>(source.lanes)
                                 : row_of<Word>(warp, source);
}

inline lane_mask read_predicate(const warp_view& warp, const ptx_operand& source) {
  return *words_of<lane_mask>(warp, source) ^ (source.negated ? all_lanes : 0);
}

inline void write_predicate(warp_state& warp, const ptx_operand& destination, lane_mask lanes,
                            lane_mask truth) {
  lane_mask& bits = *row_of<lane_mask>(warp, destination);
  bits = (bits & ~lanes) | (truth & lanes);
}

void write_some_words(u32* row, lane_mask lanes, const u32* words);
void write_some_words(u64* row, lane_mask lanes, const u64* words);

template <class Word>
void write_words(warp_state& warp, const ptx_operand& destination, lane_mask lanes,
                 const per_lane<Word>& words) {
  Word* row = row_of<Word>(warp, destination);
  if (lanes == all_lanes) {
    std::memcpy(row, words.data(), sizeof words);
  } else {
    // A copy, so that the words need no place in memory when all lanes write.
    write_some_words(row, lanes, per_lane<Word>(words).data());
  }
}

// These take any kind of operand, and so are slower.
/// Zero-extended.
per_lane<u64> read_lanes(warp_state& warp, const ptx_operand& source);
void write_lanes(warp_state& warp, const ptx_operand& destination, lane_mask lanes,
                 const per_lane<u64>& values);
void write_lane(warp_state& warp, const ptx_operand& destination, unsigned lane, u64 value);

/// Splits lanes into groups of equal value, and calls `visit(group, value)` for each.
template <class Word, class Visit>
void each_group(const Word* values, lane_mask lanes, Visit visit) {
  while (lanes != 0) {
    const Word value = values[first_lane(lanes)];
    const lane_mask group =
        lanes & lanes_where([&](unsigned lane) { return values[lane] == value; });
    lanes &= ~group;
    visit(group, value);
  }
}

/// The same, by the value of a source.
template <class Visit>
void each_group(warp_state& warp, const ptx_operand& source, lane_mask lanes, Visit visit) {
  if (source.kind == operand_kind::constant) return visit(lanes, source.value);
  if (source.kind == operand_kind::reg && source.bytes == sizeof(u32)) {
    return each_group(row_of<u32>(warp, source), lanes, visit);
  }
  each_group(read_lanes(warp, source).data(), lanes, visit);
}

}  // namespace scanlab::emulator

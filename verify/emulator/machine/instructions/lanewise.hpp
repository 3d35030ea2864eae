// Most instructions are a function of one lane's sources. Two adapters make semantics of one:
//
//   dense<f>     for the common ones. f is inlined into a loop over all 32 lanes, which the
//                compiler vectorises. It also sees inactive lanes, so it must accept any input.
//   general<f>   for the rest. f gets the instruction and its sources' bits, and is called for each
//                active lane. That is slower to run, but costs nearly nothing to compile.
#pragma once

#include <utility>

#include "verify/emulator/machine/execute/operands.hpp"
#include "verify/emulator/machine/execute/wide_vectors.hpp"

namespace scanlab::emulator {

/// One source, as a value of type T in each lane.
template <class T>
class source_lanes {
 public:
  source_lanes(const warp_state& warp, const ptx_operand& source)
      : words_(words_of<word_of<T>>(warp, source)) {}
  T operator[](unsigned lane) const { return from_word<T>(words_[lane]); }

 private:
  const word_of<T>* words_;
};

template <>
class source_lanes<bool> {
 public:
  source_lanes(const warp_state& warp, const ptx_operand& source)
      : truth_(read_predicate(warp, source)) {}
  bool operator[](unsigned lane) const { return (truth_ & lane_bits[lane]) != 0; }

 private:
  lane_mask truth_;
};

/// A parameter of this type takes a source that the rule knows to be a constant. Processors shift
/// a whole vector by one amount far faster than each lane by its own.
struct uniform {
  u32 value;
};

template <>
class source_lanes<uniform> {
 public:
  source_lanes(const warp_state& /*warp*/, const ptx_operand& source)
      : constant_{static_cast<u32>(source.value)} {}
  uniform operator[](unsigned /*lane*/) const { return constant_; }

 private:
  uniform constant_;
};

template <auto Function, class Result, class... Sources>
void run_dense(Result (* /*signature*/)(Sources...), warp_state& warp,
               const ptx_instruction& instruction, lane_mask lanes) {
  const auto compute = [&](const source_lanes<Sources>... sources) {
    per_lane<word_of<Result>> results;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      results[lane] = to_word(Function(sources[lane]...));
    }
    write_words(warp, instruction.destinations[0], lanes, results);
  };
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    compute(source_lanes<Sources>(warp, instruction.sources[Index])...);
  }(std::index_sequence_for<Sources...>{});
}

template <auto Function>
SCANLAB_WIDE_VECTORS void dense(warp_state& warp, const ptx_instruction& instruction,
                                lane_mask lanes) {
  run_dense<Function>(Function, warp, instruction, lanes);
}

/// One lane's sources, zero-extended. Those that the instruction lacks are 0.
struct source_bits {
  u64 a;
  u64 b;
  u64 c;
  u64 d;
};

using lane_function = u64 (*)(const ptx_instruction&, const source_bits&);

void run_general(lane_function function, warp_state& warp, const ptx_instruction& instruction,
                 lane_mask lanes);

template <lane_function Function>
void general(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  run_general(Function, warp, instruction, lanes);
}

constexpr unsigned bits_in(ptx_type type) { return size_of(type) * 8; }

/// A value of the type, extended to 64 bits by its sign if it has one.
constexpr u64 extend(ptx_type type, u64 bits) {
  return is_signed(type) ? static_cast<u64>(sign_extend(bits, bits_in(type)))
                         : bits & low_bits(bits_in(type));
}

/// Calls `pick` with a value of the unsigned C++ type of this size: 2, 4 or 8 bytes.
template <class Pick>
semantics by_size(ptx_type type, Pick pick) {
  if (size_of(type) == sizeof(u64)) return pick(u64{});
  return size_of(type) == sizeof(u32) ? pick(u32{}) : pick(u16{});
}

/// The same, with the type's signedness.
template <class Pick>
semantics by_integer_type(ptx_type type, Pick pick) {
  if (!is_signed(type)) return by_size(type, pick);
  return by_size(type, [&]<class T>(T) { return pick(std::make_signed_t<T>{}); });
}

/// Where the lower bits of a result do not depend on the upper bits of its sources, 16-bit values
/// can use the code for 32.
template <class Pick>
semantics by_word(ptx_type type, Pick pick) {
  return size_of(type) == sizeof(u64) ? pick(u64{}) : pick(u32{});
}

}  // namespace scanlab::emulator

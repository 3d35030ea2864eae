// Shuffles, votes and the other instructions in which the lanes of a warp meet.
//
// Each lane names its partners in a mask, which is the instruction's last source. Lanes wait until
// all of those that are alive have come to the same operation with the same mask. They need not
// come to the same instruction, so each reads and writes the operands of its own.
#include <algorithm>

#include "verify/emulator/machine/execute/paths.hpp"
#include "verify/emulator/machine/execute/spins.hpp"
#include "verify/emulator/machine/instructions/families.hpp"
#include "verify/emulator/machine/instructions/floating.hpp"
#include "verify/emulator/machine/instructions/lanewise.hpp"
#include "verify/emulator/machine/instructions/waiting.hpp"

namespace scanlab::emulator {
namespace {

// `ptx_instruction::mode`, each in the order of its rule's modifiers.
enum class shuffle_mode : u8 { up, down, butterfly, index };
enum class vote_mode : u8 { all, any, uniform, ballot };
enum class match_mode : u8 { any, all };
enum class reduction : u8 { add, min, max, and_, or_, xor_ };

/// The paths that have met.
class meeting {
 public:
  meeting(warp_state& warp, std::span<const path> paths) : warp_(warp), paths_(paths) {
    for (const path& one : paths) lanes_ |= one.lanes;
  }

  [[nodiscard]] const ptx_instruction& instruction() const { return *paths_.front().at; }
  [[nodiscard]] lane_mask lanes() const { return lanes_; }

  /// Each lane's value of its own instruction's source. Absent lanes have nothing meaningful.
  template <class Word>
  [[nodiscard]] per_lane<Word> source(std::size_t index) const {
    per_lane<Word> values;
    std::memcpy(values.data(), words_of<Word>(warp_, instruction().sources[index]), sizeof values);
    for (const path& other : paths_.subspan(1)) {
      write_some_words(values.data(), other.lanes, words_of<Word>(warp_, other.at->sources[index]));
    }
    return values;
  }

  [[nodiscard]] lane_mask votes() const {
    lane_mask truth = 0;
    for (const path& one : paths_) truth |= read_predicate(warp_, one.at->sources[0]) & one.lanes;
    return truth;
  }

  void give(const per_lane<u32>& results) const {
    for (const path& one : paths_) write_words(warp_, one.at->destinations[0], one.lanes, results);
  }

  void give_all(u32 result) const {
    per_lane<u32> results;
    results.fill(result);
    give(results);
  }

  /// To the predicate that is the last destination, where there is one.
  void give_truth(lane_mask truth) const {
    for (const path& one : paths_) {
      const ptx_operand& last = one.at->destinations.back();
      if (last.kind == operand_kind::predicate) write_predicate(warp_, last, one.lanes, truth);
    }
  }

  void announce(const per_lane<u8>& source_lanes = {}) const {
    if (warp_.recording != 0) record_meeting(warp_, lanes_, false);
    if (warp_.run->followers.empty()) return;
    warp_collective event{instruction().opcode, paths_.front().awaits, lanes_, {}, source_lanes};
    for (const path& one : paths_) {
      for (const unsigned lane : each_lane(one.lanes)) event.instructions[lane] = one.at;
    }
    notify(*warp_.run, &observer::on_collective, warp_, event);
  }

 private:
  warp_state& warp_;
  std::span<const path> paths_;
  lane_mask lanes_ = 0;
};

/// `bounds` has the last lane of a segment, and above that the bits that number the segments.
/// Returns the lanes whose source is within bounds; the others are their own source.
template <shuffle_mode Mode>
lane_mask find_sources(const per_lane<u32>& distances, const per_lane<u32>& bounds,
                       per_lane<u8>& sources) {
  constexpr s32 lane_number = warp_size - 1;
  lane_mask in_bounds = 0;
  for (s32 lane = 0; lane <= lane_number; ++lane) {
    const s32 distance = static_cast<s32>(distances[lane]) & lane_number;
    const s32 segment_bits = static_cast<s32>(bounds[lane] >> 8U) & lane_number;
    const s32 first = lane & segment_bits;
    const s32 limit = first | (static_cast<s32>(bounds[lane]) & lane_number & ~segment_bits);
    s32 source = first | (distance & ~segment_bits);
    if constexpr (Mode == shuffle_mode::up) source = lane - distance;
    if constexpr (Mode == shuffle_mode::down) source = lane + distance;
    if constexpr (Mode == shuffle_mode::butterfly) source = lane ^ distance;
    const bool valid = Mode == shuffle_mode::up ? source >= limit : source <= limit;
    in_bounds |= lane_bits[lane] & (0U - static_cast<lane_mask>(valid));
    sources[lane] = static_cast<u8>(valid ? source : lane);
  }
  return in_bounds;
}

void shuffle(const meeting& lanes) {
  constexpr std::array finders{find_sources<shuffle_mode::up>, find_sources<shuffle_mode::down>,
                               find_sources<shuffle_mode::butterfly>,
                               find_sources<shuffle_mode::index>};
  per_lane<u8> sources;
  const lane_mask in_bounds =
      finders[lanes.instruction().mode](lanes.source<u32>(1), lanes.source<u32>(2), sources);
  lanes.announce(sources);
  per_lane<u32> offered = lanes.source<u32>(0);
  for (const unsigned absent : each_lane(~lanes.lanes())) offered[absent] = 0;
  per_lane<u32> results;
  for (unsigned lane = 0; lane < warp_size; ++lane) results[lane] = offered[sources[lane]];
  lanes.give(results);
  lanes.give_truth(in_bounds);
}

void vote(const meeting& lanes) {
  const lane_mask ayes = lanes.votes();
  const auto mode = static_cast<vote_mode>(lanes.instruction().mode);
  if (mode == vote_mode::ballot) return lanes.give_all(ayes);
  const bool all = ayes == lanes.lanes();
  const bool carried =
      mode == vote_mode::any ? ayes != 0 : all || (mode == vote_mode::uniform && ayes == 0);
  lanes.give_truth(carried ? all_lanes : 0);
}

template <class Word>
void match(const meeting& lanes) {
  const per_lane<Word> values = lanes.source<Word>(0);
  per_lane<u32> peers{};
  each_group(values.data(), lanes.lanes(), [&](lane_mask group, Word /*value*/) {
    for (const unsigned lane : each_lane(group)) peers[lane] = group;
  });
  if (static_cast<match_mode>(lanes.instruction().mode) == match_mode::any)
    return lanes.give(peers);
  const bool all_same = peers[first_lane(lanes.lanes())] == lanes.lanes();
  lanes.give_all(all_same ? lanes.lanes() : 0);
  lanes.give_truth(all_same ? all_lanes : 0);
}

/// The `mode` of a reduction of floats also has the flags of `min` and `max`.
u32 reduce_two_floats(const ptx_instruction& instruction, u32 a, u32 b) {
  const auto flags = static_cast<u8>(instruction.mode & (keeps_nan | drops_signs));
  const bool least = static_cast<reduction>(instruction.mode - flags) == reduction::min;
  const ptx_instruction choice{
      .opcode = least ? ptx_opcode::min : ptx_opcode::max, .type = ptx_type::f32, .mode = flags};
  return static_cast<u32>(float_result(choice, {a, b, 0, 0}));
}

u32 reduce_two(const ptx_instruction& instruction, u32 a, u32 b) {
  if (is_float(instruction.type)) return reduce_two_floats(instruction, a, b);
  const bool a_is_less =
      is_signed(instruction.type) ? static_cast<s32>(a) < static_cast<s32>(b) : a < b;
  switch (static_cast<reduction>(instruction.mode)) {
    case reduction::add:
      return a + b;
    case reduction::min:
      return a_is_less ? a : b;
    case reduction::max:
      return a_is_less ? b : a;
    case reduction::and_:
      return a & b;
    case reduction::or_:
      return a | b;
    default:
      return a ^ b;
  }
}

void reduce(const meeting& lanes) {
  const per_lane<u32> values = lanes.source<u32>(0);
  const unsigned first = first_lane(lanes.lanes());
  u32 total = values[first];
  // The value of a lone lane loses its sign too, or becomes the one NaN.
  if (is_float(lanes.instruction().type)) total = reduce_two(lanes.instruction(), total, total);
  for (const unsigned lane : each_lane(lanes.lanes() & ~lane_bit(first))) {
    total = reduce_two(lanes.instruction(), total, values[lane]);
  }
  lanes.give_all(total);
}

void elect(const meeting& lanes) {
  const unsigned leader = first_lane(lanes.lanes());
  lanes.give_all(leader);
  lanes.give_truth(lane_bit(leader));
}

void perform(const meeting& lanes) {
  const ptx_instruction& instruction = lanes.instruction();
  if (instruction.opcode == ptx_opcode::shfl) return shuffle(lanes);
  lanes.announce();
  switch (instruction.opcode) {
    case ptx_opcode::vote:
      return vote(lanes);
    case ptx_opcode::match:
      return instruction.type == ptx_type::b64 ? match<u64>(lanes) : match<u32>(lanes);
    case ptx_opcode::redux:
      return reduce(lanes);
    case ptx_opcode::elect:
      return elect(lanes);
    default:
      return;  // __syncwarp is the meeting itself.
  }
}

bool meet(const path& a, const path& b) {
  return a.status == path_status::at_collective && a.awaits == b.awaits &&
         a.at->opcode == b.at->opcode && a.at->mode == b.at->mode && a.at->type == b.at->type;
}

void arrive(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  bool some_wait = false;
  each_group(warp, instruction.sources.back(), lanes, [&](lane_mask group, u64 mask) {
    const path here{.at = &instruction, .lanes = group, .awaits = static_cast<lane_mask>(mask)};
    if ((here.awaits & warp.alive & ~group) == 0) return perform(meeting(warp, {&here, 1}));
    hold(warp, group, path_status::at_collective, here.awaits);
    some_wait = true;
  });
  if (some_wait) complete_collectives(warp);
}

void read_active_mask(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  per_lane<u32> results;
  results.fill(lanes);
  write_words(warp, instruction.destinations[0], lanes, results);
}

// Rules.

semantics take_mask(decoder& input) {
  input.require_one_of({".sync"});
  input.source(ptx_type::b32);
  return arrive;
}

semantics decode_shfl(decoder& input) {
  input.instruction.mode = input.require_one_of({".up", ".down", ".bfly", ".idx"});
  input.destination_and_predicate(input.take_type({ptx_type::b32}));
  for (int i = 0; i < 3; ++i) input.source(ptx_type::b32);
  return take_mask(input);
}

semantics decode_vote(decoder& input) {
  input.instruction.mode = input.require_one_of({".all", ".any", ".uni", ".ballot"});
  const bool ballot = static_cast<vote_mode>(input.instruction.mode) == vote_mode::ballot;
  input.destination(input.take_type({ballot ? ptx_type::b32 : ptx_type::pred}));
  input.source(ptx_type::pred);
  return take_mask(input);
}

semantics decode_match(decoder& input) {
  input.instruction.mode = input.require_one_of({".any", ".all"});
  input.destination_and_predicate(ptx_type::b32);
  input.source(input.take_type(types::long_bits));
  return take_mask(input);
}

semantics decode_float_redux(decoder& input) {
  u8& mode = input.instruction.mode;
  mode = static_cast<u8>(input.require_one_of({".min", ".max"}) == 0 ? reduction::min
                                                                     : reduction::max);
  if (input.take(".NaN")) mode |= keeps_nan;
  if (input.take(".abs")) mode |= drops_signs;
  input.operands(input.take_type({ptx_type::f32}), 1);
  return take_mask(input);
}

semantics decode_redux(decoder& input) {
  if (input.names_float_type()) return decode_float_redux(input);
  input.instruction.mode = input.require_one_of({".add", ".min", ".max", ".and", ".or", ".xor"});
  input.operands(input.take_type(types::words | type_set{ptx_type::b32}), 1);
  return take_mask(input);
}

semantics decode_elect(decoder& input) {
  input.destination_and_predicate(ptx_type::b32);
  return take_mask(input);
}

semantics decode_activemask(decoder& input) {
  input.destination(input.take_type({ptx_type::b32}));
  return read_active_mask;
}

constexpr auto rules = std::to_array<rule>({
    {"shfl", ptx_opcode::shfl, decode_shfl},
    {"vote", ptx_opcode::vote, decode_vote},
    {"match", ptx_opcode::match, decode_match},
    {"redux", ptx_opcode::redux, decode_redux},
    {"elect", ptx_opcode::elect, decode_elect},
    {"activemask", ptx_opcode::activemask, decode_activemask},
});

}  // namespace

lane_mask lanes_meeting(const warp_state& warp, const path& held) {
  lane_mask lanes = 0;
  for (const path& other : warp.others) lanes |= meet(other, held) ? other.lanes : 0;
  return lanes;
}

void complete_collectives(warp_state& warp) {
  for (const path held : warp.others) {  // A copy, as its own entry may be released.
    if (held.status != path_status::at_collective) continue;
    if ((held.awaits & warp.alive & ~lanes_meeting(warp, held)) != 0) continue;
    per_lane<path> met;
    std::size_t count = 0;
    for (path& other : warp.others) {
      if (!meet(other, held)) continue;
      met[count++] = other;
      release(warp, other);
    }
    perform(meeting(warp, {met.data(), count}));
  }
}

semantics decode_syncwarp(decoder& input) {
  input.instruction.opcode = ptx_opcode::bar_warp;
  return take_mask(input);
}

std::span<const rule> collective_rules() { return rules; }

}  // namespace scanlab::emulator

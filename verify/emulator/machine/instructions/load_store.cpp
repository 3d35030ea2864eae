// Loads, stores and fences. Memory is sequentially consistent here: a store is seen by all at once.
// What a weaker memory would allow is the observers' business, so they hear of every order and
// scope.
#include "verify/emulator/machine/execute/addressing.hpp"
#include "verify/emulator/machine/execute/coalesced.hpp"
#include "verify/emulator/machine/execute/spins.hpp"
#include "verify/emulator/machine/instructions/families.hpp"
#include "verify/emulator/machine/instructions/lanewise.hpp"

namespace scanlab::emulator {
namespace {

/// A .b128 value is two operands of 8 bytes.
u32 element_size(const ptx_instruction& instruction) {
  return std::min<u32>(size_of(instruction.type), sizeof(u64));
}

/// The dense loop is for the sake of the usual, whole warp.
template <class Visit>
void for_lanes(lane_mask lanes, Visit visit) {
  if (lanes == all_lanes) {
#pragma GCC unroll 4
    for (unsigned lane = 0; lane < warp_size; ++lane) visit(lane);
  } else {
    for (const unsigned lane : each_lane(lanes)) visit(lane);
  }
}

/// Calls `use` with a value of the element's C++ type and one of the register's word type.
template <class Use>
void with_types(u32 element_bytes, const ptx_operand& reg, Use use) {
  const auto with_word = [&](auto element) {
    reg.bytes == sizeof(u64) ? use(element, u64{}) : use(element, u32{});
  };
  switch (element_bytes) {
    case sizeof(u8):
      return with_word(u8{});
    case sizeof(u16):
      return with_word(u16{});
    case sizeof(u32):
      return with_word(u32{});
    default:
      return use(u64{}, u64{});
  }
}

/// Are the warp's bytes in memory laid out just as the register's are?
bool mirrors(const memory_access& access, std::span<const ptx_operand> registers) {
  return access.contiguous && registers.size() == 1 && access.size >= sizeof(u32) &&
         access.size == registers[0].bytes;
}

void copy_row(std::byte* to, const std::byte* from, u32 word_size) {
  std::memcpy(to, from, row_bytes);
  if (word_size == sizeof(u64)) std::memcpy(to + row_bytes, from + row_bytes, row_bytes);
}

void fill_register(warp_state& warp, const ptx_instruction& instruction, std::size_t element,
                   lane_mask lanes, const per_lane<std::byte*>& data) {
  const ptx_operand& reg = instruction.destinations[element];
  with_types(element_size(instruction), reg, [&]<class Element, class Word>(Element, Word) {
    Word* row = row_of<Word>(warp, reg);
    // Flipping the sign bit and subtracting it again extends the sign, with no branch.
    const Word sign = is_signed(instruction.type) && sizeof(Element) < sizeof(Word)
                          ? Word{1} << (8 * sizeof(Element) - 1)
                          : 0;
    for_lanes(lanes, [&data, row, sign, offset = element * sizeof(Element)](unsigned lane) {
      Element value{};
      std::memcpy(&value, data[lane] + offset, sizeof value);
      row[lane] = sizeof(Element) < sizeof(Word) ? (value ^ sign) - sign : value;
    });
  });
}

/// Copies what the group's lanes would load, and lets the observers replace it.
void offer_substitution(warp_state& warp, const memory_access& access,
                        std::span<std::byte> values) {
  for (const unsigned lane : each_lane(access.lanes)) {
    copy_access(&values[lane * access.size], access.data[lane], access.size);
  }
  notify(*warp.run, &observer::substitute_load, warp, access,
         values.first(warp_size * access.size));
}

void load(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  const std::size_t elements = instruction.destinations.size();
  const auto size = static_cast<u32>(elements * element_size(instruction));
  std::array<std::byte, warp_size * max_access_bytes> substitutes;
  access_groups groups(warp, instruction, access_kind::load, size, lanes);
  memory_access& access = groups.access;
  groups.aim(instruction.addresses[0], instruction.space);
  while (groups.next()) {
    if (access.space != state_space::param) groups.announce();
    const bool offered = warp.run->substitutes_loads && access.space == state_space::global;
    if (offered) offer_substitution(warp, access, substitutes);
    if (warp.recording != 0) record_reads(warp, access, offered ? substitutes.data() : nullptr);
    if (!offered) continue;
    for_lanes(access.lanes, [&](unsigned lane) { access.data[lane] = &substitutes[lane * size]; });
  }
  if (mirrors(access, instruction.destinations)) {
    return copy_row(row_of<std::byte>(warp, instruction.destinations[0]), access.data[0], size);
  }
  for (std::size_t i = 0; i < elements; ++i)
    fill_register(warp, instruction, i, lanes, access.data);
}

/// Nearly every warp starts with a few of these, and all its lanes read the same bytes.
void load_parameter(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  const std::span<const std::byte> parameters = warp.run->parameters;
  const u64 offset = instruction.addresses[0].value;
  const u32 size = size_of(instruction.type);
  if (offset % size != 0 || offset >= parameters.size() || size > parameters.size() - offset) {
    return load(warp, instruction, lanes);
  }
  per_lane<u64> values;
  values.fill(extend(instruction.type, load_bytes(&parameters[offset], size)));
  write_lanes(warp, instruction.destinations[0], lanes, values);
}

bool changes_memory(const warp_state& warp, const ptx_instruction& instruction, lane_mask lanes,
                    const per_lane<std::byte*>& data) {
  const u32 size = element_size(instruction);
  for (const unsigned lane : each_lane(lanes)) {
    for (std::size_t i = 0; i < instruction.sources.size(); ++i) {
      const u64 value = warp.value(instruction.sources[i], lane) & low_bits(8 * size);
      if (value != load_bytes(data[lane] + i * size, size)) return true;
    }
  }
  return false;
}

void store(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  const std::size_t elements = instruction.sources.size();
  const auto size = static_cast<u32>(elements * element_size(instruction));
  access_groups groups(warp, instruction, access_kind::store, size, lanes);
  groups.aim(instruction.addresses[0], instruction.space);
  while (groups.next()) groups.announce();

  const per_lane<std::byte*>& data = groups.access.data;
  if (warp.recording == 0 || changes_memory(warp, instruction, lanes, data))
    note_change(warp, lanes);
  warp.run->published = warp.run->published || instruction.synchronising;
  if (mirrors(groups.access, instruction.sources)) {
    return copy_row(data[0], words_of<std::byte>(warp, instruction.sources[0]), size);
  }
  for (std::size_t i = 0; i < elements; ++i) {
    const ptx_operand& source = instruction.sources[i];
    with_types(element_size(instruction), source, [&]<class Element, class Word>(Element, Word) {
      const Word* row = words_of<Word>(warp, source);
      for_lanes(lanes, [&data, row, offset = i * sizeof(Element)](unsigned lane) {
        const auto value = static_cast<Element>(row[lane]);
        std::memcpy(data[lane] + offset, &value, sizeof value);
      });
    });
  }
}

/// Between a register and coalesced words. Both pointers are to the first lane's word.
template <class Word>
void copy_words(void* to, const void* from, lane_mask lanes) {
  if (lanes == all_lanes) {
    std::memcpy(to, from, sizeof(per_lane<Word>));
    return;
  }
  for (const unsigned i : each_lane(lanes >> first_lane(lanes))) {
    std::memcpy(static_cast<Word*>(to) + i, static_cast<const Word*>(from) + i, sizeof(Word));
  }
}

template <class Word, class Address>
SCANLAB_WIDE_VECTORS bool load_coalesced(warp_state& warp, const ptx_instruction& instruction,
                                         lane_mask lanes) {
  const std::byte* words = coalesced_words<Word, Address>(warp, instruction.addresses[0], lanes);
  if (words == nullptr) return false;
  copy_words<Word>(row_of<Word>(warp, instruction.destinations[0]) + first_lane(lanes), words,
                   lanes);
  return true;
}

template <class Word, class Address>
SCANLAB_WIDE_VECTORS bool store_coalesced(warp_state& warp, const ptx_instruction& instruction,
                                          lane_mask lanes) {
  std::byte* words = coalesced_words<Word, Address>(warp, instruction.addresses[0], lanes);
  if (words == nullptr) return false;
  copy_words<Word>(words, words_of<Word>(warp, instruction.sources[0]) + first_lane(lanes), lanes);
  return true;
}

/// Observers and spin loops want each lane's address, which the short cut never works out.
bool is_unwatched(const warp_state& warp) {
  return warp.run->followers.empty() && warp.recording == 0;
}

template <class Word, class Address>
void load_word(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  if (is_unwatched(warp) && load_coalesced<Word, Address>(warp, instruction, lanes)) return;
  load(warp, instruction, lanes);
}

template <class Word, class Address>
void store_word(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  if (is_unwatched(warp) && store_coalesced<Word, Address>(warp, instruction, lanes)) {
    note_change(warp, lanes);
    warp.run->published = warp.run->published || instruction.synchronising;
    return;
  }
  store(warp, instruction, lanes);
}

void fence(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  notify(*warp.run, &observer::on_fence, warp, instruction, lanes);
}

void proxy_fence(warp_state& warp, const ptx_instruction& instruction, lane_mask lanes) {
  notify(*warp.run, &observer::on_proxy_fence, warp, instruction, lanes);
}

// Rules.

struct access_form {
  ptx_type type;
  unsigned elements;
  bool has_cache_policy;
};

access_form take_access_form(decoder& input) {
  input.take_space();
  input.take_order(memory_order::weak);
  input.take(".mmio");
  const access_form form{
      input.take_type(types::plain | types::bytes | type_set{ptx_type::b8, ptx_type::b128}),
      input.take_vector(), input.take_cache_hints()};
  if (form.elements * size_of(form.type) > max_access_bytes)
    input.malformed("the vector is too long");
  input.instruction.synchronising = input.instruction.order != memory_order::weak;
  return form;
}

/// If the access moves one whole register and may well be coalesced, calls `pick` with values of
/// its word's type and of its address's. Any other access gets `otherwise`.
template <class Pick>
semantics by_word_and_address(const draft_instruction& draft, std::span<const ptx_operand> values,
                              semantics otherwise, Pick pick) {
  const ptx_type type = draft.instruction.type;
  const ptx_operand& address = draft.addresses[0];
  if (values.size() != 1 || values[0].bytes != size_of(type) || size_of(type) < sizeof(u32) ||
      address.kind != operand_kind::reg) {
    return otherwise;
  }
  const state_space space = draft.instruction.space;
  if (space == state_space::shared && address.bytes == sizeof(u32)) {
    return by_word(type, [&](auto word) { return pick(word, u32{}); });
  }
  if (space == state_space::global && address.bytes == sizeof(u64)) {
    return by_word(type, [&](auto word) { return pick(word, u64{}); });
  }
  return otherwise;
}

semantics decode_ld(decoder& input) {
  input.take(".nc");
  const access_form form = take_access_form(input);
  input.destinations(form.type, form.elements, fit::wider);
  input.address();
  if (form.has_cache_policy) input.next_operand();
  const bool uniform_parameter = input.instruction.space == state_space::param &&
                                 input.draft().addresses[0].kind == operand_kind::constant &&
                                 input.draft().destinations.size() == 1;
  if (uniform_parameter) return load_parameter;
  return by_word_and_address(
      input.draft(), input.draft().destinations, load,
      []<class Word, class Address>(Word, Address) { return &load_word<Word, Address>; });
}

semantics decode_st(decoder& input) {
  const access_form form = take_access_form(input);
  input.address();
  input.sources(form.type, form.elements, fit::wider);
  if (form.has_cache_policy) input.next_operand();
  return by_word_and_address(
      input.draft(), input.draft().sources, store,
      []<class Word, class Address>(Word, Address) { return &store_word<Word, Address>; });
}

/// It orders one kind of access against another, which holds here anyway. Observers hear of the one
/// that bulk copies need.
semantics decode_proxy_fence(decoder& input) {
  if (!input.take_one_of({".async", ".async::generic"})) return decode_hint(input);
  input.take_space();
  decode_hint(input);
  return proxy_fence;
}

semantics decode_fence(decoder& input) {
  if (input.take_one_of({".proxy", ".mbarrier_init"})) return decode_proxy_fence(input);
  input.take_order(memory_order::acq_rel);
  return fence;
}

semantics decode_membar(decoder& input) {
  if (input.take(".proxy")) return decode_proxy_fence(input);
  input.instruction.order = memory_order::seq_cst;
  input.instruction.scope =
      static_cast<thread_scope>(input.require_one_of({".cta", ".gl", ".sys"}));
  return fence;
}

constexpr auto rules = std::to_array<rule>({
    {"ld", ptx_opcode::ld, decode_ld},
    {"st", ptx_opcode::st, decode_st},
    {"ldu", ptx_opcode::ld, decode_ld},
    {"fence", ptx_opcode::fence, decode_fence},
    {"membar", ptx_opcode::fence, decode_membar},
    {"prefetch", ptx_opcode::hint, decode_hint},
    {"prefetchu", ptx_opcode::hint, decode_hint},
    {"applypriority", ptx_opcode::hint, decode_hint},
    {"discard", ptx_opcode::hint, decode_hint},
});

}  // namespace

std::span<const rule> load_store_rules() { return rules; }

}  // namespace scanlab::emulator

#include "verify/emulator/machine/instructions/builtins.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>

#include "verify/emulator/machine/decode/symbols.hpp"
#include "verify/emulator/machine/execute/addressing.hpp"
#include "verify/emulator/machine/execute/faults.hpp"
#include "verify/emulator/machine/execute/spins.hpp"

namespace scanlab::emulator {
namespace {

/// The most that one string, or one field of a printf, may hold.
constexpr std::size_t max_text = std::size_t{1} << 20U;

/// The result, if there is one, is slot 0; the arguments follow.
u64 argument(const warp_state& warp, unsigned lane, unsigned slot, u32 size = sizeof(u64)) {
  const std::size_t offset =
      warp.frame[lane] + warp.next->function->frame_bytes + slot * argument_alignment;
  return load_bytes(&warp.stack[lane * warp.stack_stride + offset], size);
}

/// To observers, this is a store of the call's only source, which is a constant.
void give_result(warp_state& warp, const ptx_instruction& call, unsigned lane, u64 value) {
  access_groups groups(warp, call, access_kind::store, size_of(call.type), lane_bit(lane));
  groups.aim({.kind = operand_kind::frame, .value = call.function->frame_bytes},
             state_space::local);
  while (groups.next()) groups.announce();
  store_bytes(groups.access.data[lane], value, size_of(call.type));
}

std::string read_string(warp_state& warp, unsigned lane, u64 address, std::size_t most = max_text) {
  std::string text;
  while (text.size() < most) {
    const auto next = static_cast<char>(peek(warp, lane, address + text.size(), 1));
    if (next == '\0') break;
    text += next;
  }
  return text;
}

/// One lane's printf. Each conversion is rebuilt from checked parts and given to the C library.
class formatter {
 public:
  formatter(warp_state& warp, unsigned lane, u64 format, u64 arguments)
      : warp_(warp), lane_(lane), format_(read_string(warp, lane, format)), next_(arguments) {}

  std::string run() {
    while (position_ < format_.size()) {
      if (format_[position_] == '%') {
        convert();
      } else {
        output_ += format_[position_++];
      }
    }
    return output_;
  }

  [[nodiscard]] u32 arguments_used() const { return arguments_used_; }

 private:
  u64 take_argument(u32 size) {
    next_ = round_up(next_, size) + size;
    ++arguments_used_;
    return peek(warp_, lane_, next_ - size, size);
  }

  std::string take_while(const char* allowed) {
    const std::size_t start = position_;
    position_ = std::min(format_.find_first_not_of(allowed, start), format_.size());
    return format_.substr(start, position_ - start);
  }

  bool accept(char wanted) {
    const bool found = format_[position_] == wanted;
    position_ += found ? 1 : 0;
    return found;
  }

  int take_count() {
    constexpr auto most = static_cast<s64>(max_text);
    if (accept('*')) {
      return static_cast<int>(std::clamp(sign_extend(take_argument(sizeof(u32)), 32), -most, most));
    }
    s64 count = 0;
    for (const char digit : take_while("0123456789"))
      count = std::min(count * 10 + digit - '0', most);
    return static_cast<int>(count);
  }

  template <class T>
  void append(const std::string& conversion, int width, int precision, T value) {
    const int length = std::snprintf(nullptr, 0, conversion.c_str(), width, precision, value);
    if (length <= 0) return;
    const std::size_t start = output_.size();
    output_.resize(start + length);
    std::snprintf(&output_[start], length + 1, conversion.c_str(), width, precision, value);
  }

  void convert() {
    const std::size_t start = position_++;
    const std::string prefix = "%" + take_while("-+ #0") + "*.*";
    const int width = take_count();
    const int precision = accept('.') ? take_count() : -1;
    const std::string length = take_while("hlLjzt");
    const char letter = position_ < format_.size() ? format_[position_++] : '\0';
    const auto is_one_of = [&](std::string_view letters) {
      return letters.find(letter) != letters.npos;
    };
    const auto print = [&](const std::string& suffix, auto value) {
      append(prefix + suffix, width, precision, value);
    };
    if (is_one_of("diouxXc")) {
      const bool wide = !length.empty() && length[0] != 'h' && letter != 'c';
      if (wide) return print(std::string("ll") + letter, static_cast<long long>(take_argument(8)));
      print((length.starts_with('h') ? length.substr(0, length == "hh" ? 2 : 1) : "") + letter,
            static_cast<int>(take_argument(sizeof(u32))));
    } else if (is_one_of("eEfFgGaA")) {
      print({letter}, std::bit_cast<double>(take_argument(sizeof(double))));
    } else if (letter == 'p') {
      print("p", reinterpret_cast<void*>(take_argument(sizeof(u64))));
    } else if (letter == 's') {
      const u64 address = take_argument(sizeof(u64));
      const std::size_t most = precision < 0 ? max_text : static_cast<std::size_t>(precision);
      print("s", (address == 0 ? "(null)" : read_string(warp_, lane_, address, most)).c_str());
    } else {
      output_ += letter == '%' ? "%" : format_.substr(start, position_ - start);
    }
  }

  warp_state& warp_;
  unsigned lane_;
  std::string format_;
  u64 next_;
  std::size_t position_ = 0;
  u32 arguments_used_ = 0;
  std::string output_;
};

/// On a GPU, printf returns the number of arguments that it used, and -1 for a null format.
void call_printf(warp_state& warp, const ptx_instruction& call, lane_mask lanes) {
  for (const unsigned lane : each_lane(lanes)) {
    u64 result = ~u64{0};
    if (const u64 format = argument(warp, lane, 1); format != 0) {
      formatter text(warp, lane, format, argument(warp, lane, 2));
      (*warp.run->printer)(text.run());
      result = text.arguments_used();
    }
    give_result(warp, call, lane, result);
  }
  note_change(warp, lanes);
}

void call_assert_failure(warp_state& warp, const ptx_instruction& /*call*/, lane_mask lanes) {
  const unsigned lane = first_lane(lanes);
  const auto text = [&](unsigned slot) {
    return read_string(warp, lane, argument(warp, lane, slot));
  };
  raise_fault(warp, fault_kind::assertion, lanes,
              "Assertion `" + text(0) + "` failed (" + text(1) + ":" +
                  std::to_string(argument(warp, lane, 2, sizeof(u32))) + ")");
}

device_address allocate_or_null(device_memory& memory, u64 size) {
  try {
    return memory.allocate(size, allocation_kind::heap).address;
  } catch (const out_of_memory&) {
    return 0;
  }
}

void call_malloc(warp_state& warp, const ptx_instruction& call, lane_mask lanes) {
  for (const unsigned lane : each_lane(lanes)) {
    give_result(warp, call, lane, allocate_or_null(*warp.run->memory, argument(warp, lane, 1)));
  }
  note_change(warp, lanes);
}

/// What __nv_aligned_device_malloc calls. Every allocation is aligned to 64 KiB, so only a request
/// for more than that is refused.
void call_aligned_malloc(warp_state& warp, const ptx_instruction& call, lane_mask lanes) {
  for (const unsigned lane : each_lane(lanes)) {
    const u64 alignment = argument(warp, lane, 2);
    const bool possible = std::has_single_bit(alignment) && alignment <= u64{64} << 10U;
    give_result(warp, call, lane,
                possible ? allocate_or_null(*warp.run->memory, argument(warp, lane, 1)) : 0);
  }
  note_change(warp, lanes);
}

void call_free(warp_state& warp, const ptx_instruction& /*call*/, lane_mask lanes) {
  device_memory& memory = *warp.run->memory;
  forget_allocations(*warp.run);
  for (const unsigned lane : each_lane(lanes)) {
    const u64 address = argument(warp, lane, 0);
    if (address == 0) continue;
    const device_allocation* allocation = memory.nearest(address);
    const bool from_malloc = allocation != nullptr && allocation->address == address &&
                             allocation->kind == allocation_kind::heap;
    if (!from_malloc || allocation->freed()) {
      raise_fault(warp, fault_kind::illegal_instruction, lane_bit(lane),
                  "free of " + hex(address) + ", which " +
                      (from_malloc ? "is freed already" : "no malloc in a kernel returned"));
    }
    memory.free(address);
  }
  note_change(warp, lanes);
}

/// Each of these ends in an argument of 8 bytes.
constexpr u32 bytes_of_slots(u32 slots) { return (slots - 1) * argument_alignment + sizeof(u64); }

constexpr auto builtins = std::to_array<builtin>({
    {"vprintf", call_printf, ptx_type::b32, bytes_of_slots(3)},
    {"__assertfail", call_assert_failure, ptx_type::none, bytes_of_slots(5)},
    {"malloc", call_malloc, ptx_type::b64, bytes_of_slots(2)},
    {"__cuda_syscall_aligned_malloc", call_aligned_malloc, ptx_type::b64, bytes_of_slots(3)},
    {"free", call_free, ptx_type::none, bytes_of_slots(1)},
});

}  // namespace

const builtin& builtin_named(std::string_view name) {
  const auto* found = std::ranges::find(builtins, name, &builtin::name);
  if (found != builtins.end()) return *found;
  const bool device_runtime = name.starts_with("cuda") || name.starts_with("__cuda");
  throw unsupported(ptx::in_quotes(demangle(std::string(name))) +
                    (device_runtime ? " is part of the device runtime, and device-side launches "
                                      "are not emulated"
                                    : defined_nowhere));
}

}  // namespace scanlab::emulator

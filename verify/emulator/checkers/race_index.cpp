#include "verify/emulator/checkers/race_index.hpp"

#include <algorithm>
#include <optional>

#include "verify/emulator/machine/support.hpp"

namespace scanlab::emulator {
namespace {

/// A value as the GPU computes it, and as it would be if every step had 64 bits.
struct index_value {
  u64 actual = 0;
  u64 exact = 0;
};

u64 sign_extended(u64 value) { return static_cast<u64>(s64{static_cast<std::int32_t>(value)}); }

index_value given(u64 value, unsigned bytes) {
  return {value, bytes == sizeof(u32) ? sign_extended(value) : value};
}

std::optional<u64> result_of(ptx_opcode opcode, const std::array<u64, 3>& in) {
  switch (opcode) {
    case ptx_opcode::mov:
    case ptx_opcode::cvt:
    case ptx_opcode::cvta:
      return in[0];
    case ptx_opcode::add:
      return in[0] + in[1];
    case ptx_opcode::sub:
      return in[0] - in[1];
    case ptx_opcode::mul:
    case ptx_opcode::mad:
      return in[0] * in[1] + in[2];
    case ptx_opcode::shl:
      return in[0] << in[1] % 64;
    default:
      return std::nullopt;
  }
}

/// Runs the arithmetic before an access for one thread. It takes the nearest earlier write of each
/// register, which may be the wrong one, so the caller checks the outcome against the real address.
class index_replay {
 public:
  index_replay(const launch_view& launch, const thread_id& who) : launch_(launch), who_(who) {}

  std::optional<index_value> value_of(const ptx_operand& operand, const ptx_instruction& user) {
    if (operand.kind == operand_kind::constant) return given(operand.value, operand.bytes);
    if (operand.kind == operand_kind::special) return special(operand, user);
    if (operand.kind != operand_kind::reg || --steps_left_ < 0) return std::nullopt;
    const ptx_kernel& kernel = *launch_.kernel;
    for (std::size_t at = kernel.index_of(user); at-- > user.function->entry;) {
      if (overwrites(kernel.code[at], operand)) return run(kernel.code[at]);
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] std::optional<index_value> special(const ptx_operand& operand,
                                                   const ptx_instruction& user) const {
    for (const auto& [name, point] :
         {std::pair{"%tid", who_.thread}, std::pair{"%ctaid", who_.block},
          std::pair{"%ntid", launch_.shape.block}, std::pair{"%nctaid", launch_.shape.grid}}) {
      if (!has_modifier(user, name)) continue;
      return given(std::array{point.x, point.y, point.z}[operand.value % 3], sizeof(u64));
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<index_value> argument(const ptx_instruction& load) const {
    const ptx_operand& address = load.addresses.front();
    const unsigned bytes = size_of(load.type);
    if (load.space != state_space::param || address.kind != operand_kind::constant ||
        address.value > launch_.parameters.size() ||
        bytes > launch_.parameters.size() - address.value) {
      return std::nullopt;
    }
    return given(load_bytes(&launch_.parameters[address.value], bytes), bytes);
  }

  std::optional<index_value> run(const ptx_instruction& step) {
    const ptx_type type = step.opcode == ptx_opcode::cvt ? step.source_type : step.type;
    const unsigned bytes = size_of(type);
    std::array<u64, 3> actual{};
    std::array<u64, 3> exact{};
    if (step.destinations.size() != 1 || step.sources.size() > actual.size() || is_float(type) ||
        bytes > sizeof(u64) || std::min(bytes, size_of(step.type)) < sizeof(u32)) {
      return std::nullopt;
    }
    if (step.opcode == ptx_opcode::ld) return argument(step);
    for (std::size_t i = 0; i < step.sources.size(); ++i) {
      const std::optional<index_value> source = value_of(step.sources[i], step);
      if (!source) return std::nullopt;
      const bool extends = is_signed(type) && step.sources[i].bytes == sizeof(u32);
      actual[i] = extends ? sign_extended(source->actual) : source->actual;
      exact[i] = source->exact;
    }
    const std::optional<u64> result = result_of(step.opcode, actual);
    if (!result) return std::nullopt;
    return index_value{*result & low_bits(8 * step.destinations.front().bytes),
                       result_of(step.opcode, exact).value_or(0)};
  }

  const launch_view& launch_;
  thread_id who_;
  int steps_left_ = 256;
};

/// Where the access would have gone with 64 bits, if the replay finds where it did go.
std::optional<u64> exact_address(const race& found, access_stamp stamp) {
  const ptx_instruction& access = *found.sites[stamp].instruction;
  const ptx_operand& address = access.addresses.front();
  if (address.kind != operand_kind::reg) return std::nullopt;
  const std::optional<index_value> base =
      index_replay(*found.warp.block->launch, thread_of(found, stamp)).value_of(address, access);
  if (!base || base->actual + address.value != found.access.addresses[found.lane]) {
    return std::nullopt;
  }
  return base->exact + address.value;
}

}  // namespace

bool index_wrapped(const race& found) {
  const std::optional<u64> first = exact_address(found, found.first);
  const std::optional<u64> second = exact_address(found, found.second);
  return first && second && *first != *second;
}

}  // namespace scanlab::emulator

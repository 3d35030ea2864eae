#include "verify/emulator/machine/instructions/families.hpp"

#include <algorithm>

#include "verify/emulator/machine/execute/faults.hpp"

namespace scanlab::emulator {
namespace {

std::string why_missing(std::string_view opcode) {
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, opcode) != names.end();
  };
  if (is_one_of({"mma", "wmma", "wgmma", "ldmatrix", "stmatrix", "movmatrix", "tcgen05"})) {
    return "tensor cores are not emulated";
  }
  if (is_one_of({"tex", "tld4", "txq", "istypep", "suld", "sust", "sured", "suq"})) {
    return "textures and surfaces are not emulated";
  }
  if (is_one_of({"mapa", "getctarank", "clusterlaunchcontrol"})) return "clusters are not emulated";
  return "the emulator does not know this opcode";
}

const rule* find_in(std::span<const rule> rules, std::string_view opcode) {
  const auto found = std::ranges::find(rules, opcode, &rule::name);
  return found == rules.end() ? nullptr : &*found;
}

}  // namespace

const rule& find_rule(std::string_view opcode, bool on_floats) {
  if (const rule* found = on_floats ? find_in(float_rules(), opcode) : nullptr) return *found;
  for (const auto family : {move_rules, integer_rules, load_store_rules, comparison_rules,
                            bit_rules, control_rules, conversion_rules, collective_rules,
                            barrier_rules, atomic_rules, async_copy_rules, float_rules}) {
    if (const rule* found = find_in(family(), opcode)) return *found;
  }
  decoder::refuse(why_missing(opcode));
}

void refuse_to_run(warp_state& warp, const ptx_instruction& instruction, lane_mask /*lanes*/) {
  throw unsupported(place_of(*warp.run, instruction) + ": unsupported instruction " +
                    warp.run->kernel->refusals[instruction.target]);
}

semantics decode_hint(decoder& input) {
  input.instruction.opcode = ptx_opcode::hint;
  input.ignore_the_rest();
  return [](warp_state&, const ptx_instruction&, lane_mask) {};
}

}  // namespace scanlab::emulator

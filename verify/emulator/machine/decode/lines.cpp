#include "verify/emulator/machine/decode/lines.hpp"

#include <algorithm>

#include "verify/emulator/ptx/parser.hpp"

namespace scanlab::emulator {

void list_lines_of(const ptx::module_outline& module, line_counts& counts) {
  if (module.files.empty()) return;
  for (const ptx::function& function : module.functions) {
    if (!function.body) continue;
    const ptx::function_body body = ptx::parse_body(*function.body);
    std::vector<bool> is_listed(body.locations.size());
    for (const ptx::statement& statement : body.statements) {
      for (std::uint32_t at = statement.location; at != ptx::no_index && !is_listed[at];
           at = body.locations[at].inlined_at) {
        is_listed[at] = true;
        const auto file = module.files.find(body.locations[at].file);
        if (file != module.files.end()) counts[file->second].try_emplace(body.locations[at].line);
      }
    }
  }
}

void take_runs_of(const ptx_kernel& kernel, line_counts& counts) {
  if (kernel.runs.empty()) return;
  std::map<std::pair<std::string_view, std::uint32_t>, std::uint64_t> busiest;
  for (const ptx_instruction& instruction : kernel.code) {
    const std::uint64_t runs = kernel.runs[instruction.rank];
    for (const auto* at = instruction.location; at != nullptr && runs != 0; at = at->inlined_at) {
      std::uint64_t& most = busiest[{at->file, at->line}];
      most = std::max(most, runs);
    }
  }
  for (const auto& [place, runs] : busiest) counts[std::string(place.first)][place.second] += runs;
  std::ranges::fill(kernel.runs, 0);
}

}  // namespace scanlab::emulator

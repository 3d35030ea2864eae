#include "verify/emulator/machine/decode/linker.hpp"

#include <algorithm>

#include "verify/emulator/machine/decode/decoder.hpp"
#include "verify/emulator/machine/decode/provenance.hpp"
#include "verify/emulator/machine/decode/spin_loops.hpp"
#include "verify/emulator/machine/decode/symbols.hpp"
#include "verify/emulator/machine/errors.hpp"
#include "verify/emulator/ptx/parser.hpp"

namespace scanlab::emulator {
namespace {

constexpr u64 max_parameter_bytes = 32764;
constexpr u64 max_static_shared_bytes = u64{1} << 20U;
constexpr u64 max_portable_shared_bytes = u64{48} << 10U;
constexpr u64 max_constant_bytes = u64{64} << 10U;
constexpr u64 max_shared_variables = 4096;
constexpr std::size_t max_functions = 20'000;

/// One function on its way into the kernel.
struct unit {
  const ptx::function* header = nullptr;
  module_image* image = nullptr;  ///< The part that defines it.
  ptx::function_body body;
  std::vector<std::size_t> callees;
  draft_function draft;
};

const ptx::operand* call_target(const ptx::statement& call) {
  const auto target =
      std::ranges::find(call.operands, ptx::operand_form::name, &ptx::operand::form);
  return target == call.operands.end() ? nullptr : &*target;
}

class linker {
 public:
  linker(module_image& image, ptx_kernel& kernel)
      : image_(image), symbols_{&image, kernel}, kernel_(kernel) {}

  void link(const ptx::function& entry) {
    kernel_.name = entry.name;
    kernel_.architecture = image_.outline().architecture;
    kernel_.register_rows = sink_rows;
    read_attributes(entry);
    lay_out_parameters(entry);
    gather_functions(entry);
    lay_out_shared_memory();
    check_static_memory();
    const std::vector<std::size_t> order = callees_first();
    for (const std::size_t function : order) decode(function);
    measure_stack(order);
    join();
  }

 private:
  void read_attributes(const ptx::function& entry) {
    for (const auto& [name, values] : entry.attributes) {
      const auto extent = [&](std::size_t i) {
        return static_cast<u32>(i < values.size() ? values[i] : 1);
      };
      const dimensions shape{extent(0), extent(1), extent(2)};
      if (name == ".maxntid") {
        kernel_.max_threads = static_cast<u32>(shape.count());
      } else if (name == ".reqntid") {
        kernel_.required_block = shape;
      } else if (name != ".minnctapersm" && name != ".maxnreg" && name != ".maxclusterrank") {
        const bool cluster = name.find("cluster") != std::string_view::npos;
        throw unsupported("unsupported directive " + ptx::in_quotes(name) + " on " +
                          demangle(kernel_.name) + " at PTX line " + std::to_string(entry.line) +
                          (cluster ? ": clusters are not emulated" : ""));
      }
    }
  }

  void lay_out_parameters(const ptx::function& entry) {
    for (const ptx::declaration& declared : entry.parameters) {
      const u64 offset = round_up(kernel_.parameter_bytes, alignment_of(declared));
      if (offset + size_of(declared) > max_parameter_bytes) {
        ptx::malformed(declared.line, "a kernel's parameters take more than 32764 bytes");
      }
      const auto size = static_cast<u32>(size_of(declared));
      kernel_.parameters.push_back({std::string(declared.name), static_cast<u32>(offset), size});
      kernel_.parameter_bytes = static_cast<u32>(offset) + size;
    }
  }

  std::size_t add_function(const ptx::function& header, ptx::excerpt body) {
    const auto [known, is_new] = unit_of_.try_emplace(&header, units_.size());
    if (!is_new) return known->second;
    if (units_.size() == max_functions) throw unsupported("a kernel calls over 20000 functions");
    const unit& added =
        units_.emplace_back(unit{&header, &image_.home_of(header), ptx::parse_body(body)});
    // Each function ends in an added `ret`, so that no lane can run off its end.
    const u32 entry = kernel_.functions.empty() ? 0 : kernel_.functions.back().end;
    symbols_.functions[&header] = &kernel_.functions.emplace_back(
        ptx_function{.name = std::string(header.name),
                     .entry = entry,
                     .end = entry + static_cast<u32>(added.body.statements.size()) + 1,
                     .address = image_.address_of(header)});
    for (const ptx::declaration& declared : added.body.declarations) {
      if (declared.space != ".local") continue;
      symbols_.frame_alignment = std::max(symbols_.frame_alignment, alignment_of(declared));
    }
    return known->second;
  }

  void add_callee(unit& caller, const ptx::function& callee) {
    if (callee.body && !callee.is_kernel) {
      caller.callees.push_back(add_function(callee, *callee.body));
    }
  }

  /// A pointer may have come from another kernel, so it may name any function that takes as many
  /// arguments.
  void add_indirect_callees(unit& caller, const ptx::statement& call) {
    std::size_t arguments = 0;
    for (const ptx::operand& list : call.operands) arguments += list.items.size();
    for (module_image* part : image_.parts()) {
      for (const ptx::function& callee : part->outline().functions) {
        if (callee.results.size() + callee.parameters.size() == arguments)
          add_callee(caller, *part->function(callee.name));
      }
    }
  }

  void gather_functions(const ptx::function& entry) {
    add_function(entry, entry.body.value_or(ptx::excerpt{}));
    for (std::size_t done = 0; done < units_.size();) {
      unit& caller = units_[done++];
      for (const ptx::statement& statement : caller.body.statements) {
        const ptx::operand* target = statement.opcode == "call" ? call_target(statement) : nullptr;
        if (target == nullptr) continue;
        if (const ptx::function* callee = caller.image->function(target->name)) {
          add_callee(caller, *callee);
        } else {
          add_indirect_callees(caller, statement);
        }
      }
    }
  }

  static void find_shared_variables(module_image& image, const std::vector<ptx::operand>& operands,
                                    std::vector<const ptx::declaration*>& found) {
    for (const ptx::operand& operand : operands) {
      find_shared_variables(image, operand.items, found);
      const ptx::declaration* variable = image.declaration(operand.name);
      if (variable != nullptr && variable->space == ".shared") found.push_back(variable);
    }
  }

  [[nodiscard]] std::vector<const ptx::declaration*> shared_variables() const {
    std::vector<const ptx::declaration*> found;
    for (const unit& function : units_) {
      for (const ptx::declaration& declared : function.body.declarations) {
        if (declared.space == ".shared") found.push_back(&declared);
      }
      for (const ptx::statement& statement : function.body.statements) {
        find_shared_variables(*function.image, statement.operands, found);
      }
    }
    return found;
  }

  /// Each array starts in bank 0, between red zones. All the dynamic arrays are one, at the end.
  void lay_out_shared_memory() {
    const std::vector<const ptx::declaration*> variables = shared_variables();
    u64 end = 0;
    const auto next_offset = [&](u64 alignment) {
      constexpr u64 bank_row = 128;
      return static_cast<u32>(round_up(end + shared_red_zone, std::max(bank_row, alignment)));
    };
    for (const ptx::declaration* declared : variables) {
      if (declared->elements == 0 || symbols_.shared_offsets.contains(declared)) continue;
      const u64 packed =
          round_up(kernel_.static_shared_bytes, alignment_of(*declared)) + size_of(*declared);
      if (packed > max_static_shared_bytes ||
          kernel_.shared_variables.size() == max_shared_variables) {
        ptx::malformed(declared->line, "a kernel has too much static shared memory");
      }
      if (!declared->external) kernel_.static_shared_bytes = static_cast<u32>(packed);
      const u32 offset = symbols_.shared_offsets[declared] = next_offset(alignment_of(*declared));
      end = offset + size_of(*declared);
      kernel_.shared_variables.push_back({std::string(declared->name), offset,
                                          static_cast<u32>(size_of(*declared)),
                                          declared->external});
    }
    kernel_.dynamic_shared_offset = next_offset(shared_red_zone);
    for (const ptx::declaration* declared : variables) {
      if (declared->elements != 0) continue;
      symbols_.shared_offsets[declared] = kernel_.dynamic_shared_offset;
      if (kernel_.dynamic_shared_name.empty()) kernel_.dynamic_shared_name = declared->name;
    }
  }

  /// The driver compiles PTX with ptxas, so no GPU runs a kernel that is over ptxas's limits.
  void check_static_memory() {
    const auto require_room = [&](u64 bytes, u64 most, const char* what) {
      if (bytes <= most) return;
      throw bad_module("no GPU can run " + demangle(kernel_.name) + ": ptxas refuses " +
                       counted(bytes, "byte") + " of " + what + "; the limit is " +
                       std::to_string(most));
    };
    const ptx::module_outline& outline = image_.outline();
    u64 shared = 0;  // With no padding, since ptxas may order the arrays better.
    for (const ptx_variable& array : kernel_.shared_variables) {
      shared += array.zeroed ? 0 : array.size;
    }
    if (!outline.architecture_specific) {
      require_room(shared, max_portable_shared_bytes, "static shared memory in a kernel");
    }
    u64 constant = 0;
    for (const auto& [name, declared] : outline.variables) {
      if (declared.space == ".const" && !declared.external) constant += size_of(declared);
    }
    require_room(constant, max_constant_bytes, "constant memory in a source file");
    kernel_.constant_bytes = static_cast<u32>(constant);
  }

  /// The functions that `start` can reach by one call or more, each after those that it calls.
  [[nodiscard]] std::vector<std::size_t> reachable_from(std::size_t start) const {
    std::vector<std::size_t> order;
    std::vector<bool> seen(units_.size());
    std::vector<std::pair<std::size_t, std::size_t>> stack{{start, 0}};
    while (!stack.empty()) {
      auto& [function, callees_done] = stack.back();
      if (callees_done == units_[function].callees.size()) {
        if (stack.size() > 1) order.push_back(function);
        stack.pop_back();
      } else if (const std::size_t next = units_[function].callees[callees_done++]; !seen[next]) {
        seen[next] = true;
        stack.emplace_back(next, 0);
      }
    }
    return order;
  }

  /// Ranks are given in this order, so lanes finish a call before their warp goes on without them.
  [[nodiscard]] std::vector<std::size_t> callees_first() const {
    std::vector<std::size_t> order = reachable_from(0);
    order.push_back(0);
    return order;
  }

  void decode_body(unit& source, ptx_function& function) {
    symbols_.image = source.image;
    std::vector<const source_location*> locations;
    for (const ptx::location& place : source.body.locations) {
      const bool inlined = place.inlined_at != ptx::no_index;
      locations.push_back(
          source.image->add_location(place, inlined ? locations[place.inlined_at] : nullptr));
    }
    std::vector<ptx::statement>& statements = source.body.statements;
    statements.push_back({.opcode = "ret", .source = {"ret", source.header->line}});
    symbol_table names(symbols_, *source.header, source.body, function);
    source.draft.code.reserve(statements.size());
    for (const ptx::statement& statement : statements) {
      draft_instruction& draft = source.draft.code.emplace_back(decode_statement(names, statement));
      if (statement.location != ptx::no_index) {
        draft.instruction.location = locations[statement.location];
      }
    }
    source.draft.registers = names.registers();
  }

  void decode(std::size_t index) {
    ptx_function& function = kernel_.functions[index];
    draft_function& draft = units_[index].draft;
    const std::vector<std::size_t> reachable = reachable_from(index);
    function.recursive = std::ranges::find(reachable, index) != reachable.end();
    decode_body(units_[index], function);

    const flow_graph graph = analyse_flow(draft);
    for (const u32 block : graph.order) {
      for (u32 i = graph.blocks[block].begin; i < graph.blocks[block].end; ++i) {
        draft.code[i].instruction.rank = ++last_rank_;
      }
    }
    trace_provenance(draft);
    const liveness live = analyse_liveness(draft, graph);
    const std::size_t earlier_loops = kernel_.spin_loops.size();
    find_spin_loops(draft, graph, live, function.recursive, kernel_.spin_loops);
    function.registers = assign_rows(draft, live, kernel_.register_rows);
    for (spin_loop& loop : std::span(kernel_.spin_loops).subspan(earlier_loops)) {
      for (ptx_operand& reg : loop.state) reg.index = draft.registers[reg.index].index;
    }
  }

  void measure_stack(const std::vector<std::size_t>& order) {
    std::vector<u64> depth(units_.size());
    for (const std::size_t index : order) {
      const ptx_function& function = kernel_.functions[index];
      u64 below = function.outgoing_bytes;
      for (const std::size_t callee : units_[index].callees) below = std::max(below, depth[callee]);
      depth[index] = function.frame_bytes + below;
    }
    constexpr u64 max_stack_bytes = u64{1} << 20U;
    if (depth[0] > max_stack_bytes) throw unsupported("a thread's stack would pass 1 MiB");
    kernel_.stack_bytes = static_cast<u32>(round_up(depth[0], argument_alignment));
    for (const ptx_variable& local : kernel_.functions[0].locals) kernel_.local_bytes += local.size;
  }

  void join() {
    std::size_t operand_count = 0;
    for (const unit& function : units_) {
      for (const draft_instruction& draft : function.draft.code) {
        operand_count += draft.destinations.size() + draft.sources.size() + draft.addresses.size();
      }
    }
    kernel_.operands.reserve(operand_count);  // The spans below must never move.
    const auto keep = [&](const std::vector<ptx_operand>& operands) {
      kernel_.operands.insert(kernel_.operands.end(), operands.begin(), operands.end());
      return std::span<const ptx_operand>(kernel_.operands).last(operands.size());
    };
    kernel_.code.reserve(kernel_.functions.back().end);
    for (const unit& function : units_) {
      for (const draft_instruction& draft : function.draft.code) {
        ptx_instruction& instruction = kernel_.code.emplace_back(draft.instruction);
        instruction.destinations = keep(draft.destinations);
        instruction.sources = keep(draft.sources);
        instruction.addresses = keep(draft.addresses);
      }
    }
  }

  module_image& image_;  ///< The kernel's own.
  kernel_symbols symbols_;
  ptx_kernel& kernel_;
  std::deque<unit> units_;  ///< In step with `kernel_.functions`.
  std::unordered_map<const ptx::function*, std::size_t> unit_of_;
  u32 last_rank_ = 0;
};

}  // namespace

std::unique_ptr<ptx_kernel> link_kernel(module_image& image, const ptx::function& entry) {
  auto kernel = std::make_unique<ptx_kernel>();
  linker(image, *kernel).link(entry);
  return kernel;
}

}  // namespace scanlab::emulator

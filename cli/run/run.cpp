// `scanlab run`: reads the input, works it out in each tier, compares, and writes the result.
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <tuple>

#include "cli/commands.hpp"
#include "cli/device_options.hpp"
#include "cli/run/emulation.hpp"
#include "cli/run/solve.hpp"
#include "verify/emulator/host/control.hpp"
#include "verify/files/error.hpp"
#include "verify/files/file_guard.hpp"

namespace scanlab::cli {
namespace {

/// From this many items on, the emulator may keep the user waiting.
constexpr std::size_t large_input = 200'000;

/// An algorithm's second kernels, if `second`, and else its tiers.
std::vector<method> kernels_of(const algorithm& subject, bool second) {
  std::vector<method> found;
  for (const method each : subject.methods) {
    if ((traits_of(each).tier != each) == second) found.push_back(each);
  }
  return found;
}

std::vector<std::string_view> names_of(const std::vector<method>& methods) {
  std::vector<std::string_view> names(methods.size());
  std::ranges::transform(methods, names.begin(), [](method each) { return name_of(each); });
  return names;
}

std::vector<method> read_tiers(const algorithm& subject, const arguments& typed) {
  std::vector<method> tiers = kernels_of(subject, false);
  // It may also run beside `optimized`, where --method would put it in that one's place.
  if (std::ranges::count(subject.methods, method::cub_lookback) > 0)
    tiers.push_back(method::cub_lookback);
  std::vector<std::string_view> names = names_of(tiers);
  names.emplace_back("all");
  std::vector<method> chosen;
  for (const std::string& name : split_at(',', typed.value("--tier").value_or("all"))) {
    const std::size_t named = choose("--tier of " + subject.name, name, names);
    if (named < tiers.size()) {
      chosen.push_back(tiers[named]);
    } else {
      chosen.insert(chosen.end(), {method::cpu, method::naive, method::optimized});
    }
  }
  std::ranges::sort(chosen);
  chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
  return chosen;
}

/// Its own --method then chooses between algorithms, besides naming a second kernel.
bool has_own_methods(const algorithm& subject) {
  return std::ranges::count(subject.options, "--method", &option::flag) > 0;
}

/// The tiers, of which --method replaces one's default kernel by its second.
std::vector<method> read_methods(const algorithm& subject, const arguments& typed) {
  std::vector<method> chosen = read_tiers(subject, typed);
  const auto name = typed.value("--method");
  const std::vector<method> seconds = kernels_of(subject, true);
  if (!name || seconds.empty()) return chosen;
  if (has_own_methods(subject) && std::ranges::count(names_of(seconds), *name) == 0) return chosen;
  const method second = seconds[choose("--method", *name, names_of(seconds))];
  if (std::ranges::count(chosen, second) > 0) return chosen;
  const auto tier = std::ranges::find(chosen, traits_of(second).tier);
  if (tier == chosen.end()) {
    throw input_error(fmt::format("--method {} belongs to the {} tier, which --tier leaves out",
                                  *name, name_of(traits_of(second).tier)));
  }
  *tier = second;
  return chosen;
}

std::vector<option> options_of_the_emulator() {
  std::vector<option> options = emulator_options({"--no-checks", "--json"});
  options.insert(options.begin(),
                 {"--check", "", "Run on the emulator, and look for races and other faults"});
  return options;
}

/// Says where the GPU tiers run. It may start the program again, so nothing must have been read.
std::string select_run_device(const std::vector<method>& methods, const arguments& typed) {
  const bool needs_device = methods.back() != method::cpu;
  emulator::device wanted = wanted_device(typed);
  for (const option& each : options_of_the_emulator()) {
    if (!typed.has(each.flag)) continue;
    if (typed.value("--device") == "gpu") {
      throw input_error(each.flag + " needs the emulator, and cannot go with --device gpu");
    }
    wanted = emulator::device::emulator;
  }
  emulator::options settings = read_emulator_options(typed);
  settings.checks = typed.has("--check");
  settings.json.clear();  // The emulator would write SCANLAB_JSON itself, past the file guard.
  if (!needs_device) {
    if (settings.checks || typed.has("--counters")) warn("the cpu tier has no kernels to inspect");
    return "";
  }
  if (emulator::select_device(wanted, typed.argv, settings) == emulator::device::emulator) {
    return "the emulator";
  }
  cudaDeviceProp properties{};
  check_cuda(cudaGetDeviceProperties(&properties, 0), "asking for the GPU's name");
  return fmt::format("the GPU ({})", static_cast<const char*>(properties.name));
}

/// What the methods gave, and what the emulator saw meanwhile.
struct attempts {
  std::vector<solution> solutions;
  std::vector<emulator::kernel_counters> counters;
  std::size_t faults = 0;
  bool stopped = false;  ///< A fault ended a kernel, so the later methods did not run.
};

solution solve_with_progress(const problem& posed, method by, bool slow) {
  std::optional<progress_bar> bar;
  if (slow) bar.emplace(by);
  return solve(posed, by);
}

attempts attempt_all(const problem& posed, const std::vector<method>& methods,
                     const std::string& device) {
  const bool slow = emulator::is_emulated() && !device.empty() && posed.items() >= large_input;
  if (slow) report("hint: the emulator is slow on large input; --tier cpu does without it");
  attempts made;
  for (const method by : methods) {
    try {
      made.solutions.push_back(solve_with_progress(posed, by, slow));
    } catch (const cuda_error&) {
      const std::size_t faults = report_findings();
      if (faults == 0) throw;
      made.faults += faults;
      made.stopped = true;
      break;
    }
    const method tier = traits_of(by).tier;
    report(fmt::format("  {:<12} ran on {}{}", name_of(tier),
                       by == method::cpu ? "the CPU" : device,
                       by == tier ? "" : fmt::format(", by {}", name_of(by))));
    made.faults += report_findings();
    if (by != method::cpu) made.counters.push_back(take_counters(by));
  }
  return made;
}

void report_checkers(std::size_t faults) {
  const std::string flags = emulator::replay_flags(emulator::configuration());
  if (faults == 0) return report(fmt::format("The checkers found no fault ({}).", flags));
  report(fmt::format("The checkers found {} fault{} ({}).", faults, faults == 1 ? "" : "s", flags));
}

void report_verdict(const verdict& found, std::size_t tiers) {
  for (const std::string& warning : found.warnings) warn(warning);
  if (found.disagreement) {
    report(fmt::format("The tiers DISAGREE {}.", *found.disagreement));
  } else if (found.left_the_range) {
    report("The tiers differ, but only where a partial result is out of the type's range.");
  } else if (tiers > 1) {
    report(fmt::format("The {} tiers agree{}.", tiers, found.rounded ? ", within rounding" : ""));
  }
}

exit_status run(const algorithm& subject, const arguments& typed) {
  const std::vector<method> methods = read_methods(subject, typed);
  const std::string device = select_run_device(methods, typed);
  hold_findings(subject.name, typed);
  const std::string path = typed.value("--output").value_or("-");
  const problem posed = subject.read(typed);
  for (const method by : methods) {
    if (has_method(posed.planned, by)) continue;
    throw input_error(fmt::format("{} {} has no kernel for {}",
                                  typed.value("--method") == name_of(by) ? "--method" : "--tier",
                                  name_of(by), posed.description));
  }
  if (typed.has("--lines")) release_inputs();  // As `sort -o` does.
  std::ignore = output_claim(path);            // Now, so that a refusal wastes no run.

  report(fmt::format("{}: {}", subject.name, posed.description));
  const attempts made = attempt_all(posed, methods, device);
  const bool inspected = !device.empty() && emulator::is_emulated();
  if (inspected && emulator::configuration().counters) report(counters_table(made.counters));
  if (made.faults > 0 || (inspected && typed.has("--check"))) report_checkers(made.faults);
  if (made.stopped) return exit_status::fault_found;

  const verdict found = judge(posed, made.solutions);
  write_result(posed, made.solutions.front().outputs, path);
  report_verdict(found, made.solutions.size());
  return found.disagreement || made.faults > 0 ? exit_status::fault_found : exit_status::fine;
}

command command_of(const algorithm& subject) {
  std::vector<option> options = subject.options;
  const std::vector<method> seconds = kernels_of(subject, true);
  if (!seconds.empty() && !has_own_methods(subject)) {
    options.push_back(
        {"--method", "NAME", "A tier's second kernel: " + either_of(names_of(seconds))});
  }
  return {.name = subject.name,
          .summary = subject.summary,
          .words = "FILE",
          .options = options,
          .action = [&subject](const arguments& typed) { return run(subject, typed); }};
}

}  // namespace

command run_command() {
  command described{
      .name = "run",
      .summary = "Run an algorithm on files or standard input in each tier, and compare them",
      .options = {
          {"--tier", "NAME,...", "all (the default), cpu, naive, optimized, cub-lookback or cub"},
          device_option(),
          {"--type", "TYPE", either_of(number_type_names)},
          {"--output", "FILE", "Write the result here: as text, or as an array to a .npy"}}};
  for (const option& each : options_of_the_emulator()) described.options.push_back(each);
  for (const algorithm& each : algorithms()) described.subcommands.push_back(command_of(each));
  return described;
}

}  // namespace scanlab::cli

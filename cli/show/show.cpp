// `scanlab show`: runs an algorithm's tiers on the emulator, and writes the page that plays them.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "cli/algorithms/input_limit.hpp"
#include "cli/commands.hpp"
#include "cli/io/number.hpp"
#include "cli/run/emulation.hpp"
#include "cli/run/solve.hpp"
#include "cli/show/watch.hpp"
#include "cli/text/text_buffer.hpp"
#include "verify/emulator/host/control.hpp"
#include "verify/emulator/host/device.hpp"
#include "verify/emulator/host/system.hpp"
#include "verify/emulator/trace/variables.hpp"
#include "verify/files/error.hpp"
#include "verify/files/source.hpp"
#include "viewer/page.hpp"

namespace scanlab::cli {
namespace {

constexpr std::size_t most_items = 32;
constexpr std::size_t most_text_bytes = 48;
constexpr std::size_t most_quoted_bytes = 4096;
constexpr std::size_t most_result_bytes = 16384;
/// The shipped kernels on tiny tiles, so that a short input crosses several.
constexpr tiling naive_tiles{.threads = 8, .items_per_thread = 1};
constexpr tiling optimized_tiles{.threads = 2, .items_per_thread = 2};
/// Down columns, that is 4 rows of 2. A short row that is sorted fits in it whole.
constexpr tiling wider_tiles{.threads = 8, .items_per_thread = 1};
/// How many stalling schedules are tried, for the one with the longest look-back.
constexpr std::uint64_t stalling_seeds = 8;
/// A run of more warp instructions than this takes the first.
constexpr std::uint64_t quick_run = 20'000;

tiling tiles_of(const problem& posed, method by) {
  if (traits_of(by).tier == method::naive) return naive_tiles;
  const bool sorts_rows = posed.input_matrix && !posed.arithmetic;
  return sorts_rows || posed.planned.stem == "column_scan" ? wider_tiles : optimized_tiles;
}

/// The examples for --axis 0 and --axis 1. A segment of each crosses tiles.
constexpr const char* example_matrix =
    "3 1 4\n1 5 9\n2 6 5\n3 5 8\n9 7 9\n3 2 3\n8 4 6\n2 6 4\n3 3 8\n3 2 7\n";
constexpr const char* example_wide_matrix = "3 1 4 1 5 9 2\n6 5 3 5 8 9 7\n9 3 2 3 8 4 6\n";

std::string example_for(const algorithm& subject, arguments& typed,
                        const launcher::scratch_file& factors) {
  // An algorithm's own example may add options, even if it leaves the input to this function.
  std::string own = subject.example ? subject.example(typed) : "";
  if (!own.empty()) return own;
  if (!typed.has("--axis")) return example_of(subject.sample);
  const std::string matrix = typed.value("--axis") == "0" ? example_matrix : example_wide_matrix;
  if (subject.sample == sample_input::two_values) {
    // Factors of 0, 1 and 2 keep the results short.
    std::string small = matrix;
    for (char& digit : small) digit = is_digit(digit) ? "1212101212"[digit - '0'] : digit;
    output_file file(factors.path());
    file.write(small + '\n');
    file.commit();
    typed.words = {factors.path(), "-"};
  }
  return matrix;
}

/// With no file: standard input if it holds anything, else an example. Returns whether it is that.
bool provide_input(const algorithm& subject, arguments& typed, const launcher::scratch_file& copy,
                   const launcher::scratch_file& factors) {
  if (!typed.words.empty() && std::ranges::count(typed.words, "-") == 0) return false;
  output_file file(copy.path());
  bool is_empty = true;
  if (!typed.words.empty() || isatty(STDIN_FILENO) == 0) {
    source piped("-");
    for (std::string_view piece = piped.peek(1); !piece.empty(); piece = piped.peek(1)) {
      file.write(piece);
      piped.skip(piece.size());
      is_empty = false;
    }
  }
  const bool is_example = is_empty && typed.words.empty();
  if (is_example) file.write(example_for(subject, typed, factors));
  file.commit();
  // The readers then take it as standard input, and call it so in their messages.
  lseek(copy.descriptor(), 0, SEEK_SET);
  dup2(copy.descriptor(), STDIN_FILENO);
  return is_example;
}

bool reads_text(const algorithm& subject, const arguments& typed) {
  return subject.sample == sample_input::text || typed.has("--lines");
}

/// The files as they are. Nothing if one is long, binary or a pipe.
std::optional<std::string> quoted_files(const arguments& typed,
                                        const launcher::scratch_file& copy) {
  std::string all;
  for (const std::string& name : files_or_standard_input(typed.words)) {
    const std::string path = name == "-" ? copy.path() : name;
    std::error_code no_file;  // The size is then the largest there is.
    if (std::filesystem::file_size(path, no_file) > most_quoted_bytes) return std::nullopt;
    all += emulator::contents_of(path).value_or("");
  }
  return all.find('\0') == std::string::npos ? std::optional(all) : std::nullopt;
}

std::string bytes_of(const column& packed) {
  return {static_cast<const char*>(data_of(packed)), size_of(packed) * width_of(type_of(packed))};
}

/// What the kernels were given: an array, or a row of a matrix, on each line.
std::string arrays_as_text(const problem& posed, bool is_text) {
  if (is_text) {
    std::string text = bytes_of(posed.inputs.at(0));
    std::erase(text, '\0');
    return text;
  }
  std::string text;
  for (const column& array : posed.inputs) {
    const std::size_t size = std::min(size_of(array), most_items + 1);
    const std::size_t width = posed.input_matrix ? posed.input_matrix->width : size;
    if (posed.input_matrix && !text.empty()) text += '\n';
    for (std::size_t i = 0; i < size; ++i) {
      text += (i == 0 ? "" : i % width == 0 ? "\n" : " ") + text_at(array, i);
    }
    text += size < size_of(array) ? " ...\n" : "\n";
  }
  return text;
}

std::vector<std::string> types_of(const problem& posed, bool is_text) {
  if (is_text) return {"text"};
  std::vector<std::string> names;
  names.reserve(posed.inputs.size());
  for (const column& array : posed.inputs) names.emplace_back(name_of(type_of(array)));
  return names;
}

std::string result_text(const problem& posed, const solution& solved) {
  const launcher::scratch_file file;
  write_result(posed, solved.outputs, file.path());
  std::string text = file.text();
  if (text.size() <= most_result_bytes) return text;
  text.resize(text.rfind('\n', most_result_bytes) + 1);
  return text + "... (the rest is too long to show)\n";
}

/// Runs the methods of one problem, and keeps what they gave.
class studio {
 public:
  explicit studio(const problem& posed) : posed_(posed), solutions_{solve(posed, method::cpu)} {}

  void record(method by, const std::string& name, const char* schedule, std::uint64_t seed = 0) {
    const launcher::trace_file recording(emulator::trace::recording_variable);
    const emulator::kernel_counters counters = attempt(by, schedule, seed);
    const tiling shape = tiles_of(posed_, by);
    runs.push_back({.name = name,
                    .tier = std::string(name_of(traits_of(by).tier)),
                    .flags = fmt::format("{} schedule, seed {}", schedule, seed),
                    .tile_items = shape.threads * shape.items_per_thread,
                    .recording = recording.text(),
                    .result = result_text(posed_, solutions_.back()),
                    .counters = counters});
  }

  /// Adds a run under a stalling schedule, if the last one looked back.
  void record_stalls(method by) {
    const auto& calm = runs.back().counters;
    if (!calm || calm->look_back_depth == 0) return;
    const std::uint64_t seeds = calm->warp_instructions <= quick_run ? stalling_seeds : 0;
    std::pair<std::uint64_t, std::uint64_t> deepest{0, 0};
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      const std::uint64_t depth = attempt(by, "stalling", seed).look_back_depth;
      deepest = std::max(deepest, {depth, seed});
    }
    record(by, fmt::format("{}, stalling", name_of(by)), "stalling", deepest.second);
  }

  [[nodiscard]] const std::vector<solution>& solutions() const { return solutions_; }

  std::vector<viewer::recorded_run> runs;
  std::size_t faults = 0;

 private:
  emulator::kernel_counters attempt(method by, const char* schedule, std::uint64_t seed) {
    emulator::configure(
        {.seed = seed, .schedule = schedule, .stale_reads = false, .counters = true});
    solutions_.push_back(solve(posed_, by, tiles_of(posed_, by)));
    faults += report_findings();
    return take_counters(by);
  }

  const problem& posed_;
  std::vector<solution> solutions_;
};

studio record_tiers(const algorithm& subject, const problem& posed) {
  studio made(posed);
  for (const method by : subject.methods) {
    // The reference has no kernel, and the peer is no tier.
    if (by == method::cpu || by == method::cub || !has_method(posed.planned, by)) continue;
    made.record(by, std::string(name_of(by)), "rising");
    if (by == method::optimized || by == method::cub_lookback) made.record_stalls(by);
  }
  return made;
}

exit_status show(const algorithm& subject, arguments typed) {
  const auto path = typed.value("--output");
  if (!path) throw input_error("show needs --output PAGE.html");
  emulator::select_device(emulator::device::emulator, typed.argv, {});
  emulator::hold_findings();
  setenv(emulator::trace::brief_variable, "1", 1);
  output_file file(*path);

  const launcher::scratch_file piped;
  const launcher::scratch_file factors;
  const bool is_example = provide_input(subject, typed, piped, factors);
  const input_limit limit(most_items, most_text_bytes);
  const problem posed = subject.read(typed);
  studio made = record_tiers(subject, posed);
  const verdict found = judge(posed, made.solutions());

  const bool is_text = reads_text(subject, typed);
  const auto quoted = limit.kept().empty() ? quoted_files(typed, piped) : std::nullopt;
  viewer::page shown{.title = subject.name,
                     .summary = subject.summary + ": " + posed.description + ".",
                     .notes = found.warnings,
                     .input = quoted ? *quoted : arrays_as_text(posed, is_text),
                     .result = result_text(posed, made.solutions().front()),
                     .input_types = types_of(posed, is_text),
                     .width = posed.input_matrix ? posed.input_matrix->width : 0,
                     .text = is_text ? bytes_of(posed.inputs.at(0)) : "",
                     .stem = std::string(posed.planned.stem),
                     .kernels = viewer::program_kernels,
                     .runs = std::move(made.runs)};
  if (!limit.kept().empty()) {
    shown.notes.push_back("The input is too long to draw, and is cut to " + limit.kept() + ".");
  }
  if (found.disagreement) shown.notes.push_back("The tiers DISAGREE " + *found.disagreement + ".");
  file.write(to_html(shown));
  file.commit();

  if (is_example) report("There is no input, so the page shows an example.");
  for (const std::string& note : shown.notes) warn(note);
  report(fmt::format("{}: {}, in {}", subject.name, posed.description, escape(*path)));
  return found.disagreement || made.faults > 0 ? exit_status::fault_found : exit_status::fine;
}

}  // namespace

command show_command() {
  command described{
      .name = "show",
      .summary = "Write a page with an algorithm's tiers side by side, and a player for each",
      .options = {{"--output", "PAGE.html", "The page to write"},
                  {"--type", "TYPE", either_of(number_type_names)}}};
  for (const algorithm& each : algorithms()) {
    described.subcommands.push_back(
        {.name = each.name,
         .summary = each.summary,
         .words = "FILE",
         .options = each.options,
         .action = [&each](const arguments& typed) { return show(each, typed); }});
  }
  return described;
}

}  // namespace scanlab::cli

#include "cli/show/watch.hpp"

#include <cstdlib>

#include "verify/emulator/trace/variables.hpp"
#include "viewer/page.hpp"

namespace scanlab::cli {
namespace {

/// `lines` holds an event a line. A program that was killed may have left half of the last one.
std::string chrome_trace(std::string_view lines) {
  std::string document =
      R"({"otherData":{"version":1,"microsecond":"one warp instruction on the emulator"},)"
      R"("traceEvents":[)";
  const char* separator = "\n";
  for (std::size_t end = 0; (end = lines.find('\n')) != std::string_view::npos;) {
    document.append(separator).append(lines.substr(0, end));
    lines.remove_prefix(end + 1);
    separator = ",\n";
  }
  return document + "\n]}\n";
}

void deliver(output_file& file, const std::string& text) {
  file.write(text);
  file.commit();
}

}  // namespace

trace_file::trace_file(const char* variable) : variable_(variable) {
  setenv(variable, file_.path().c_str(), 1);
}

trace_file::~trace_file() { unsetenv(variable_); }

std::size_t trace_file::allowance() {
  using namespace emulator::trace;
  const bool exists =
      std::getenv(recording_variable) != nullptr || std::getenv(timeline_variable) != nullptr;
  return exists ? 2 * timeline_bytes : 0;
}

std::vector<option> watch_options() {
  return {{"--show", "PAGE.html", "Write a page that plays the run, and opens at its first fault"},
          {"--trace", "FILE", "Write the run in the Chrome trace format, for Perfetto"}};
}

watch::watch(const arguments& typed) {
  if (const auto path = typed.value("--show")) page_.emplace(*path);
  if (const auto path = typed.value("--trace")) trace_.emplace(*path);
}

void watch::begin() {
  if (page_) recording_.emplace(emulator::trace::recording_variable);
  if (trace_) timeline_.emplace(emulator::trace::timeline_variable);
}

void watch::end(const std::string& title, const std::string& summary, const std::string& result) {
  const std::string recording = recording_ ? recording_->text() : "";
  const std::string timeline = timeline_ ? timeline_->text() : "";
  recording_.reset();
  timeline_.reset();
  if (is_wanted() && recording.empty() && timeline.empty()) {
    report("scanlab: no kernel ran, so there is nothing to show or trace");
  }
  if (page_ && !recording.empty()) {
    deliver(*page_, to_html({.title = title,
                             .summary = summary,
                             .result = result,
                             .runs = {{.name = title, .recording = recording}}}));
  }
  if (trace_ && !timeline.empty()) deliver(*trace_, chrome_trace(timeline));
  page_.reset();
  trace_.reset();
}

}  // namespace scanlab::cli

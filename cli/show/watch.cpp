#include "cli/show/watch.hpp"

#include "verify/emulator/trace/variables.hpp"
#include "viewer/page.hpp"

namespace scanlab::cli {
namespace {

void deliver(output_file& file, const std::string& text) {
  file.write(text);
  file.commit();
}

}  // namespace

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
    deliver(*page_, viewer::to_html({.title = title,
                                     .summary = summary,
                                     .result = result,
                                     .runs = {{.name = title, .recording = recording}}}));
  }
  if (trace_ && !timeline.empty()) deliver(*trace_, viewer::chrome_trace(timeline));
  page_.reset();
  trace_.reset();
}

}  // namespace scanlab::cli

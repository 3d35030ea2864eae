// Every example in examples/faults gets the report that its own comments announce, and its mended
// twin gets none.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <exception>
#include <fstream>
#include <set>
#include <string>

#include "examples/faults/registry.hpp"
#include "verify/emulator/checkers/finding.hpp"
#include "verify/emulator/host/control.hpp"

namespace scanlab::emulator {
namespace {

using faults::example;
using faults::examples;

constexpr std::uint64_t seeds = 100;

/// Which kind of fault names which line, as "missing-barrier at line 12".
using marks = std::set<std::string>;

std::string mark(std::string_view kind, int line) {
  return std::string(kind) + " at line " + std::to_string(line);
}

marks announced_in(const example& one) {
  constexpr std::string_view arrow = "// <- ";
  std::ifstream source{std::string(one.file)};
  marks announced;
  std::string text;
  for (int line = 1; std::getline(source, text); ++line) {
    const std::size_t at = text.find(arrow);
    if (at != std::string::npos) announced.insert(mark(text.substr(at + arrow.size()), line));
  }
  return announced;
}

bool announces(const example& one, finding_kind kind) {
  const std::string start = std::string(name_of(kind)) + " at";
  return std::ranges::any_of(announced_in(one),
                             [&](const std::string& each) { return each.starts_with(start); });
}

struct outcome {
  bool output_is_right = false;
  marks reported;       ///< A fault that names no line of the example has line 0.
  std::string reports;  ///< Notes too.
};

void add_marks(const example& one, const reported_finding& found, marks& reported) {
  const std::string place = "\n  " + std::string(one.file) + ":";  // A step, which starts its line.
  std::size_t at = found.text.find(place);
  if (at == std::string::npos) reported.insert(mark(found.kind, 0));
  for (; at != std::string::npos; at = found.text.find(place, at + 1)) {
    reported.insert(mark(found.kind, std::stoi(found.text.substr(at + place.size()))));
  }
}

outcome run(const example& one, bool (*variant)(), const options& chosen) {
  if (!is_emulated()) SKIP("the checkers need the emulator");
  configure(chosen);
  hold_findings();
  outcome result;
  try {
    result.output_is_right = variant();
  } catch (const std::exception& error) {
    result.reports = std::string(error.what()) + '\n';
  }
  recover();
  for (const reported_finding& found : take_findings()) {
    result.reports += found.text;
    if (found.is_fault) add_marks(one, found, result.reported);
  }
  return result;
}

options options_that_show(const example& one) {
  options chosen;
  if (announces(one, finding_kind::launch_order)) chosen.schedule = "shuffled";
  return chosen;
}

TEST_CASE("the catalogue has at least 40 examples and every kind of fault") {
  CHECK(examples.size() >= 40);
  for (int number = 0; !name_of(finding_kind(number)).empty(); ++number) {
    const auto kind = finding_kind(number);
    if (!is_fault(kind)) continue;
    INFO(name_of(kind));
    CHECK(std::ranges::any_of(examples, [&](const example& one) { return announces(one, kind); }));
  }
}

/// Depending on the schedule, a race may also let a thread read what nothing has set yet.
marks without_consequences(marks reported, const marks& announced) {
  std::erase_if(reported, [&](const std::string& each) {
    return each.starts_with("unset-") && !announced.contains(each);
  });
  return reported;
}

TEST_CASE("a faulty kernel is reported at the marked lines and at no others") {
  for (const example& one : examples) {
    const marks announced = announced_in(one);
    const outcome result = run(one, one.faulty, options_that_show(one));
    INFO(one.name() << '\n' << result.reports);
    CHECK_FALSE(announced.empty());
    CHECK(without_consequences(result.reported, announced) == announced);
  }
}

TEST_CASE("no seed hides a fault") {
  for (const example& one : examples) {
    const marks announced = announced_in(one);
    options chosen = options_that_show(one);
    const auto shows = [&] {
      return std::ranges::any_of(run(one, one.faulty, chosen).reported,
                                 [&](const std::string& each) { return announced.contains(each); });
    };
    while (chosen.seed < seeds && shows()) ++chosen.seed;
    INFO(one.name());
    CHECK(chosen.seed == seeds);
  }
}

TEST_CASE("a mended kernel is right and draws no report under any seed or schedule") {
  for (const example& one : examples) {
    for (const char* schedule : {"rising", "shuffled", "stalling"}) {
      options chosen{.schedule = schedule};
      outcome result;
      do {
        result = run(one, one.mended, chosen);
      } while (result.output_is_right && result.reports.empty() && ++chosen.seed < seeds);
      INFO(one.name() << ' ' << replay_flags(chosen));
      CHECK(result.output_is_right);
      CHECK(result.reports == "");  // NOLINT(readability-container-size-empty): prints the text.
    }
  }
}

}  // namespace
}  // namespace scanlab::emulator

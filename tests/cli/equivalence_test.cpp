// Every registered algorithm gives one result by all its methods, for each of the command's types,
// operators and variants. This runs the instances that the program ships, within this process.
#include <fmt/format.h>

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <random>

#include "cli/run/solve.hpp"
#include "tests/io/support.hpp"
#include "verify/emulator/host/control.hpp"

namespace scanlab::cli::test {
namespace {

using choice = std::pair<std::string, std::string>;

/// More than one tile of every kernel. The property suite sees to the edges.
constexpr int rows = 2500;

constexpr std::array sample_letters{"a", "B", "c", "é", "ß", " ", "\n"};

/// Floats are near 1 and integers are odd, so that a long product neither overflows nor ends at 0.
std::string sample_number(number_type type, std::mt19937& random) {
  const char* sign = (is_floating(type) || is_signed_integer(type)) && random() % 2 == 0 ? "-" : "";
  if (is_floating(type)) return fmt::format("{}{}", sign, 0.9 + (random() % 204) / 1000.0);
  return fmt::format("{}{}", sign, 1 + 2 * (random() % 4));
}

std::string sample_file(sample_input kind, number_type type) {
  std::mt19937 random(rows);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  std::string text;
  if (kind == sample_input::matrix) {
    text = fmt::format("%%MatrixMarket matrix coordinate real general\n{0} {0} {0}\n", rows + 1);
    text += "1 1 2\n";
  }
  for (int row = 0, key = 1; row < rows; ++row) {
    if (random() % 8 == 0) key += 1 + static_cast<int>(random() % 2);
    if (kind == sample_input::text) {
      text += sample_letters.at(random() % sample_letters.size());
      continue;
    }
    if (kind == sample_input::two_values) text += sample_number(type, random) + ",";
    if (kind == sample_input::keyed_values) text += fmt::format("{},", key);
    if (kind == sample_input::matrix) text += fmt::format("{} {} ", key, 1 + random() % rows);
    text += (kind == sample_input::runs ? std::to_string(key) : sample_number(type, random)) + "\n";
  }
  return text;
}

/// Of a prime width, and with more than one tile down its columns.
std::string sample_matrix(number_type type) {
  constexpr int width = 7;
  std::mt19937 random(rows);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  std::string text;
  for (int i = 1; i <= rows / width * width; ++i) {
    text += sample_number(type, random) + (i % width == 0 ? "\n" : ",");
  }
  return text;
}

/// The only methods that may refuse a problem.
std::optional<solution> solve_unless_excused(const problem& posed, method by) {
  try {
    return solve(posed, by);
  } catch (const unavailable_error&) {
    if (by != method::cub) throw;
  } catch (const argument_error&) {
    if (by != method::atomics) throw;
  }
  return std::nullopt;
}

void check_methods_agree(const algorithm& subject, number_type type,
                         const std::vector<choice>& choices) {
  arguments typed{.words = {"sample"}, .options = {{"--type", {std::string(name_of(type))}}}};
  std::string command = fmt::format("{} --type {}", subject.name, name_of(type));
  for (const auto& [flag, value] : choices) {
    typed.options[flag] = {value};
    command += fmt::format(" {} {}", flag, value);
  }
  INFO(command);
  save("sample", typed.has("--axis") ? sample_matrix(type) : sample_file(subject.sample, type));
  if (typed.has("--axis") && subject.sample == sample_input::two_values) {
    typed.words.emplace_back("sample");
  }
  const problem posed = subject.read(typed);
  std::vector<solution> solutions;
  for (const method by : subject.methods) {
    if (!has_method(posed.planned, by)) continue;
    if (auto solved = solve_unless_excused(posed, by)) solutions.push_back(std::move(*solved));
  }
  REQUIRE(solutions.size() >= 3);
  const verdict found = judge(posed, solutions);
  CHECK(found.disagreement.value_or("none") == "none");
  for (const auto& finding : emulator::take_findings()) {
    INFO(finding.text);
    CHECK(!finding.is_fault);
  }
  if (is_floating(type)) CHECK(found.warnings.empty());
}

bool takes(const algorithm& subject, const std::string& flag) {
  return std::ranges::find(subject.options, flag, &option::flag) != subject.options.end();
}

TEST_CASE_METHOD(scratch_folder, "all methods agree, for every type, operator and variant") {
  emulator::hold_findings();
  for (const algorithm& subject : algorithms()) {
    for (std::size_t index = 0; index < number_type_names.size(); ++index) {
      const auto type = static_cast<number_type>(index);
      if (subject.sample == sample_input::matrix && !is_floating(type)) continue;
      if (subject.sample == sample_input::text && index > 0) continue;
      check_methods_agree(subject, type, {});
      for (const choice& variant : subject.variants) {
        check_methods_agree(subject, type, {variant});
      }
      if (!takes(subject, "--op")) continue;
      for (const char* op : {"min", "max", "product"}) {
        check_methods_agree(subject, type, {{"--op", op}});
      }
    }
  }
}

TEST_CASE_METHOD(scratch_folder, "all methods agree along each axis, in each direction") {
  emulator::hold_findings();
  for (const algorithm& subject : algorithms()) {
    if (!takes(subject, "--axis")) continue;
    std::vector<std::vector<choice>> routes{{{"--axis", "1"}}};
    if (takes(subject, "--init")) routes.push_back({{"--axis", "0"}});
    if (takes(subject, "--reverse")) {
      for (const char* number : {"0", "1"})
        routes.push_back({{"--axis", number}, {"--reverse", ""}});
    }
    for (const std::vector<choice>& way : routes) {
      // Each type reaches another instance, and so does each operator on floats.
      for (std::size_t index = 0; index < number_type_names.size(); ++index) {
        std::vector<choice> choices = way;
        if (index % 2 == 0) choices.push_back(subject.variants.front());
        check_methods_agree(subject, static_cast<number_type>(index), choices);
      }
      if (!takes(subject, "--op")) continue;
      for (const char* op : {"max", "product"}) {
        std::vector<choice> choices = way;
        choices.emplace_back("--op", op);
        check_methods_agree(subject, number_type::f32, choices);
      }
    }
  }
}

}  // namespace
}  // namespace scanlab::cli::test

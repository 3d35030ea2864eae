// Every form of every instruction gives the answers that an H100 gave (see record.cpp).
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <sstream>

#include "tests/emulator/conformance/answers.hpp"
#include "tests/emulator/conformance/runner.hpp"
#include "verify/emulator/host/control.hpp"

namespace conformance {
namespace {

bool within(const tolerance& allowed, double found, double expected, double last_place) {
  if (std::isnan(found) || std::isnan(expected)) return std::isnan(found) && std::isnan(expected);
  if (std::isinf(found) || std::isinf(expected)) return found == expected;
  const double bound = std::max(allowed.absolute, allowed.relative * std::abs(expected));
  return std::abs(found - expected) <= bound + last_place;
}

bool agree(const form& tried, std::uint64_t found, std::uint64_t expected) {
  if (found == expected) return true;
  if (tried.allowed.exact()) return false;
  const value_type& type = tried.result;
  for (unsigned part = 0; part < type.parts; ++part) {
    const double wanted = type.number(expected, part);
    const double neighbour =
        type.number(expected ^ std::uint64_t{1} << part * type.part_bits(), part);
    if (!within(tried.allowed, type.number(found, part), wanted, std::abs(wanted - neighbour)))
      return false;
  }
  return true;
}

/// Empty if there is none.
std::string first_difference(const form& tried, std::span<const std::uint64_t> operands,
                             std::span<const std::uint64_t> found,
                             const recorded_answers& expected) {
  for (std::size_t index = 0; index < expected.first.size(); ++index) {
    if (agree(tried, found[index], expected.first[index])) continue;
    std::ostringstream text;
    text << "case " << index << std::hex << std::showbase;
    for (std::size_t position = 0; position < tried.operands.size(); ++position) {
      text << ", " << "abce"[position] << " = " << operands[index * operands_per_case + position];
    }
    text << ": got " << found[index] << ", the GPU gave " << expected.first[index];
    return text.str();
  }
  if (tried.allowed.exact() && digest_of(found) != expected.digest) {
    return "a difference after case " + std::to_string(expected.first.size()) +
           "; record more answers to see which";
  }
  return {};
}

}  // namespace

TEST_CASE("instructions give the H100's answers") {
  if (!scanlab::emulator::is_emulated()) SKIP("this compares the emulator with a GPU");
  scanlab::emulator::configure({.checks = false});
  const recording recorded = read_recording(SCANLAB_ANSWERS);
  const std::vector<form> forms = all_forms();
  REQUIRE(forms.size() == recorded.forms.size());
  runner emulator(forms);
  for (std::size_t index = 0; index < forms.size(); ++index) {
    const form& tried = forms[index];
    INFO(tried.name);
    REQUIRE(recorded.forms.contains(tried.name));
    const auto operands = make_operands(tried.operands);
    const std::string difference = first_difference(
        tried, operands, emulator.answers(index, operands), recorded.forms.at(tried.name));
    if (!difference.empty()) FAIL_CHECK(difference);
  }
}

}  // namespace conformance

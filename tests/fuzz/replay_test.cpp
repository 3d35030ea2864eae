// Replays the fuzzer's seeds, and the inputs with which it once found a fault.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <vector>

#include "tests/fuzz/targets.hpp"
#include "tests/io/support.hpp"

namespace scanlab::fuzz {
namespace {

namespace fs = std::filesystem;

/// A folder that is missing or empty fails the test.
std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries(fs::directory_iterator(folder), {});
  CAPTURE(folder);
  REQUIRE_FALSE(entries.empty());
  return entries;
}

}  // namespace

TEST_CASE("every target has seeds, which it accepts") {
  for (const target& reader : targets) {
    for (const fs::path& seed : entries_of(source_folder() / "seeds" / reader.name)) {
      const std::string refusal = reader.attempt(cli::test::load(seed));
      CAPTURE(seed, refusal);
      CHECK(refusal.empty());
    }
  }
}

TEST_CASE("what once broke a reader no longer does") {
  for (const fs::path& folder : entries_of(source_folder() / "findings")) {
    const auto* reader = std::ranges::find(targets, folder.filename().native(), &target::name);
    CAPTURE(folder);
    REQUIRE(reader != targets.end());
    for (const fs::path& finding : entries_of(folder)) {
      CAPTURE(finding);
      CHECK_NOTHROW(reader->attempt(cli::test::load(finding)));
    }
  }
}

}  // namespace scanlab::fuzz

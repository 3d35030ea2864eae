// Replays the fuzzer's seeds, and the inputs with which it once found a fault.
#include <catch2/catch_test_macros.hpp>

#include "tests/fuzz/targets.hpp"
#include "tests/io/support.hpp"

namespace scanlab::fuzz {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(const char* kind, const target& reader) {
  return source_folder() / kind / reader.name;
}

}  // namespace

TEST_CASE("every target has seeds, which it accepts") {
  for (const target& reader : targets) {
    CHECK_FALSE(fs::is_empty(folder_of("seeds", reader)));
    for (const fs::path& seed : fs::directory_iterator(folder_of("seeds", reader))) {
      const std::string refusal = reader.attempt(cli::test::load(seed));
      CAPTURE(seed, refusal);
      CHECK(refusal.empty());
    }
  }
}

TEST_CASE("what once broke a reader no longer does") {
  for (const target& reader : targets) {
    if (!fs::exists(folder_of("findings", reader))) continue;
    for (const fs::path& finding : fs::directory_iterator(folder_of("findings", reader))) {
      CAPTURE(finding);
      CHECK_NOTHROW(reader.attempt(cli::test::load(finding)));
    }
  }
}

}  // namespace scanlab::fuzz

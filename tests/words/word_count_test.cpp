// Word count.
#include <catch2/catch_test_macros.hpp>

#include "reference_cpu/word_count.hpp"
#include "tests/words/texts.hpp"

namespace scanlab::testing {
namespace {

std::size_t count(cpu_policy tier, const text_case& in) {
  std::size_t total[1];
  word_count(tier, in.text, total, in.letters);
  return total[0];
}

template <class Policy>
std::size_t count(const Policy& tier, const text_case& in) {
  return on_device(in,
                   [&](auto text) { return word_kernels<Policy>::count(tier, text, in.letters); });
}

constexpr std::size_t tile_bytes = 16384;

TEST_CASE("word_count: the tiers agree", "[word_count][tiers]") {
  const auto law = [] {
    const text_case in = *texts(tile_bytes);

    const std::size_t expected = count(cpu, in);
    RC_ASSERT(count(naive, in) == expected);
    RC_ASSERT(count(cub_lookback, in) == expected);
    RC_ASSERT(count(optimized, in) == expected);
  };
  REQUIRE(rc::check("word_count", law));
}

TEST_CASE("word_count: the reference finds the words that <cctype> does", "[word_count]") {
  const auto law = [] {
    const text_case in = *texts(512);
    std::size_t total = 0;
    for (const auto& [spelling, lines] : occurrences(in.text, in.letters)) total += lines.size();
    RC_ASSERT(count(cpu, in) == total);
  };
  REQUIRE(rc::check("word_count and <cctype>", law));
}

TEST_CASE("word_count: a word at byte 0, and one that ends the text, are both found",
          "[word_count]") {
  CHECK(count(naive, {"cat dog"}) == 2);
  CHECK(count(optimized, {"cat dog"}) == 2);
}

TEST_CASE("word_count: a count that has no room is refused", "[word_count]") {
  CHECK_THROWS_AS(word_count(cpu, std::string("a"), std::vector<std::size_t>{}), argument_error);
}

TEST_CASE("word_count: every byte is classified, at every place in a vector", "[word_count]") {
  for (int byte = 0; byte < 256; ++byte) {
    // The byte alone, and before a letter. With an odd period, it visits every place.
    std::string text;
    while (text.size() < tile_bytes + 600) {
      text += {' ', static_cast<char>(byte), ' ', static_cast<char>(byte), 'a'};
    }
    for (const alphabet letters : {ascii_letters, utf8_letters}) {
      CAPTURE(byte, letters.beyond_ascii);
      REQUIRE(count(optimized, {text, letters}) == text.size() / 5 * (letters(byte) ? 2 : 1));
    }
  }
}

TEST_CASE("a failing text shrinks to the bytes that make it fail", "[harness]") {
  const auto has_both_zs = [](const text_case& in) {
    return in.text.find('z', in.text.find('Z')) != std::string::npos;
  };
  rc::Shrinkable<text_case> failing = rc::gen::suchThat(texts(512), has_both_zs)(rc::Random(1));
  while (auto simpler = failing.shrinks().next()) failing = *simpler;
  CHECK(failing.value().text == "Zz");
}

}  // namespace
}  // namespace scanlab::testing

// The laws of word count and of the trie.
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <string>

#include "reference_cpu/word_count.hpp"
#include "reference_cpu/word_frequency.hpp"
#include "tests/words/instances.hpp"
#include "tests/words/texts.hpp"
#include "verify/emulator/host/control.hpp"

namespace scanlab::testing {
namespace {

/// The text ends where its allocation does, so the emulator sees any read past it. Letters fill the
/// `lead` bytes before it, so a read of those changes the result.
class device_text {
 public:
  explicit device_text(const std::string& text, std::size_t lead = 0) : lead_(lead) {
    const std::string all = std::string(lead, 'q') + text;
    bytes_ = device_array(std::vector(all.begin(), all.end()));
  }

  operator device_span<const char>() const {
    return bytes_.view().subspan(lead_, bytes_.size() - lead_);
  }

 private:
  std::size_t lead_;
  device_array<char> bytes_;
};

std::size_t count_on_cpu(const std::string& text, alphabet letters = ascii_letters) {
  std::size_t count[1];
  word_count(cpu, text, count, letters);
  return count[0];
}

TEST_CASE("the CPU tier finds the words that <cctype> does") {
  for_all_texts(60, 3000, [](const text_case& drawn) {
    const auto expected = occurrences(drawn.text, drawn.letters);
    const word_table table = word_frequency(cpu, drawn.text, drawn.letters);
    require_that(table.size() == expected.size(), "the number of distinct words differs");
    std::size_t total = 0;
    auto row = table.begin();
    for (const auto& [spelling, lines] : expected) {
      const std::string up_to_it = drawn.text.substr(0, row->offset + row->size);
      require_that(occurrences(up_to_it.substr(row->offset), drawn.letters).contains(spelling),
                   "another word has the row of " + spelling);
      require_that(occurrences(up_to_it, drawn.letters).at(spelling).size() == 1,
                   "the offset is not the first of " + spelling);
      require_that(row++->count == lines.size(), "the count differs for " + spelling);
      total += lines.size();
    }
    require_that(count_on_cpu(drawn.text, drawn.letters) == total, "the total differs");
  });
}

TEST_CASE("a failing text shrinks to the bytes that make it fail") {
  const auto has_b_then_z = [](const std::string& text) {
    return text.find('z', text.find('b')) != std::string::npos;
  };
  CHECK(shrink_text("the quick brown fox jumps over the lazy dog", has_b_then_z) == "bz");
}

TEST_CASE("word count refuses a count that has no room") {
  CHECK_THROWS_AS(word_count(cpu, std::string("a"), std::vector<std::size_t>{}), argument_error);
}

TEMPLATE_TEST_CASE("word count equals the reference, at every alignment", "", naive_policy,
                   optimized_policy) {
  for_all_texts(102, 70'000, [](const text_case& drawn) {
    const device_text text(drawn.text, drawn.seed % 17);
    const std::size_t actual = word_kernels<TestType>::count({}, text, drawn.letters);
    const std::size_t expected = count_on_cpu(drawn.text, drawn.letters);
    require_that(actual == expected, "the count is " + std::to_string(actual) + ", and should be " +
                                         std::to_string(expected));
  });
}

TEST_CASE("the tuned word count classifies every byte, at every place in a vector") {
  constexpr std::size_t more_than_a_tile = 17'000;
  for (int byte = 0; byte < 256; ++byte) {
    // The byte alone, and before a letter. With an odd period, it visits every place.
    std::string text;
    while (text.size() < more_than_a_tile) {
      text += {' ', static_cast<char>(byte), ' ', static_cast<char>(byte), 'a'};
    }
    for (const alphabet letters : {ascii_letters, utf8_letters}) {
      CAPTURE(byte, letters.beyond_ascii);
      REQUIRE(word_kernels<optimized_policy>::count({}, device_text(text), letters) ==
              text.size() / 5 * (letters(byte) ? 2 : 1));
    }
  }
}

TEMPLATE_TEST_CASE("the trie equals the reference, whatever the tiling and the schedule", "",
                   naive_policy, optimized_policy) {
  for_all_texts(120, 5000, [](const text_case& drawn) {
    require_that(word_kernels<TestType>::tally(TestType{}.with(drawn.shape),
                                               device_text(drawn.text, 1), drawn.letters) ==
                     word_frequency(cpu, drawn.text, drawn.letters),
                 "the tables differ");
  });
}

TEMPLATE_TEST_CASE("a word at byte 0, and one that ends the text, are both found", "", naive_policy,
                   optimized_policy) {
  under_every_schedule([] {
    const device_text text("cat dog");
    CHECK(word_kernels<TestType>::count({}, text, ascii_letters) == 2);
    CHECK(word_kernels<TestType>::tally({}, text, ascii_letters) ==
          word_table{{0, 3, 1}, {4, 3, 1}});
  });
}

TEMPLATE_TEST_CASE("no suffix is counted, however many threads share the text", "", naive_policy,
                   optimized_policy) {
  using kernels = word_kernels<TestType>;
  under_every_schedule([] {
    CHECK(kernels::tally_on_grid({}, device_text(" cat"), 16, 256) == word_table{{1, 3, 1}});
    for (const int threads : {1, 2, 3, 6}) {
      CHECK(kernels::tally_on_grid({}, device_text(" ab  c"), 1, threads) ==
            word_table{{1, 2, 1}, {5, 1, 1}});
    }
  });
}

TEMPLATE_TEST_CASE("threads that race for the same links lose no count", "", naive_policy,
                   optimized_policy) {
  std::string text;
  for (int i = 0; i < 256; ++i) text += "Simultaneously ";
  under_every_schedule([&] {
    CHECK(word_kernels<TestType>::tally_on_grid({}, device_text(text), 4, 64) ==
          word_table{{0, 14, 256}});
  });
}

TEMPLATE_TEST_CASE("a pool that is too small grows, and is never overrun", "", naive_policy,
                   optimized_policy) {
  const std::string text = distinct_words(40);
  under_every_schedule([&] {
    for (const std::size_t nodes : {1, 2, 100}) {
      scratch_pool pool;  // A fresh one, whose blocks end exactly where the nodes do.
      CHECK(word_kernels<TestType>::tally(TestType{}.with(pool), device_text(text), ascii_letters,
                                          nodes) == word_frequency(cpu, text));
    }
  });
}

TEST_CASE("words that find no slot in the block go straight to the trie") {
  const std::string text = distinct_words(2200) + distinct_words(100);
  CHECK(word_kernels<optimized_policy>::tally({}, device_text(text), ascii_letters) ==
        word_frequency(cpu, text));
}

TEMPLATE_TEST_CASE("a million distinct words, and a word of a megabyte", "[huge]", naive_policy,
                   optimized_policy) {
  if (emulator::is_emulated()) SKIP("it needs a GPU");
  for (const std::string& text : {distinct_words(1'000'000), "a " + std::string(1 << 20, 'b')}) {
    CHECK(word_kernels<TestType>::count({}, device_text(text), ascii_letters) ==
          count_on_cpu(text));
    CHECK((word_kernels<TestType>::tally({}, device_text(text), ascii_letters) ==
           word_frequency(cpu, text)));
  }
}

TEMPLATE_TEST_CASE("a text of more than 2^32 bytes", "[huge]", naive_policy, optimized_policy) {
  if (emulator::is_emulated()) SKIP("it needs a GPU");
  constexpr std::size_t last = (std::size_t{1} << 32) + 100;
  std::size_t free = 0;
  std::size_t total = 0;
  check_cuda(cudaMemGetInfo(&free, &total), "asking for the free memory");
  if (free < 4 * last) SKIP("it needs 17 GB on the GPU");
  device_array<char> text(last + 1);
  check_cuda(cudaMemset(text.data(), ' ', text.size()), "making the text");
  check_cuda(cudaMemset(text.data() + 100, 'a', 1), "making the text");
  check_cuda(cudaMemset(text.data() + last, 'b', 1), "making the text");
  scratch_pool pool;
  const TestType policy = TestType{}.with(pool);
  CHECK(word_kernels<TestType>::count(policy, text.view(), ascii_letters) == 2);
  CHECK(word_kernels<TestType>::tally(policy, text.view(), ascii_letters) ==
        word_table{{100, 1, 1}, {last, 1, 1}});
}

}  // namespace
}  // namespace scanlab::testing

// word-count, word-freq and inverted-index on files as people save them.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <random>

#include "tests/cli/program.hpp"
#include "tests/io/support.hpp"
#include "tests/words/texts.hpp"
#include "verify/files/unicode.hpp"

namespace scanlab::cli::test {
namespace {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::StartsWith;
using namespace std::string_literals;

/// What word-freq prints by the trie, which MapReduce must print too.
std::string frequencies(const std::string& options, const std::string& input = "") {
  const std::string by_trie = result_of("word-freq " + options, input);
  CHECK((result_of("word-freq --method mapreduce " + options, input) == by_trie));
  return by_trie;
}

TEST_CASE("words are folded in full, and then composed") {
  CHECK(fold_words("Straße ΟΔΟΣ οδος ﬁn") == "strasse οδοσ οδοσ fin");
  CHECK(fold_words("NAI\u0308VE na\u00EFve") == "na\u00EFve na\u00EFve");
  CHECK(fold_words("q\u0307\u0323 \u1112\u1161\u11AB") == "q\u0323\u0307 \uD55C");
  CHECK(fold_words("हिन्दी 日本語。") == "हिन्दी 日本語 ");
  CHECK(fold_words("l’été—1½\u00A0x\n") == "l été 1  x\n");
  CHECK(fold_words("\u0958") == "\u0915\u093C");  // Excluded from composition.
  CHECK((fold_words(repeat("\u0307\u0323", 100'000)) ==
         repeat("\u0323", 100'000) + repeat("\u0307", 100'000)));
}

TEST_CASE_METHOD(scratch_folder, "word-freq orders by falling count, then by bytes") {
  const std::string text = "the Zoo, THE étude; an ant's the AN";
  CHECK(frequencies("--check", text) == "the 3;an 2;ant 1;s 1;zoo 1;étude 1");
  CHECK(frequencies("--top 2", text) == "the 3;an 2");
  CHECK(frequencies("--ascii --top 99", text) == "the 3;an 2;ant 1;s 1;tude 1;zoo 1");
  CHECK(result_of("word-count --tier all,cub --check", text) == "9");
}

TEST_CASE_METHOD(scratch_folder, "every encoding gives the same words") {
  const std::u16string wide = u"Naïve cœur, naïve\r\n";
  for (const std::string& bytes : {"Naïve cœur, nai\u0308ve"s, "\xEF\xBB\xBFNaïve cœur, naïve"s,
                                   utf16(u"\uFEFF" + wide, false), utf16(u"\uFEFF" + wide, true)}) {
    CHECK(result_of("word-freq --tier cpu", bytes) == "naïve 2;cœur 1");
  }
  CHECK(result_of("word-freq --tier cpu --encoding windows-1252", "Na\xEFve c\x9Cur, na\xEFve") ==
        "naïve 2;cœur 1");
  CHECK(result_of("word-count --tier cpu --ascii", utf16(u"\uFEFF" + wide, true)) == "6");
}

TEST_CASE_METHOD(scratch_folder, "no word spans files, and each file counts its own lines") {
  save("a", "one two one\r\n\r\ntwo\rcat");
  save("empty", "");
  save("b", "dog\n" + repeat("one ", 100));
  CHECK(result_of("word-count a empty b") == "106");
  CHECK(result_of("inverted-index --check a empty b -", "cat") ==
        "cat a:4 -:1;dog b:1;one a:1 b:2;two a:1 a:3");
}

TEST_CASE_METHOD(scratch_folder, "a file's name stays text in a spreadsheet") {
  save("=1", "x");
  CHECK(result_of("inverted-index --tier cpu --output out.tsv =1").empty());
  CHECK(load("out.tsv") == "x\t'=1:1\n");
}

TEST_CASE_METHOD(scratch_folder, "text with no words gives none") {
  for (const char* text : {"", " 12, 3\n"}) {
    CHECK(result_of("word-count --tier all,cub", text) == "0");
    CHECK(frequencies("", text).empty());
    CHECK(result_of("inverted-index", text).empty());
  }
}

TEST_CASE_METHOD(scratch_folder,
                 "in text of a known encoding, NULs and binary bytes only separate words") {
  CHECK(frequencies("--encoding utf-8", "a\0b\0a"s) == "a 2;b 1");
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  std::string noise(2000, '\0');
  for (char& byte : noise) byte = static_cast<char>(random());
  CHECK_THAT(frequencies("--encoding latin1", noise), !ContainsSubstring("exit "));
}

TEST_CASE_METHOD(scratch_folder, "a stray byte is refused, unless only ASCII makes words") {
  save("book", "café\r\nnaïve\rone \xA0two\n");
  for (const std::string command : {"word-count", "word-freq", "inverted-index"}) {
    CHECK_THAT(
        result_of(command + " --tier cpu book"),
        StartsWith(R"(exit 2: scanlab: book:3: "\xa0two")") && ContainsSubstring("--encoding"));
  }
  CHECK(result_of("word-count --tier cpu --ascii book") == "5");
}

TEST_CASE_METHOD(scratch_folder, "UTF-16 with no byte-order mark needs --encoding") {
  for (const std::u16string_view text : {u"Привет мир", u"你好\n世界", u"two words"}) {
    CHECK_THAT(result_of("word-count --tier cpu", utf16(text, false)),
               StartsWith("exit 2") && ContainsSubstring("--encoding"));
    CHECK(result_of("word-count --tier cpu --encoding utf-16le", utf16(text, false)) == "2");
  }
}

TEST_CASE_METHOD(scratch_folder, "a word may have a mebibyte, and no more") {
  const std::string longest(std::size_t{1} << 20, 'w');
  CHECK((frequencies("--tier cpu", "a " + longest) == "a 1;" + longest + " 1"));
  save("long", "a\n" + longest + "w");
  CHECK(result_of("word-count --tier cpu,optimized long") == "2");
  for (const std::string command : {"word-freq", "inverted-index"}) {
    CHECK(result_of(command + " long") ==
          "exit 3: scanlab: long:2: a word has 1048577 bytes, and the limit is 1048576\n");
  }
}

TEST_CASE_METHOD(scratch_folder, "a million distinct words each get a row") {
  save("many", testing::distinct_words(1'000'000));
  CHECK(shell("scanlab run word-freq --tier cpu many | grep -c '\t1$'").out == "1000000\n");
}

TEST_CASE_METHOD(scratch_folder, "bad usage of the word commands is named") {
  for (const char* slip : {"word-freq --method hash", "word-freq --top x", "word-freq --tier cub",
                           "word-count missing.txt", "word-freq --tier cpu --output out.npy"}) {
    CHECK_THAT(result_of(slip, "a"), StartsWith("exit 2: "));
  }
  CHECK_THAT(result_of("word-count", "\x1F\x8B\x08"), ContainsSubstring("gzip"));
}

}  // namespace
}  // namespace scanlab::cli::test

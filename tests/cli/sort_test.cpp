// `scanlab run sort`, `top-k` and `group`, through the real program, in all three tiers.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <random>

#include "tests/cli/program.hpp"
#include "tests/io/support.hpp"

namespace scanlab::cli::test {
namespace {

using Catch::Matchers::StartsWith;

constexpr const char* mixed_sales = "shop,sold\nsouth,4\nnorth,3\nsouth,1\neast,5\nnorth,9\n";

TEST_CASE_METHOD(scratch_folder, "sort orders values in their type, and pairs stably") {
  CHECK(result_of("sort", "3 -1 4 -5") == "-5;-1;3;4");
  CHECK(result_of("sort", "").empty());
  CHECK(result_of("sort --type u32", "4000000000 7") == "7;4000000000");
  CHECK(result_of("sort --type f32 --descending", "0 nan -inf -0.0 2.5") == "nan;2.5;0;-0;-inf");
  CHECK(result_of("sort", mixed_sales) == "east 5;north 3;north 9;south 4;south 1");
  CHECK(result_of("sort --descending", mixed_sales) == "south 4;south 1;north 3;north 9;east 5");
  CHECK(result_of("sort --type f32", "10,1.5\n-2,2.5\n9,3.5\n") == "-2 2.5;9 3.5;10 1.5");
  CHECK(result_of("sort", "pear\napple\nfig\n").ends_with("; --lines sorts text\n"));
}

TEST_CASE_METHOD(scratch_folder, "sort --lines equals the system's sort, byte for byte") {
  constexpr std::string_view alphabet{"aaB \t\r\n\0\xe9\xff", 10};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  std::string text = "\xef\xbb\xbf";
  while (text.size() < 4000) text += alphabet[random() % alphabet.size()];
  save("first", text + "no end");
  save("empty", "");
  save("second", "\nlast\n");
  CHECK(shell("scanlab run sort --lines first empty second").out ==
        shell("LC_ALL=C sort first empty second").out);
  const session falling = shell("scanlab run sort --lines --descending", text);
  CHECK(falling.status == 0);
  CHECK(falling.out == shell("LC_ALL=C sort -r", text).out);
  CHECK(result_of("sort --lines empty").empty());
  CHECK_THAT(result_of("sort --lines --key 1 first"), StartsWith("exit 2"));
  CHECK_THAT(result_of("sort --lines --output lines.npy first"), StartsWith("exit 2"));
}

TEST_CASE_METHOD(scratch_folder, "top-k gives the best first, and ties by the lower index") {
  CHECK(result_of("top-k -k 3", "3 9 4 9 1") == "1 9;3 9;2 4");
  CHECK(result_of("top-k -k 2 --smallest", "3 1 4 1 1") == "1 1;3 1");
  CHECK(result_of("top-k -k 99", "1.5 nan") == "1 nan;0 1.5");
  CHECK(result_of("top-k -k 0", "1 2").empty());
  CHECK_THAT(result_of("top-k -k many", "1 2"), StartsWith("exit 2"));
}

TEST_CASE_METHOD(scratch_folder, "group counts and totals each key, and NaNs form a last group") {
  CHECK(result_of("group", mixed_sales) == "east 1 5;north 2 12;south 2 5");
  CHECK(result_of("group --op max --type i32", mixed_sales) == "east 1 5;north 2 9;south 2 4");
  CHECK(result_of("group", "nan,1\n-0.0,2\n-nan,4\n0,8\n-3,16\n") == "-3 1 16;-0 2 10;nan 2 5");
  CHECK(result_of("group", "shop,sold\n").empty());
}

}  // namespace
}  // namespace scanlab::cli::test

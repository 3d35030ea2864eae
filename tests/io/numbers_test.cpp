// Lists of numbers: their spellings, their types, and what is said of a value that is none.
#include "tests/io/requests.hpp"
#include "verify/files/error.hpp"

namespace scanlab::cli::test {

TEST_CASE("a list may be a column, a row, or values split by spaces") {
  for (const char* list :
       {"1\n2\n3\n", "1 2 3", " 1  2\n\n3 ", "1,2,3\n", "1; 2; 3;", "1\t2\t3", "1,\n2,\n3,\n",
        "\t1\n\t2\n\t3", "\"1\"\n\"2\"\n\"3\"", "value\n1\n2\n3", "My title\n\nvalue\n1\n2\n3",
        "Title, 2024\nvalue\n1\n2\n3", "my values\n1 2 3", "# note\n1\n#note\n2\n3",
        "```\n1\n2\n3\n```", "+1\r02\r\n3"}) {
    CAPTURE(list);
    CHECK(outcome(list) == "i64 1 2 3");
  }
}

TEST_CASE("empty input gives empty columns") {
  for (const char* empty : {"", "\n \r\n", "\xEF\xBB\xBF", "# nothing\n", ",,\n,,\n"}) {
    CAPTURE(empty);
    CHECK(outcome(empty) == "i64");
    CHECK(outcome(empty, as(number_type::f32, keyed)) == "i64 | f32");
  }
  CHECK(outcome("x,y\n", in_column("y")) == "i64");
  CHECK(outcome("value\n", {.header = true}) == "i64");
}

TEST_CASE("the type is i64 if every value is digits, else f64") {
  CHECK(outcome("9223372036854775807 -9223372036854775808") ==
        "i64 9223372036854775807 -9223372036854775808");
  CHECK(outcome("1 -0 2.0") == "f64 1 -0 2");
  CHECK(outcome("1e3 .5 +5. \u22122") == "f64 1000 0.5 5 -2");
  CHECK(outcome("nan\n-inf\n+Infinity\n-NaN") == "f64 nan -inf inf -nan");
  CHECK(outcome("0.5 9223372036854775808") == "f64 0.5 9.223372036854776e+18");
  CHECK_THAT(outcome("1\n9223372036854775808\n2"),
             StartsWith("error: a:2: \"9223372036854775808\" ") && ContainsSubstring("--type u64"));
}

TEST_CASE("a value must fit the type that is asked for") {
  CHECK(outcome("18446744073709551615 -0", as(number_type::u64)) == "u64 18446744073709551615 0");
  CHECK(outcome("12.0 1.5e1 1200e-2", as(number_type::i32)) == "i32 12 15 12");
  CHECK(outcome("0.1 1e-60 -1e-99999", as(number_type::f32)) == "f32 0.1 0 -0");
  for (const std::string value : {"2147483648", "1.5", "1.00000000000000000000001", "inf", "nan"}) {
    CHECK(outcome(value, as(number_type::i32)) == "error: a:1: \"" + value + "\" does not fit i32");
  }
  CHECK(outcome("-1", as(number_type::u32)) == "error: a:1: \"-1\" does not fit u32");
  CHECK(outcome("1e39", as(number_type::f32)) == "error: a:1: \"1e39\" does not fit f32");
  CHECK(outcome("1e99999") == "error: a:1: \"1e99999\" does not fit f64");
}

TEST_CASE("a word among numbers is named with its line") {
  for (const char* list :
       {"1\nx\n3", "1\r\n2 x\r\n", "\n1,x,3", "value\nx\n3", "\nx 1 2", "a\nx\nb"}) {
    CAPTURE(list);
    CHECK_THAT(outcome(list), StartsWith("error: a:2: \"x\" is not a number"));
  }
  for (const std::string word : {"0x10", "1e", "+-1", "5%", "(5)", "#N/A", "1_000"}) {
    CHECK_THAT(outcome("1\n" + word), StartsWith("error: a:2: \"" + word + "\" is not a number"));
  }
  CHECK_THAT(outcome("1\n2\n3,5\n4"), ContainsSubstring("decimal commas"));
  CHECK_THAT(outcome("1,,3"), StartsWith("error: a:1: value 2 is empty"));
  CHECK(outcome("1,,3", {.skip_empty = true}) == "i64 1 3");
}

TEST_CASE("a quoted value is short, and safe to print") {
  CHECK(quote("\x1B[2J\t\xC2\x9B\\") == R"("\x1b[2J\t\u009b\\")");
  CHECK(quote("caf\xE9") == R"("caf\xe9")");
  CHECK(quote("x" + repeat("é", 100)) == "\"x" + repeat("é", 30) + "...\"");
}

TEST_CASE("one value is parsed as a column's values are") {
  CHECK(parse_scalar(" -7", number_type::i32, "--init") == scalar(std::int32_t{-7}));
  CHECK(parse_scalar("0.1", number_type::f32, "--init") == scalar(0.1F));
  CHECK_THROWS_WITH(parse_scalar("0.5", number_type::i64, "--init"),
                    "--init: \"0.5\" does not fit i64");
  CHECK_THROWS_WITH(parse_scalar("", number_type::f64, "--keep"), "--keep: \"\" is not a number");
}

TEST_CASE("files longer than the reader's window lose nothing") {
  constexpr std::size_t count = 500'000;
  for (const char* item : {"123456\r\n", "123456,", "123456 "}) {
    CAPTURE(item);
    const bool same = read_files({repeat(item, count)}).values.at(0) ==
                      column(std::vector<std::int64_t>(count, 123456));
    CHECK(same);
  }
  CHECK(outcome(repeat("123456\r\n", count) + "x") == "error: a:500001: \"x\" is not a number");
  CHECK_THAT(outcome(repeat("123456,", count) + "\n1,2"), StartsWith("error: a:2: a second row"));
}

TEST_CASE("several files follow one another, and each row knows its place") {
  CHECK(outcome_of_files({"v\n1\n", "", "v\n2.5\n"}, {}) == "f64 1 2.5");
  const input both = read_files({"v\n1\n2\n\n3\n\n4 5\n6 7\n", "\n\n8"});
  std::string places;
  for (int row = 0; row < 8; ++row) places += both.origins.describe(row) + " ";
  CHECK(places == "a:2 a:3 a:5 a:7 a:7 a:8 a:8 b:3 ");
  CHECK(read_files({"1\n\n2\n\n3\n"}).origins.describe(2) == "a:5");
}

TEST_CASE("what is no text is refused with its cause") {
  CHECK_THROWS_WITH(read_input({.files = {"no/such"}}),
                    StartsWith("no/such: cannot open: No such"));
  CHECK_THROWS_WITH(read_input({.files = {"."}}), ".: cannot read: Is a directory");
  CHECK_THAT(outcome("PK\3\4..."), ContainsSubstring(".xlsx"));
  CHECK_THAT(outcome("\x28\xB5\x2F\xFD"), ContainsSubstring("zstdcat"));
  CHECK_THAT(outcome("1\n2\n3\n\x7F"
                     "ELF\2"),
             StartsWith("error: a:4: byte 0x02 is not text"));
  CHECK_THAT(outcome(repeat("7", 1'100'000)), EndsWith("longer than the limit of 1 MiB"));
  CHECK_THAT(outcome(repeat("\n", 300'000) + "1"), ContainsSubstring("limit of 256 KiB"));
}

}  // namespace scanlab::cli::test

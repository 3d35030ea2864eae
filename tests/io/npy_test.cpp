// .npy files, built byte by byte from the format's description.
#include "tests/io/requests.hpp"

namespace scanlab::cli::test {
namespace {

std::string header(const std::string& descr, const std::string& shape, bool fortran = false) {
  return "{'descr': '" + descr + "', 'fortran_order': " + (fortran ? "True" : "False") +
         ", 'shape': (" + shape + "), }\n";
}

std::string array(const std::string& descr, const std::string& shape, const std::string& items) {
  return npy_file(header(descr, shape), items);
}

}  // namespace

TEST_CASE("an array keeps its type, and narrow types are widened") {
  CHECK(outcome(array("<i4", "1,", "\xFE\xFF\xFF\xFF")) == "i32 -2");
  CHECK(outcome(array(">i8", "1,", "\0\0\0\0\0\0\1\2"s)) == "i64 258");
  CHECK(outcome(array("<u8", "1,", repeat("\xFF", 8))) == "u64 18446744073709551615");
  CHECK(outcome(array(">f4", "1,", "\x3F\xC0\0\0"s)) == "f32 1.5");
  CHECK(outcome(array("<f8", "", "\0\0\0\0\0\0\x04\xC0"s)) == "f64 -2.5");
  CHECK(outcome(array("|i1", "2,", "\x80\x7F")) == "i32 -128 127");
  CHECK(outcome(array(">u2", "1,", "\xFF\xFE")) == "u32 65534");
  CHECK(outcome(array("|b1", "3,", "\0\1\7"s)) == "i32 0 1 1");
  CHECK(outcome(array(">f2", "4,", "\x3E\0\xFC\0\0\1\x7E\0"s)) == "f32 1.5 -inf 5.9604645e-08 nan");
  CHECK(outcome(array("<f4", "0,", "")) == "f32");
}

TEST_CASE("all three versions are read") {
  const std::string text = header("|u1", "1L,");
  for (const char version : {'\2', '\3'}) {
    const std::string length = static_cast<char>(text.size()) + "\0\0\0"s;
    CHECK(outcome("\x93NUMPY"s.append({version, '\0'}).append(length).append(text) + "\7") ==
          "u32 7");
  }
  CHECK_THAT(outcome("\x93NUMPY\4\0"s), ContainsSubstring("version 4"));
}

TEST_CASE("an array of two dimensions is a table") {
  const std::string items = "\1\2\3\4\5\6";
  CHECK(outcome(array("|i1", "3, 2", items), keyed) == "i32 1 3 5 | i32 2 4 6");
  CHECK(outcome(npy_file(header("|i1", "3, 2", true), items), keyed) == "i32 1 2 3 | i32 4 5 6");
  CHECK(outcome(array("|i1", "2, 3", items), in_column("3")) == "i32 3 6");
  CHECK(outcome(array("|i1", "1, 6", items)) == "i32 1 2 3 4 5 6");
  CHECK_THAT(outcome(array("|i1", "2, 3", items)), EndsWith("the columns are 1, 2, 3"));
}

TEST_CASE("a matrix is the same in either order of its items and of their bytes") {
  const std::string expected = "2 by 3 | i32 1 2 3 4 5 6";
  CHECK(outcome(array("|i1", "2, 3", "\1\2\3\4\5\6"), as_matrix) == expected);
  const std::string by_columns = npy_file(header(">i2", "2, 3", true), "\0\1\0\4\0\2\0\5\0\3\0\6"s);
  CHECK(outcome(by_columns, as_matrix) == expected);
  CHECK(outcome(gzip(by_columns), as_matrix) == expected);
  CHECK(outcome(by_columns, in_column("1", in_column("3", as_matrix))) == "2 by 2 | i32 3 1 6 4");
  CHECK(outcome_of_files({by_columns, "7 8 9"}, as_matrix) == "3 by 3 | i64 1 2 3 4 5 6 7 8 9");
}

TEST_CASE("a matrix may have one row, one dimension or no items") {
  CHECK(outcome(array("|i1", "1, 2", "\1\2"), as_matrix) == "1 by 2 | i32 1 2");
  CHECK(outcome(array("|i1", "2,", "\1\2"), as_matrix) == "2 | i32 1 2");
  CHECK(outcome(array("<f4", "0, 3", ""), as_matrix) == "0 by 3 | f32");
  CHECK(outcome(npy_file(header("<f4", "3, 0", true), ""), as_matrix) == "3 by 0 | f32");
  CHECK_THAT(outcome(array("<f4", "0, 1000000000000", ""), as_matrix), ContainsSubstring("limit"));
  CHECK_THAT(outcome(array("|i1", "1, 1, 1", "x"), as_matrix), ContainsSubstring("two dimensions"));
}

TEST_CASE("an array converts to --type, and joins other files") {
  const std::string small = array("|i1", "2,", "\1\xFF");
  CHECK(outcome(small, as(number_type::f32)) == "f32 1 -1");
  CHECK(outcome(small, as(number_type::u32)) == "error: a, index 1: \"-1\" does not fit u32");
  CHECK(outcome_of_files({small, "7"}, {}) == "i64 1 -1 7");
  CHECK(outcome_of_files({small, "x\nx"}, keys_alone) == "text 1 -1 x x");
  CHECK(read_files({"7", small}).origins.describe(2) == "b, index 1");
}

TEST_CASE("a damaged or hostile array is refused with its cause") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {array("<f8", "1000000000000,", "12345678"), "claims 1000000000000 items, and it holds 1"},
      {array("<f8", "4294967296, 4294967296", ""), "the limit is 2^40"},
      {array("<f8", "-1,", ""), "not a length"},
      {array("|i1", "1, 1, 1", "x"), "more than two dimensions"},
      {array("|i1", "1,", "xy"), "more bytes after"},
      {array("<c16", "0,", ""), "complex"},
      {array("|O", "1,", ""), "its dtype is \"|O\""},
      {npy_file("{'descr': [('a', '<i4')]}", ""), "records"},
      {npy_file("{'descr': '<i4', 'shape': ()}", ""), "lacks the key \"fortran_order\""},
      {npy_file("{'descr': '<i4", ""), "damaged"},
      {npy_file("{'shape': ((((", ""), "lacks the key"},
      {"\x93NUMPY\2\0\xFF\xFF\xFF\xFF"s, "the limit is 65535"},
      {"\x93NUMPY\1", "cut short"},
  };
  for (const auto& [file, cause] : cases) {
    CHECK_THAT(outcome(file), StartsWith("error: a: ") && ContainsSubstring(cause));
  }
}

}  // namespace scanlab::cli::test

// Matrix Market files, compared as compressed sparse rows.
#include "cli/io/matrix_market.hpp"

#include "tests/io/requests.hpp"
#include "verify/files/error.hpp"

namespace scanlab::cli::test {
namespace {

/// "ROWSxCOLUMNS | offsets | columns | values", or the error.
std::string matrix(const std::string& kind, const std::string& body,
                   std::optional<number_type> type = {}) {
  source text("m", "%%MatrixMarket matrix " + kind + "\n" + body);
  try {
    const csr_matrix result = read_matrix_market(text, type);
    return std::to_string(result.rows) + "x" + std::to_string(result.columns) + " | " +
           show(result.row_offsets) + " | " + show(result.column_indices) + " | " +
           show(result.values);
  } catch (const input_error& error) {
    return error.what();
  }
}

const std::string general = "coordinate real general";

}  // namespace

TEST_CASE("entries are sorted, duplicates summed, and explicit zeros kept") {
  CHECK(matrix("COORDINATE Real GENERAL\r",
               "% note\r\n\r\n4 3 5\r\n3 3 .5\r\n2\t2 0\r\n% more\r\n3 1 1.5D+02\r\n 3 3 2 \r\n2 1 "
               "-1") == "4x3 | i64 0 0 2 4 4 | i32 0 1 0 2 | f64 -1 0 150 2.5");
  CHECK(matrix(general, "2 2 0\n") == "2x2 | i64 0 0 0 | i32 | f64");
  CHECK(matrix(general, "0 0 0\n") == "0x0 | i64 0 | i32 | f64");
}

TEST_CASE("only the entries off the diagonal are mirrored") {
  CHECK(matrix("coordinate pattern symmetric", "2 2 2\n1 1\n2 1\n") ==
        "2x2 | i64 0 2 3 | i32 0 1 0 | f64 1 1 1");
  CHECK(matrix("coordinate integer skew-symmetric", "2 2 1\n2 1 7\n") ==
        "2x2 | i64 0 1 2 | i32 1 0 | f64 -7 7");
}

TEST_CASE("the banners that SciPy writes are read") {
  CHECK(matrix("coordinate unsigned-integer general", "2 2 1\n1 1 3\n") ==
        "2x2 | i64 0 1 1 | i32 0 | f64 3");
  CHECK(matrix("coordinate real hermitian", "2 2 1\n2 1 7\n") ==
        "2x2 | i64 0 1 2 | i32 1 0 | f64 7 7");
}

TEST_CASE("an array lies column by column") {
  CHECK(matrix("array double general", "2 3\n1\n2\n3\n4\n5\n6\n") ==
        "2x3 | i64 0 3 6 | i32 0 1 2 0 1 2 | f64 1 3 5 2 4 6");
  CHECK(matrix("array real symmetric", "2 2\n1\n2\n3\n") ==
        "2x2 | i64 0 2 4 | i32 0 1 0 1 | f64 1 2 2 3");
  CHECK(matrix("array real skew-symmetric", "3 3\n1\n2\n3\n") ==
        "3x3 | i64 0 2 4 6 | i32 1 2 0 2 0 1 | f64 -1 -2 1 -3 2 3");
}

TEST_CASE("a matrix of one column or row reads as a list") {
  CHECK(outcome("%%MatrixMarket matrix array real general\n2 1\n5\n6\n") == "f64 5 6");
  CHECK(outcome("%%MatrixMarket matrix " + general + "\n1 3 1\n1 2 5\n") == "f64 0 5 0");
  CHECK_THAT(outcome("%%MatrixMarket matrix " + general + "\n2 2 0\n"),
             ContainsSubstring("vector"));
}

TEST_CASE("a value that does not fit f32 is refused with its line") {
  const std::string body = "2 2 2\n1 1 inf\n2 2 1D300\n";
  CHECK_THAT(matrix(general, body), EndsWith("f64 inf 1e+300"));
  CHECK(matrix(general, body, number_type::f32) == "m:4: \"1D300\" does not fit f32");
}

TEST_CASE("a bad matrix is refused with its line and cause") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {matrix("coordinate complex general", ""), "m:1: the field \"complex\" is not supported"},
      {matrix("coordinate real", ""), "m:1: the symmetry is missing"},
      {matrix("array pattern general", ""), "m:1: an array cannot be a pattern"},
      {matrix(general, ""), "m:1: the file ends before the line of sizes"},
      {matrix(general, "-1 2 0"), "m:2: the number of rows is \"-1\""},
      {matrix(general, "2 2 1\n0 1 5"), "m:3: the row is \"0\""},
      {matrix(general, "2 2 1\n1 3 5"), "m:3: the column is \"3\""},
      {matrix(general, "2 2 1\n1 1"), "m:3: the value is missing"},
      {matrix(general, "2 2 1\n1 1 x"), "m:3: \"x\" is not a number"},
      {matrix(general, "2 2 1\n1 1 5 6"), "m:3: \"6\" follows the value"},
      {matrix(general, "2 2 1\n1 1 5\n2 2 6"), "m:4: there are more entries than the 1"},
      {matrix("coordinate integer general", "1 1 1\n1 1 .5"), "m:3: \".5\" is not an integer"},
      {matrix("coordinate real symmetric", "2 3 0"), "m:2: a symmetric matrix must be square"},
      {matrix("coordinate real skew-symmetric", "2 2 1\n1 1 5"), "m:3: a skew-symmetric"},
      // None of these may allocate by the sizes that it claims.
      {matrix(general, "2 2 999999999999999\n1 1 5"), "m:3: the file ends after 1 of the"},
      {matrix(general, "99999999999 1 0"), "m:2: the number of rows"},
      {matrix(general, "2000000000 1 1\n1 1 5"), "m:2: 2000000000 by 1 with 1 entries is past"},
      {matrix("array real general", "2000000000 2000000000\n1"), "m:3: the file ends after 1"},
  };
  for (const auto& [message, start] : cases) CHECK_THAT(message, StartsWith(start));

  source list("list", "1 2 3\n");
  CHECK_THROWS_WITH(read_matrix_market(list, {}),
                    StartsWith("list:1: this is not a Matrix Market"));
}

}  // namespace scanlab::cli::test

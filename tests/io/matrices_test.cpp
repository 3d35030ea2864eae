// Tables of numbers that are read whole, as matrices.
#include "cli/io/write.hpp"
#include "tests/io/requests.hpp"

namespace scanlab::cli::test {

TEST_CASE("a matrix is the same however it was saved") {
  for (const std::string& saved :
       {"1,2,3\n4,5,6\n"s, "1\t2\t3\r\n4\t5\t6"s, "  1  2  3\n\n  4  5  6 \n"s, "1;2;3;\n4;5;6;\n"s,
        "\xEF\xBB\xBFx,y,z\n1,2,3\n4,5,6\n"s, "# x y z\n1 2 3\n4 5 6\n"s, ",1,2,3\n,4,5,6\n"s,
        "Rain\n\nx y z\n1 2 3\n4 5 6\n"s, gzip("1 2 3\n4 5 6\n"),
        utf16(u"\uFEFF1,2,3\n4,5,6", false)}) {
    CAPTURE(saved);
    CHECK(outcome(saved, as_matrix) == "2 by 3 | i64 1 2 3 4 5 6");
  }
}

TEST_CASE("a matrix has one type, and a line is always a row") {
  CHECK(outcome("1;2\n3;4,5\n", as_matrix) == "2 by 2 | f64 1 2 3 4.5");
  CHECK(outcome("1 2 3", as_matrix) == "1 by 3 | i64 1 2 3");
  CHECK(outcome("1\n2\n3\n", as_matrix) == "3 by 1 | i64 1 2 3");
  CHECK(outcome("x,y\n", as_matrix) == "0 by 2 | i64");
  CHECK(outcome("", as_matrix) == "0 by 0 | i64");
  CHECK_THAT(outcome(repeat(repeat("7 ", 100'000) + "\n", 2), as_matrix),
             StartsWith("2 by 100000"));
  CHECK_THAT(outcome("0.5,9007199254740993\n", as_matrix), ContainsSubstring("would be rounded"));
}

TEST_CASE("a ragged table names its line") {
  CHECK(outcome("1,2,3\n4,5\n6,7,8\n", as_matrix) ==
        "error: a:2: the row has 2 cells and the table 3");
  CHECK(outcome("1 2\n\n3 4 5\n", as_matrix) == "error: a:3: the row has 3 cells and the table 2");
  CHECK(outcome("x,y\n1,2\n3\n", as_matrix) == "error: a:3: the row has 1 cell and the table 2");
  for (const char* short_rows : {"1,2\n3\n4\n", "1 2\n3\n4\n", "1;2\n3\n4\n", "1\t2\n3\n4\n"}) {
    CHECK(outcome(short_rows, as_matrix) == "error: a:2: the row has 1 cell and the table 2");
  }
  CHECK_THAT(outcome("1\n2\n3,4\n", as_matrix), StartsWith("error: a:3: the row has 2 cells"));
  CHECK_THAT(outcome(repeat("1\n", 300) + "3,4\n", as_matrix), StartsWith("error: a:301: "));
  CHECK_THAT(outcome("1,,3\n4,,6\n", as_matrix),
             StartsWith("error: a:1: in column 2, the value is"));
  // Far below the rows that settle the layout, where a column was empty so far.
  CHECK_THAT(outcome(repeat("1,2,\n", 300) + "1,2,3\n", as_matrix), StartsWith("error: a:301: "));
  CHECK_THAT(outcome(repeat(",1,2\n", 300) + "0,1,2\n", as_matrix), StartsWith("error: a:301: "));
  CHECK(outcome_of_files({"1 2", "3 4 5"}, as_matrix) ==
        "error: b: its rows have 3 values, and those before it have 2");
}

TEST_CASE("labels and totals do not get into a matrix") {
  const std::string from_pandas = ",x,y\n0,1,2\n1,3,4\n";
  CHECK(outcome(from_pandas, as_matrix) == "2 by 2 | i64 1 2 3 4");
  CHECK_THAT(warnings(from_pandas, as_matrix), StartsWith("a:1: skipped column 1"));

  const std::string named = "city,x,y\nOslo,1,2\nRome,3,4\n";
  CHECK_THAT(outcome(named, as_matrix), EndsWith("give --column for each column of numbers"));
  CHECK(outcome(named, in_column("x", in_column("y", as_matrix))) == "2 by 2 | i64 2 1 4 3");

  const std::string added_up = ",x,y,Total\nOslo,1,2,3\nRome,3,4,7\nTotal,4,6,10\n";
  CHECK_THAT(outcome(added_up, as_matrix), ContainsSubstring("may add up other columns"));
  CHECK(outcome(added_up, {.shape = input_shape::matrix, .totals = rows_to::skip}) ==
        "2 by 2 | i64 1 2 3 4");
}

TEST_CASE("two matrices have one shape and one type") {
  const read_request two{.shape = input_shape::two_matrices};
  CHECK(outcome_of_files({"1 2", "0.5,4"}, two) == "1 by 2 | f64 1 2 | f64 0.5 4");
  CHECK(outcome_of_files({"1 2", "3\n4"}, two) ==
        "error: the shapes differ: a is 1 by 2, and b is 2 by 1");
  CHECK_THAT(outcome("1 2", two), ContainsSubstring("give two files"));
}

TEST_CASE_METHOD(scratch_folder, "a matrix is written as rows, or as an array of its shape") {
  const column items = std::vector<std::int32_t>{1, 2, 3, 4};
  write_matrix(items, {2, 2}, "square.txt");
  CHECK(load("square.txt") == "1\t2\n3\t4\n");
  for (const matrix_shape shape : {matrix_shape{1, 4}, {4, 1}, {4, 1, true}}) {
    write_matrix(items, shape, "out.npy");
    CHECK(outcome(load("out.npy"), as_matrix) == text_of(shape) + " | i32 1 2 3 4");
  }
}

}  // namespace scanlab::cli::test

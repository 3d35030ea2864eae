// A file that can be read in two ways is refused with the option that settles it, and is read with
// that option. A file that only resembles one is read without.
#include <fmt/format.h>

#include "cli/io/number.hpp"
#include "tests/io/requests.hpp"

namespace scanlab::cli::test {
namespace {

auto refused(int line, const std::string& option) {
  return Catch::Matchers::Matches("error: a:" + std::to_string(line) + ": .*" + option + ".*");
}

read_request with_header(bool header, read_request request = {}) {
  request.header = header;
  return request;
}

read_request grouped_by(char mark, read_request request = {}) {
  request.thousands = mark;
  return request;
}

read_request with_totals(rows_to action, read_request request = {}) {
  request.totals = action;
  return request;
}

}  // namespace

TEST_CASE("columns are not paired against their names") {
  const std::vector<std::string> crossed{"x,y\n1,2\n", "y,x\n20,10\n"};
  const read_request two_matrices{.shape = input_shape::two_matrices};
  for (const read_request& request : {as_matrix, two_matrices, two_values, keyed}) {
    CHECK_THAT(outcome_of_files(crossed, request),
               StartsWith("error: b: the column ") && ContainsSubstring("--column"));
    CHECK_THAT(outcome_of_files({crossed[0], "u,v\n3,4\n"}, request), !StartsWith("error"));
  }
  CHECK(outcome_of_files(crossed, in_column("y", in_column("x", as_matrix))) ==
        "2 by 2 | i64 1 2 10 20");
  CHECK(outcome("b,A\n1,2\n", two_values) == "i64 2 | i64 1");
  CHECK(outcome("b,a\n1,2\n", in_column("2", in_column("1", two_values))) == "i64 1 | i64 2");
  CHECK(outcome_of_files({"b\n1\n", "a\n2\n"}, two_values) == "i64 2 | i64 1");
}

TEST_CASE("a first row of numbers that may be names is in doubt") {
  const read_request last = in_column("3");
  for (const std::string top : {"name,2023,2024", "2022,2023,2024", ",0,1", "0,1,2", "id,7,8"}) {
    CAPTURE(top);
    const std::string table = top + "\n5,1.5,2\n6,3,4\n";
    CHECK_THAT(outcome(table, last), refused(1, "--header or --no-header"));
    CHECK(outcome(table, with_header(true, last)) == "i64 2 4");
    CHECK(outcome(table, with_header(false, last)) ==
          "i64 " + top.substr(top.rfind(',') + 1) + " 2 4");
  }
  for (const std::string title : {"", "Sales\n", "Sales,\n", "Sales,\n,\n", "Sales,net\n\n"}) {
    CAPTURE(title);
    const std::string table = title + "name,2024\na,1\nb,3\n";
    CHECK_THAT(outcome(table, keyed), ContainsSubstring("--header or --no-header"));
    CHECK(outcome(table, with_header(true, keyed)) == "text a b | i64 1 3");
  }
  for (const std::string top : {"name,2023,2024", "country,1850,1860", "shop,202401,202402"}) {
    CHECK_THAT(outcome(top + "\n7,2000,1950\n", last), refused(1, "--header or --no-header"));
    CHECK_THAT(outcome(top + "\na,2000,1950\n", last), refused(1, "--header or --no-header"));
  }
  CHECK_THAT(outcome("0,1\n0.5,2.5\n", in_column("2")), refused(1, "--header or --no-header"));
  CHECK(outcome("ann,1990,1991\nbob,1985,1988\n", last) == "i64 1991 1988");
  CHECK(outcome("ann,1990\nbob,1985\n", keyed) == "text ann bob | i64 1990 1985");
  CHECK(outcome("2023,5\n2024,7\n", keyed) == "i64 2023 2024 | i64 5 7");
  CHECK(outcome("0,1,2\n3,4,5\n", last) == "i64 2 5");
  CHECK(outcome("2024\n1\n") == "i64 2024 1");
  CHECK(outcome("2024\n1\n", with_header(true)) == "i64 1");
}

TEST_CASE("a first value that is damaged is not dropped as a header") {
  for (const std::string first : {"$10", "12kg", "USD 10", "10%", "１２", "\xA3 10"}) {
    CAPTURE(first);
    CHECK_THAT(outcome(first + "\n20\n30\n"), refused(1, "--header"));
    CHECK_THAT(outcome("a," + first + "\nb,20\n", keyed), refused(1, "--header"));
    CHECK(outcome(first + "\n20\n30\n", with_header(true)) == "i64 20 30");
  }
  CHECK_THAT(outcome("oops\n"), refused(1, "--header"));
  CHECK_THAT(outcome("a,n/a\nb,1\n", keyed), refused(1, "--skip-empty"));
  CHECK_THAT(outcome("a,oops,5\nb,2,6\n", in_column("2")), refused(1, "--header"));
  CHECK_THAT(outcome("value\n1\n", with_header(false)), refused(1, "is not a number"));
  for (const std::string name : {"x1", "CO2 (ppm)", "col_2", "%"}) {
    CHECK(outcome(name + "\n20\n30\n") == "i64 20 30");
  }
  CHECK(outcome("year,sales 2024\n1,2\n", keyed) == "i64 1 | i64 2");
}

TEST_CASE("an empty pair of quotes in a lone column is a missing value") {
  for (const std::string top : {"", "v\n"}) {
    const std::string column = top + "1\n\"\"\n3\n";
    for (read_request request : {read_request(), in_column("1")}) {
      CHECK_THAT(outcome(column, request), refused(top.empty() ? 2 : 3, "--skip-empty"));
      request.skip_empty = true;
      CHECK(outcome(column, request) == "i64 1 3");
    }
  }
}

TEST_CASE("what stands above a header is a title, and what stands above data is in doubt") {
  CHECK(warnings("Sales\nk,v\na,1\n", keyed) == "a:1: skipped \"Sales\" as a title\n");
  CHECK_THAT(outcome("a;1\nb,2\nc,3\n", keyed), refused(2, "--no-header"));
  CHECK(outcome("Sales\nb,2\nc,3\n", with_header(false, keyed)) == "text b c | i64 2 3");
  CHECK_THAT(outcome("v\n1,5\n2,5\n", with_header(true, in_column("1"))), refused(2, "2 cells"));
  CHECK_THAT(outcome("a,1\nk,v\nz,2\n", in_column("v")), refused(1, "--header"));
  CHECK(outcome("Year,2024\nk,v\nz,2\n", with_header(true, in_column("v"))) == "i64 2");
}

TEST_CASE("a row of units is skipped on request, and a row of data never is") {
  const read_request request{.columns = {"v"}, .skip_units = true};
  CHECK_THAT(outcome("k,v\n,mm\na,1\n", in_column("v")), refused(2, "--skip-units"));
  CHECK(outcome_of_files({"k,v\n,mm\na,1\n", "k,v\nb,2\n"}, request) == "i64 1 2");
}

TEST_CASE("the first of a column of words is in doubt unless it comes again") {
  CHECK_THAT(outcome("sky\nsun\nsun\n", keys_alone), refused(1, "--header or --no-header"));
  CHECK_THAT(outcome("a\n1\nb\n", keys_alone), refused(1, "--header or --no-header"));
  CHECK(outcome("sky\nsun\nsun\n", with_header(true, keys_alone)) == "text sun sun");
  CHECK(outcome("sky\nsun\nsun\n", with_header(false, keys_alone)) == "text sky sun sun");
}

TEST_CASE("a row of totals is in doubt wherever it stands") {
  const read_request n = in_column("n");
  for (const std::string label :
       {"Total", "TOTAL:", "Subtotal", "North Total", "Summe", "All", "ИТОГО"}) {
    CAPTURE(label);
    const std::string last = "item,n\na,1\nb,2\n" + label + ",3\n";
    CHECK_THAT(outcome(last, n), refused(4, "--totals skip"));
    CHECK_THAT(outcome("item,n\n" + label + ",3\na,1\nb,2\n", keyed), refused(2, "--totals"));
    CHECK(outcome(last, with_totals(rows_to::skip, n)) == "i64 1 2");
    CHECK(outcome(last, with_totals(rows_to::keep, n)) == "i64 1 2 3");
  }
  CHECK_THAT(outcome("1 a\n2 b\n3 total\n", in_column("1")), refused(3, "--totals"));
  CHECK_THAT(outcome("1\n2\nTotal: 3\n"), refused(3, "--totals"));
  CHECK(outcome("1\n2\nTotal: 3\n", with_totals(rows_to::skip)) == "i64 1 2");
  CHECK(outcome("item,total\nTotally,1\nsummer,2\n", keyed) == "text Totally summer | i64 1 2");
  CHECK(outcome("sum\ntotal\nsum\n", keys_alone) == "text sum total sum");
}

TEST_CASE("a comment that would fit the table is in doubt") {
  const std::string table = "item,n\n# of cats,5\ndogs,3\n";
  CHECK_THAT(outcome(table, keyed), refused(2, "--comments"));
  CHECK_THAT(outcome("# of cats,5\ndogs,3\n", keyed), refused(1, "--comments"));
  CHECK(outcome(table, {.columns = {"n"}, .comments = rows_to::keep}) == "i64 5 3");
  CHECK(outcome(table, {.columns = {"n"}, .comments = rows_to::skip}) == "i64 3");
  CHECK(outcome("# year,2024\nx,n\n# 1,5\n# odd, but true\n2,3\n", in_column("n")) == "i64 3");
}

TEST_CASE("a mark that may group thousands is in doubt") {
  const read_request v = in_column("v");
  for (const std::string separator : {"\t", ";", ","}) {
    const auto table = [&](const std::string& first, const std::string& second) {
      return fmt::format("k{0}v\na{0}\"{1}\"\nb{0}\"{2}\"\n", separator, first, second);
    };
    CAPTURE(separator);
    for (const std::string mark : {",", ".", " ", "'", "_"}) {
      CAPTURE(mark);
      const std::string grouped = table("1" + mark + "200", "950");
      CHECK_THAT(outcome(grouped, v), refused(2, "--thousands "));
      CHECK(outcome(grouped, grouped_by(mark[0], v)) == "i64 1200 950");
    }
    CHECK(outcome(table("1.200", "950"), grouped_by(no_mark, v)) == "f64 1.2 950");
    CHECK(outcome(table("1,200", "950"), grouped_by(no_mark, v)) == "f64 1.2 950");
    CHECK(outcome(table("1,234", "2,5"), v) == "f64 1.234 2.5");
    CHECK(outcome(table("1.234", "2.5"), v) == "f64 1.234 2.5");
    CHECK_THAT(outcome(table("1.234", "2,5"), v), refused(2, "--thousands [.]"));
    CHECK_THAT(outcome(table("2.5", "1,234"), v), refused(3, "--thousands ,"));
    CHECK_THAT(outcome(table("1.234,5", "1"), v), refused(2, "--thousands [.]"));
    CHECK(outcome(table("-1.234.567,5", "1"), grouped_by('.', v)) == "f64 -1234567.5 1");
    CHECK(outcome(table("1\u00A0234,5", "1"), grouped_by(' ', v)) == "f64 1234.5 1");
    CHECK(outcome(table("12,34,567", "1"), grouped_by(',', v)) == "i64 1234567 1");
    for (const char* misplaced : {"2,5", "1234,567", "0,123", "1,2345", "1.5,000", ",123"}) {
      CHECK_THAT(outcome(table(misplaced, "1"), grouped_by(',', v)), refused(2, "not a number"));
    }
  }
  CHECK(outcome("1.234\n2.500\n") == "f64 1.234 2.5");
  CHECK_THAT(outcome("k;v\na;1.234\n", v), refused(2, "--thousands [.]"));
}

TEST_CASE("the values of a list may be the parts of one number") {
  CHECK_THAT(outcome("amount\n1 200\n3 400\n950\n"), refused(2, "--thousands ' '"));
  CHECK_THAT(outcome(repeat("950\n", 1000) + "1 200\n"), refused(1001, "--thousands ' '"));
  CHECK_THAT(outcome("amount\n1,200\n"), refused(2, "--thousands ,"));
  CHECK_THAT(outcome("1,200\n3,400\n950\n"), refused(1, "--thousands ,"));
  CHECK(outcome("My title\namount\n1 200\n950\n", grouped_by(' ')) == "i64 1200 950");
  CHECK(outcome("amount\n1,200\n3,400\n950\n", grouped_by(',')) == "i64 1200 3400 950");
  CHECK(outcome("1 200\n950\n", grouped_by(no_mark)) == "i64 1 200 950");
  CHECK(outcome("100 200 300\n") == "i64 100 200 300");
  CHECK(outcome("1 200\n3 4\n") == "i64 1 200 3 4");
}

TEST_CASE("two numbers on a line may be a pair, a fraction, or two values") {
  CHECK_THAT(outcome("1,5\n2,5\n", to_sort), refused(1, "--key 1") && ContainsSubstring("sep=;"));
  CHECK_THAT(outcome("3 1\n2 5\n", to_sort), refused(1, "--key 1 or --list"));
  CHECK(outcome("1,5\n2,5\n", {.shape = input_shape::values_or_keyed, .key = "1"}) ==
        "i64 1 2 | i64 5 5");
  CHECK(outcome("sep=;\n1,5\n2,5\n", to_sort) == "f64 1.5 2.5");
  CHECK(outcome("sep=;\n1,5\n") == "f64 1.5");
  CHECK(outcome("v\n1,5\n2,5\n", {.separator = ';'}) == "f64 1.5 2.5");
  CHECK(outcome("v\n1,5\n1.002,5\n", grouped_by('.')) == "f64 1.5 1002.5");
  CHECK(outcome("v\n1,5\n2,5\n", in_column("v")) == "f64 1.5 2.5");
}

TEST_CASE("a comma in a title does not make separators of decimal commas") {
  const std::string table = "Sales, by city\na;1,5\nb;2,5\n";
  CHECK_THAT(outcome(table, keyed), refused(2, "--separator"));
  CHECK(outcome(table, {.columns = {"2"}, .separator = ';', .header = false}) == "f64 1.5 2.5");
}

TEST_CASE("NA and its kin are missing values, but may be keys among words") {
  const auto skipping = [](read_request request) {
    request.skip_empty = true;
    return request;
  };
  for (const std::string mark : {"NA", "n/a", "NULL", "None", "#N/A", "-", "\\N"}) {
    CAPTURE(mark);
    const std::string table = "\"\",\"x\"\n\"1\",3\n\"2\"," + mark + "\n\"3\",4\n";
    CHECK_THAT(outcome(table, in_column("x")), refused(3, "--skip-empty"));
    CHECK(outcome(table, skipping(in_column("x"))) == "i64 3 4");
    CHECK(outcome(table, skipping(in_column("x", keys_alone))) == "i64 3 4");
    CHECK(outcome(fmt::format("{0}\n3\n{0}\n4\n", mark), skipping({})) == "i64 3 4");
  }
  CHECK(outcome("code,n\nNA,1\nNL,2\n", skipping(keyed)) == "text NA NL | i64 1 2");
}

}  // namespace scanlab::cli::test

// Tables: every dialect reads as the clean file does.
#include "tests/io/requests.hpp"

namespace scanlab::cli::test {
namespace {

const read_request rain_by_city{
    .shape = input_shape::keyed_values, .columns = {"rain"}, .key = "city"};

}  // namespace

TEST_CASE("every dialect gives the clean table's result, with or without names") {
  const std::vector<std::string> tables = {
      "city,rain\nKöln,1.5\nOslo,20\n",
      "\uFEFFcity,rain\r\nKöln,1.5\r\nOslo,20",
      "city,rain\rKöln,1.5\rOslo,20\r",
      "city,rain\r\r\nKöln,1.5\r\r\nOslo,20\r\r\n",
      "city,rain\nKo\u0308ln,1.5\nOslo,20\n",
      utf16(u"\uFEFFcity\train\r\nKöln\t1.5\r\nOslo\t20\r\n", false),
      utf16(u"\uFEFFcity,rain\nKöln,1.5\nOslo,20\n", true),
      "city;rain\nKöln;1,5\nOslo;20\n",
      "city\train\nKöln\t1,5\nOslo\t20\n",
      "city   rain\nKöln   1.5\nOslo    20\n",
      "sep=|\ncity|rain\nKöln|1.5\nOslo|20\n",
      "\"city\",\"rain\"\n\"Köln\", \"1,5\"\n\"Oslo\" ,\"20\"\n",
      " CITY , Rain \n Köln , 1.5\u00A0\nOslo , 20\n",
      "city,rain,\nKöln,1.5,\nOslo,20,\n,,\n",
      ",city,rain\n,Köln,1.5\n,Oslo,20\n",
      "\ncity,rain\n\nKöln,1.5\n   \n,\nOslo,20\n\n",
      "Rain\ncity,rain\nKöln,1.5\nOslo,20\n",
      "Report for 2024,\n,\ncity,rain\nKöln,1.5\nOslo,20\n",
      "Report 2024\n\ncity rain\nKöln 1.5\nOslo 20\n",
      "Rain, by city\n\ncity,rain\nKöln,1.5\nOslo,20\n",
      "Rain, by city, in mm\ncity;rain\nKöln;1,5\nOslo;20\n",
      "# made, by \"hand\ncity,rain\nKöln,1.5\n# Bern, dry\nOslo,20\n",
      "# city,rain\nKöln,1.5\nOslo,20\n",
      "# city rain\nKöln 1.5\nOslo 20\n",
  };
  for (const std::string& table : tables) {
    CAPTURE(table);
    CHECK(outcome(table, rain_by_city) == "text Köln Oslo | f64 1.5 20");
    CHECK(outcome(table, keyed) == "text Köln Oslo | f64 1.5 20");
    CHECK(outcome(table, to_sort) == "text Köln Oslo | f64 1.5 20");
    CHECK(outcome(table, in_column("rain")) == "f64 1.5 20");
  }
  CHECK(warnings(tables.front(), keyed).empty());
}

TEST_CASE("quotes hold separators, quotes and line ends") {
  CHECK(outcome("\"a,b\",1\n\"say \"\"hi\"\"\",2\n\"x\ny\",3\n5\" disk,4\n\"Best\" one,5", keyed) ==
        "text a,b say \"hi\" x\ny 5\" disk \"Best\" one | i64 1 2 3 4 5");
  CHECK_THAT(outcome("\"x\r\ny\",1\nz,oops", keyed),
             StartsWith("error: a:3: in column 2, \"oops\""));
  CHECK_THAT(outcome("a,1\n\"b,2\nc,3\n", keyed), StartsWith("error: a:2: a quote opens here"));
  CHECK_THAT(outcome("a,1\n\"b,2\n\"c\",3\n", keyed), EndsWith("middle of a cell on line 3"));
}

TEST_CASE("columns are picked by name or by number") {
  const std::string table = "id,Größe,2024\n1,2,3\n4,5,6\n";
  CHECK(outcome(table, in_column(" GRÖSSE ")) == "i64 2 5");
  CHECK(outcome(table, in_column("2")) == "i64 2 5");
  CHECK(outcome(table, in_column("2024")) == "i64 3 6");
  CHECK(outcome(table, in_column("2", in_column("id", two_values))) == "i64 1 4 | i64 2 5");
  CHECK(outcome("1,2\n3,4\n", in_column("1", keyed)) == "i64 2 4 | i64 1 3");
  CHECK(outcome("Sales 2024\n\nid 2024\na 3\n", in_column("2024")) == "i64 3");
  CHECK(outcome("x,X\n1,2\n", in_column("X")) == "i64 2");
  CHECK(outcome("max temp\n1\n2\n", in_column("max temp")) == "i64 1 2");
  CHECK(outcome("max temp\n1\n2\n", in_column("1")) == "i64 1 2");
  CHECK(outcome("Year,2024\n\nk,v\na,1\n", in_column("v")) == "i64 1");
}

TEST_CASE("a choice that is not settled lists the columns") {
  const std::string table = "x,y,z\n1,2,3\n";
  const auto listed = EndsWith(R"(the columns are 1 "x", 2 "y", 3 "z")");
  CHECK_THAT(outcome(table), listed && ContainsSubstring("pick one with --column"));
  CHECK_THAT(outcome(table, keyed), listed && ContainsSubstring("--key"));
  CHECK_THAT(outcome(table, to_sort), listed);
  CHECK_THAT(outcome(table, in_column("w")), listed && ContainsSubstring("no column \"w\""));
  CHECK_THAT(outcome(table, in_column("0")), listed);
  CHECK_THAT(outcome(table, in_column("4")), listed);
  CHECK_THAT(outcome("x,x\n1,2\n", in_column("x")), ContainsSubstring("several columns"));
  CHECK_THAT(outcome("1\n2\n", keyed), ContainsSubstring("there is only one"));
  CHECK_THAT(outcome("k|v\na|1\n", in_column("2")), EndsWith("give --separator"));
  CHECK_THAT(outcome("v,k\n1,a\n2,b\n", keyed), ContainsSubstring("pick another with --column"));
  CHECK_THAT(outcome(table, in_column("x", in_column("y"))), ContainsSubstring("only once"));
}

TEST_CASE("a bad row is an error, and is never taken for a title") {
  CHECK_THAT(outcome("k,v\na,oops\nb,2\n", keyed),
             StartsWith(R"(error: a:2: in column "v", "oops" is not a number)"));
  CHECK_THAT(outcome("k,v\n\na,n/a\nb,2\n", keyed), StartsWith("error: a:3:"));
  CHECK_THAT(outcome("a,\nb,2\n", keyed),
             StartsWith("error: a:1: in column 2, the value is empty"));
  CHECK_THAT(outcome("k,v\na,1\nb\n", keyed), StartsWith("error: a:3:"));
  CHECK_THAT(outcome("k,v\n,1\n", keyed), ContainsSubstring("the key is empty"));
  CHECK_THAT(outcome("k,v\na,1\nb,1,234\n", keyed), StartsWith("error: a:3: the row has 3 cells"));
  CHECK_THAT(outcome("1 2 3\n4 5\n6 7 8", in_column("2")), StartsWith("error: a:2: the row has 2"));
  CHECK(outcome("k,v\na,\n,2\nc,3\n", {.shape = input_shape::keyed_values, .skip_empty = true}) ==
        "text c | i64 3");
}

TEST_CASE("a table may be wider than the rows that usually decide its layout") {
  const auto table = [](std::size_t columns) {
    return repeat("a_long_name,", columns) + "last\n" + repeat("1,", columns) + "2\n";
  };
  CHECK(outcome(table(30'000), in_column("5")) == "i64 1");
  CHECK(outcome(table(30'000), in_column("last")) == "i64 2");
  CHECK_THAT(outcome(table(400'000), in_column("5")), EndsWith("4 MiB"));
}

TEST_CASE("keys are numbers unless that would change or merge them") {
  CHECK(outcome("10 9 9", keys_alone) == "i64 10 9 9");
  CHECK(outcome("2.50 1.0 2.50 1e3", keys_alone) == "f64 2.5 1 2.5 1000");
  for (const std::string keys : {"10 09", "1.1 2 1.10", "1 1.0", "+1 1", "1e3 1000", "0.1 .1",
                                 "0.1 0.10000000000000000001", "9007199254740993 0.5"}) {
    CHECK(outcome(keys, keys_alone) == "text " + keys);
  }
  CHECK(outcome("007 7", as(number_type::i32, keys_alone)) == "i32 7 7");
  CHECK(outcome("nan\n-0.0\n", keys_alone) == "f64 nan -0");
  CHECK(outcome("007\n7\n1e999\n", keys_alone) == "text 007 7 1e999");
  CHECK(outcome_of_files({"007\n", "7\nx\n"}, keys_alone) == "text 007 7 x");
  CHECK(outcome("20000000000000000001\n20000000000000000002", keys_alone) ==
        "text 20000000000000000001 20000000000000000002");
  CHECK(outcome("1 2", as(number_type::f32, keys_alone)) == "f32 1 2");
  CHECK(outcome("1,2\n3,4", as(number_type::f32, keyed)) == "i64 1 3 | f32 2 4");

  const key_column keys = read_files({"é b B e\u0301 a"}, keys_alone).keys.value_or(key_column{});
  CHECK(keys.names == std::vector<std::string>{"B", "a", "b", "é"});
  CHECK(show(keys.numbers) == "i64 3 2 0 3 1");
}

TEST_CASE("a column of words has a header only if something shows it") {
  CHECK(outcome("a\na\nb\n", keys_alone) == "text a a b");
  CHECK(outcome("a,a,b\n", keys_alone) == "text a a b");
  CHECK(outcome("#a\n#a\n", keys_alone) == "text #a #a");
  CHECK(size_of(
            read_files({"New York\nNew York\n"}, keys_alone).keys.value_or(key_column{}).numbers) ==
        2);
  CHECK(outcome("value\n1\n1\n", keys_alone) == "i64 1 1");
  CHECK(outcome("sky\nsun\nfog\n", in_column("sky", keys_alone)) == "text sun fog");
  CHECK(outcome("sky,mm\nsun,0\nfog,1\n", in_column("1", keys_alone)) == "text sun fog");
  CHECK(outcome("sun,0\nfog,1\n", in_column("1", keys_alone)) == "text sun fog");
}

TEST_CASE("sort takes a list, or a table of two columns") {
  CHECK(outcome("3,1", to_sort) == "i64 3 1");
  CHECK(outcome("a,1", to_sort) == "text a | i64 1");
  CHECK(outcome("3,1\n2,-5", to_sort) == "i64 3 2 | i64 1 -5");
  CHECK(outcome("3,1\n2,5", in_column("2", to_sort)) == "i64 1 5");
  CHECK(outcome("3 1\n2", to_sort) == "i64 3 1 2");
  CHECK_THAT(outcome_of_files({"1\n", "a,1\n"}, to_sort), EndsWith("unlike the files before it"));
}

TEST_CASE("two columns of values share a type, and may be two files") {
  CHECK(outcome("1,2.5\n3,4\n", two_values) == "f64 1 3 | f64 2.5 4");
  CHECK(outcome_of_files({"1 2 3", "4\n5\n6"}, two_values) == "i64 1 2 3 | i64 4 5 6");
  CHECK(outcome_of_files({"1,2\n3,4", "5,6"}, two_values) == "i64 1 3 5 | i64 2 4 6");
  CHECK_THAT(outcome_of_files({"1\n2", "3"}, two_values), StartsWith("error: the lengths differ"));
}

TEST_CASE("an integer is not rounded to share a type with floats, unless --type asks for that") {
  const std::string odd = "9007199254740993";
  const auto refused = ContainsSubstring("--type f64");
  CHECK_THAT(outcome("1\n" + odd + "\n0.5"), refused && StartsWith("error: a:2: "));
  CHECK_THAT(outcome("0.5\n" + odd), refused);
  CHECK_THAT(outcome_of_files({odd, "0.5"}, {}), refused);
  CHECK_THAT(outcome(odd + ",0.5", two_values), refused);
  CHECK_THAT(outcome("%%MatrixMarket matrix array integer general\n1 1\n" + odd), refused);
  CHECK(outcome(odd + " 0.5", as(number_type::f64)) == "f64 9007199254740992 0.5");
  CHECK(outcome("9007199254740994 0.5") == "f64 9007199254740994 0.5");
}

}  // namespace scanlab::cli::test

// Files as editors and shells save them give the clean file's result, or a message with the cause.
#include <nlohmann/json.hpp>

#include "tests/io/requests.hpp"
#include "verify/files/error.hpp"
#include "verify/files/json_file.hpp"
#include "verify/files/whole_text.hpp"

namespace scanlab::cli::test {
namespace {

read_request encoded_as(const std::string& name, read_request request = {}) {
  request.encoding = name;
  return request;
}

std::string whole_text_of(std::string_view bytes) {
  save("a", bytes);
  return read_whole_text("a", 1);
}

std::string text_in_json(std::string_view bytes) {
  save("a", bytes);
  return read_json("a", 1).at("a");
}

}  // namespace

TEST_CASE("text that is not UTF-8 is refused with its line, and is read with its encoding") {
  struct saved {
    std::string bytes, encoding, key;
  };
  for (const auto& [bytes, encoding, key] :
       {saved{"\x80 caf\xE9,1", "windows-1252", "€ café"}, saved{"\xEC\xE8\xF0,1", "cp1251", "мир"},
        saved{"\x93\xFA\x96\x7B,1", "shift_jis", "日本"},
        saved{utf16(u"мир,1", false), "utf-16le", "мир"},
        saved{utf16(u"Köln,1", true), "UTF-16BE", "Köln"}}) {
    CHECK_THAT(outcome(bytes, keyed),
               StartsWith("error: a:1: ") && ContainsSubstring("--encoding"));
    CHECK(outcome(bytes, encoded_as(encoding, keyed)) == "text " + key + " | i64 1");
  }
  CHECK_THAT(outcome("a,1\nb\xE9,2\n", encoded_as("ascii", keyed)), StartsWith("error: a:2: "));
  CHECK_THAT(outcome("1\n2\xA0\n"), StartsWith("error: a:2: ") && ContainsSubstring("--encoding"));
  CHECK_THAT(outcome("k,\xE9\na,1\n", in_column("é")), ContainsSubstring("--encoding"));
  CHECK_THAT(outcome("1", encoded_as("klingon")), ContainsSubstring("\"klingon\" is not known"));
  CHECK_THAT(outcome(utf16(u"1", false), encoded_as("utf-16")), ContainsSubstring("utf-16le"));
}

TEST_CASE("a byte-order mark declares the encoding, whatever the option says") {
  for (const std::string& bytes :
       {"\uFEFFé,1"s, utf16(u"\uFEFFé,1", false), "\0\0\xFE\xFF\0\0\0\xE9\0\0\0,\0\0\0001"s,
        "\xFF\xFE\0\0\xE9\0\0\0,\0\0\0001\0\0\0"s}) {
    CHECK(outcome(bytes, keyed) == "text é | i64 1");
    CHECK(outcome(bytes, encoded_as("latin1", keyed)) == "text é | i64 1");
  }
}

TEST_CASE("cells that are not used are not judged") {
  CHECK(outcome("Gr\xF6\xDF\x65,n\nK\xF6ln,1\nOslo,2\n", in_column("n")) == "i64 1 2");
  CHECK(outcome("Gr\xF6\xDF\x65\n1\n2\n") == "i64 1 2");
  const std::string half_a_pair = utf16(u"\uFEFFk,n\na\xD834,1\nb,2\n", false);
  CHECK(outcome(half_a_pair, in_column("n")) == "i64 1 2");
  CHECK_THAT(outcome(half_a_pair, keyed), StartsWith("error: a:2: "));
}

TEST_CASE("UTF-16 is decoded across the reader's chunks") {
  std::u16string text = u"\uFEFF";
  for (int i = 0; i < 50'000; ++i) text += u"\U0001F600\n";
  const key_column keys = read_files({utf16(text, false)}, keys_alone).keys.value_or(key_column{});
  CHECK(keys.names == std::vector<std::string>{"\U0001F600"});
  CHECK(size_of(keys.numbers) == 50'000);
  CHECK_THAT(outcome(utf16(u"\uFEFF1\n", true) + '\0'), StartsWith("error: a:2: "));
}

TEST_CASE("gzip is unpacked, whatever it holds, and is refused if it is damaged") {
  CHECK(outcome(gzip("1\n2\n") + gzip("") + gzip("3\n")) == "i64 1 2 3");
  CHECK(outcome(gzip(utf16(u"\uFEFFé,1", true)), keyed) == "text é | i64 1");
  CHECK(outcome(gzip("%%MatrixMarket matrix array real general\n1 1\n5\n")) == "f64 5");
  CHECK(outcome(gzip(npy_file("{'descr':'|u1','fortran_order':False,'shape':()}", "\7"))) ==
        "u32 7");
  CHECK(size_of(read_files({gzip(repeat("123456\n", 100'000))}).values.at(0)) == 100'000);

  const std::string whole = gzip("1\n2\n");
  std::string wrong_checksum = whole;
  wrong_checksum[whole.size() - 5] ^= 1;
  for (const std::string& bytes :
       {whole.substr(0, whole.size() - 1), whole + "3\n", wrong_checksum}) {
    CHECK_THAT(outcome(bytes), StartsWith("error: a: the gzip file is damaged"));
  }
}

TEST_CASE_METHOD(scratch_folder, "typed text has line feeds, and its bytes are not judged") {
  for (const std::string& saved :
       {"é\nb\n"s, "\uFEFFé\nb"s, utf16(u"\uFEFFé\nb\n", false), utf16(u"\uFEFFé\rb", true)}) {
    CHECK(whole_text_of(saved) == "é\nb\n");
  }
  CHECK(whole_text_of("// caf\xE9\rb\r") == "// caf\xE9\nb\n");
  CHECK_THROWS_WITH(whole_text_of("one\ntwo\0three"s), StartsWith("a:2: byte 0x00 is not text"));
  CHECK_THROWS_WITH(whole_text_of(gzip("int x;")), ContainsSubstring("gzip"));
}

TEST_CASE_METHOD(scratch_folder, "JSON is read as Unicode") {
  for (const std::string& saved :
       {R"({"a": "é"})"s, "\uFEFF{\r\n\"a\": \"é\"\r\n}\r\n"s, "// note\r{\"a\": \"é\"}"s,
        utf16(u"\uFEFF{\"a\": \"é\"}\r\n", false)}) {
    CHECK(text_in_json(saved) == "é");
  }
  CHECK_THROWS_WITH(text_in_json("{\n\"a\": \"\xE9\"}"), StartsWith("a:2: the file is not UTF-8"));
  CHECK_THROWS_WITH(text_in_json(R"({"a": "", "b": {"a": 1}, "a": ""})"),
                    "a:1: \"a\" is given twice in one object");
  CHECK_THROWS_WITH(text_in_json("{\n\"a\": \"\",\n}"), StartsWith("a: parse error at line 3"));
}

TEST_CASE("a message shows a no-break space where a plain one is needed") {
  const std::string banner = "%%MatrixMarket matrix array real general\n";
  CHECK_THAT(outcome("%%MatrixMarket\u00A0matrix array real general\n1 1\n1\n"),
             ContainsSubstring(R"(a:1: "%%MatrixMarket\u00a0matrix" is not)"));
  CHECK_THAT(outcome(banner + "1\u00A01\n1\n"), ContainsSubstring(R"("1\u00a01")"));
  CHECK_THAT(outcome("1\n2\u200B\n"), ContainsSubstring(R"(a:2: "2\u200b" is not a number)"));
}

}  // namespace scanlab::cli::test

// Files as editors and shells save them give the clean file's result, or a message with the cause.
#include <nlohmann/json.hpp>

#include "cli/io/error.hpp"
#include "cli/io/json_file.hpp"
#include "cli/io/source.hpp"
#include "cli/io/whole_text.hpp"
#include "tests/io/requests.hpp"

namespace scanlab::cli::test {
namespace {

/// The text as the word commands get it, or "error: " and the message.
std::string as_prose(std::string_view bytes) {
  try {
    source file("a", bytes);
    file.decode_as_prose();
    return std::string(file.peek(bytes.size()));
  } catch (const input_error& error) {
    return std::string("error: ") + error.what();
  }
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

TEST_CASE("wide text with no byte-order mark is refused by name, unless it is mostly Latin") {
  for (const std::u16string_view text :
       {u"Привет, мир\n", u"Привет", u"你好 世界\n朋友们", u"こんにちは\r\n世界", u"नमस्ते दुनिया",
        u"مرحبا بالعالم", u"안녕하세요 세계"}) {
    for (const bool big_endian : {false, true}) {
      const std::string bytes = utf16(text, big_endian);
      CAPTURE(bytes);
      CHECK_THAT(as_prose(bytes), ContainsSubstring("a: the file looks like UTF-16"));
      CHECK_THAT(outcome(bytes, keys_alone), ContainsSubstring("a: the file looks like UTF-16"));
    }
  }
  CHECK(as_prose(utf16(u"Grüße aus Köln", true)) == "Grüße aus Köln");
  CHECK_THAT(outcome("1\0\0\0\n\0\0\0002\0\0\0\n\0\0\0"s), ContainsSubstring("UTF-32"));
  CHECK_THAT(as_prose("\0\0\0a\0\0\0 \0\0\0b\0\0\0\n"s), ContainsSubstring("UTF-32"));
}

TEST_CASE("ordinary text with a few odd bytes is not taken for wide text") {
  for (const std::string& text :
       {"The end of a DOS file\x1A"s, "records\n\0that end\n\0in NULs"s, "caf\xE9 cr\xE8me"s,
        "a\1b\2c\3d\4e\5f\6"s, repeat("1\t", 9), "odd\n\0"s + repeat("é", 3000) + "s"}) {
    CHECK((as_prose(text) == text));
  }
}

TEST_CASE_METHOD(scratch_folder, "typed text is UTF-8 with line feeds, however it was saved") {
  for (const std::string& saved : {"é\nb\n"s, "\uFEFFé\nb"s, "\xE9\rb\r"s,
                                   utf16(u"\uFEFFé\nb\n", false), utf16(u"\uFEFFé\rb", true)}) {
    CHECK(whole_text_of(saved) == "é\nb\n");
  }
  CHECK_THROWS_WITH(whole_text_of("one\ntwo\0three"s), "a:2: byte 0x00 is not text");
}

TEST_CASE_METHOD(scratch_folder, "JSON is read in every encoding") {
  for (const std::string& saved :
       {R"({"a": "é"})"s, "\uFEFF{\r\n\"a\": \"é\"\r\n}\r\n"s, "// note\r{\"a\": \"\xE9\"}"s,
        utf16(u"\uFEFF{\"a\": \"é\"}\r\n", false), utf16(u"{\"a\": \"é\"}", true)}) {
    CHECK(text_in_json(saved) == "é");
  }
  CHECK_THROWS_WITH(text_in_json(R"({"a": "", "b": {"a": 1}, "a": ""})"),
                    "a: \"a\" is given twice in one object");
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

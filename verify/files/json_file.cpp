#include "verify/files/json_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <vector>

#include "verify/files/error.hpp"
#include "verify/files/unicode.hpp"
#include "verify/files/whole_text.hpp"

namespace scanlab::inline files {
namespace {

using json = nlohmann::ordered_json;

/// The library copies a value by recursion, and finds a name by looking at every other.
constexpr std::size_t deepest_nesting = 16;
constexpr std::size_t most_names = 256;

/// A first pass, which builds nothing. The library's own hook for this takes quadratic time.
class shape_checker final : public json::json_sax_t {
 public:
  shape_checker(const std::string& path, const std::string& text, json_lines* lines)
      : file_(escape(path)), stream_(text), lines_(lines) {}

  void check(bool with_comments) {
    json::sax_parse(stream_, this, json::input_format_t::json, /*strict=*/true, with_comments);
  }

  bool null() override { return start_value(); }
  bool boolean(bool /*value*/) override { return start_value(); }
  bool number_integer(number_integer_t /*value*/) override { return start_value(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return start_value(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override {
    return start_value();
  }
  bool string(string_t& /*value*/) override { return start_value(); }
  bool binary(binary_t& /*value*/) override { return start_value(); }

  bool start_array(std::size_t size) override { return start_object(size); }
  bool end_array() override { return end_object(); }

  bool start_object(std::size_t /*size*/) override {
    if (open_.size() == deepest_nesting) {
      refuse("brackets nest deeper than the limit of " + std::to_string(deepest_nesting));
    }
    start_value();
    open_.push_back({.path = latest_});
    return true;
  }

  bool end_object() override {
    open_.pop_back();
    return true;
  }

  bool key(string_t& name) override {
    if (!open_.back().names.insert(name).second)
      refuse(quote(name) + " is given twice in one object");
    if (open_.back().names.size() > most_names) {
      refuse("an object has more fields than the limit of " + std::to_string(most_names));
    }
    note(name);
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const json::exception& error) override {
    throw input_error(file_ + ": " + json_complaint(error));  // It says the line.
  }

 private:
  struct bracket {
    std::string path;
    std::set<std::string> names;  // none in a list
    std::size_t items = 0;
  };

  /// After a number, the library has read one letter more, which may end the line.
  std::uint64_t line() {
    const std::string_view read =
        stream_.view().substr(0, stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    for (; counted_ + 1 < read.size(); ++counted_) line_ += read[counted_] == '\n' ? 1 : 0;
    return line_;
  }

  /// No message needs a long name or a far item, and a file of them would take much memory.
  void note(const std::string& step) {
    if (lines_ == nullptr) return;
    latest_ = (open_.back().path + '/' + step).substr(0, most_names);
    if (open_.back().items <= most_names) lines_->emplace(latest_, line());
  }

  bool start_value() {
    if (lines_ == nullptr) return true;
    if (open_.empty()) {
      lines_->emplace("", line());
    } else if (open_.back().names.empty()) {
      note(std::to_string(open_.back().items++));
    }
    return true;
  }

  [[noreturn]] void refuse(const std::string& cause) {
    throw input_error(at_line(file_, line(), cause));
  }

  std::string file_;
  std::istringstream stream_;
  json_lines* lines_;
  std::vector<bracket> open_;
  std::string latest_;  // the path of the value that was noted last
  std::size_t counted_ = 0;
  std::uint64_t line_ = 1;
};

/// A JSON file has no option to name its encoding by, so the message has the command that converts
/// it. JSON starts with a letter of ASCII, which in UTF-16 has a NUL on one side.
void require_utf8(const std::string& text, const std::string& path) {
  const std::size_t nul = text.find('\0');
  const std::size_t fault = std::min(nul, utf8_length(text));
  if (fault == text.size()) return;
  const char* const likely = nul == 0 ? "UTF-16BE" : nul == 1 ? "UTF-16LE" : "WINDOWS-1252";
  std::string file = path;
  replace_all(file, "'", R"('\'')");
  throw input_error(
      at_line(escape(path), line_of(text, fault),
              fmt::format("the file is not UTF-8. If it is {0}, this converts it:\n"
                          "  iconv -f {0} -t UTF-8 < '{1}' > '{1}.new' && mv -- '{1}.new' '{1}'",
                          likely, file)));
}

}  // namespace

json read_json(const std::string& path, std::size_t most_mebibytes, json_lines* lines) {
  constexpr bool with_comments = true;
  std::string text = read_decoded(path, most_mebibytes);
  require_utf8(text, path);
  end_lines_in_lf(text);
  shape_checker(path, text, lines).check(with_comments);
  return json::parse(text, nullptr, /*allow_exceptions=*/true, with_comments);
}

std::string json_complaint(const std::exception& error) {
  constexpr std::size_t longest = 300;  // It quotes the last token, which may be the whole file.
  constexpr std::string_view end_of_tag = "] ";
  std::string_view message = error.what();
  message.remove_prefix(message.find(end_of_tag) + end_of_tag.size());
  return escape(message.substr(0, longest)) + (message.size() > longest ? "..." : "");
}

}  // namespace scanlab::inline files

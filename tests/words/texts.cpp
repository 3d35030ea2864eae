#include "tests/words/texts.hpp"

#include <cctype>

namespace scanlab::testing {
namespace {

using namespace detail::kit;
using namespace std::string_view_literals;

/// Each text draws its bytes from one of these, or from all bytes.
constexpr std::array styles{
    "aAb \n"sv,                   // Few words, which are prefixes of each other.
    "xxxxxxxxxxxxxxxxxxyY,\n"sv,  // Words of around 8 and 16 bytes.
    // The neighbours of the letters, a NUL, and bytes that are letters but for their high bit.
    "  \n@AZ[`az{\0\x7f\x80\xc1\xe1\xff"sv, ""sv};

text_case text_of(const test_case& c) {
  const std::string_view style = styles.at(c.choices / 2 % styles.size());
  std::string text(c.length, ' ');
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::uint64_t random = random_at(c.values, c.first + i);
    text[i] = style.empty() ? static_cast<char>(random) : style[random % style.size()];
  }
  return {text, {.beyond_ascii = c.choices % 2 == 1}, c.skew, c.order()};
}

/// A short text also loses bytes from its middle.
rc::Seq<text_case> with_bytes_left_out(const text_case& in) {
  return rc::seq::map(
      rc::shrink::removeChunks(in.text.size() <= 64 ? in.text : ""),
      [=](const std::string& rest) { return text_case{rest, in.letters, in.lead, in.order}; });
}

}  // namespace

rc::Gen<text_case> texts(std::size_t tile) {
  const auto draw = [=](std::uint64_t seed, int size) {
    const dice random = dice::seeded(seed);
    test_case c{.skew = random.between(0, 16)};
    draw_input(random, {static_cast<int>(random.one_of({16, tile}))}, 3, size, c);
    draw_schedule(random, /*any_launch_order=*/true, c);
    return c;
  };
  const auto cases = case_gen(draw, [](const test_case& c) { return simpler_cases(c); });
  return rc::gen::shrink(rc::gen::map(cases, text_of), with_bytes_left_out).as("text");
}

void showValue(const text_case& drawn, std::ostream& out) {
  out << rc::toString(drawn.text) << (drawn.letters.beyond_ascii ? ", as UTF-8, " : ", as ASCII, ")
      << drawn.lead << " bytes past an aligned address; " << drawn.order;
}

std::string distinct_words(int count) {
  std::string text;
  for (int n = 0; n < count; ++n) {
    for (int rest = n, place = 0; place < 5; ++place, rest /= 26) text += 'a' + rest % 26;
    text += ' ';
  }
  return text;
}

std::vector<text_case> under_every_schedule(const std::string& text) {
  std::vector<text_case> cases(schedules.size(), {text});
  for (std::size_t i = 0; i < cases.size(); ++i) cases[i].order = {schedules.at(i), 1};
  return cases;
}

std::map<std::string, std::vector<std::size_t>> occurrences(const std::string& text,
                                                            alphabet letters) {
  std::map<std::string, std::vector<std::size_t>> found;
  std::string open;
  std::size_t line = 0;
  for (const unsigned char byte : text + ' ') {
    if (std::isalpha(byte) != 0 || (letters.beyond_ascii && byte > 127)) {
      open += static_cast<char>(std::tolower(byte));
      continue;
    }
    if (!open.empty()) found[open].push_back(line);
    open.clear();
    if (byte == '\n') ++line;
  }
  return found;
}

}  // namespace scanlab::testing

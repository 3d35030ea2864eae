#include "tests/words/texts.hpp"

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <cctype>
#include <random>
#include <stdexcept>

#include "verify/emulator/host/control.hpp"

namespace scanlab::testing {
namespace {

using namespace std::string_literals;

/// The neighbours of the letters in ASCII, a NUL, and bytes that are letters but for their high
/// bit.
const std::string edge_bytes = "  \n@AZ[`az{\0\x7f\x80\xc1\xe1\xff"s;

constexpr std::array schedules{"rising", "shuffled", "stalling"};

std::string random_text(std::mt19937& random, std::size_t size) {
  const auto style = random() % 4;
  std::string text;
  while (text.size() < size) {
    if (style == 0) {
      text += static_cast<char>(random());
    } else if (style == 1) {
      text += edge_bytes[random() % edge_bytes.size()];
    } else if (style == 2) {
      text += "aAb \n"[random() % 5];  // Few words, which are prefixes of each other.
    } else {
      text += std::string(random() % 20, 'x') + "yY,\n"[random() % 4];  // Around 8 and 16 bytes.
    }
  }
  text.resize(size);
  return text;
}

/// What `law` throws and what the emulator finds while it runs. Empty if all is well.
std::string faults_of(std::uint64_t seed, std::string_view schedule,
                      const std::function<void()>& law) {
  const emulator::options usual = emulator::configuration();
  emulator::options chosen = usual;
  chosen.seed = seed;
  chosen.schedule = schedule;
  emulator::configure(chosen);
  emulator::hold_findings();
  std::string faults;
  try {
    law();
  } catch (const std::exception& error) {
    faults = std::string(error.what()) + "\n";
  }
  emulator::configure(usual);
  for (const emulator::reported_finding& found : emulator::take_findings()) faults += found.text;
  emulator::recover();
  return faults;
}

}  // namespace

void require_that(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

std::string shrink_text(std::string text, const std::function<bool(const std::string&)>& fails) {
  int tries_left = 2000;  // A fault that needs a long text is slow to try.
  for (std::size_t cut = text.size(); cut > 0; cut /= 2) {
    for (std::size_t at = 0; at < text.size() && tries_left-- > 0;) {
      const std::string shorter = std::string(text).erase(at, cut);
      if (fails(shorter)) {
        text = shorter;
      } else {
        at += cut;
      }
    }
  }
  return text;
}

void for_all_texts(int count, std::size_t longest, const text_law& law) {
  for (int seed = 0; seed < count; ++seed) {
    std::mt19937 random(seed);
    const std::size_t size = seed + longest * seed * seed * seed / (count * count * count);
    const text_case drawn{
        random_text(random, size),
        {.beyond_ascii = random() % 2 == 0},
        {static_cast<int>(2 + random() % 70), static_cast<int>(1 + random() % 12)},
        seed};
    const std::string_view schedule = schedules[seed % schedules.size()];
    const auto faults_with = [&](const std::string& text) {
      return faults_of(seed, schedule, [&] { law({text, drawn.letters, drawn.shape, seed}); });
    };
    if (faults_with(drawn.text).empty()) continue;

    // After a fault on a GPU every text fails, and none would say why.
    const std::string text = cudaDeviceSynchronize() != cudaSuccess
                                 ? drawn.text
                                 : shrink_text(drawn.text, [&](const std::string& each) {
                                     return !faults_with(each).empty();
                                   });
    CAPTURE(text, seed, schedule, drawn.letters.beyond_ascii, drawn.shape.threads,
            drawn.shape.items_per_thread);
    FAIL(faults_with(text));
  }
  SUCCEED();
}

std::string distinct_words(int count) {
  std::string text;
  for (int n = 0; n < count; ++n) {
    for (int rest = n, place = 0; place < 5; ++place, rest /= 26) text += 'a' + rest % 26;
    text += ' ';
  }
  return text;
}

void under_every_schedule(const std::function<void()>& law) {
  for (const std::string_view schedule : schedules) {
    CAPTURE(schedule);
    if (const std::string faults = faults_of(1, schedule, law); !faults.empty()) FAIL(faults);
    if (!emulator::is_emulated()) return;
  }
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

// Random texts that aim at the edges of the word rules, and the runs that a law is checked in.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/gpu_policy.hpp"
#include "core/words.hpp"

namespace scanlab::testing {

struct text_case {
  std::string text;
  alphabet letters;
  tiling shape;
  int seed;
};

/// Throws if it does not hold.
using text_law = std::function<void(const text_case&)>;

/// The assertion of such a law. Catch2's would end the test before the text had shrunk.
void require_that(bool holds, const std::string& otherwise);

/// Checks the law on `count` texts of rising length. Case n has seed n, and a schedule of its own.
/// Any finding of the emulator fails it. The first text that fails is shrunk.
void for_all_texts(int count, std::size_t longest, const text_law& law);

/// The text with as much left out as can be, while it still `fails`.
std::string shrink_text(std::string text, const std::function<bool(const std::string&)>& fails);

/// Words of five letters, each followed by a space.
std::string distinct_words(int count);

/// Calls `law` under the rising, shuffled and stalling schedules, or once on a GPU.
void under_every_schedule(const std::function<void()>& law);

/// Each word and the lines that hold it, once for each occurrence. It shares no code with the
/// tiers.
std::map<std::string, std::vector<std::size_t>> occurrences(const std::string& text,
                                                            alphabet letters);

}  // namespace scanlab::testing

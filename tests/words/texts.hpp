// Random texts that aim at the edges of the word rules.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "tests/words/instances.hpp"
#include "verify/testing/rapidcheck.hpp"

namespace scanlab::testing {

struct text_case {
  std::string text;
  alphabet letters = ascii_letters;
  std::size_t lead = 0;  ///< Its distance from an aligned address.
  schedule order = {};
};

/// Their lengths end on or beside a multiple of 16 bytes, or of `tile`.
rc::Gen<text_case> texts(std::size_t tile);
void showValue(const text_case& drawn, std::ostream& out);

/// Gives `call` the text on the device, under the case's schedule. Any finding throws.
///
/// The text ends where its allocation does, so the emulator sees a read past it. Letters fill the
/// bytes before it, so a read of those changes the result.
template <class Call>
auto on_device(const text_case& in, Call call) {
  const std::string all = std::string(in.lead, 'q') + in.text;
  const device_array<char> bytes(std::vector(all.begin(), all.end()));
  return checked([&] { return call(bytes.view().subspan(in.lead, in.text.size())); }, in.order,
                 notes::fail);
}

/// Words of five letters, each followed by a space.
std::string distinct_words(int count);

/// The text under the rising, stalling and shuffled schedules.
std::vector<text_case> under_every_schedule(const std::string& text = "");

/// Each word and the lines that hold it, once for each occurrence. It shares no code with the
/// tiers.
std::map<std::string, std::vector<std::size_t>> occurrences(const std::string& text,
                                                            alphabet letters);

}  // namespace scanlab::testing

// The page: one HTML file that holds its style, its script, the recordings and their sources.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "verify/emulator/checkers/counters.hpp"

namespace scanlab::cli {

/// One run on the emulator.
struct recorded_run {
  std::string name;
  std::string tier = {};   ///< "naive" or "optimized"; empty for a user's program.
  std::string flags = {};  ///< Its seed and its schedule.
  int tile_items = 0;
  std::string recording;  ///< As the emulator wrote it.
  std::string result = {};
  std::optional<emulator::kernel_counters> counters = {};
};

struct page {
  std::string title;
  std::string summary;
  std::vector<std::string> notes = {};
  std::string input = {};
  std::string result = {};
  /// The names of the number types of the inputs, or "text". None for a user's program.
  std::vector<std::string> input_types = {};
  std::string text = {};  ///< The bytes of an input that is text.
  std::string stem = {};  ///< Of the three tiers' files. Empty for a user's program.
  std::vector<recorded_run> runs = {};
};

std::string to_html(const page& shown);

}  // namespace scanlab::cli

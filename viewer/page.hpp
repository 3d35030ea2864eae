// The page: one HTML file that holds its style, its script, the recordings and their sources.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "verify/emulator/checkers/counters.hpp"

namespace scanlab::viewer {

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

/// A kernel's parameters and their types, in the JSON that describe_kernels.cpp writes.
struct kernel_types {
  std::string_view symbol;
  std::string_view json;
};

/// Defined by the source that describe_kernels.cpp writes, in a program that links it.
extern const std::vector<kernel_types> program_kernels;

struct page {
  std::string title;
  std::string summary;
  std::vector<std::string> notes = {};
  std::string input = {};
  std::string result = {};
  /// The names of the number types of the inputs, or "text". None for a user's program.
  std::vector<std::string> input_types = {};
  std::size_t width = 0;  ///< Of inputs that are matrices.
  std::string text = {};  ///< The bytes of an input that is text.
  std::string stem = {};  ///< Of the three tiers' files. Empty for a user's program.
  std::span<const kernel_types> kernels = {};
  std::vector<recorded_run> runs = {};
};

std::string to_html(const page& shown);

/// The emulator's timeline, which has an event a line, as a document for Perfetto.
std::string chrome_trace(std::string_view timeline);

}  // namespace scanlab::viewer

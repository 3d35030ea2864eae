// Collects keys. They are numbers if all of them parse as numbers, and if as numbers none would
// change (007) or merge with another (1.1 and 1.10). Otherwise they are text.
//
// The input is read only once, so while the keys are numbers their spellings are kept too, to be
// replayed as text if need be.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "cli/io/number_builder.hpp"

namespace scanlab::cli {

class key_builder {
 public:
  explicit key_builder(char thousands) : thousands_(thousands) {}

  /// `as_number` is the plain spelling of `text`. Returns false if the text is not UTF-8.
  bool add(std::string_view text, std::string_view as_number);

  [[nodiscard]] bool all_numbers() const { return ids_.empty(); }

  key_column finish();

 private:
  void become_text();
  bool add_text(std::string_view text);
  key_column rank_texts();

  char thousands_;
  number_builder numbers_;
  bool may_merge_ = false;  // whether a key has a spelling that is not its number's shortest
  std::string spellings_;   // each ends with a line feed, which no number holds
  std::unordered_map<std::string, std::int64_t> id_of_text_;  // counted in order of arrival
  std::vector<std::int64_t> ids_;
};

}  // namespace scanlab::cli

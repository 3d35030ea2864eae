// An array's items from a file in the lab's folder, by the readers of `scanlab run`.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "verify/grader/items.hpp"
#include "verify/grader/job.hpp"

namespace scanlab::grader {

struct data_request {
  std::filesystem::path file;
  bool is_raw = false;               ///< The file's bytes are the items.
  std::vector<std::string> columns;  ///< None, or one for each member of the type.
  std::optional<bool> header;
};

/// Throws input_error.
item_list read_data_file(const data_request& request, const item_type& type);

/// Items from `count` numbers, member by member. Throws input_error if one does not fit.
item_list pack_items(const item_type& type, std::size_t count,
                     const std::function<any_number(std::size_t)>& number_at);

}  // namespace scanlab::grader

// What the JSON report and the SARIF report share.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <string_view>

namespace scanlab::emulator {

using json = nlohmann::ordered_json;

/// Source lines come in any encoding, so bytes that are not UTF-8 become U+FFFD.
inline std::string dump(const json& value, int indent) {
  return value.dump(indent, ' ', false, json::error_handler_t::replace);
}

/// Lets `change` add to the earlier document, or to `fresh` if that is empty.
template <class Change>
std::string extended(std::string_view earlier, const json& fresh, const Change& change) {
  try {
    json document = earlier.empty() ? fresh : json::parse(earlier);
    if (document.at("version") == fresh.at("version")) {
      change(document);
      return dump(document, 2) + '\n';
    }
  } catch (const json::exception&) {  // NOLINT(bugprone-empty-catch): refused below
  }
  throw std::invalid_argument("it holds something other than such a report");
}

/// Adds an item to a list, or only its count if the list has one with the same id.
inline void fold_into(json& list, const json& item, const char* id_path, const char* count_name) {
  const json::json_pointer id(id_path);
  for (json& known : list) {
    if (!known.contains(id) || known.at(id) != item.at(id)) continue;
    known[count_name] =
        known.at(count_name).get<std::uint64_t>() + item.at(count_name).get<std::uint64_t>();
    return;
  }
  list.push_back(item);
}

}  // namespace scanlab::emulator

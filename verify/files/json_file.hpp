// Reads a JSON file, within limits that keep a damaged or endless one cheap (docs/files.md).
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>

namespace scanlab::inline files {

/// The line of each field and list item, by a path like "/parts/0/name". The whole file's is "".
using json_lines = std::map<std::string, std::uint64_t, std::less<>>;

/// Comments are allowed, and a name that comes twice in one object is not. Throws input_error.
nlohmann::ordered_json read_json(const std::string& path, std::size_t most_mebibytes,
                                 json_lines* lines = nullptr);

/// What an exception of the JSON library says, made fit to show.
std::string json_complaint(const std::exception& error);

}  // namespace scanlab::inline files

// Reads a JSON file, within limits that keep a damaged or endless one cheap (docs/files.md).
#pragma once

#include <cstddef>
#include <exception>
#include <nlohmann/json_fwd.hpp>
#include <string>

namespace scanlab::inline files {

/// Comments are allowed, and a name that comes twice in one object is not. Throws input_error.
nlohmann::ordered_json read_json(const std::string& path, std::size_t most_mebibytes);

/// What an exception of the JSON library says, made fit to show.
std::string json_complaint(const std::exception& error);

}  // namespace scanlab::inline files

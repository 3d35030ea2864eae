// Takes the code out of a student's zip, with the program unzip.
#pragma once

#include <filesystem>

namespace scanlab::grader {

/// Unpacks a zip into the new `folder`. Of one that is too large, it takes only sources, headers
/// and zips. Throws emulator::cannot_run with what is wrong, in words that follow the zip's name.
void unzip_code(const std::filesystem::path& zip, const std::filesystem::path& folder);

}  // namespace scanlab::grader

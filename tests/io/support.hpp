// Files to read, and results as short texts that a test can compare at a glance.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/io/read.hpp"
#include "verify/files/work_folder.hpp"

namespace scanlab::cli::test {

/// A new folder, which is the working folder until it is removed again.
class scratch_folder {
 public:
  scratch_folder();
  ~scratch_folder();
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;

 private:
  work_folder folder_;
  std::filesystem::path previous_ = std::filesystem::current_path();
};

void save(const std::string& path, std::string_view bytes);
std::string load(const std::string& path);
std::size_t count_files();

std::string repeat(std::string_view text, std::size_t times);

std::string utf16(std::u16string_view text, bool big_endian);

/// What the gzip program makes of these bytes.
std::string gzip(std::string_view bytes);

/// "i64 1 2 3"
std::string show(const column& values);

/// Reads files named a, b, ... with these contents.
input read_files(const std::vector<std::string>& contents, read_request request = {});

/// Keys and columns as "text x y | i64 1 2", or "error: " and the message.
std::string outcome_of_files(const std::vector<std::string>& contents, const read_request& request);
std::string outcome(const std::string& content, const read_request& request = {});

/// The warnings, a line each.
std::string warnings(const std::string& content, const read_request& request = {});

/// A .npy file of version 1 around the text of a header and the bytes of the items.
std::string npy_file(const std::string& header, std::string_view items);

}  // namespace scanlab::cli::test

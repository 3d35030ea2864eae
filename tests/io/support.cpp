#include "tests/io/support.hpp"

#include <filesystem>
#include <fstream>
#include <iterator>
#include <utility>

#include "verify/files/error.hpp"

namespace scanlab::cli::test {

namespace fs = std::filesystem;

scratch_folder::scratch_folder() { fs::current_path(folder_.path()); }

scratch_folder::~scratch_folder() {
  std::error_code ignored;
  fs::current_path(previous_, ignored);
}

void save(const std::string& path, std::string_view bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

std::string load(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::size_t count_files() { return std::distance(fs::directory_iterator("."), {}); }

std::string repeat(std::string_view text, std::size_t times) {
  std::string result;
  for (std::size_t i = 0; i < times; ++i) result += text;
  return result;
}

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8U : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8U);
  }
  return bytes;
}

std::string gzip(std::string_view bytes) {
  const scratch_folder folder;
  save("plain", bytes);
  // NOLINTNEXTLINE(bugprone-command-processor): the command is fixed
  if (std::system("gzip -n plain") != 0) throw std::runtime_error("gzip has failed");
  return load("plain.gz");
}

std::string show(const column& values) {
  std::string text(name_of(type_of(values)));
  for (std::size_t i = 0; i < size_of(values); ++i) text += " " + text_at(values, i);
  return text;
}

namespace {

std::string show_keys(const key_column& keys) {
  if (keys.names.empty()) return show(keys.numbers);
  std::string text = "text";
  for (const std::int64_t rank : std::get<std::vector<std::int64_t>>(keys.numbers)) {
    text += " " + keys.names.at(rank);
  }
  return text;
}

}  // namespace

input read_files(const std::vector<std::string>& contents, read_request request) {
  const scratch_folder folder;
  for (const std::string& content : contents) {
    request.files.emplace_back(1, 'a' + request.files.size());
    save(request.files.back(), content);
  }
  return read_input(request);
}

std::string outcome_of_files(const std::vector<std::string>& contents,
                             const read_request& request) {
  try {
    const input result = read_files(contents, request);
    std::string text = result.keys ? show_keys(*result.keys) : "";
    if (result.matrix) text = text_of(*result.matrix);
    for (const column& values : result.values) text += (text.empty() ? "" : " | ") + show(values);
    return text;
  } catch (const input_error& error) {
    return std::string("error: ") + error.what();
  }
}

std::string outcome(const std::string& content, const read_request& request) {
  return outcome_of_files({content}, request);
}

std::string warnings(const std::string& content, const read_request& request) {
  std::string text;
  for (const std::string& warning : read_files({content}, request).warnings) text += warning + "\n";
  return text;
}

std::string npy_file(const std::string& header, std::string_view items) {
  return std::string("\x93NUMPY\1") + '\0' + static_cast<char>(header.size()) + '\0' + header +
         std::string(items);
}

}  // namespace scanlab::cli::test

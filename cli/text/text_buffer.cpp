#include "cli/text/text_buffer.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <utility>

namespace scanlab::cli {
namespace {

constexpr std::size_t item_bytes = sizeof(std::uint32_t);

constexpr std::size_t items_for(std::size_t bytes) { return (bytes + item_bytes - 1) / item_bytes; }

}  // namespace

text_buffer::text_buffer(const std::vector<std::string>& paths) {
  std::size_t bytes = 0;
  for (const std::string& path : paths) {
    struct stat status{};
    const char* name = path == "-" ? "/dev/stdin" : path.c_str();
    if (stat(name, &status) == 0 && S_ISREG(status.st_mode)) bytes += status.st_size + 1;
  }
  packed_.reserve(items_for(bytes));
}

void text_buffer::append(std::string_view bytes) {
  packed_.resize(items_for(size_ + bytes.size()));
  std::ranges::copy(bytes, reinterpret_cast<char*>(packed_.data()) + size_);
  size_ += bytes.size();
}

void text_buffer::append_rest_of(source& file) {
  for (std::string_view piece = file.peek(1); !piece.empty(); piece = file.peek(1)) {
    append(piece);
    file.skip(piece.size());
  }
}

void text_buffer::end_line() {
  if (size_ > 0 && view().back() != '\n') append("\n");
}

column text_buffer::take() {
  append(std::string(items_for(size_) * item_bytes - size_, '\0'));
  size_ = 0;
  return std::exchange(packed_, {});
}

std::vector<std::string> files_or_standard_input(const std::vector<std::string>& named) {
  return named.empty() ? std::vector<std::string>{"-"} : named;
}

}  // namespace scanlab::cli

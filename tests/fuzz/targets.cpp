#include "tests/fuzz/targets.hpp"

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "verify/files/work_folder.hpp"

namespace scanlab::fuzz {
namespace {

namespace fs = std::filesystem;

bool is_obeyed_by_terminal(unsigned char byte) {
  return (byte < ' ' && byte != '\n' && byte != '\t') || byte == '\x7F';
}

}  // namespace

void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(std::string("it is not true that ") + promise);
}

std::string readable(std::string_view message) {
  constexpr std::size_t longest = 16'384;
  require(!message.empty() && message.size() <= longest, "a message is of a fair length");
  require(std::ranges::none_of(message, is_obeyed_by_terminal), "a message is plain text");
  return std::string(message);
}

fs::path source_folder() { return SCANLAB_FUZZ_FOLDER; }

fs::path saved_as(const std::string& name, std::string_view bytes) {
  static const work_folder folder;
  fs::path file = folder.path() / name;
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

}  // namespace scanlab::fuzz

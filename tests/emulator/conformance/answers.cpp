#include "tests/emulator/conformance/answers.hpp"

#include <zstd.h>

#include <fstream>
#include <sstream>
#include <stdexcept>

#include "verify/emulator/host/system.hpp"

namespace conformance {
namespace {

constexpr const char* version_line = "scanlab conformance answers, version 1";
constexpr int compression_level = 19;

std::size_t checked(std::size_t zstd_result, const std::string& path) {
  if (ZSTD_isError(zstd_result) != 0) throw std::runtime_error(path + " is missing or damaged");
  return zstd_result;
}

}  // namespace

std::uint64_t digest_of(std::span<const std::uint64_t> answers) {
  std::uint64_t digest = 0;
  for (const std::uint64_t answer : answers) {
    digest = (digest ^ answer) * 0x9e3779b97f4a7c15 + 1;
    digest ^= digest >> 29;
  }
  return digest;
}

recording read_recording(const std::string& path) {
  const std::string packed = scanlab::emulator::contents_of(path).value_or("");
  std::string text(checked(ZSTD_getFrameContentSize(packed.data(), packed.size()), path), '\0');
  checked(ZSTD_decompress(text.data(), text.size(), packed.data(), packed.size()), path);

  std::istringstream lines(text);
  std::string line;
  std::getline(lines, line);
  if (line != version_line) throw std::runtime_error(path + " has an unknown version: " + line);
  recording answers;
  std::getline(lines, answers.device);
  for (std::string name; std::getline(lines, name) && std::getline(lines, line);) {
    recorded_answers& entry = answers.forms[name];
    std::istringstream numbers(line);
    numbers >> std::hex >> entry.digest;
    for (std::uint64_t answer = 0; numbers >> answer;) entry.first.push_back(answer);
  }
  return answers;
}

void write_recording(const recording& answers, const std::string& path) {
  std::ostringstream lines;
  lines << version_line << '\n' << answers.device << '\n' << std::hex;
  for (const auto& [name, entry] : answers.forms) {
    lines << name << '\n' << entry.digest;
    for (const std::uint64_t answer : entry.first) lines << ' ' << answer;
    lines << '\n';
  }
  const std::string_view text = lines.view();
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  packed.resize(checked(
      ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), compression_level),
      path));
  if (!(std::ofstream(path, std::ios::binary) << packed << std::flush)) {
    throw std::runtime_error("cannot write " + path);
  }
}

}  // namespace conformance

#include "verify/launcher/object_cache.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <vector>

#include "verify/emulator/host/system.hpp"
#include "verify/files/write_text.hpp"
#include "verify/launcher/process.hpp"

namespace scanlab::launcher {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_objects = 256;

/// Commands name these without their folder, which is then on a search path that they report.
constexpr std::array tool_names{"nvcc", "cudafe++", "cicc", "ptxas", "fatbinary", "gcc", "as"};

/// Changes whenever the file does, as no program can set a change time back. Empty for no file.
std::string stamp_of(const fs::path& file) {
  struct stat facts{};
  if (stat(file.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode)) return "";
  return file.string() + ' ' + std::to_string(facts.st_ino) + ' ' + std::to_string(facts.st_size) +
         ' ' + std::to_string(facts.st_ctim.tv_sec) + '.' + std::to_string(facts.st_ctim.tv_nsec) +
         '\n';
}

std::string digest_of(const std::string& bytes) {
  return std::to_string(std::hash<std::string>{}(bytes));
}

void remove_least_recently_used(const fs::path& folder) {
  std::vector<std::pair<fs::file_time_type, fs::path>> objects;
  for (const fs::directory_entry& file : fs::directory_iterator(folder)) {
    objects.emplace_back(file.last_write_time(), file);
  }
  std::ranges::sort(objects, std::greater{});
  for (std::size_t i = most_objects; i < objects.size(); ++i) fs::remove(objects[i].second);
}

}  // namespace

std::set<std::string> paths_named_in(const std::string& text) {
  std::set<std::string> words;
  const auto split = [&](const std::string& whole, const char* separators) {
    for (std::size_t begin = 0, end = 0; begin < whole.size(); begin = end + 1) {
      end = std::min(whole.find_first_of(separators, begin), whole.size());
      words.insert(whole.substr(begin, end - begin));
    }
  };
  // A quoted path may hold a space, and an unquoted one may start in quotes: "/usr/bin"/g++.
  split(text, "\n\"'=,@:");
  std::string unquoted = text;
  std::erase(unquoted, '"');
  split(unquoted, "\n'=,@: ");
  std::erase_if(words, [](const std::string& word) {
    std::error_code ignored;
    return !fs::exists(word, ignored);
  });
  return words;
}

fs::path object_cache::folder() {
  fs::path root = emulator::environment_value("XDG_CACHE_HOME");
  if (!root.is_absolute()) root = fs::path(emulator::environment_value("HOME")) / ".cache";
  return root.is_absolute() ? root / "scanlab/objects-v1" : fs::path{};
}

object_cache::object_cache(const std::string& commands, const fs::path& source)
    : recipe_(commands) {
  for (const fs::path named : paths_named_in(commands)) {
    if (named != source) recipe_ += stamp_of(named);
    for (const char* tool : tool_names) recipe_ += stamp_of(named / tool);
  }
}

/// Empty if the text does not settle the object.
fs::path object_cache::entry_for(const fs::path& kept) const {
  std::set<std::string> passes;  // One for the host, and one for each architecture.
  for (const fs::path& file : fs::directory_iterator(kept)) {
    if (file.extension() != ".ii") continue;
    const auto text = emulator::contents_of(file);
    // With these the assembler reads a file of its own.
    if (!text || text->find(".incbin") != text->npos || text->find(".include ") != text->npos ||
        text->find(".include\\") != text->npos) {
      return {};
    }
    passes.insert(file.filename().string() + ' ' + digest_of(*text));
  }
  // A profile is read from a file that no command names.
  if (passes.empty() || recipe_.find("-fprofile-use") != recipe_.npos) return {};
  std::string all = recipe_;
  for (const std::string& pass : passes) all += pass;
  return folder() / (digest_of(all) + ".o");
}

fs::path object_cache::find(const fs::path& kept) const {
  const fs::path entry = entry_for(kept);
  std::error_code ignored;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
  return fs::is_regular_file(entry, ignored) ? entry : fs::path{};
}

void object_cache::store(const fs::path& kept, const fs::path& object) const {
  try {
    const fs::path entry = entry_for(kept);
    const auto bytes = emulator::contents_of(object);
    if (entry.empty() || !bytes) return;
    fs::create_directories(folder());
    write_text(entry, *bytes);
    remove_least_recently_used(folder());
  } catch (const std::runtime_error&) {
    return;  // A cache that cannot be written costs only time.
  }
}

}  // namespace scanlab::launcher

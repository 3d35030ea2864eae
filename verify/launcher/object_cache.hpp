// Keeps the object files that nvcc made, each under a digest of all that it was made from.
//
// Nothing here guesses which files or variables matter. The digest covers the text that nvcc's
// preprocessor gave, the commands that nvcc and the host compiler say they run, and the files that
// those commands name. So a lookup costs a run of the preprocessor, and linking is never skipped.
#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace scanlab::launcher {

/// The existing files and folders among the words of commands, flags or a log.
std::set<std::string> paths_named_in(const std::string& text);

class object_cache {
 public:
  /// Empty if the user has no folder for caches.
  static std::filesystem::path folder();

  /// `commands` is what the compilers reported, with no temporary name in it.
  object_cache(const std::string& commands, const std::filesystem::path& source);

  // `kept` is a folder that `nvcc --keep` filled.

  /// The cached object for that preprocessed text; empty if there is none.
  [[nodiscard]] std::filesystem::path find(const std::filesystem::path& kept) const;
  /// Files the object under the text that was really compiled, whatever has been edited since.
  void store(const std::filesystem::path& kept, const std::filesystem::path& object) const;

 private:
  [[nodiscard]] std::filesystem::path entry_for(const std::filesystem::path& kept) const;

  std::string recipe_;
};

}  // namespace scanlab::launcher

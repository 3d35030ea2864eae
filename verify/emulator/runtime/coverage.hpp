// Which lines of device code ran, in the format of LCOV. The checkers see only those.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "verify/emulator/machine/machine.hpp"

namespace scanlab::emulator::runtime {

class coverage_record {
 public:
  explicit coverage_record(machine& gpu) : gpu_(gpu) {}

  /// Until then, nothing below does anything.
  void start(std::string path);
  /// Call before a module's PTX or its decoded kernels go.
  void gather(ptx_module& module);
  void gather_all();
  /// Call when a module is unloaded.
  void forget(const ptx_module& module) { listed_.erase(&module); }
  /// Adds what has run since the last call to the file. Throws as `add_to_file` does.
  void save();

 private:
  void list_lines(ptx_module& module);
  [[nodiscard]] std::string added_to(std::string_view earlier) const;

  machine& gpu_;
  std::string path_;
  line_counts counts_;
  std::set<const ptx_module*> listed_;
  std::optional<std::string> file_before_;  ///< As it was when first needed.
  std::set<std::string> new_marks_;
};

}  // namespace scanlab::emulator::runtime

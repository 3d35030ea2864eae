// What all the processes of one run found, as each told it (emulator/host/verdict.hpp).
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace scanlab::launcher {

class tally {
 public:
  /// `program` is the process that we started.
  tally(const std::string& text, pid_t program);

  /// Lines that sum the run up. None if the program was the only process, as it has said it all.
  /// CTest hides what its tests print, so these also name each fault and each refusal.
  [[nodiscard]] std::vector<std::string> summary(bool has_checks, bool is_whole) const;

  /// `origin` is a suppression's "file:line".
  [[nodiscard]] bool has_used(const std::string& origin) const { return used_.contains(origin); }
  /// Whether the emulator ended some process early.
  [[nodiscard]] bool has_stops() const { return !stops_.empty(); }
  /// The processes that have used CUDA, whether or not they have ended.
  [[nodiscard]] const std::set<pid_t>& emulated() const { return emulated_; }

 private:
  std::set<pid_t> emulated_;
  std::set<std::string> faults_;
  std::set<std::string> stops_;
  std::set<std::string> used_;
  std::uint64_t launches_ = 0;
  std::uint64_t launching_processes_ = 0;
  bool has_others_ = false;
};

}  // namespace scanlab::launcher

// Where the checkers put what they find. Repeats of one fault fold into one entry.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "verify/emulator/checkers/finding_rules.hpp"
#include "verify/emulator/observer.hpp"

namespace scanlab::emulator {

/// What makes two faults of one launch the same, in a form that is quick to compare.
struct fault_site {
  const ptx_instruction* instruction = nullptr;
  std::uint64_t detail = 0;  ///< Whatever else tells faults apart: the other instruction, say.
  int variant = 0;

  bool operator<(const fault_site& other) const {
    return std::tie(instruction, detail, variant) <
           std::tie(other.instruction, other.detail, other.variant);
  }
};

class finding_log final : public observer {
 public:
  void set_replay(std::string command) { replay_ = std::move(command); }

  /// It adds to each finding what only the runtime knows: the lines of the host's calls.
  void set_annotator(std::function<void(finding&)> annotate) { annotate_ = std::move(annotate); }

  void set_rules(finding_rules rules, std::function<void(const suppression&)> on_first_use = {}) {
    rules_ = std::move(rules);
    on_first_use_ = std::move(on_first_use);
  }
  [[nodiscard]] const finding_rules& rules() const { return rules_; }
  [[nodiscard]] std::size_t suppressed_count() const { return suppressed_.size(); }

  static constexpr std::size_t no_entry = SIZE_MAX;

  /// Findings at the same source lines fold. Returns the index of the entry; a suppressed finding
  /// has none.
  std::size_t add(finding found);

  /// Calls `make` for the first fault at a site, and only counts the rest.
  template <class Make>
  void report(const fault_site& site, const Make& make) {
    if (!count_repeat(site)) by_site_.emplace(site, add(make()));
  }

  [[nodiscard]] const std::vector<finding>& findings() const { return findings_; }
  std::vector<finding> take();

  [[nodiscard]] bool follows_threads() const override { return false; }
  // Findings during a launch name its kernel.
  void on_launch_begin(const launch_view& launch) override;
  void on_launch_resume(const launch_view& launch) override {
    on_launch_begin(launch);
    by_site_.clear();
  }
  void on_launch_end(const launch_view& launch, bool completed) override;
  /// Until a launch begins or resumes, findings name no kernel.
  void leave_launch() { kernel_ = nullptr; }

 private:
  bool count_repeat(const fault_site& site);
  bool suppress(const finding& found);
  [[nodiscard]] bool is_under_suppressed(const finding& found) const;
  void drop_overruled_findings();

  std::vector<finding> findings_;
  std::map<fault_site, std::size_t> by_site_;
  std::map<std::string, std::size_t> by_lines_;
  std::size_t before_launch_ = 0;  ///< How many findings there were.
  const ptx_kernel* kernel_ = nullptr;
  std::string replay_;
  std::function<void(finding&)> annotate_;
  finding_rules rules_;
  std::function<void(const suppression&)> on_first_use_;
  std::set<std::string> used_;
  std::map<std::string, finding_kind> suppressed_;  ///< The worst, by lines and kernel.
};

}  // namespace scanlab::emulator

#include "verify/emulator/checkers/finding_log.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "verify/emulator/checkers/describe.hpp"
#include "verify/emulator/checkers/fatal_finding.hpp"
#include "verify/emulator/checkers/source_text.hpp"

namespace scanlab::emulator {

void finding_log::on_launch_begin(const launch_view& launch) {
  kernel_ = launch.kernel;
  before_launch_ = findings_.size();
}

void finding_log::on_launch_end(const launch_view& /*launch*/, bool /*completed*/) {
  kernel_ = nullptr;
  by_site_.clear();
  drop_overruled_findings();
}

/// Where writes race, it is no comfort that some of them had one value. And a suppressed race takes
/// with it the lesser ones that it would have spoken for.
void finding_log::drop_overruled_findings() {
  const auto is_overruled = [&](const finding& found) {
    if (found.kind != finding_kind::same_value_writes) return is_under_suppressed(found);
    finding as_race = found;
    as_race.kind = finding_kind::conflicting_writes;
    return by_lines_.contains(fold_key(as_race)) ||
           suppressed_.contains(fold_key(as_race) + found.kernel);
  };
  const auto first_new = findings_.begin() + std::min(before_launch_, findings_.size());
  const auto kept_end = std::remove_if(first_new, findings_.end(), is_overruled);
  if (kept_end == findings_.end()) return;
  findings_.erase(kept_end, findings_.end());
  by_lines_.clear();
  for (std::size_t i = 0; i < findings_.size(); ++i) by_lines_[fold_key(findings_[i])] = i;
}

bool finding_log::is_under_suppressed(const finding& found) const {
  const auto known = suppressed_.find(fold_key(found) + found.kernel);
  return known != suppressed_.end() && known->second > found.kind;
}

bool finding_log::suppress(const finding& found) {
  bool matched = false;
  for (const suppression& rule : rules_.suppressions) {
    if (!rule.matches(found)) continue;
    matched = true;
    if (used_.insert(rule.origin).second && on_first_use_) on_first_use_(rule);
  }
  if (!matched) return is_under_suppressed(found);
  finding_kind& worst =
      suppressed_.try_emplace(fold_key(found) + found.kernel, found.kind).first->second;
  worst = std::max(worst, found.kind);
  return true;
}

std::size_t finding_log::add(finding found) {
  if (kernel_ != nullptr) found.kernel = short_name(kernel_->name);
  found.replay = replay_;
  if (annotate_) annotate_(found);
  for (finding_step& step : found.steps) {
    source_place& place = step.place;
    if (place.file.empty()) continue;
    place.text = source_line(place.file, place.line);
    place.file = std::filesystem::path(place.file).lexically_normal();
  }
  const bool is_fatal = found.suppression == never_suppressed;
  if (!is_fatal && suppress(found)) return no_entry;
  found.suppression = is_fatal ? "" : suppression_for(found);
  found.is_promoted = rules_.failing_notes.contains(found.kind);
  const auto [entry, is_new] = by_lines_.try_emplace(fold_key(found), findings_.size());
  // What an earlier launch found may have been printed, so a worse kind cannot take its place.
  if (is_new || (entry->second < before_launch_ && found.kind > findings_[entry->second].kind)) {
    entry->second = findings_.size();
    findings_.push_back(std::move(found));
    return entry->second;
  }
  finding& known = findings_[entry->second];
  const std::uint64_t count = known.count + found.count;
  if (found.kind > known.kind) known = std::move(found);
  known.count = count;
  if (is_fatal) known.suppression.clear();
  return entry->second;
}

std::vector<finding> finding_log::take() {
  by_site_.clear();
  by_lines_.clear();
  suppressed_.clear();
  before_launch_ = 0;
  return std::exchange(findings_, {});
}

bool finding_log::count_repeat(const fault_site& site) {
  const auto entry = by_site_.find(site);
  if (entry == by_site_.end()) return false;
  if (entry->second != no_entry) ++findings_[entry->second].count;
  return true;
}

}  // namespace scanlab::emulator

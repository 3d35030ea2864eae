#include "verify/emulator/checkers/finding_log.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "verify/emulator/checkers/describe.hpp"
#include "verify/emulator/checkers/source_text.hpp"

namespace scanlab::emulator {
namespace {

std::string fold_key(const finding& found) {
  std::vector<std::string> places;
  for (const finding_step& step : found.steps) {
    const source_place& place = step.place;
    places.push_back(place.file + ':' + std::to_string(place.line) + place.library +
                     (place.file.empty() ? found.kernel + place.text : ""));
  }
  if (is_race(found.kind)) places = {places.front(), places.back()};
  // Which of two accesses came first is the schedule's choice.
  std::ranges::sort(places);
  std::string key(is_race(found.kind) ? "race" : name_of(found.kind));
  if (found.memory) key += found.memory->space;
  for (const std::string& place : places) key += '\n' + place;
  return key;
}

}  // namespace

void finding_log::on_launch_begin(const launch_view& launch) {
  kernel_ = launch.kernel;
  before_launch_ = findings_.size();
}

void finding_log::on_launch_end(const launch_view& /*launch*/, bool /*completed*/) {
  kernel_ = nullptr;
  by_site_.clear();
  drop_contradicted_notes();
}

/// Where writes race, it is no comfort that some of them had one value.
void finding_log::drop_contradicted_notes() {
  const auto is_contradicted = [&](const finding& note) {
    if (note.kind != finding_kind::same_value_writes) return false;
    finding as_race = note;
    as_race.kind = finding_kind::conflicting_writes;
    return by_lines_.contains(fold_key(as_race));
  };
  const auto first_new = findings_.begin() + std::min(before_launch_, findings_.size());
  const auto kept_end = std::remove_if(first_new, findings_.end(), is_contradicted);
  if (kept_end == findings_.end()) return;
  findings_.erase(kept_end, findings_.end());
  by_lines_.clear();
  for (std::size_t i = 0; i < findings_.size(); ++i) by_lines_[fold_key(findings_[i])] = i;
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
  return entry->second;
}

std::vector<finding> finding_log::take() {
  by_site_.clear();
  by_lines_.clear();
  before_launch_ = 0;
  return std::exchange(findings_, {});
}

bool finding_log::count_repeat(const fault_site& site) {
  const auto entry = by_site_.find(site);
  if (entry == by_site_.end()) return false;
  ++findings_[entry->second].count;
  return true;
}

}  // namespace scanlab::emulator

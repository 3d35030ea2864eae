// The JSON form of a report. docs/checkers.md describes each field.
#include <algorithm>

#include "verify/emulator/checkers/json_document.hpp"
#include "verify/emulator/checkers/report.hpp"

namespace scanlab::emulator {
namespace {

/// Adds its fields to an object.
json with_place(const source_place& place, json object = json::object()) {
  if (!place.file.empty()) {
    object["file"] = place.file;
    object["line"] = place.line;
    object["text"] = place.text;
  }
  if (!place.library.empty()) object["library"] = place.library;
  return object;
}

json json_of(const finding_step& step) {
  json object;
  object["action"] = step.action;
  if (step.who) {
    object["block"] = step.who->block;
    object["thread"] = step.who->thread;
  }
  return with_place(step.place, std::move(object));
}

json json_of(const timeline_bar& bar) {
  json object;
  object["lane"] = bar.lane;
  object["label"] = bar.label;
  object["follows"] = bar.follows;
  object["races"] = bar.races;
  return with_place(bar.place, std::move(object));
}

json json_of(const memory_place& memory) {
  json object;
  object["space"] = memory.space;
  object["array"] = memory.array;
  object["index"] = memory.index;
  object["item_bytes"] = memory.item_bytes;
  object["array_bytes"] = memory.array_bytes;
  object["address"] = memory.address;
  if (!memory.allocated.file.empty()) object["allocated"] = with_place(memory.allocated);
  return object;
}

json json_of(const finding& found) {
  json object;
  object["kind"] = name_of(found.kind);
  object["severity"] = found.fails() ? "fault" : "note";
  object["title"] = title_of(found.kind);
  object["kernel"] = found.kernel;
  if (found.memory) object["memory"] = json_of(*found.memory);
  object["steps"] = json::array();
  for (const finding_step& step : found.steps) object["steps"].push_back(json_of(step));
  if (found.host_call) object["called"] = with_place(*found.host_call);
  for (const timeline_bar& bar : found.timeline) object["timeline"].push_back(json_of(bar));
  object["why"] = found.why;
  object["mend"] = found.mend;
  object["replay"] = found.replay;
  object["count"] = found.count;
  if (!found.suppression.empty()) object["suppression"] = found.suppression;
  return object;
}

json json_of(const kernel_counters& counters) {
  json object;
  object["kernel"] = counters.kernel;
  for (const counter_field& field : counter_fields) object[field.name] = counters.*field.member;
  return object;
}

/// Kernels of one template share a name, so the n-th row of a name adds to the n-th that was there.
void add_counters(json& rows, std::span<const kernel_counters> counters) {
  std::vector<bool> is_free(rows.size(), true);
  for (const kernel_counters& kernel : counters) {
    std::size_t row = 0;
    while (row < is_free.size() && !(is_free[row] && rows.at(row).at("kernel") == kernel.kernel))
      ++row;
    if (row == is_free.size()) {
      rows.push_back(json_of(kernel));
      continue;
    }
    is_free[row] = false;
    for (const counter_field& field : counter_fields) {
      json& total = rows.at(row).at(std::string(field.name));
      const auto before = total.get<std::uint64_t>();
      const std::uint64_t added = kernel.*field.member;
      total = field.is_maximum ? std::max(before, added) : before + added;
    }
  }
}

}  // namespace

std::string to_json(const finding& found) {
  constexpr int on_one_line = -1;
  return dump(json_of(found), on_one_line);
}

std::string add_to_json(std::string_view earlier, const report_part& part) {
  json fresh;
  fresh["version"] = report_version;
  fresh["faults"] = 0;
  fresh["cut_short"] = false;
  fresh["findings"] = json::array();
  fresh["counters"] = json::array();
  return extended(earlier, fresh, [&](json& document) {
    json& findings = document.at("findings");
    for (const finding& found : part.findings) {
      json object = json_of(found);
      object["id"] = identity_of(found);
      fold_into(findings, object, "/id", "count");
    }
    const auto fails = [](const json& found) { return found.at("severity") == "fault"; };
    document.at("faults") = std::count_if(findings.begin(), findings.end(), fails);
    add_counters(document.at("counters"), part.counters);
    if (part.is_cut_short) document["cut_short"] = true;
  });
}

}  // namespace scanlab::emulator

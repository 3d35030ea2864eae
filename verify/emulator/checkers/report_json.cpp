// The JSON form of a report. docs/checkers.md describes each field.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "verify/emulator/checkers/report.hpp"

namespace scanlab::emulator {
namespace {

using json = nlohmann::ordered_json;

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
  object["severity"] = is_fault(found.kind) ? "fault" : "note";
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
  return object;
}

json json_of(const kernel_counters& counters) {
  json object;
  object["kernel"] = counters.kernel;
  for (const counter_field& field : counter_fields) object[field.name] = counters.*field.member;
  return object;
}

/// Source lines come in any encoding, so bytes that are not UTF-8 become U+FFFD.
std::string dump(const json& value, int indent) {
  return value.dump(indent, ' ', false, json::error_handler_t::replace);
}

}  // namespace

std::string to_json(const finding& found) {
  constexpr int on_one_line = -1;
  return dump(json_of(found), on_one_line);
}

std::string to_json(std::span<const finding> findings, std::span<const kernel_counters> counters) {
  json document;
  document["version"] = report_version;
  document["faults"] = std::ranges::count_if(findings, is_fault, &finding::kind);
  document["findings"] = json::array();
  for (const finding& found : findings) document["findings"].push_back(json_of(found));
  document["counters"] = json::array();
  for (const kernel_counters& kernel : counters) document["counters"].push_back(json_of(kernel));
  return dump(document, 2) + '\n';
}

}  // namespace scanlab::emulator

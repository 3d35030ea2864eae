// Findings in SARIF 2.1.0, which GitHub's code scanning and many editors read.
#include "verify/emulator/checkers/json_document.hpp"
#include "verify/emulator/checkers/report.hpp"
#include "verify/emulator/checkers/text.hpp"
#include "verify/emulator/host/system.hpp"

namespace scanlab::emulator {
namespace {

std::string uri_of(const std::string& file) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/-._~";
  std::string uri = file.starts_with('/') ? "file://" : "";
  for (const char letter : file) {
    uri += plain.find(letter) != std::string_view::npos
               ? std::string(1, letter)
               : formatted("%{:02X}", static_cast<unsigned char>(letter));
  }
  return uri;
}

/// In a message, `{0}` is a placeholder and `[a](b)` is a link. The user's text must be neither.
json message_of(std::string_view words) {
  const bool looks_like_link = words.find("](") != std::string_view::npos;
  std::string text;
  for (const char letter : words) {
    if (letter == '{' || letter == '}') text += letter;
    if (looks_like_link && (letter == '[' || letter == ']' || letter == '\\')) text += '\\';
    text += letter;
  }
  return json::object({{"text", text}});
}

/// GitHub refuses a result with no file, so the program stands in where the line is not known.
json location_of(const source_place& place) {
  json location;
  json& physical = location["physicalLocation"];
  physical["artifactLocation"]["uri"] =
      uri_of(place.file.empty() ? own_program().string() : place.file);
  if (place.file.empty() || place.line == 0) return location;
  physical["region"]["startLine"] = place.line;
  if (!place.text.empty()) physical["region"]["snippet"]["text"] = place.text;
  return location;
}

json result_of(const finding& found) {
  json result;
  result["ruleId"] = name_of(found.kind);
  result["level"] = found.fails() ? "error" : "note";
  result["message"] = message_of(formatted("{}{}. {} {}", title_of(found.kind),
                                           found.kernel.empty() ? "" : ", in " + found.kernel,
                                           found.why, found.mend));
  result["locations"].push_back(location_of(main_place(found)));
  for (const finding_step& step : found.steps) {
    json related = location_of(step.place);
    related["id"] = result["relatedLocations"].size();
    related["message"] = message_of(step_in_words(step));
    result["relatedLocations"].push_back(related);
  }
  result["occurrenceCount"] = found.count;
  result["properties"]["id"] = identity_of(found);
  if (!found.suppression.empty()) result["properties"]["suppression"] = found.suppression;
  result["properties"]["replay"] = found.replay;
  return result;
}

void add_rule(json& rules, finding_kind kind) {
  json rule;
  rule["id"] = name_of(kind);
  rule["shortDescription"] = message_of(title_of(kind));
  rule["defaultConfiguration"]["level"] = is_fault(kind) ? "error" : "note";
  if (std::find(rules.begin(), rules.end(), rule) == rules.end()) rules.push_back(rule);
}

}  // namespace

std::string add_to_sarif(std::string_view earlier, const report_part& part) {
  const json fresh = json::parse(R"({"version": "2.1.0", "runs": [{
    "tool": {"driver": {"name": "scanlab", "rules": []}},
    "invocations": [{"executionSuccessful": true}], "results": []}]})");
  return extended(earlier, fresh, [&](json& document) {
    json& run = document.at("runs").at(0);
    json& driver = run.at("tool").at("driver");
    if (driver.at("name") != "scanlab") throw std::invalid_argument("it is another tool's report");
    for (const finding& found : part.findings) {
      add_rule(driver.at("rules"), found.kind);
      fold_into(run.at("results"), result_of(found), "/properties/id", "occurrenceCount");
    }
    if (part.is_cut_short) run.at("invocations").at(0)["executionSuccessful"] = false;
  });
}

}  // namespace scanlab::emulator

#include "verify/grader/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <set>

#include "verify/emulator/checkers/counters.hpp"
#include "verify/files/choice.hpp"
#include "verify/files/error.hpp"
#include "verify/files/json_file.hpp"
#include "verify/grader/array_reader.hpp"
#include "verify/grader/hints.hpp"
#include "verify/grader/inputs.hpp"
#include "verify/grader/lab_code.hpp"

namespace scanlab::grader {
namespace {

using json = nlohmann::ordered_json;

constexpr int manifest_version = 2;
constexpr std::size_t most_mebibytes = 1;
constexpr std::size_t most_parts = 100;
constexpr std::array<std::string_view, 4> visibilities{"visible", "hidden", "after_due_date",
                                                       "after_published"};

call read_call(fields& from, const char* key, bool is_required) {
  if (!is_required && !from.has(key)) return {};
  const std::string text = from.text(key);
  call read = in_field(key, [&] { return parse_call(text); });
  if (read.shape.empty()) refuse_field(key, "must launch a kernel");
  return read;
}

void validate_limits(const part& read, std::uint32_t n) {
  in_field("serial_above", [&] { evaluate(read.serial_above, read.values, n); });
  for (const std::string key : {"at_most", "at_least"}) {
    for (const auto& limit : key == "at_most" ? read.at_most : read.at_least) {
      within('/' + key + '/' + limit.first, quote(key), [&] {
        if (!is_count_of_operations(limit.first) && limit.first != overlap_counter)
          counter_index(limit.first);
        evaluate(limit.second, read.values, n);
      });
    }
  }
}

void read_hold(fields& from, part& read) {
  const std::string text = from.text("hold", "");
  if (text.empty() || read.sizes.empty()) return;
  const std::size_t open = text.find('[');
  read.held_array = text.substr(0, open);
  const std::size_t array = read.array_named(read.held_array);
  if (open == text.npos || !text.ends_with(']') || array == read.arrays.size() ||
      read.arrays[array].on_host) {
    refuse_field("hold", "must be an item of a device array, such as \"prefixes[1]\"");
  }
  in_field("hold", [&] {
    const std::uint32_t n = read.sizes.back();
    read.held_item = evaluate(text.substr(open + 1, text.size() - open - 2), read.values, n);
    if (read.held_item < evaluate(read.arrays[array].allocated, read.values, n)) return;
    throw input_error(fmt::format("for n = {}, there is no {}", n, quote(text)));
  });
}

void read_hints(fields& from, part& read) {
  const json listed = from.take("hints", json::value_t::object, json::object());
  in_field("hints", [&] {
    fields each(listed);
    for (const auto& item : listed.items()) {
      within('/' + item.key(), "", [&] { require_faults(read, item.key()); });
      read.hints.emplace_back(item.key(), each.text(item.key().c_str()));
    }
  });
}

/// A fault in a named value shows where the name is used, but its line is that of the value.
void blame_values(const part& read, std::uint32_t n, std::string_view message) {
  for (const auto& [name, formula] : read.values) {
    if (message.find("in " + quote(formula) + ':') == message.npos) continue;
    within("/values/" + name, "value " + quote(name),
           [&, &text = formula] { evaluate_number(text, read.values, n); });
  }
}

void require_consistent(const part& read) {
  if (read.sizes.empty()) refuse_field("sizes", "is empty");
  if (read.calls.empty()) refuse_field("calls", "is empty");
  if (!read.define.empty() && !is_name(read.define)) refuse_field("define", "is no name");
  const auto is_host_call = [](const call& each) { return each.shape.empty(); };
  if (read.calls.size() > 1 && std::ranges::any_of(read.calls, is_host_call)) {
    refuse_field("calls", "has a call to host code, which must be the only call");
  }
  if (std::ranges::none_of(read.arrays, &array_plan::is_output)) {
    refuse_field("arrays", "has no \"output\", so nothing would be checked");
  }
  if (!read.checks && !read.at_most.empty()) refuse_field("at_most", "needs the checkers");
  if (!read.checks && !read.at_least.empty()) refuse_field("at_least", "needs the checkers");
  for (const std::uint32_t n : read.sizes) {
    try {
      validate_job(read, n);
      validate_limits(read, n);
    } catch (const input_error& error) {
      blame_values(read, n, error.what());
      throw;
    }
  }
}

part read_part(fields from, const std::shared_ptr<lab_code>& code) {
  part read{.name = from.text("name"), .code = code};
  read.points = from.take("points", json::value_t::number_float);
  if (read.points < 0) refuse_field("points", "is negative");
  read.visibility = visibilities[from.choice("visibility", visibilities)];
  read.hint = from.text("hint", "");
  for (const json& size : from.take("sizes", json::value_t::array)) {
    read.sizes.push_back(fields::whole_number("sizes", size, 1));
  }
  std::ranges::sort(read.sizes);
  read.shrinks = from.flag("shrink", true);
  read.checks = from.flag("checkers", true);
  read.seed = from.whole("seed", 0, 1);
  read.define = from.text("define", "");
  read.values = from.formulas("values");
  const json arrays = from.take("arrays", json::value_t::object);
  for (const auto& item : arrays.items()) {
    read.arrays.push_back(within("/arrays/" + item.key(), "array " + quote(item.key()), [&] {
      return read_array(item.key(), fields(item.value()), read);
    }));
  }
  for (const std::string& text : from.texts("calls", {})) {
    read.calls.push_back(in_call(read.calls.size(), [&] { return parse_call(text); }));
  }
  read.reference = read_call(from, "reference", true);
  read.inputs = read_call(from, "inputs", false);
  read.check = read_call(from, "check", false);
  read.code_file = from.lab_file_name("code", reference_name);
  if (from.has("code") && read.code_file != reference_name &&
      !fs::is_regular_file(code->folder() / read.code_file)) {
    refuse_field("code", "names " + quote(read.code_file) + ", which is not in the lab's folder");
  }
  read.at_most = from.formulas("at_most");
  read.at_least = from.formulas("at_least");
  read_hold(from, read);
  read_hints(from, read);
  read.serial_above = from.formula("serial_above", std::to_string(fields::largest_int));
  read.steps = from.whole("steps", 1, 1'000'000);
  read.seconds = from.whole("seconds", 1, 20);
  read.megabytes = from.whole("megabytes", 64, 512);
  from.reject_the_rest();
  require_consistent(read);
  return read;
}

/// A part is the lab's "defaults", with its own fields laid over them.
json merged(json defaults, const json& own) {
  if (own.contains("arrays") && own["arrays"].is_object() && defaults.contains("arrays")) {
    // An array that gets its items in a new way forgets the old one.
    for (const auto& array : own["arrays"].items()) {
      const auto old = defaults["arrays"].find(array.key());
      const auto is_given = [&](const char* key) { return array.value().contains(key); };
      if (old == defaults["arrays"].end() || !old->is_object() ||
          std::ranges::none_of(item_sources, is_given))
        continue;
      for (const char* key : item_sources) old->erase(key);
      if (!is_given("file"))
        for (const char* key : {"column", "header", "raw"}) old->erase(key);
    }
  }
  defaults.merge_patch(own);
  return defaults;
}

/// How much of `path` the file has.
std::string_view written_part(const json_lines& lines, std::string_view path) {
  while (!path.empty() && !lines.contains(path)) path = path.substr(0, path.rfind('/'));
  return path;
}

/// A part's field is its own, or else one of the defaults.
std::string path_in_file(const json_lines& lines, std::size_t part, const std::string& path) {
  const std::string own = fmt::format("/parts/{}", part);
  const std::string shared = "/defaults";
  const bool is_default = written_part(lines, shared + path).size() + own.size() >
                          written_part(lines, own + path).size() + shared.size();
  return (is_default ? shared : own) + path;
}

std::vector<part> read_parts(fields& from, const manifest& lab, const json_lines& lines) {
  const json defaults = from.take("defaults", json::value_t::object, json::object());
  const json listed = from.take("parts", json::value_t::array);
  if (listed.empty()) refuse_field("parts", "is empty");
  if (listed.size() > most_parts)
    refuse_field("parts", fmt::format("has more than {} items", most_parts));
  const auto code = std::make_shared<lab_code>(lab);
  std::vector<part> parts;
  for (std::size_t i = 0; i < listed.size(); ++i) {
    try {
      within("", fmt::format("part {}", i + 1), [&] {
        parts.push_back(read_part(fields(merged(defaults, listed[i])), code));
        if (parts.back().limits_operations() &&
            std::ranges::count(lab.given, "operations.cuh") == 0) {
          throw field_error("/at_most/operations",
                            R"(to count "operations", "given" must list operations.cuh)");
        }
        if (std::ranges::count(parts, parts.back().name, &part::name) > 1) {
          throw field_error("/name", "two parts are named " + quote(parts.back().name));
        }
      });
    } catch (const field_error& error) {
      throw field_error(path_in_file(lines, i, error.path), error.what());
    }
  }
  return parts;
}

json parse_manifest(const fs::path& file, json_lines* lines = nullptr) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) {
    throw input_error(escape(file.string()) + ": there is no such file");
  }
  return read_json(file, most_mebibytes, lines);
}

}  // namespace

std::size_t part::array_named(std::string_view wanted) const {
  return std::ranges::find(arrays, wanted, &array_plan::name) - arrays.begin();
}

std::vector<std::string> manifest::files_of_parts(bool with_hidden) const {
  std::set<std::string> names;
  for (const part& each : parts) {
    if (!with_hidden && each.visibility != "visible") continue;
    names.insert(each.code_file);
    for (const array_plan& array : each.arrays) names.insert(array.file);
  }
  std::erase_if(names, [&](const std::string& each) {
    return each.empty() || each == reference_name || std::ranges::count(given, each) > 0;
  });
  return {names.begin(), names.end()};
}

std::size_t counter_index(std::string_view name) {
  std::array<std::string_view, emulator::counter_fields.size()> names;
  std::ranges::transform(emulator::counter_fields, names.begin(), &emulator::counter_field::name);
  return choose("a counter", name, names);
}

manifest read_manifest(const fs::path& folder) {
  json_lines lines;
  const json document = parse_manifest(folder / manifest_name, &lines);
  try {
    fields from = within("", "", [&] { return fields(document); });
    if (const auto version = from.whole("version", 1); version > manifest_version) {
      throw field_error("/version", fmt::format("version {} needs a newer scanlab", version));
    }
    manifest lab{.folder = fs::canonical(folder)};
    lab.name = lab.folder.filename();
    lab.title = from.text("title");
    lab.number = from.whole("number", 0, 0);
    lab.file = from.file_name("file");
    lab.architecture = from.whole("architecture", 75, 75);
    lab.given = from.file_names("given");
    lab.companions = from.file_names("companions");
    lab.forbidden = from.texts("forbidden", {"cub", "thrust", "scanlab"});
    lab.parts = read_parts(from, lab, lines);
    from.reject_the_rest();
    return lab;
  } catch (const field_error& error) {
    throw input_error(at_line(escape((folder / manifest_name).string()),
                              lines.find(written_part(lines, error.path))->second, error.what()));
  }
}

std::string public_manifest(const manifest& lab) {
  json whole = parse_manifest(lab.folder / manifest_name);
  json visible = json::array();
  for (std::size_t i = 0; i < lab.parts.size(); ++i) {
    if (lab.parts[i].visibility != "visible") continue;
    // A default that every visible part overrides belongs to the hidden ones.
    visible.push_back(merged(whole.value("defaults", json::object()), whole["parts"][i]));
  }
  whole.erase("defaults");
  whole["parts"] = visible;
  return whole.dump(2) + '\n';
}

}  // namespace scanlab::grader

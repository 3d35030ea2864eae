#include "verify/grader/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "verify/emulator/checkers/counters.hpp"
#include "verify/files/choice.hpp"
#include "verify/files/error.hpp"
#include "verify/files/json_file.hpp"
#include "verify/grader/inputs.hpp"

namespace scanlab::grader {
namespace {

using json = nlohmann::ordered_json;

constexpr int manifest_version = 1;
constexpr std::size_t most_mebibytes = 1;
constexpr std::size_t most_parts = 100;
constexpr std::size_t most_list_items = 1024;
constexpr std::int64_t largest_int = std::numeric_limits<std::int32_t>::max();

constexpr std::array<std::string_view, 3> type_names{"int", "float", "hex"};
constexpr std::array<std::string_view, 8> fill_names{"unset", "zero",   "random", "sparse",
                                                     "runs",  "digits", "index",  "copy"};
constexpr std::array<std::string_view, 4> visibilities{"visible", "hidden", "after_due_date",
                                                       "after_published"};

/// A JSON object that knows which of its fields were read, so that a misspelt one is an error.
class fields {
 public:
  explicit fields(json object) : object_(std::move(object)) {
    if (!object_.is_object()) throw input_error("expected an object in { }");
  }

  /// A field with no `fallback` is required.
  json take(const char* key, json::value_t type, const json& fallback = {}) {
    read_.insert(key);
    json value = object_.value(key, fallback);
    if (value.is_null()) throw input_error(quote(key) + " is missing");
    const json example(type);
    if (value.type() != type && !(value.is_number() && example.is_number())) {
      throw input_error(fmt::format("{} must be of type {}", quote(key), example.type_name()));
    }
    if (value.is_array() && value.size() > most_list_items) {
      throw input_error(fmt::format("{} has more than {} items", quote(key), most_list_items));
    }
    return value;
  }
  std::string text(const char* key, const json& fallback = {}) {
    return take(key, json::value_t::string, fallback);
  }
  bool flag(const char* key, bool fallback) { return take(key, json::value_t::boolean, fallback); }
  std::int64_t whole(const char* key, std::int64_t least, const json& fallback = {}) {
    return whole_number(key, take(key, json::value_t::number_integer, fallback), least);
  }
  std::string formula(const char* key, const json& fallback = {}) {
    const bool is_number = object_.contains(key) && object_[key].is_number();
    return is_number ? std::to_string(whole(key, 0)) : text(key, fallback);
  }
  definitions formulas(const char* key) {
    const json listed = take(key, json::value_t::object, json::object());
    fields each(listed);
    definitions named;
    for (const auto& item : listed.items()) named[item.key()] = each.formula(item.key().c_str());
    return named;
  }
  std::vector<std::string> texts(const char* key, const json& fallback = json::array()) {
    std::vector<std::string> all;
    for (const json& item : take(key, json::value_t::array, fallback)) {
      if (!item.is_string()) throw input_error(quote(key) + " must hold strings");
      all.push_back(item);
    }
    return all;
  }
  void reject_the_rest() const {
    for (const auto& item : object_.items()) {
      if (!read_.contains(item.key())) throw input_error("unknown field " + quote(item.key()));
    }
  }

  static std::int64_t whole_number(const char* key, const json& value, std::int64_t least) {
    const double number = value.is_number() ? value.get<double>() : NAN;
    if (number != std::trunc(number) || number < least || number > largest_int) {
      throw input_error(
          fmt::format("{} takes whole numbers from {} to {}", quote(key), least, largest_int));
    }
    return value;
  }

 private:
  json object_;
  std::set<std::string> read_;
};

/// Puts `place` before the message of any input_error.
template <class Read>
auto within(const std::string& place, Read read) {
  try {
    return read();
  } catch (const input_error& error) {
    throw input_error(place + ": " + error.what());
  }
}

std::string plain_file_name(const std::string& name) {
  if (name.empty() || name.starts_with('.') || name.find('/') != std::string::npos) {
    throw input_error(quote(name) + " must be a file's name, with no folder");
  }
  return name;
}

array_plan read_array(const std::string& name, fields from) {
  array_plan array{.name = name};
  array.type = static_cast<item_type>(choose("\"type\"", from.text("type", "int"), type_names));
  array.length = from.formula("length", "n");
  array.allocated = from.formula("allocated", array.length);
  array.on_host = from.flag("host", false);
  array.is_output = from.flag("output", false);
  array.counted_by = from.text("counted_by", "");
  array.fill = static_cast<fill_kind>(choose("\"fill\"", from.text("fill", "unset"), fill_names));
  array.min = from.whole("min", -largest_int - 1, 1);
  array.max = from.whole("max", array.min, 9);
  array.every = from.whole("every", 1, 2);
  array.digits = from.whole("digits", 1, 1);
  array.source = from.text("source", "");
  from.reject_the_rest();
  return array;
}

void require_consistent(const part& read) {
  if (read.sizes.empty()) throw input_error("\"sizes\" is empty");
  if (read.calls.empty()) throw input_error("\"calls\" is empty");
  if (read.reference.shape.empty()) throw input_error("\"reference\" must launch a kernel");
  if (!read.define.empty() && !is_name(read.define)) throw input_error("\"define\" is no name");
  const auto is_host_call = [](const call& each) { return each.shape.empty(); };
  if (read.calls.size() > 1 && std::ranges::any_of(read.calls, is_host_call)) {
    throw input_error("a call to host code must be the only call");
  }
  if (std::ranges::none_of(read.arrays, &array_plan::is_output)) {
    throw input_error("no array is an \"output\", so nothing would be checked");
  }
  if (!read.checks && !read.at_most.empty()) throw input_error("\"at_most\" needs the checkers");
  for (const std::uint32_t n : read.sizes) {
    validate_job(read, n);
    evaluate(read.serial_above, read.values, n);
    for (const auto& [counter, formula] : read.at_most) {
      counter_index(counter);
      evaluate(formula, read.values, n);
    }
  }
}

part read_part(fields from) {
  part read{.name = from.text("name")};
  read.points = from.take("points", json::value_t::number_float);
  if (read.points < 0) throw input_error("\"points\" is negative");
  read.visibility = from.text("visibility", "visible");
  choose("\"visibility\"", read.visibility, visibilities);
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
    read.arrays.push_back(within("array " + quote(item.key()),
                                 [&] { return read_array(item.key(), fields(item.value())); }));
  }
  for (const std::string& text : from.texts("calls", {})) read.calls.push_back(parse_call(text));
  read.reference = parse_call(from.text("reference"));
  read.at_most = from.formulas("at_most");
  read.serial_above = from.formula("serial_above", std::to_string(largest_int));
  read.steps = from.whole("steps", 1, 1'000'000);
  read.seconds = from.whole("seconds", 1, 20);
  read.megabytes = from.whole("megabytes", 64, 512);
  from.reject_the_rest();
  require_consistent(read);
  return read;
}

/// Each part is the lab's "defaults", with its own fields laid over them.
std::vector<part> read_parts(const json& defaults, const json& listed) {
  if (listed.size() > most_parts) {
    throw input_error(fmt::format("\"parts\" has more than {} items", most_parts));
  }
  std::vector<part> parts;
  for (const json& own : listed) {
    json merged = defaults;
    merged.merge_patch(own);
    parts.push_back(within(fmt::format("part {}", parts.size() + 1),
                           [&] { return read_part(fields(merged)); }));
    if (std::ranges::count(parts, parts.back().name, &part::name) > 1) {
      throw input_error("two parts are named " + quote(parts.back().name));
    }
  }
  if (parts.empty()) throw input_error("\"parts\" is empty");
  return parts;
}

json parse_manifest(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) {
    throw input_error(escape(file.string()) + ": there is no such file");
  }
  return read_json(file, most_mebibytes);
}

}  // namespace

std::size_t part::array_named(std::string_view wanted) const {
  return std::ranges::find(arrays, wanted, &array_plan::name) - arrays.begin();
}

std::size_t counter_index(std::string_view name) {
  std::array<std::string_view, emulator::counter_fields.size()> names;
  std::ranges::transform(emulator::counter_fields, names.begin(), &emulator::counter_field::name);
  return choose("a counter", name, names);
}

manifest read_manifest(const fs::path& folder) {
  const json document = parse_manifest(folder / manifest_name);
  return within(escape((folder / manifest_name).string()), [&] {
    fields from(document);
    if (const auto version = from.whole("version", 1); version != manifest_version) {
      throw input_error(fmt::format("version {} needs a newer scanlab", version));
    }
    manifest lab{.folder = fs::canonical(folder)};
    lab.name = lab.folder.filename();
    lab.title = from.text("title");
    lab.number = from.whole("number", 0, 0);
    lab.file = plain_file_name(from.text("file"));
    lab.architecture = from.whole("architecture", 75, 75);
    lab.given = from.texts("given");
    lab.companions = from.texts("companions");
    std::ranges::for_each(lab.given, plain_file_name);
    std::ranges::for_each(lab.companions, plain_file_name);
    lab.forbidden = from.texts("forbidden", {"cub", "thrust", "scanlab"});
    const json defaults = from.take("defaults", json::value_t::object, json::object());
    lab.parts = read_parts(defaults, from.take("parts", json::value_t::array));
    from.reject_the_rest();
    return lab;
  });
}

std::string public_manifest(const manifest& lab) {
  json whole = parse_manifest(lab.folder / manifest_name);
  json visible = json::array();
  for (std::size_t i = 0; i < lab.parts.size(); ++i) {
    if (lab.parts[i].visibility == "visible") visible.push_back(whole["parts"][i]);
  }
  whole["parts"] = visible;
  return whole.dump(2) + '\n';
}

}  // namespace scanlab::grader

// A JSON object that knows which of its fields were read, so that a misspelt one is an error.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>

#include "verify/files/choice.hpp"
#include "verify/grader/field_error.hpp"
#include "verify/grader/manifest.hpp"

namespace scanlab::grader {

/// Every function throws field_error. A field with no `fallback` is required.
class fields {
 public:
  using json = nlohmann::ordered_json;

  static constexpr std::size_t most_list_items = 1024;
  static constexpr std::int64_t largest_int = std::numeric_limits<std::int32_t>::max();

  explicit fields(json object) : object_(std::move(object)) {
    if (!object_.is_object()) throw input_error("expected an object in { }");
  }

  [[nodiscard]] bool has(const char* key) const { return object_.contains(key); }
  /// Of any type, and null if there is none.
  json any(const char* key) {
    read_.insert(key);
    return object_.value(key, json());
  }
  json take(const char* key, json::value_t type, const json& fallback = {}) {
    read_.insert(key);
    json value = object_.value(key, fallback);
    if (value.is_null()) refuse_field(key, "is missing");
    const json example(type);
    if (value.type() != type && !(value.is_number() && example.is_number())) {
      refuse_field(key, fmt::format("must be of type {}", example.type_name()));
    }
    if (value.is_array() && value.size() > most_list_items) {
      refuse_field(key, fmt::format("has more than {} items", most_list_items));
    }
    return value;
  }
  std::string text(const char* key, const json& fallback = {}) {
    return take(key, json::value_t::string, fallback);
  }
  /// The place of its text in `names`, of which the first is the default.
  std::size_t choice(const char* key, std::span<const std::string_view> names) {
    const std::string chosen = text(key, names.front());
    return in_field(key, [&] {
      const auto found = std::ranges::find(names, chosen);
      if (found != names.end()) return found - names.begin();
      throw input_error("expected " + either_of(names) + ", not " + quote(chosen));
    });
  }
  bool flag(const char* key, bool fallback) { return take(key, json::value_t::boolean, fallback); }
  any_number number(const char* key, const json& fallback = {}) {
    return exact(take(key, json::value_t::number_float, fallback));
  }
  std::int64_t whole(const char* key, std::int64_t least, const json& fallback = {}) {
    return whole_number(key, take(key, json::value_t::number_integer, fallback), least);
  }
  std::string formula(const char* key, const json& fallback = {}) {
    if (!has(key) || !object_[key].is_number()) return text(key, fallback);
    // To JSON, 128.0 is 128, and so it divides as a whole number.
    const any_number value = number(key);
    const bool is_whole = value == std::trunc(value) && std::abs(value) < 0x1p63L;
    return is_whole ? fmt::format("{:.0f}", value) : object_[key].dump();
  }
  definitions formulas(const char* key) {
    const json listed = take(key, json::value_t::object, json::object());
    return in_field(key, [&] {
      fields each(listed);
      definitions named;
      for (const auto& item : listed.items()) named[item.key()] = each.formula(item.key().c_str());
      return named;
    });
  }
  std::vector<std::string> texts(const char* key, const json& fallback = json::array()) {
    std::vector<std::string> all;
    for (const json& item : take(key, json::value_t::array, fallback)) {
      if (!item.is_string()) refuse_field(key, "must hold strings");
      all.push_back(item);
    }
    return all;
  }
  std::string file_name(const char* key, const json& fallback = {}) {
    return plain_name(key, text(key, fallback));
  }
  /// A file that students may be given.
  std::string lab_file_name(const char* key, const json& fallback = {}) {
    std::string name = file_name(key, fallback);
    if (name == manifest_name || name == solution_name) {
      refuse_field(key, "names " + name + ", which students must not get");
    }
    return name;
  }
  std::vector<std::string> file_names(const char* key) {
    std::vector<std::string> names = texts(key);
    for (const std::string& name : names) plain_name(key, name);
    return names;
  }
  void reject_the_rest() const {
    for (const auto& item : object_.items()) {
      if (read_.contains(item.key())) continue;
      throw field_error('/' + item.key(), "unknown field " + quote(item.key()));
    }
  }

  static any_number exact(const json& value) {
    if (value.is_number_unsigned()) return value.get<std::uint64_t>();
    if (value.is_number_integer()) return value.get<std::int64_t>();
    return value.get<double>();
  }
  static std::int64_t whole_number(const char* key, const json& value, std::int64_t least) {
    const double number = value.is_number() ? value.get<double>() : NAN;
    if (number != std::trunc(number) || number < static_cast<double>(least) ||
        number > largest_int) {
      refuse_field(key, fmt::format("takes whole numbers from {} to {}", least, largest_int));
    }
    return value;
  }

 private:
  static std::string plain_name(const char* key, const std::string& name) {
    if (name.empty() || name.starts_with('.') || name.find_first_of({'/', '\0'}) != name.npos) {
      refuse_field(key, "has " + quote(name) + ", which must be a file's name, with no folder");
    }
    return name;
  }

  json object_;
  std::set<std::string> read_;
};

}  // namespace scanlab::grader

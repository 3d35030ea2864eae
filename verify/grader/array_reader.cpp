#include "verify/grader/array_reader.hpp"

#include <algorithm>

#include "verify/grader/data_file.hpp"
#include "verify/grader/lab_code.hpp"

namespace scanlab::grader {
namespace {

constexpr std::array<std::string_view, 10> fill_names{
    "unset", "zero", "random", "sparse", "runs", "digits", "index", "copy", "uniform", "inputs"};

/// Inner lists stand for structs, or for the rows of a matrix.
void flatten(const fields::json& value, std::vector<any_number>& numbers) {
  if (value.is_array()) {
    for (const fields::json& each : value) flatten(each, numbers);
  } else if (value.is_number()) {
    numbers.push_back(fields::exact(value));
  } else if (value.is_boolean()) {
    numbers.push_back(value.get<bool>() ? 1 : 0);
  } else if (value == "inf" || value == "-inf" || value == "nan") {
    numbers.push_back(std::stold(value.get<std::string>()));
  } else {
    throw input_error(quote(value.dump()) + " is no number");
  }
}

item_list read_listed(fields& from, const item_type& type) {
  const fields::json listed = from.take("items", fields::json::value_t::array);
  return in_field("items", [&] {
    std::vector<any_number> numbers;
    flatten(listed, numbers);
    return pack_items(type, numbers.size(), [&](std::size_t i) { return numbers[i]; });
  });
}

item_list read_filed(fields& from, const array_plan& array, const lab_code& code) {
  data_request request{.file = code.folder() / array.file, .is_raw = from.flag("raw", false)};
  if (from.has("header")) request.header = from.flag("header", false);
  const fields::json column = from.any("column");
  for (const fields::json& each : column) {  // One value is a range of one.
    request.columns.push_back(each.is_string() ? each.get<std::string>() : each.dump());
  }
  return in_field("file", [&] { return read_data_file(request, array.type); });
}

void read_source(fields& from, array_plan& array, const lab_code& code) {
  if (std::ranges::count_if(item_sources, [&](const char* key) { return from.has(key); }) > 1) {
    throw input_error(R"(give only one of "fill", "items" and "file")");
  }
  if (from.any("fill").is_array()) refuse_field("fill", R"(takes a name; a list goes in "items")");
  array.fill = static_cast<fill_kind>(from.choice("fill", fill_names));
  if (from.has("file")) array.file = from.lab_file_name("file");
  if (!from.has("items") && !from.has("file")) return;
  array.fill = fill_kind::listed;
  array.listed = std::make_shared<const item_list>(
      from.has("items") ? read_listed(from, array.type) : read_filed(from, array, code));
}

void read_range(fields& from, array_plan& array) {
  const bool is_uniform = array.fill == fill_kind::uniform;
  const bool is_flag =
      array.type.members.size() == 1 && array.type.members[0].kind == scalar_kind::boolean;
  array.min = from.number("min", is_uniform || is_flag ? 0 : 1);
  array.max = from.number("max", is_uniform || is_flag ? 1 : 9);
  if (!array.is_random()) return;
  if (is_uniform && std::ranges::all_of(array.type.members, &scalar_type::is_whole)) {
    refuse_field("fill", fmt::format(R"(makes fractions, which {} cannot hold: use "random")",
                                     array.type.name));
  }
  for (const auto& [key, value] : {std::pair{"min", array.min}, {"max", array.max}}) {
    if (!is_uniform && !scalar_type{.bytes = 8}.holds(value) &&
        !scalar_type{scalar_kind::unsigned_whole, 8}.holds(value)) {
      refuse_field(key, R"(takes whole numbers of 64 bits; the fill "uniform" makes fractions)");
    }
    for (const scalar_type& member : array.type.members) {
      if (member.kind == scalar_kind::boolean && !is_flag) continue;
      if (member.holds(member.is_whole() ? std::trunc(value) : value)) continue;
      refuse_field(key, fmt::format("is {}, which does not fit {}", value, array.type.name));
    }
  }
  if (array.max < array.min) {
    refuse_field(from.has("max") ? "max" : "min",
                 fmt::format("leaves no number from {} to {}", array.min, array.max));
  }
}

tolerance_plan read_tolerance(fields from) {
  const auto bound = [&](const char* key) {
    const any_number value = from.number(key, 0);
    if (value < 0) refuse_field(key, "is negative");
    return value;
  };
  const tolerance_plan tolerance{bound("relative"), bound("absolute")};
  from.reject_the_rest();
  return tolerance;
}

}  // namespace

array_plan read_array(const std::string& name, fields from, const part& owner) {
  array_plan array{.name = name};
  const std::string type = from.text("type", "int");
  array.type = in_field("type", [&] { return owner.code->type_named(type, owner.define); });
  read_source(from, array, *owner.code);
  array.length = from.formula("length", array.listed ? std::to_string(array.listed->size()) : "n");
  array.allocated = from.formula("allocated", array.length);
  array.is_pinned = from.flag("pinned", false);
  array.on_host = from.flag("host", false) || array.is_pinned;
  array.is_output = from.flag("output", false);
  array.counted_by = from.text("counted_by", "");
  read_range(from, array);
  array.every = from.whole("every", 1, 2);
  array.digits = from.whole("digits", 1, 1);
  array.source = from.text("source", "");
  const auto tolerance =
      from.take("tolerance", fields::json::value_t::object, fields::json::object());
  array.tolerance = in_field("tolerance", [&] { return read_tolerance(fields(tolerance)); });
  from.reject_the_rest();
  return array;
}

}  // namespace scanlab::grader

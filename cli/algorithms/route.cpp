#include "cli/algorithms/route.hpp"

#include <fmt/format.h>

#include <array>

#include "verify/files/error.hpp"

namespace scanlab::cli {

option axis_option() {
  return {"--axis", "N", "The input is a matrix: 0 (down each column) or 1 (along each row)"};
}

option row_axis_option() {
  return {"--axis", "N", "The input is a matrix, and each row is taken by itself: 1"};
}

option reverse_option() {
  return {"--reverse", "", "From the last item to the first; each result stays at its item"};
}

std::optional<axis> read_axis(const arguments& typed) {
  constexpr std::array<std::string_view, 2> names{"0", "1"};
  const auto name = typed.value("--axis");
  return name ? std::optional(static_cast<axis>(choose("--axis", *name, names))) : std::nullopt;
}

void require_row_axis(const arguments& typed) {
  const std::string name = typed.value("--axis").value_or("1");
  if (name == "1") return;
  throw input_error("--axis: this works only along rows, so expected 1, not " + quote(name));
}

route read_route(const arguments& typed, const input& table) {
  const route way{table.matrix.value_or(matrix_shape{1, size_of(table.values.back())}),
                  read_axis(typed), typed.has("--reverse")};
  if (way.shape.is_flat && !way.goes_down()) {
    throw input_error("the array has one dimension, and so no axis 1; leave out --axis");
  }
  return way;
}

std::string describe(const route& way) {
  std::string text;
  if (way.along) {
    text = fmt::format(", {} of {} by {}", way.goes_down() ? "down each column" : "along each row",
                       way.shape.rows, way.shape.width);
  }
  return way.reverse ? text + ", from the last to the first" : text;
}

}  // namespace scanlab::cli

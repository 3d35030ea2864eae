// --axis and --reverse: which items of the input belong together, and in which order they go.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/command.hpp"
#include "cli/io/read.hpp"
#include "cli/solve/plan.hpp"

namespace scanlab::cli {

/// Numbered as in NumPy.
enum class axis : std::uint8_t { down_columns, along_rows };

struct route {
  matrix_shape shape;  ///< Without an axis, all the items are one row.
  std::optional<axis> along = {};
  bool reverse = false;

  [[nodiscard]] bool goes_down() const { return along == axis::down_columns; }
  [[nodiscard]] std::size_t items() const { return shape.rows * shape.width; }
  [[nodiscard]] std::size_t segments() const { return goes_down() ? shape.width : shape.rows; }
  [[nodiscard]] std::size_t length() const { return goes_down() ? shape.rows : shape.width; }

  /// The place of the item that a segment comes to at this step.
  [[nodiscard]] std::size_t place(std::size_t segment, std::size_t step) const {
    const std::size_t at = reverse ? length() - 1 - step : step;
    return goes_down() ? at * shape.width + segment : segment * shape.width + at;
  }

  /// The shape, if the input is a matrix.
  [[nodiscard]] std::optional<matrix_shape> matrix() const {
    return along ? std::optional(shape) : std::nullopt;
  }
};

option axis_option();
/// For an algorithm that works only along rows.
option row_axis_option();
option reverse_option();

/// Throws unless --axis is 0, 1 or missing.
std::optional<axis> read_axis(const arguments& typed);
/// Throws unless --axis is 1 or missing.
void require_row_axis(const arguments& typed);

route read_route(const arguments& typed, const input& table);

/// Such as ", along each row of 2 by 3", to follow what `describe` says.
std::string describe(const route& way);

/// The plan of `Forwards`, or of `Backwards`: the same call on reversed ranges.
template <class Forwards, class Backwards = Forwards>
plan plan_along(const route& way, choices chosen, std::vector<planned_output> outputs) {
  chosen.width = std::max<std::size_t>(way.shape.width, 1);  // A call has no rows of no items.
  return make_plan(way.reverse ? Backwards::name : Forwards::name, Forwards::arrays,
                   std::move(chosen), std::move(outputs));
}

}  // namespace scanlab::cli

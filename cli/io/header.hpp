// Tells titles, a header and data apart. A wrong answer would drop a row or add a false one, so
// where the signs do not settle it, the user must.
#pragma once

#include "cli/io/sample.hpp"
#include "cli/io/selection.hpp"

namespace scanlab::cli {

enum class row_role : std::uint8_t { data, header, either };

/// Text that is neither a number nor a mark for a missing one.
bool is_word(std::string_view cell);

/// A word that cannot be a number with a sign or a unit: "mm" and "x1", but not "$10" or "12kg".
bool is_name(std::string_view cell);

/// A title has no number but a year, and is narrower than the table or set off from its header by a
/// gap.
bool is_title(const sample& table, std::size_t index);

/// Whether the numbers in row `top` are all years, above a number that is none: "name,2023,2024".
bool has_years_for_names(const sample& table, std::size_t top);

/// What row `top` is, by its cells and those below it.
row_role role_of(const sample& table, std::size_t top, const selection& picked);

}  // namespace scanlab::cli

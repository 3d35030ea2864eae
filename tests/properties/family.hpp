// The scan family as plain functions from arrays to arrays, for laws to be written in. Each lays
// out a workspace, makes the call, and checks that nothing else was written.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "core/error.hpp"
#include "tests/properties/kit/for_all.hpp"

namespace scanlab::testing {

struct scan_options {
  std::optional<items> init;
  bool exclusive = false;  ///< Needs `init`.
  bool in_place = false;
};

scan_options choose_scan_options(trial& trial);

items scan(const runner& who, const items& in, const scan_options& how = {});
items scan_by_flags(const runner& who, const items& flags, const items& in,
                    const scan_options& how = {});
items scan_by_keys(const runner& who, const items& keys, const items& in,
                   const scan_options& how = {});

items reduce(const runner& who, const items& in, const std::optional<items>& init = {});
items transform_reduce(const runner& who, const items& in, const std::optional<items>& init = {});
items inner_product(const runner& who, const items& a, const items& b,
                    const std::optional<items>& init = {});

/// The message of a call's `data_error`, or empty if it had none.
using fault_message = std::string;

inline fault_message fault_at(data_fault kind, std::size_t index) {
  return data_error(kind, index).what();
}

/// What a call left in its outputs, as far as its count if it has one.
struct outcome {
  std::vector<items> outputs = {};
  std::size_t count;
  fault_message fault;
};

outcome outcome_of(std::string_view algorithm, std::span<const array> arrays, const runner& who,
                   const std::vector<items>& inputs, std::size_t room, call with);

/// Any algorithm, by its description. Each output has `room` for so many items.
template <class Description>
outcome outcome_of(const runner& who, const std::vector<items>& inputs, std::size_t room,
                   const call& with = {}) {
  return outcome_of(Description::name, Description::arrays, who, inputs, room, with);
}

struct selection {
  items kept;
  items rest;  ///< Empty after a compaction.
  std::size_t count;
  fault_message fault;
};

/// These keep the odd items. Each `room` is the length of an output.
selection compact(const runner& who, const items& in, std::size_t room);
selection compact_in_place(const runner& who, const items& in);
selection partition(const runner& who, const items& in, std::size_t kept_room,
                    std::size_t rest_room);

struct runs {
  items keys;
  items totals;  ///< Or lengths.
  std::size_t count;
  fault_message fault;
};

runs run_length(const runner& who, const items& in, std::size_t room);
runs reduce_by_key(const runner& who, const items& keys, const items& values, std::size_t room);

/// Room for the longest result, for exactly `needed` items, or for too few.
std::size_t choose_room(trial& trial, std::size_t needed);

struct row_totals {
  items y;
  fault_message fault;
};

row_totals fixup(const runner& who, const items& rows, const items& partials, const items& y);

/// Runs of equal rows that change at the case's marks. No row comes back, and some are left out.
struct fixup_rows {
  numbers rows;
  std::size_t y_size;
};

fixup_rows choose_rows(trial& trial);

/// Where a sparse matrix has its entries, in CSR form.
struct sparsity {
  numbers offsets;
  numbers columns;
  std::size_t width;
};

/// Rows and entries add up to the case's length, and its marks say where rows end.
sparsity choose_sparsity(trial& trial);

row_totals spmv(const runner& who, const sparsity& a, const items& values, const items& x);

void require_fault(const fault_message& actual, const fault_message& expected);
using detail::kit::require_same;
void require_same(const outcome& actual, const outcome& expected);
void require_same(const selection& actual, const selection& expected);
void require_same(const runs& actual, const runs& expected);
void require_same(const row_totals& actual, const row_totals& expected);

}  // namespace scanlab::testing

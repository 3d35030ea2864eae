// A test case is a recipe: a few integers, from which inputs of any type are made. So one
// generator and one shrinker serve every law, and a case fits in a command line.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include <scanlab/core/gpu_policy.hpp>
#include "../checked.hpp"

namespace scanlab::detail::kit {

/// In every field, the least value is the simplest, and a failure shrinks towards it.
struct test_case {
  // The input.
  std::uint64_t length = 0;
  std::uint64_t values = 0;   ///< The seed of its random sequences.
  std::uint64_t first = 0;    ///< Where in them it starts. Raising this drops items from the front.
  std::uint64_t bits = 64;    ///< Of each item's code.
  std::uint64_t period = 0;   ///< Every so many items are marked (as heads, or as kept); 0: none.
  std::uint64_t scatter = 0;  ///< So is one in so many, at random; 0: none.
  std::uint64_t choices = 0;  ///< A bit for each yes-or-no question that the law asks.
  std::uint64_t digits = 0;   ///< Of floats. 0: as they are made. Else see `fewer_digits`.
  std::uint64_t width = 0;    ///< The items are a matrix with rows of so many; 0: they are not.
  std::uint64_t k = 0;        ///< Of a top-k.

  // The call.
  std::uint64_t threads = 0;  ///< 0: the policy names no tiling, and gets the shipped one.
  std::uint64_t items = 1;    ///< For each thread.
  std::uint64_t window = tiling::max_window;
  std::uint64_t skew = 0;   ///< 0: arrays are aligned to 16 bytes. Else the seed of their offsets.
  std::uint64_t used = 0;   ///< 1: a longer call on other values has just used the pool.
  std::uint64_t graph = 0;  ///< 1: the call is captured, and the graph's second launch counts.

  // The emulator.
  std::uint64_t schedule = 0;  ///< An index into `schedules`.
  std::uint64_t seed = 0;

  [[nodiscard]] std::optional<tiling> shape() const;
  void set_shape(tiling shape);
  [[nodiscard]] testing::schedule order() const;
  /// The fields that do not have their default, as in "length=3,threads=2".
  [[nodiscard]] std::string to_text() const;

  friend bool operator==(const test_case&, const test_case&) = default;
};

inline constexpr std::array<std::string_view, 3> schedules{"rising", "stalling", "shuffled"};
inline constexpr std::uint64_t stalling_schedule = 1;
inline constexpr std::uint64_t shuffled_schedule = 2;

/// Floats lose their last digits, until every sum of them is exact. Then no fault can hide behind
/// a tolerance, however long the input is.
inline constexpr std::uint64_t fewer_digits = 1;
/// Floats use every digit of their type. Then a function that works with fewer digits shows.
inline constexpr std::uint64_t all_digits = 2;

struct case_field {
  using pointer = std::uint64_t test_case::*;

  std::string_view name;
  pointer member;
  std::uint64_t least = 0;
  std::uint64_t most = std::numeric_limits<std::uint64_t>::max();
};

inline constexpr std::array case_fields{
    case_field{"length", &test_case::length, 0, std::uint64_t{1} << 28},
    case_field{"values", &test_case::values},
    case_field{"first", &test_case::first},
    case_field{"bits", &test_case::bits, 0, 64},
    case_field{"period", &test_case::period},
    case_field{"scatter", &test_case::scatter},
    case_field{"choices", &test_case::choices},
    case_field{"digits", &test_case::digits, 0, all_digits},
    case_field{"width", &test_case::width, 0, std::uint64_t{1} << 28},
    case_field{"k", &test_case::k, 0, std::uint64_t{1} << 28},
    case_field{"threads", &test_case::threads, 0, tiling::max_threads},
    case_field{"items", &test_case::items, 1, tiling::max_items_per_thread},
    case_field{"window", &test_case::window, 1, tiling::max_window},
    case_field{"skew", &test_case::skew},
    case_field{"used", &test_case::used, 0, 1},
    case_field{"graph", &test_case::graph, 0, 1},
    case_field{"schedule", &test_case::schedule, 0, schedules.size() - 1},
    case_field{"seed", &test_case::seed},
};

inline std::size_t tile_size(tiling shape) {
  return static_cast<std::size_t>(shape.threads) * shape.items_per_thread;
}

/// Names one case of one subject, as in "v1/optimized/matrices/length=3,threads=2".
struct replay_token {
  /// Raise it whenever the same recipe would make another input.
  static constexpr std::string_view version = "v1";

  std::string tier;  ///< For a user's function, the algorithm.
  std::string algebra;
  test_case recipe;

  [[nodiscard]] std::string to_text() const;
  /// Throws std::invalid_argument.
  static replay_token parse(std::string_view text);
};

/// Throws std::invalid_argument, which calls the number `name`.
std::uint64_t parse_number(std::string_view text, std::string_view name);

}  // namespace scanlab::detail::kit

// Turns a typed function into a candidate, and its examination into a Catch2 assertion.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include <scanlab/core/cuda_error.hpp>
#include <scanlab/core/operators.hpp>
#include "candidate.hpp"
#include "domain.hpp"

namespace scanlab::detail::kit {

/// The line of the test that asked for a verification.
struct call_site {
  const char* file;
  int line;

  static constexpr call_site here(const char* file = __builtin_FILE(),
                                  int line = __builtin_LINE()) {
    return {file, line};
  }
};

/// How an algorithm's function is called: with pointers to `Arrays` and the length, then perhaps
/// the operator, then perhaps an `Item` to start from.
template <class Item, class Result, class... Arrays>
struct signature {
  template <class Function, class... More>
  static constexpr bool accepts = std::is_invocable_v<Function&, Arrays*..., std::size_t, More...>;

  template <class Function, class Op, std::size_t... I>
  static auto invoke(Function& function, Op op, const call& c,
                     std::index_sequence<I...> /*arrays*/) {
    if constexpr (accepts<Function, Op, Item>) {
      return function(static_cast<Arrays*>(c.arrays[I].data)..., c.arrays[0].size, op,
                      load<Item>(static_cast<const std::byte*>(c.init)));
    } else if constexpr (accepts<Function, Op>) {
      return function(static_cast<Arrays*>(c.arrays[I].data)..., c.arrays[0].size, op);
    } else {
      static_assert(accepts<Function>,
                    "the function must take a pointer for each of the algorithm's arrays, then the "
                    "length: wrap it in a lambda that does");
      return function(static_cast<Arrays*>(c.arrays[I].data)..., c.arrays[0].size);
    }
  }

  template <class Function, class Op>
  static void run(Function& function, Op op, const call& c) {
    constexpr std::index_sequence_for<Arrays...> arrays;
    using returned = decltype(invoke(function, op, c, arrays));
    constexpr bool returns_status = std::is_same_v<returned, cudaError_t>;
    if constexpr (!std::is_void_v<Result>) {
      static_assert(!std::is_void_v<returned> && !returns_status,
                    "the function must return its count or total: wrap it in a lambda that does");
      store(static_cast<Result>(invoke(function, op, c, arrays)),
            static_cast<std::byte*>(c.arrays.back().data));
    } else if constexpr (returns_status) {
      check_cuda(invoke(function, op, c, arrays), "the function returned an error");
    } else {
      invoke(function, op, c, arrays);
    }
  }

  /// All of a candidate but its reference, and what only some algorithms have.
  template <class Function, class Op>
  static candidate of(algorithm job, Function& function, Op op, item_source source) {
    candidate made{};
    made.job = job;
    made.source = std::move(source);
    made.tested = [&function, op](const call& c) { run(function, op, c); };
    made.takes_start = accepts<Function, Op, Item>;
    if constexpr (has_identity<Op, Item>) {
      store(static_cast<Item>(op.template identity<Item>()),
            made.identity.emplace(sizeof(Item)).data());
    }
    return made;
  }
};

inline void assert_holds(const candidate& who, const testing::options& limits, call_site site) {
  const examination result = examine(who, limits, Catch::getResultCapture().getCurrentTestName());
  INFO("called at " << site.file << ':' << site.line);
  switch (result.verdict) {
    case examination::outcome::passed:
      SUCCEED(result.title << " equals the reference");
      break;
    case examination::outcome::not_the_replayed_case:
      WARN(result.title << " is skipped: the replay token is for something else");
      break;
    case examination::outcome::failed:
      FAIL(result.title << " fails: see the report above");
  }
}

/// Holds the candidate that `make` builds for each of the domains to its reference.
template <class Make, class... Domains>
void verify_each(const std::tuple<Domains...>& domains, const testing::options& limits,
                 call_site site, Make make) {
  std::apply([&](const auto&... each) { (assert_holds(make(each), limits, site), ...); }, domains);
}

}  // namespace scanlab::detail::kit

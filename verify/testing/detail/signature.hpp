// Finds out which form a user's function has, and calls it in that form.
//
//   [scratch, bytes,]  arrays...  [result,]  sizes...  [operator  [, start]]
//
// A count or a total is returned, or else written through `result`, which is on the device.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <scanlab/core/cuda_error.hpp>
#include "../arguments.hpp"
#include "candidate.hpp"
#include "values.hpp"

namespace scanlab::detail::kit {

/// What the function may take after its sizes. `void` stands for what the algorithm does not have.
template <class Op = void, class Start = void, class Accumulator = Start>
struct extras {
  std::conditional_t<std::is_void_v<Op>, std::nullptr_t, Op> op = {};

  // A function is asked only until it says yes: to ask a generic lambda is to compile its body.
  template <int Count, class Function, class... Arguments>
  static constexpr bool takes() {
    if constexpr (Count == 0) {
      return std::is_invocable_v<Function&, Arguments...>;
    } else if constexpr (Count == 1 && !std::is_void_v<Op>) {
      return std::is_invocable_v<Function&, Arguments..., Op>;
    } else if constexpr (Count == 2 && !std::is_void_v<Start>) {
      return std::is_invocable_v<Function&, Arguments..., Op, Start>;
    } else {
      return false;
    }
  }

  /// How many it takes, trying `First`, 1, and then the other end. -1 if it takes none of these.
  template <int First, class Function, class... Arguments>
  static constexpr int taken() {
    if constexpr (takes<First, Function, Arguments...>()) {
      return First;
    } else if constexpr (takes<1, Function, Arguments...>()) {
      return 1;
    } else {
      return takes<2 - First, Function, Arguments...>() ? 2 - First : -1;
    }
  }

  template <int Count, class Function, class... Arguments>
  auto call(Function& function, const invocation& with, Arguments&&... arguments) const {
    if constexpr (Count == 2) {
      return function(std::forward<Arguments>(arguments)..., Op(op),
                      convert<Start>(load<Accumulator>(with.start)));
    } else if constexpr (Count == 1) {
      return function(std::forward<Arguments>(arguments)..., Op(op));
    } else {
      return function(std::forward<Arguments>(arguments)...);
    }
  }
};

/// The result of an algorithm that counts. On the device it is an int.
struct count_result {};

struct function_form {
  int extras;
  bool returns_result = false;
  bool takes_scratch = false;
};

template <class Passed>
Passed passed_as(untyped_span argument) {
  if constexpr (std::is_pointer_v<Passed>) {
    return static_cast<Passed>(argument.data);
  } else {
    return load<Passed>(static_cast<const std::byte*>(argument.data));
  }
}

template <class Result, class Function, class Extras, class Arrays, class Sizes>
struct signature;

template <class Result, class Function, class Extras, class... Arrays, class... Sizes>
struct signature<Result, Function, Extras, parameter_list<Arrays...>, parameter_list<Sizes...>> {
  static constexpr bool has_result = !std::is_void_v<Result>;
  static constexpr bool counts = std::is_same_v<Result, count_result>;
  using on_host = std::conditional_t<counts, std::size_t, Result>;
  using on_device = std::conditional_t<counts, int, Result>;

  template <int First, class... Front>
  static constexpr int extras_after() {
    if constexpr (has_result) {
      return Extras::template taken<First, Function, Front..., Arrays..., on_device*, Sizes...>();
    } else {
      return Extras::template taken<First, Function, Front..., Arrays..., Sizes...>();
    }
  }

  static constexpr function_form form() {
    constexpr int plain = Extras::template taken<2, Function, Arrays..., Sizes...>();
    if constexpr (plain >= 0) {
      return {plain, has_result};
    } else if constexpr (extras_after<2>() >= 0) {
      return {extras_after<2>()};
    } else {
      // The fewest first, for a lambda that passes `auto...` on to CUB.
      constexpr int after_scratch = extras_after<0, void*, std::size_t&>();
      static_assert(after_scratch >= 0,
                    "the function does not take these arguments: wrap it in a lambda that does, "
                    "or name the output's type, as in verify_inclusive_scan<long>");
      return {after_scratch, false, true};
    }
  }

  static void run(Function& function, const Extras& more, const invocation& with) {
    unpack(function, more, with, std::index_sequence_for<Arrays...>{},
           std::index_sequence_for<Sizes...>{});
  }

 private:
  template <std::size_t... A, std::size_t... S>
  static void unpack(Function& function, const Extras& more, const invocation& with,
                     std::index_sequence<A...> /*arrays*/, std::index_sequence<S...> /*sizes*/) {
    [[maybe_unused]] const untyped_span* const arrays = with.arguments.data();
    [[maybe_unused]] const untyped_span* const sizes = arrays + sizeof...(A) + (has_result ? 1 : 0);
    if constexpr (has_result && !form().returns_result) {
      on_device result = load<on_device>(static_cast<std::byte*>(arrays[sizeof...(A)].data));
      call_for_result(&result, sizeof result, [&](void* room) {
        lend_scratch(function, more, with, passed_as<Arrays>(arrays[A])...,
                     static_cast<on_device*>(room), passed_as<Sizes>(sizes[S])...);
      });
      deliver(result, with);
    } else {
      lend_scratch(function, more, with, passed_as<Arrays>(arrays[A])...,
                   passed_as<Sizes>(sizes[S])...);
    }
  }

  template <class... Arguments>
  static void lend_scratch(Function& function, const Extras& more, const invocation& with,
                           Arguments... arguments) {
    if constexpr (form().takes_scratch) {
      call_with_scratch([&](void* scratch, std::size_t& bytes) {
        finish(function, more, with, +scratch, bytes, Arguments(arguments)...);
      });
    } else {
      finish(function, more, with, std::move(arguments)...);
    }
  }

  template <class... Arguments>
  static void finish(Function& function, const Extras& more, const invocation& with,
                     Arguments&&... arguments) {
    constexpr int count = form().extras;
    using returned =
        decltype(more.template call<count>(function, with, std::forward<Arguments>(arguments)...));
    constexpr bool returns_status = std::is_same_v<returned, cudaError_t>;
    if constexpr (form().returns_result) {
      static_assert(!std::is_void_v<returned> && !returns_status,
                    "the function must return its count or total, or take a pointer for it");
      deliver(more.template call<count>(function, with, std::forward<Arguments>(arguments)...),
              with);
    } else if constexpr (returns_status) {
      check_cuda(more.template call<count>(function, with, std::forward<Arguments>(arguments)...),
                 "the function returned an error");
    } else {
      more.template call<count>(function, with, std::forward<Arguments>(arguments)...);
    }
  }

  template <class Value>
  static void deliver(const Value& result, const invocation& with) {
    store(static_cast<on_host>(result),
          static_cast<std::byte*>(with.arguments[sizeof...(Arrays)].data));
  }
};

/// Gives `made` its parameters and its function, which it refers to and does not copy.
template <class Result, class Function, class Extras, class Arrays, class Sizes>
void bind_function(candidate& made, Function& function, Extras more, const Arrays& arrays,
                   const Sizes& sizes) {
  using called = signature<Result, Function, Extras, Arrays, Sizes>;
  made.parameters = arrays.all;
  if constexpr (called::counts) {
    made.parameters.push_back({"count", parameter::passing::count, {"", count_type}});
  } else if constexpr (called::has_result) {
    made.parameters.push_back({made.fold ? "total" : "result",
                               parameter::passing::total,
                               usual_source<Result>(),
                               1,
                               {},
                               made.fold.has_value()});
  }
  made.parameters.insert(made.parameters.end(), sizes.all.begin(), sizes.all.end());
  made.tested = [&function, more](const invocation& with) { called::run(function, more, with); };
  made.takes_start = called::form().extras == 2;
}

}  // namespace scanlab::detail::kit

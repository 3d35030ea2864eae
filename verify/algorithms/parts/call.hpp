// A call of any algorithm, without its types.
//
// Kernels are slow to compile. So the program, the property suite and `scanlab::testing` each
// compile an algorithm once for a few types, and all their other code sees only what is here.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <scanlab/core/accumulator.hpp>
#include <scanlab/core/ranges.hpp>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

namespace scanlab::detail::described {

/// What an algorithm does with one of its arrays.
enum class role : std::uint8_t {
  input,
  output,
  in_out,
  count,  ///< It says how many items of the outputs are the result.
};

/// What an array holds: one of the algebra's types, or a fixed one.
enum class holds : std::uint8_t { in, out, key, flag, size, text, record, extent, passage };

struct array {
  std::string_view name;
  role use;
  holds item;
};

inline constexpr array count_array{"count", role::count, holds::size};

struct untyped_span {
  void* data = nullptr;
  std::size_t size = 0;  ///< In items.
};

struct raw_array {
  template <class T, memory Memory>
  raw_array(span<T, Memory> items) : data(items.data()), bytes(items.size_bytes()) {}

  const void* data;
  std::size_t bytes;
};

struct call {
  std::vector<untyped_span> arrays = {};  ///< In the order of the description's.
  const void* init = nullptr;             ///< An input item, if there is an initial value.
  bool exclusive = false;                 ///< Needs `init`.
  std::size_t k = 0;                      ///< Of top-k.
  std::size_t width = 0;                  ///< Of a matrix.
  /// The operator, order, predicate, comparator or alphabet. One with no state may be left out.
  const void* function = nullptr;
  /// Takes the result of an algorithm that allocates its own arrays.
  std::function<void(memory, std::initializer_list<raw_array>)> deliver = {};

  /// The arrays from `first` on, as items of these types in the policy's memory.
  template <class... T, class Policy>
  [[nodiscard]] auto as(const Policy& /*policy*/, std::size_t first = 0) const {
    const auto typed = [&]<class Item>(std::type_identity<Item> /*type*/) {
      const untyped_span next = arrays.at(first++);
      return span<Item, Policy::where>(static_cast<Item*>(next.data), next.size);
    };
    return std::tuple<span<T, Policy::where>...>{typed(std::type_identity<T>{})...};
  }

  template <class Function>
  [[nodiscard]] Function function_as() const {
    if constexpr (std::is_default_constructible_v<Function>) {
      if (std::is_empty_v<Function> || function == nullptr) return Function{};
    }
    return *static_cast<const Function*>(function);
  }

  /// Calls `use` with the initial value, or with nothing if there is none. The value goes as an
  /// accumulator, so that one kernel serves both calls.
  template <class A, class Use>
  void with_init(Use use) const {
    if (init == nullptr) return use();
    use(convert<accumulator_t<typename A::in, typename A::out>>(
        *static_cast<const typename A::in*>(init)));
  }
};

/// An algebra is everything that an algorithm is a template of. Each algorithm uses the one kind
/// of function that it takes.
template <class In, class Function, class Key = std::uint32_t, class Out = In>
struct algebra_of {
  using in = In;
  using out = Out;
  using key = Key;  ///< Also indices.
  using flag = Key;
  using op = Function;
  using keep = Function;
  using equal = Function;
  using order = Function;
  using less = Function;
};

/// Of algebras, which may be lists in turn; or of descriptions.
template <class... Types>
struct list_of {};

}  // namespace scanlab::detail::described

// The ranges that an algorithm accepts. Each becomes a view: a span, a reversed span or an iterator
// range. The tiers see only views, which are small and can be passed to a kernel.
#pragma once

#include <concepts>
#include <cstddef>
#include <string>  // For std::data and std::size, at a fraction of the cost of <ranges>.
#include <type_traits>
#include <utility>

#include "accumulator.hpp"
#include "iterator_range.hpp"
#include "span.hpp"

namespace scanlab {
namespace detail {

template <class Range>
concept has_view = requires(Range& range) { range.view().read_only(); };

/// thrust::device_vector, whose `data` is a pointer in a wrapper.
template <class Range>
concept thrust_vector = requires(Range& range) {
  requires std::is_pointer_v<decltype(range.data().get())>;
  range.size();
};

/// cuda::std::span, known without its header: its bytes are CUDA's own `byte`, not `std::byte`.
template <class Range>
using byte_of = typename decltype(as_bytes(std::declval<Range>()))::value_type;

template <class Range>
concept cuda_span = std::is_enum_v<byte_of<Range>> && !std::same_as<byte_of<Range>, std::byte>;

template <class Range>
concept contiguous = requires(Range& range) {
  std::begin(range);
  requires std::is_pointer_v<decltype(std::data(range))>;
};

template <class Range>
concept viewable = has_view<Range> || thrust_vector<Range> || contiguous<Range>;

template <viewable Range>
auto view(Range& range) {
  if constexpr (has_view<Range>) {
    return range.view();
  } else if constexpr (thrust_vector<Range>) {
    using item = std::remove_pointer_t<decltype(range.data().get())>;
    return device_span<item>(range.data().get(), range.size());
  } else {
    using item = std::remove_pointer_t<decltype(std::data(range))>;
    constexpr memory where = cuda_span<Range> ? memory::device : memory::host;
    return span<item, where>(std::data(range), std::size(range));
  }
}

template <class Range>
auto const_view(Range& range) {
  return detail::view(range).read_only();
}

/// A class, because clang works out an alias where it is used, and a kernel cannot call `view`.
template <class Range>
struct view_type {};

template <viewable Range>
struct view_type<Range> {
  using type = decltype(detail::view(std::declval<Range&>()));
};

template <class Range>
using view_t = typename view_type<Range>::type;

template <class Range>
using const_view_t = decltype(std::declval<view_t<Range>>().read_only());

template <class Range>
using item_t = typename view_t<Range>::value_type;

/// A view whose items lie side by side in memory, in either direction.
template <class View>
concept in_memory = requires(View view) { view.size_bytes(); };

/// A view that `data()[i]` indexes.
template <class View>
concept plain_array = requires(View view) { view.data(); };

/// An iterator that stores numbers as they are, and so can read them back.
template <class View, class Item = typename View::value_type>
concept holds_numbers = numeric<Item> && std::is_convertible_v<typename View::reference, Item>;

/// What a result of type T becomes in the range `Out`. Any other iterator takes the result as it
/// is: it may discard it, transform it, or share it out among several arrays.
template <class Out, class T>
using written_t =
    std::conditional_t<in_memory<view_t<Out>> || holds_numbers<view_t<Out>>, item_t<Out>, T>;

/// `result`, ready to be assigned to an item of `Out`.
template <class Out, class T>
SCANLAB_HOST_DEVICE written_t<Out, T> convert_for(const T& result) {
  return convert<written_t<Out, T>>(result);
}

/// `Out` takes items of type T with no conversion.
template <class Out, class T>
concept takes = std::same_as<written_t<Out, T>, T>;

/// The accumulator for items of type `Item` whose results go to `Out`, from `Init` if there is one.
template <class Item, class Out, class... Init>
struct accumulator_into {
  using type = accumulator_t<Item, written_t<Out, Item>>;
};

template <class Item, class Out, class Init>
struct accumulator_into<Item, Out, Init> {
  using type = accumulator_t<Item, written_t<Out, Item>, Init>;
};

template <class Item, class Out, class... Init>
using accumulator_into_t = typename accumulator_into<Item, Out, Init...>::type;

template <class In, class Out, class... Init>
using accumulator_of = accumulator_into_t<item_t<In>, Out, Init...>;

/// Kernels copy items as plain bytes. The tuple of a zip iterator has an assignment of its own, and
/// is plain in every other way.
template <class T>
concept plain_item = std::is_trivially_copy_constructible_v<T> &&
                     std::is_trivially_destructible_v<T> && std::is_copy_assignable_v<T>;

template <class Range, class Policy>
concept range_for =
    viewable<Range> && view_t<Range>::where == Policy::where && plain_item<written_t<Range, int>>;

template <class Range>
concept writable = !std::is_const_v<typename view_t<Range>::element_type>;

}  // namespace detail

/// A range of plain items in the memory that `Policy` works on.
template <class Range, class Policy>
concept input_for = detail::range_for<Range, Policy> && detail::plain_item<detail::item_t<Range>>;

/// The same, and writable.
template <class Range, class Policy>
concept output_for = detail::range_for<Range, Policy> && detail::writable<Range>;

namespace detail {

/// When a concept fails, g++ and clang name the part that failed. nvcc says only that no function
/// matches, so for nvcc this says what to write.
template <class Range, class Policy, bool IsOutput>
constexpr bool explain_refusal() {
#ifdef __NVCC__
  if constexpr (viewable<Range>) {
    constexpr bool is_near = view_t<Range>::where == Policy::where;
    static_assert(is_near || Policy::where == memory::host,
                  "a GPU tier takes device memory: copy the items to a device_array");
    static_assert(is_near || Policy::where == memory::device,
                  "the CPU tier takes host memory: copy the items with to_host(), or pass a "
                  "host_span if they are there already");
    static_assert(plain_item<item_t<Range>>,
                  "items must be trivially copyable, and have no const member");
    static_assert(!IsOutput || writable<Range>,
                  "an output cannot be const, or an iterator that hands out copies");
  } else {
    static_assert(
        !requires(Range start) { *(start + 1); },
        "a pointer or an iterator has no length: write device_range(start, size), or "
        "host_range(start, size) for the CPU tier");
    static_assert(
        !requires(Range all) { all.begin(); },
        "this container is not one array: copy it to a std::vector, of char if it holds bool");
  }
#endif
  return false;
}

// The same two concepts, as the algorithms declare their arguments.

template <class Range, class Policy>
concept input = input_for<Range, Policy> || explain_refusal<Range, Policy, false>();

template <class Range, class Policy>
concept output = output_for<Range, Policy> || explain_refusal<Range, Policy, true>();

template <class Range>
constexpr bool require_array() {
  static_assert(plain_array<view_t<Range>>,
                "this argument must be an array that runs forwards: copy the items to one");
  return true;
}

/// For an argument whose items are found by their addresses.
template <class Range>
concept array_range = viewable<Range> && require_array<Range>();

}  // namespace detail

/// `range`, from its last item to its first. Reverse both the input and the output of a scan, and
/// each result stays at its item's place.
template <class Range>
auto reversed(Range&& range) {
  return detail::view(range).reversed();
}

}  // namespace scanlab

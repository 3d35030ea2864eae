// Records whose keys and values have any size, held as in Mars (He et al., PACT 2008): the bytes
// lie in two pools, and an index of fixed-size entries says where. Sorting moves only the index.
//
//   keys     p e a r f i g      index   key [0, 4) value [0, 1)
//   values   3 1 4                      key [4, 7) value [1, 3)
//
// Records may lie anywhere in their pools, and may share bytes. Every algorithm on records first
// checks the index, and throws `argument_error` if an entry leaves its pool. On a GPU it waits for
// that check, so it cannot be captured in a graph.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>

#include "../policy.hpp"
#include "arguments.hpp"

namespace scanlab {

/// A stretch of an array: of a pool's bytes, or of an index's records.
struct extent {
  std::uint64_t offset;
  std::uint64_t size;

  [[nodiscard]] SCANLAB_HOST_DEVICE std::uint64_t end() const { return offset + size; }
  friend bool operator==(const extent&, const extent&) = default;
};

/// An entry of the index.
struct record {
  extent key;
  extent value;

  friend bool operator==(const record&, const record&) = default;
};

/// One key or value. It is the same type in every tier, so one comparator serves them all.
struct byte_view {
  const char* data;
  std::size_t size;

  SCANLAB_HOST_DEVICE unsigned char operator[](std::size_t i) const {
    return static_cast<unsigned char>(data[i]);
  }
};

/// Made by `records`. It refers to the three ranges and does not own them.
template <memory Memory>
struct record_set {
  span<const char, Memory> keys;
  span<const char, Memory> values;
  span<const record, Memory> index;

  [[nodiscard]] SCANLAB_HOST_DEVICE std::size_t size() const { return index.size(); }

  [[nodiscard]] SCANLAB_HOST_DEVICE byte_view key(std::size_t i) const {
    return {keys.data() + index[i].key.offset, index[i].key.size};
  }

  [[nodiscard]] SCANLAB_HOST_DEVICE byte_view value(std::size_t i) const {
    return {values.data() + index[i].value.offset, index[i].value.size};
  }
};

/// The pools are ranges of `char`, and may be one and the same.
template <detail::array_range Keys, detail::array_range Values, detail::array_range Index>
record_set<detail::view_t<Index>::where> records(const Keys& keys, const Values& values,
                                                 const Index& index) {
  return {detail::const_view(keys), detail::const_view(values), detail::const_view(index)};
}

/// A writable range of exactly `T`.
template <class Range, class T, class Policy>
concept output_of = detail::output<Range, Policy> && detail::array_range<Range> &&
                    std::same_as<detail::item_t<Range>, T>;

namespace detail {

using host_records = record_set<memory::host>;
using device_records = record_set<memory::device>;

SCANLAB_HOST_DEVICE inline bool lies_within(extent part, std::size_t size) {
  return part.offset <= size && part.size <= size - part.offset;
}

template <memory Memory>
SCANLAB_HOST_DEVICE bool record_is_valid(const record_set<Memory>& in, std::size_t i) {
  return lies_within(in.index[i].key, in.keys.size()) &&
         lies_within(in.index[i].value, in.values.size());
}

[[noreturn]] inline void refuse_record(std::size_t i) {
  throw argument_error("record " + std::to_string(i) + " lies outside its pool");
}

template <memory Memory>
void require_apart_from_pools(const argument& out, const record_set<Memory>& in) {
  require_apart(out, {{"the pool of keys", in.keys}, {"the pool of values", in.values}});
}

}  // namespace detail
}  // namespace scanlab

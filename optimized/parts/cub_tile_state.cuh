// CUB's own tile statuses, and how a value is packed into one.
//
// CUB has fast statuses, where a flag and a value share 16 bytes that are read and written whole.
// It has a slow one for any type, where they lie apart with a fence in between. By itself it gives
// the fast ones only to numbers. Here, whatever fits is packed into them.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cub/agent/single_pass_scan_operators.cuh>

#include "../../core/maybe.hpp"
#include "../../core/segment_sum.cuh"
#include "protocol.cuh"

namespace scanlab::detail::optimized {

/// Any type, in the slow status. A slot has the default constructor that CUB wants.
template <class T>
struct cub_packing {
  using packed = slot<T>;
  using state = ::cub::ScanTileState<packed>;

  static __device__ packed pack(const T& value) { return value; }
  static __device__ T unpack(const packed& value) { return value.value; }
};

/// Up to 8 bytes pass for a number.
template <class T>
  requires(sizeof(T) <= sizeof(std::uint64_t))
struct cub_packing<T> {
  using packed = std::uint64_t;
  using state = ::cub::ScanTileState<packed>;

  static __device__ packed pack(const T& value) { return bytes_as<packed>(value); }
  static __device__ T unpack(packed value) { return bytes_as<T>(value); }
};

/// Two words, of which the first is a count. No count comes near 2^48, which leaves 2 bytes for
/// CUB's flag.
template <class T>
  requires(sizeof(T) == sizeof(ulong2) && alignof(T) == alignof(std::uint64_t) &&
           std::same_as<typename T::layout, count_first>)
struct cub_packing<T> {
  struct count48 {
    std::uint16_t parts[3];
  };
  using packed = ::cub::KeyValuePair<count48, std::uint64_t>;
  using state = ::cub::ReduceByKeyScanTileState<std::uint64_t, count48>;

  static __device__ packed pack(const T& value) {
    const auto words = bytes_as<ulong2>(value);
    return {bytes_as<count48>(words.x), words.y};
  }
  static __device__ T unpack(const packed& value) {
    return bytes_as<T>(ulong2{bytes_as<std::uint64_t>(value.key), value.value});
  }
};

}  // namespace scanlab::detail::optimized

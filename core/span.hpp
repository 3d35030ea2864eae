// A pointer and a length, whose type says which memory they point into. Passing host memory to a
// kernel, or device memory to the CPU tier, does not compile.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include "host_device.hpp"

namespace scanlab {

static_assert(sizeof(std::size_t) == 8, "scanlab's sizes are 64-bit");

enum class memory { host, device };

template <class T, memory Memory>
class reversed_span;

template <class T, memory Memory>
class span {
 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;
  static constexpr memory where = Memory;

  span() = default;
  SCANLAB_HOST_DEVICE span(T* data, std::size_t size) : data_(data), size_(size) {}

  /// Items that may be written may also be read.
  template <class U>
    requires std::same_as<const U, T>
  SCANLAB_HOST_DEVICE span(span<U, Memory> other) : span(other.data(), other.size()) {}

  [[nodiscard]] SCANLAB_HOST_DEVICE T* data() const { return data_; }
  [[nodiscard]] SCANLAB_HOST_DEVICE std::size_t size() const { return size_; }
  [[nodiscard]] SCANLAB_HOST_DEVICE std::size_t size_bytes() const { return size_ * sizeof(T); }
  [[nodiscard]] SCANLAB_HOST_DEVICE bool empty() const { return size_ == 0; }
  SCANLAB_HOST_DEVICE T& operator[](std::size_t i) const { return data_[i]; }

  [[nodiscard]] SCANLAB_HOST_DEVICE span first(std::size_t count) const { return {data_, count}; }
  [[nodiscard]] SCANLAB_HOST_DEVICE span subspan(std::size_t offset, std::size_t count) const {
    return {data_ + offset, count};
  }

  [[nodiscard]] span view() const { return *this; }
  [[nodiscard]] span<const T, Memory> read_only() const { return {data_, size_}; }
  [[nodiscard]] SCANLAB_HOST_DEVICE reversed_span<T, Memory> reversed() const {
    return reversed_span<T, Memory>(*this);
  }

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

template <class T>
using host_span = span<T, memory::host>;

template <class T>
using device_span = span<T, memory::device>;

/// The items of a span, from the last to the first. Made by `reversed`.
template <class T, memory Memory>
class reversed_span {
 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;
  static constexpr memory where = Memory;

  SCANLAB_HOST_DEVICE explicit reversed_span(span<T, Memory> items) : items_(items) {}

  [[nodiscard]] SCANLAB_HOST_DEVICE std::size_t size() const { return items_.size(); }
  [[nodiscard]] SCANLAB_HOST_DEVICE std::size_t size_bytes() const { return items_.size_bytes(); }
  [[nodiscard]] SCANLAB_HOST_DEVICE bool empty() const { return items_.empty(); }
  SCANLAB_HOST_DEVICE T& operator[](std::size_t i) const { return items_[size() - 1 - i]; }

  [[nodiscard]] SCANLAB_HOST_DEVICE reversed_span first(std::size_t count) const {
    return subspan(0, count);
  }
  [[nodiscard]] SCANLAB_HOST_DEVICE reversed_span subspan(std::size_t offset,
                                                          std::size_t count) const {
    return reversed_span(items_.subspan(size() - offset - count, count));
  }

  [[nodiscard]] reversed_span view() const { return *this; }
  [[nodiscard]] reversed_span<const T, Memory> read_only() const {
    return items_.read_only().reversed();
  }
  [[nodiscard]] SCANLAB_HOST_DEVICE span<T, Memory> reversed() const { return items_; }

 private:
  span<T, Memory> items_;
};

}  // namespace scanlab

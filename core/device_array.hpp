// An array in device memory that frees itself. Its copies to and from the host wait for the
// default stream.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <limits>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "device_memory.hpp"
#include "lender.hpp"
#include "ranges.hpp"

namespace scanlab {

template <class T>
class device_array {
  static_assert(std::is_trivially_copyable_v<T> || detail::plain_item<T>,
                "device memory is copied as plain bytes");

 public:
  device_array() = default;

  /// `size` unset items.
  explicit device_array(std::size_t size) : size_(size) {
    constexpr std::size_t most = std::numeric_limits<std::size_t>::max();
    if (size > most / sizeof(T)) throw out_of_device_memory(most);
    data_ = detail::allocate_on_device(bytes());
  }

  /// A copy of `items`.
  explicit device_array(const std::vector<T>& items) : device_array(items.size()) {
    if constexpr (std::is_same_v<T, bool>) {
      const std::vector<char> unpacked(items.begin(), items.end());  // A vector<bool> holds bits.
      copy(data(), unpacked.data(), cudaMemcpyHostToDevice);
    } else {
      copy(data(), items.data(), cudaMemcpyHostToDevice);
    }
  }

  device_array(device_array&& other) noexcept
      : data_(std::move(other.data_)), size_(std::exchange(other.size_, 0)) {}

  device_array& operator=(device_array&& other) noexcept {
    data_ = std::move(other.data_);
    size_ = std::exchange(other.size_, 0);
    return *this;
  }

  /// Throws a `data_error` of this thread's calls that no `check()` has thrown: the items may be
  /// wrong because of it.
  [[nodiscard]] std::vector<T> to_host() const {
    if constexpr (std::is_same_v<T, bool>) {
      const std::vector<char> unpacked = download<char>();
      return std::vector<bool>(unpacked.begin(), unpacked.end());
    } else {
      return download<T>();
    }
  }

  [[nodiscard]] T* data() { return static_cast<T*>(data_.get()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(data_.get()); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] device_span<T> view() { return {data(), size_}; }
  [[nodiscard]] device_span<const T> view() const { return {data(), size_}; }

 private:
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(T); }

  void copy(void* to, const void* from, cudaMemcpyKind kind) const {
    if (size_ == 0) return;
    check_cuda(cudaMemcpy(to, from, bytes(), kind), "copying an array");
    // A copy to the device may return before it has landed, and a non-blocking stream would not
    // wait for it.
    check_cuda(cudaStreamSynchronize(nullptr), "copying an array");
  }

  template <class Item>
  [[nodiscard]] std::vector<Item> download() const {
    // It may have no default constructor, so the vector is filled with an item made of zero bytes.
    alignas(Item) const std::byte zeros[sizeof(Item)]{};
    std::vector<Item> items(size_, *reinterpret_cast<const Item*>(zeros));
    copy(items.data(), data(), cudaMemcpyDeviceToHost);
    if (size_ == 0) check_cuda(cudaStreamSynchronize(nullptr), "waiting for the stream");
    detail::lender::get().throw_fault(detail::caller::here(std::nullopt));
    return items;
  }

  detail::device_memory data_;
  std::size_t size_ = 0;
};

}  // namespace scanlab

// Arrays and temporary storage for the calls of CUB.
#pragma once

#include <vector>

#include "tests/emulator/programs/sweep/sweep.cuh"

/// Starts unset, and is copied to the host at its end, where the checkers look at what it holds.
template <typename T = int>
struct output {
  explicit output(int count) : size(count), items(allocate<T>(count)) {}
  output(const output&) = delete;
  output& operator=(const output&) = delete;
  ~output() {
    std::vector<T> copy(size);
    download(copy.data(), items, size);
    check(cudaFree(static_cast<void*>(items)));
  }

  int size;
  T* items;
};

template <typename T = int>
struct input : output<T> {
  template <typename Item = int (*)(int)>
  explicit input(int count, Item item = sweep_item) : output<T>(count) {
    std::vector<T> host;
    host.reserve(count);
    for (int i = 0; i < count; ++i) host.push_back(item(i));
    check(cudaMemcpy(static_cast<void*>(this->items), static_cast<const void*>(host.data()),
                     count * sizeof(T), cudaMemcpyHostToDevice));
  }
};

/// Segments that are empty, short and long: each is about four times as long as the one before.
struct segments {
  explicit segments(int size)
      : offsets(count + 1, [=](int i) { return size >> (2 * (count - i)); }) {}

  static constexpr int count = 9;
  input<> offsets;
  int* begins = offsets.items;
  int* ends = offsets.items + 1;
};

/// Sweeps one call. Its arguments may use the size `n`, and these arrays of `n` items of type T.
#define SWEEP_CUB(T, function, ...)                                                                \
  sweep(#function "(" #__VA_ARGS__ ") of " #T, [](int n) {                                         \
    const input<T> first(n), second(n);                                                            \
    const input<> sorted_items(n, [](int i) { return i / 5; });                                    \
    const output<T> first_out(2 * n), second_out(2 * n);                                           \
    const output<> numbers_out(n), counts_out(2);                                                  \
    [[maybe_unused]] const segments parts(n);                                                      \
    [[maybe_unused]] T *in = first.items, *values = second.items;                                  \
    [[maybe_unused]] T *out = first_out.items, *out2 = second_out.items;                           \
    [[maybe_unused]] int* sorted = sorted_items.items;                                             \
    [[maybe_unused]] int* numbers = numbers_out.items;                                             \
    [[maybe_unused]] int* count = counts_out.items;                                                \
    [[maybe_unused]] cub::DoubleBuffer<T> both(in, out), both2(values, out2);                      \
    with_scratch(                                                                                  \
        [&](void* storage, size_t& bytes) { return cub::function(storage, bytes, __VA_ARGS__); }); \
  })

// What the library examples share: random input, and printing a result.
#pragma once

#include <exception>
#include <vector>

#include "tests/emulator/programs/support.cuh"

inline int fail(const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}

// Whole numbers below the limit.
template <typename T>
T* random_items(int count, unsigned limit) {
  std::vector<T> items(count);
  for (int i = 0; i < count; ++i) items[i] = static_cast<T>(scramble(i + limit) % limit);
  return upload(items.data(), count);
}

template <typename T>
T fetch(const T* item) {
  T copy;
  download(&copy, item, 1);
  return copy;
}

template <typename T>
void print(const char* name, const T* device_items, int count) {
  std::vector<T> items(count);
  download(items.data(), device_items, count);
  std::printf("%s: %d items, last %lld, checksum %u\n", name, count,
              static_cast<long long>(items.back()), checksum(items.data(), count));
}

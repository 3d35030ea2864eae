#include "verify/emulator/checkers/unset_pattern.hpp"

#include <algorithm>

namespace scanlab::emulator {
namespace {

/// About -845 million as an int, and -352 million as a float. No byte of it is ASCII.
constexpr std::uint32_t pattern = 0xCDA7B5C9;
constexpr std::size_t pattern_bytes = sizeof pattern;

/// Filling takes time, and makes the system hand out every page. The rest counts as set.
constexpr std::size_t most_bytes_filled = std::size_t{64} << 20U;

/// One random word in 2^32 is the pattern. In an allocation up to this size, such a word turns up
/// once in a million runs. In a larger one, it takes two words of the pattern side by side.
constexpr std::size_t most_bytes_for_lone_word = std::size_t{16} << 10U;

std::size_t filled_bytes(const device_allocation& allocation) {
  return std::min(allocation.size - allocation.size % pattern_bytes, most_bytes_filled);
}

}  // namespace

void fill_with_pattern(const device_allocation& allocation, unset_bytes& shadow) {
  const std::size_t size = filled_bytes(allocation);
  std::fill_n(reinterpret_cast<std::uint32_t*>(allocation.data), size / pattern_bytes, pattern);
  shadow.assign(0, size, true);
  shadow.rests_on_pattern = true;
}

bool holds_pattern(const std::byte* bytes, std::size_t size) {
  for (std::size_t at = 0; at + pattern_bytes <= size; at += pattern_bytes) {
    if (load_bytes(bytes + at, pattern_bytes) != pattern) return false;
  }
  return size >= pattern_bytes;
}

bool is_left_by_host(const device_allocation& allocation, std::size_t offset) {
  const auto has_pattern = [&](std::size_t at) {
    return at < filled_bytes(allocation) && holds_pattern(allocation.data + at, pattern_bytes);
  };
  const std::size_t word = offset - offset % pattern_bytes;
  return has_pattern(word) &&
         (allocation.size <= most_bytes_for_lone_word || has_pattern(word + pattern_bytes) ||
          has_pattern(word - pattern_bytes));
}

void find_host_writes(const device_allocation& allocation, unset_bytes& shadow, std::size_t first,
                      std::size_t end) {
  end = std::min<std::size_t>(round_up(end, pattern_bytes), filled_bytes(allocation));
  for (std::size_t at = shadow.find_unset(first, end); at < end; at = shadow.find_unset(at, end)) {
    at -= at % pattern_bytes;
    while (at < end && is_left_by_host(allocation, at)) at += pattern_bytes;
    const std::size_t changed = at;
    while (at < end && !is_left_by_host(allocation, at)) at += pattern_bytes;
    shadow.assign(changed, at - changed, false);
  }
}

}  // namespace scanlab::emulator

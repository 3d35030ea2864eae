// Which bytes of pinned and managed memory the host has set. No observer hears of the host's own
// writes, which may even come from a system call. So new memory is filled with a pattern, and a
// word that no longer holds the pattern has been set.
//
// The host may happen to write what the pattern already has. For one byte that is likely enough, so
// the checker also drops any part of such a word that is 16 bits or fewer; see `is_doubtful`.
#pragma once

#include <bit>

#include "verify/emulator/checkers/unset_bytes.hpp"
#include "verify/emulator/machine/memory.hpp"

namespace scanlab::emulator {

/// Fills a new allocation, and marks what it filled as unset.
void fill_with_pattern(const device_allocation& allocation, unset_bytes& shadow);

/// Whether each of the words in these bytes is the pattern. False if they are less than a word.
bool holds_pattern(const std::byte* bytes, std::size_t size);

/// Whether the host has left the word that holds this byte alone.
bool is_left_by_host(const device_allocation& allocation, std::size_t offset);

/// Marks as set the words that the host has changed, from byte `first` up to `end`.
void find_host_writes(const device_allocation& allocation, unset_bytes& shadow, std::size_t first,
                      std::size_t end);

/// Of the unset bits of a value that only the pattern says is unset.
inline bool is_doubtful(std::uint64_t bits) { return std::popcount(bits) <= 16; }

}  // namespace scanlab::emulator

// Word frequency by a concurrent trie, with counts gathered in the block first. A block keeps a
// small hash table of the short words that it meets first, and adds each to the trie once, at the
// end. Common words are short and come early, so they stop contending for their counters.
//
// Work O(n). A word that finds no slot goes straight to the trie, as in the naive tier.
#pragma once

#include <algorithm>
#include <cstdint>

#include "../core/steps/trie_table.cuh"

namespace scanlab::detail {
namespace optimized {

template <class T>
using block_atomic = cuda::atomic_ref<T, cuda::thread_scope_block>;

/// A word of up to eight bytes is its own key. No letter is a zero byte, so no key is zero.
struct gathered_word {
  std::uint64_t key;
  unsigned count;
  unsigned from_end;  ///< Its first occurrence, in bytes before the end of the block's stretch.
};

inline constexpr int slot_bits = 11;
inline constexpr int slots_per_block = 1 << slot_bits;

/// The slot that holds `found`, claimed if need be. Null if the word is long, or its slots taken.
/// All is relaxed: a slot's fields do not depend on each other until the barrier.
__device__ inline gathered_word* find_slot(gathered_word* slots, const word& found) {
  constexpr int probes = 3;
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  if (found.size() > sizeof(std::uint64_t)) return nullptr;
  std::uint64_t key = 0;
  for (std::size_t i = 0; i < found.size(); ++i) key = key << 8 | found[i];

  const unsigned home = key * golden_ratio >> (64 - slot_bits);
  for (int probe = 0; probe < probes; ++probe) {
    gathered_word* slot = &slots[(home + probe) % slots_per_block];
    const block_atomic<std::uint64_t> owner(slot->key);
    std::uint64_t seen = owner.load(cuda::memory_order_relaxed);
    if (seen == 0 && owner.compare_exchange_strong(seen, key, cuda::memory_order_relaxed)) {
      return slot;
    }
    if (seen == key) return slot;
  }
  return nullptr;
}

/// A block takes a stretch of `rounds` tiles, and a thread `chunk` bytes of each tile.
template <class Trie>
__global__ void __launch_bounds__(tiling::max_threads)
    gather_words_kernel(Trie words, int chunk, int rounds) {
  __shared__ gathered_word slots[slots_per_block];
  const std::size_t tile_size = blockDim.x * chunk;
  const std::size_t begin = blockIdx.x * tile_size * rounds;
  const std::size_t end = begin + tile_size * rounds;

  // Clear.
  for (int i = threadIdx.x; i < slots_per_block; i += blockDim.x) slots[i] = {};
  __syncthreads();  // The clearing, before any thread claims a slot.

  // Gather.
  for (std::size_t at = begin + threadIdx.x * chunk; at < end; at += tile_size) {
    words.text.for_each_word(at, at + chunk, [&](const word& each) {
      gathered_word* slot = find_slot(slots, each);
      if (slot == nullptr) return insert(words, each, 1);
      block_atomic<unsigned>(slot->count).fetch_add(1, cuda::memory_order_relaxed);
      block_atomic<unsigned>(slot->from_end)
          .fetch_max(end - each.offset(), cuda::memory_order_relaxed);
    });
  }
  __syncthreads();  // Every thread's counts, before they are read.

  // Insert.
  for (int i = threadIdx.x; i < slots_per_block; i += blockDim.x) {
    if (slots[i].count > 0)
      insert(words, words.text.word_at(end - slots[i].from_end), slots[i].count);
  }
}

}  // namespace optimized

template <on_optimized_kernels Tier>
device_array<word_tally> tally_words(const gpu_policy<Tier>& policy, text_view text,
                                     std::size_t nodes) {
  // A longer stretch gathers more, as long as there are enough blocks to fill the GPU.
  constexpr int chunk_bytes = 32;
  constexpr std::size_t wanted_blocks = 4096;
  constexpr std::size_t most_rounds = 32;
  const tiling shape = policy.chosen_tiling().value_or(tiling{.items_per_thread = chunk_bytes});
  const std::size_t tiles = ceil_div(text.size, shape.threads * shape.items_per_thread);
  const int rounds = std::clamp<std::size_t>(tiles / wanted_blocks, 2, most_rounds);
  return tally_by_trie(policy, text, nodes, [&](const trie& words) {
    launch(policy.stream(), {ceil_div(tiles, rounds), shape.threads},
           optimized::gather_words_kernel<trie>, words, shape.items_per_thread, rounds);
  });
}

}  // namespace scanlab::detail

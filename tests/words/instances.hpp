// The kernels under test that the program does not ship in this form.
#pragma once

#include <cstddef>
#include <vector>

#include "core/gpu_policy.hpp"
#include "core/interface/mapreduce.hpp"
#include "core/interface/word_frequency.hpp"

namespace scanlab::testing {

using word_table = std::vector<word_tally>;

/// For the policies `naive`, `cub_lookback` and `optimized`.
template <class Policy>
struct word_kernels {
  static std::size_t count(const Policy& policy, device_span<const char> text, alphabet letters);
  static word_table tally(const Policy& policy, device_span<const char> text, alphabet letters,
                          std::size_t nodes = 0);
  /// The tier's trie kernel on a grid of the caller's choice.
  static word_table tally_on_grid(const Policy& policy, device_span<const char> text, int blocks,
                                  int threads);
};

/// Item n emits n records. Each has the key n, and n - 1 dots for a value. Reduce joins the values
/// of a key, each after a bar, and drops the key 1.
struct dots_job {
  /// Unless this is null, map breaks its contract: it adds `change` records on every later call.
  int* calls = nullptr;
  int change = 0;

  SCANLAB_HOST_DEVICE void map(int item, emitter& emit) const {
    const int records = item + (calls != nullptr ? change * (*calls)++ : 0);
    for (int i = 0; i < records; ++i) {
      emit(item);
      for (int dot = 1; dot < item; ++dot) emit.append('.');
    }
  }

  SCANLAB_HOST_DEVICE void reduce(byte_view key, value_list values, emitter& emit) const {
    if (item_of<int>(key) == 1) return;
    emit(static_cast<char>('0' + item_of<int>(key)));
    for (std::size_t i = 0; i < values.size(); ++i) {
      emit.append('|');
      emit.append(values[i]);
    }
  }
};

record_arrays<std::vector> dots_on_gpu(const std::vector<int>& items, dots_job job, by_bytes order);

}  // namespace scanlab::testing

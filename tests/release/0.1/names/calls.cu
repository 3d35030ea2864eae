// Every call that the manual shows: its shortest form for each policy that has it, and its longer
// forms for the CPU tier, since all tiers share one signature. It is compiled and never run.
#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <vector>

// These are all the headers that the manual shows, or that its examples include.
#include <scanlab/core/device_array.hpp>
#include <scanlab/core/host_device.hpp>
#include <scanlab/core/interface/mapreduce.hpp>
#include <scanlab/core/operators.hpp>
#include <scanlab/core/trie.hpp>
#include <scanlab/core/words.hpp>
#include <scanlab/naive/compact.cuh>
#include <scanlab/naive/fixup.cuh>
#include <scanlab/naive/gather_records.cuh>
#include <scanlab/naive/group.cuh>
#include <scanlab/naive/mapreduce.cuh>
#include <scanlab/naive/reduce.cuh>
#include <scanlab/naive/reduce_by_key.cuh>
#include <scanlab/naive/run_length.cuh>
#include <scanlab/naive/scan.cuh>
#include <scanlab/naive/scan_blelloch.cuh>
#include <scanlab/naive/segmented_scan.cuh>
#include <scanlab/naive/sort.cuh>
#include <scanlab/naive/sort_records.cuh>
#include <scanlab/naive/spmv.cuh>
#include <scanlab/naive/top_k.cuh>
#include <scanlab/naive/trie_kernel.cuh>
#include <scanlab/naive/word_count.cuh>
#include <scanlab/naive/word_frequency.cuh>
#include <scanlab/optimized/compact.cuh>
#include <scanlab/optimized/fixup.cuh>
#include <scanlab/optimized/fixup_atomics.cuh>
#include <scanlab/optimized/fixup_cub_lookback.cuh>
#include <scanlab/optimized/gather_records.cuh>
#include <scanlab/optimized/group.cuh>
#include <scanlab/optimized/mapreduce.cuh>
#include <scanlab/optimized/reduce.cuh>
#include <scanlab/optimized/reduce_by_key.cuh>
#include <scanlab/optimized/run_length.cuh>
#include <scanlab/optimized/scan.cuh>
#include <scanlab/optimized/scan_cub_lookback.cuh>
#include <scanlab/optimized/segmented_scan.cuh>
#include <scanlab/optimized/sort.cuh>
#include <scanlab/optimized/sort_records.cuh>
#include <scanlab/optimized/spmv.cuh>
#include <scanlab/optimized/top_k.cuh>
#include <scanlab/optimized/word_count.cuh>
#include <scanlab/optimized/word_frequency.cuh>
#include <scanlab/reference_cpu/compact.hpp>
#include <scanlab/reference_cpu/fixup.hpp>
#include <scanlab/reference_cpu/gather_records.hpp>
#include <scanlab/reference_cpu/group.hpp>
#include <scanlab/reference_cpu/mapreduce.hpp>
#include <scanlab/reference_cpu/reduce.hpp>
#include <scanlab/reference_cpu/reduce_by_key.hpp>
#include <scanlab/reference_cpu/run_length.hpp>
#include <scanlab/reference_cpu/scan.hpp>
#include <scanlab/reference_cpu/segmented_scan.hpp>
#include <scanlab/reference_cpu/sort.hpp>
#include <scanlab/reference_cpu/sort_records.hpp>
#include <scanlab/reference_cpu/spmv.hpp>
#include <scanlab/reference_cpu/top_k.hpp>
#include <scanlab/reference_cpu/word_count.hpp>
#include <scanlab/reference_cpu/word_frequency.hpp>
#include <scanlab/witness/compact.cuh>
#include <scanlab/witness/reduce.cuh>
#include <scanlab/witness/reduce_by_key.cuh>
#include <scanlab/witness/run_length.cuh>
#include <scanlab/witness/scan.cuh>
#include <scanlab/witness/segmented_scan.cuh>
#include <scanlab/witness/sort.cuh>
#include <scanlab/witness/sort_records.cuh>
#include <scanlab/witness/spmv.cuh>
#include <scanlab/witness/top_k.cuh>
#include <scanlab/witness/word_count.cuh>

namespace user {

struct affine {
  float a, b;
};

struct then {
  SCANLAB_HOST_DEVICE affine operator()(affine f, affine g) const {
    return {g.a * f.a, g.a * f.b + g.b};
  }
  template <class T>
  static T identity() {
    return {1, 0};
  }
};

struct low_byte {
  SCANLAB_HOST_DEVICE std::uint8_t operator()(int item) const { return item; }
};

struct by_size {
  SCANLAB_HOST_DEVICE bool operator()(scanlab::byte_view left, scanlab::byte_view right) const {
    return left.size < right.size;
  }
  [[nodiscard]] SCANLAB_HOST_DEVICE scanlab::key_prefix prefix(scanlab::byte_view key) const {
    return {key.size, true};
  }
};

struct job {
  scanlab::text_view text;

  SCANLAB_HOST_DEVICE void map(const int& place, scanlab::emitter& emit) const {
    if (!text.starts_word(place)) return;
    const scanlab::word found = text.word_at(place);
    emit(found, found.offset(), found.size(), found[0]);
  }
  SCANLAB_HOST_DEVICE void reduce(scanlab::byte_view key, scanlab::value_list values,
                                  scanlab::emitter& emit) const {
    emit(key, values.size(), scanlab::item_of<std::size_t>(values[0]));
    emit.append(scanlab::item_of<std::size_t>(values[0], 1));
  }
};

/// An array of each type that the calls take, in the memory of `Array`.
template <template <class...> class Array>
struct arrays {
  Array<int> in, out, keys, out_keys;
  Array<float> x, y;
  Array<char> text, pool;
  Array<std::size_t> count;
  Array<scanlab::record> index;
  Array<scanlab::extent> groups;
};
using host_arrays = arrays<std::vector>;
using device_arrays = arrays<scanlab::device_array>;

void scans(const auto& policy, auto& a) {
  scanlab::inclusive_scan(policy, a.in, a.out);
  scanlab::exclusive_scan(policy, a.in, a.out);
}

/// What the tiers and the witness all have.
void common_calls(const auto& policy, auto& a) {
  scans(policy, a);
  scanlab::reduce(policy, a.in, a.out);
  scanlab::inclusive_segmented_scan(policy, scanlab::by_keys(a.keys), a.in, a.out);
  scanlab::compact(policy, a.in, a.out, a.count);
  scanlab::run_length_encode(policy, a.in, a.out_keys, a.out, a.count);
  scanlab::reduce_by_key(policy, a.keys, a.in, a.out_keys, a.out, a.count);
  scanlab::spmv(policy, scanlab::csr(a.in, a.keys, a.x), a.x, a.y);
  scanlab::sort_keys(policy, a.in, a.out);
  scanlab::top_k(policy, a.in, 1, a.out, a.count);
  scanlab::sort_records(policy, scanlab::records(a.text, a.pool, a.index), a.index);
  scanlab::word_count(policy, a.text, a.count);
  policy.check();
}

void tier_calls(const auto& policy, auto& a) {
  common_calls(policy, a);
  const auto records = scanlab::records(a.text, a.pool, a.index);
  scanlab::segment_fixup(policy, a.keys, a.in, a.out);
  scanlab::gather_records(policy, records, a.text, a.pool, a.index);
  scanlab::group_records(policy, records, a.index, a.groups, a.count);
  a.index = scanlab::mapreduce(policy, a.in, job{}).index;
  scanlab::word_frequency(policy, a.text);
}

void each_policy(host_arrays& host, device_arrays& device) {
  tier_calls(scanlab::cpu, host);
  tier_calls(scanlab::naive, device);
  tier_calls(scanlab::optimized, device);
  common_calls(scanlab::cub, device);
  scans(scanlab::blelloch, device);
  scans(scanlab::cub_lookback, device);
  scanlab::segment_fixup(scanlab::cub_lookback, device.keys, device.in, device.out);
  scanlab::segment_fixup(scanlab::atomics, device.keys, device.in, device.out);
  static_assert(scanlab::has_atomic<scanlab::plus, int>);
}

void longer_forms(host_arrays& a, std::vector<affine>& maps) {
  using scanlab::cpu;
  const scanlab::plus op;
  const scanlab::equal_to equal;
  scanlab::inclusive_scan(cpu, maps, maps, then{});
  scanlab::exclusive_scan(cpu, maps, maps, then{});
  scanlab::inclusive_scan(cpu, a.in, a.out, scanlab::minimum{}, 1);
  scanlab::exclusive_scan(cpu, a.in, a.out, scanlab::maximum{}, 1);
  scanlab::reduce(cpu, a.in, a.out, op, 1);
  scanlab::transform_reduce(cpu, a.in, a.out, op, low_byte{});
  scanlab::transform_reduce(cpu, a.in, a.out, op, low_byte{}, 1);
  scanlab::inner_product(cpu, a.in, a.keys, a.out);
  scanlab::inner_product(cpu, a.in, a.keys, a.out, op, scanlab::multiplies{}, 1);
  scanlab::inclusive_segmented_scan(cpu, scanlab::by_flags(a.keys), a.in, a.out, op, 1);
  scanlab::exclusive_segmented_scan(cpu, scanlab::by_flags(a.keys), a.in, a.out);
  scanlab::exclusive_segmented_scan(cpu, scanlab::by_keys(a.keys, equal), a.in, a.out, op, 1);
  scanlab::compact(cpu, a.in, a.out, a.count, scanlab::nonzero{});
  scanlab::partition(cpu, a.in, a.out, a.keys, a.count);
  scanlab::partition(cpu, a.in, a.out, a.keys, a.count, scanlab::nonzero{});
  scanlab::run_length_encode(cpu, a.in, a.out_keys, a.out, a.count, equal);
  scanlab::reduce_by_key(cpu, a.keys, a.in, a.out_keys, a.out, a.count, op, equal);
  scanlab::segment_fixup(cpu, a.keys, a.in, a.out, op);
  scanlab::sort_keys(cpu, a.in, a.out, low_byte{});
  scanlab::sort_pairs(cpu, a.keys, a.in, a.out_keys, a.out);
  scanlab::sort_pairs(cpu, a.keys, a.in, a.out_keys, a.out, scanlab::descending{});
  scanlab::top_k(cpu, a.in, 1, a.out, a.count, scanlab::ascending{});

  a.index = {{.key = {.offset = 0, .size = 1}, .value = {.offset = 0, .size = 1}}};
  const auto records = scanlab::records(a.text, a.pool, a.index);
  scanlab::sort_records(cpu, records, a.index, by_size{});
  scanlab::group_records(cpu, records, a.index, a.groups, a.count, scanlab::by_bytes{});
  const job words{{a.text.data(), a.text.size(), scanlab::ascii_letters}};
  const scanlab::record_arrays<std::vector> result =
      scanlab::mapreduce(cpu, a.in, words, by_size{});
  a.text = result.keys;
  a.pool = result.values;
  a.count = {result.records().key(0).size, result.records().value(0).size};

  scanlab::word_count(cpu, a.text, a.count, scanlab::utf8_letters);
  const std::vector<scanlab::word_tally> table =
      scanlab::word_frequency(cpu, a.text, scanlab::utf8_letters, 64);
  a.count = {table[0].offset, table[0].size, table[0].count};
}

std::vector<int> ranges_and_policies(cudaStream_t stream) {
  std::array<int, 2> array{};
  int plain[2]{};
  scanlab::inclusive_scan(scanlab::cpu, array, plain);
  scanlab::inclusive_scan(scanlab::cpu, std::span(array), scanlab::host_span<int>{plain, 2});

  scanlab::device_array<int> in(std::vector{3, 1});
  scanlab::device_array<int> out(in.size());
  scanlab::scratch_pool pool;
  const auto policy = scanlab::optimized.on(stream).with(pool).with(scanlab::tiling{256, 63, 32});
  scanlab::inclusive_scan(policy, in, scanlab::device_span<int>{out.data(), out.size()});
  if (pool.bytes() > 0) scanlab::scratch_pool::of(stream).release();
  return out.to_host();
}

template <class... Errors>
constexpr bool are_errors = (std::derived_from<Errors, scanlab::error> && ...);
static_assert(are_errors<scanlab::argument_error, scanlab::out_of_device_memory,
                         scanlab::cuda_error, scanlab::data_error, scanlab::unavailable_error>);

std::size_t causes(const scanlab::data_error& data, const scanlab::out_of_device_memory& memory) {
  return data.fault() == scanlab::data_fault::output_too_short ? data.index() : memory.bytes();
}

}  // namespace user

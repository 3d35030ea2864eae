// The call of a MapReduce job on text: a packed text and its passages in.
#pragma once

#include "cli/algorithms/words.hpp"
#include "verify/algorithms/jobs/inverted_index_job.hpp"
#include "verify/algorithms/jobs/word_frequency_job.hpp"

namespace scanlab::cli {

/// Passages travel as their fields, in a u64 array.
inline constexpr std::size_t fields_per_passage = sizeof(examples::passage) / sizeof(std::uint64_t);

inline column pack_passages(const std::vector<examples::passage>& passages) {
  std::vector<std::uint64_t> fields;
  fields.reserve(passages.size() * fields_per_passage);
  for (const auto& each : passages) fields.insert(fields.end(), {each.begin, each.end, each.line});
  return fields;
}

/// Delivers the index, the values and the keys.
template <class Job>
struct text_job_call {
  using methods = methods_without_peer;

  alphabet letters;
  delivery deliver;

  template <memory Memory>
  void operator()(const auto& policy, const operands<Memory>& data) const {
    const auto text = text_in(data);
    const auto fields = in<std::uint64_t>(data, 1);
    const span<const examples::passage, Memory> passages(
        reinterpret_cast<const examples::passage*>(fields.data()),
        fields.size() / fields_per_passage);
    const auto result =
        scanlab::mapreduce(policy, passages, Job{{text.data(), text.size(), letters}});
    const auto rows = result.records();
    deliver(data, {rows.index, rows.values, rows.keys});
  }
};

using frequency_job_call = text_job_call<examples::word_frequency_job>;
using index_job_call = text_job_call<examples::inverted_index_job>;

}  // namespace scanlab::cli

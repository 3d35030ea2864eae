// Describes the two MapReduce jobs on text.
#pragma once

#include <array>
#include <scanlab/core/interface/mapreduce.hpp>
#include <string_view>
#include <type_traits>

#include "jobs/inverted_index_job.hpp"
#include "jobs/word_frequency_job.hpp"
#include "parts/program_types.hpp"

namespace scanlab::detail::described {

/// Delivers the index, the values and the keys.
template <class Job>
struct text_job_call {
  static constexpr std::string_view name =
      std::is_same_v<Job, word_frequency_job> ? "word_frequency_job" : "inverted_index_job";
  static constexpr std::array arrays{array{"text", role::input, holds::text},
                                     array{"passages", role::input, holds::passage}};
  using program_types = fixed_types<alphabet>;

  template <class A>
  static void run(const auto& policy, const call& with) {
    const auto [text, passages] = with.as<char, passage>(policy);
    const Job job{{text.data(), text.size(), with.function_as<alphabet>()}};
    const auto result = scanlab::mapreduce(policy, passages, job);
    const auto rows = result.records();
    with.deliver(policy.where, {rows.index, rows.values, rows.keys});
  }
};

using frequency_job_call = text_job_call<word_frequency_job>;
using index_job_call = text_job_call<inverted_index_job>;
using mapreduce_calls = list_of<frequency_job_call, index_job_call>;

}  // namespace scanlab::detail::described

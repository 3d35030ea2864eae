// Word frequency as a MapReduce job. `scanlab run word-freq --method mapreduce` runs it.
#pragma once

#include <scanlab/core/interface/mapreduce.hpp>
#include <scanlab/core/words.hpp>

#include "passages.hpp"

namespace scanlab::detail::described {

/// Gives (word, count).
struct word_frequency_job {
  text_view text;

  SCANLAB_HOST_DEVICE void map(const passage& part, emitter& emit) const {
    text.for_each_word(part.begin, part.end, [&](const word& each) { emit(each); });
  }

  SCANLAB_HOST_DEVICE void reduce(byte_view key, value_list occurrences, emitter& emit) const {
    emit(key, occurrences.size());
  }
};

}  // namespace scanlab::detail::described

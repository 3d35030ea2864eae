// The kernels of word count and of the trie, in every tier.
#include "cli/algorithms/words.hpp"
#include "cli/kernels/instance.cuh"
#include "naive/word_count.cuh"
#include "naive/word_frequency.cuh"
#include "optimized/word_count.cuh"
#include "optimized/word_frequency.cuh"
#include "verify/witness/word_count.cuh"

namespace scanlab::cli {

template struct instance<word_count_call, method::naive>;
template struct instance<word_count_call, method::optimized>;
template struct instance<word_count_call, method::cub>;
template struct instance<trie_call, method::naive>;
template struct instance<trie_call, method::optimized>;

}  // namespace scanlab::cli

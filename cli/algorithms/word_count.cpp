// The command word-count.
#include "verify/algorithms/word_count.hpp"
#include "cli/algorithms/algorithm.hpp"
#include "cli/algorithms/reading.hpp"
#include "cli/bench/data.hpp"
#include "cli/text/corpus.hpp"

namespace scanlab::cli {
namespace {

plan plan_word_count(alphabet letters) {
  return make_plan<word_count_call>(by_function(letters), {{number_type::u64, 1}});
}

problem read_word_count(const arguments& typed) {
  corpus all = read_corpus(typed);
  problem posed{.planned = plan_word_count(all.letters), .description = describe(all)};
  posed.inputs.push_back(all.text.take());
  return posed;
}

benchmark_problem count_zipf_words(std::size_t size) {
  return {columns_of(zipf_text(size)), plan_word_count(ascii_letters)};
}

}  // namespace

std::vector<algorithm> word_count_commands() {
  return {{.name = "word-count",
           .summary = "The number of words in a text",
           .options = {ascii_option(), encoding_option()},
           .methods = methods_of(word_count_call::name),
           .read = read_word_count,
           .workloads = {{"zipf", {20, 30}, count_zipf_words}},
           .sample = sample_input::text,
           .variants = {{"--ascii", ""}}}};
}

}  // namespace scanlab::cli

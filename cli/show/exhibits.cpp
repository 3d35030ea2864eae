#include "cli/show/exhibits.hpp"

#include <algorithm>

namespace scanlab::cli {

std::string stem_of(const algorithm& subject, const arguments& typed) {
  if (subject.name == "inner-product") return "reduce";
  if (subject.name == "inverted-index" || typed.value("--method") == "mapreduce")
    return "mapreduce";
  if (subject.name == "group") return "reduce_by_key";  // After a sort, which has its own page.
  if (subject.name == "word-freq") return "word_frequency";
  if (typed.has("--lines")) return "sort_records";
  std::string stem = subject.name;
  std::ranges::replace(stem, '-', '_');
  return stem;
}

std::string example_of(const algorithm& subject, arguments& typed) {
  if (subject.name == "compact") return "3 0 4 0 0 9 2 6 0 3 0 8 0 0 9 3\n";
  if (subject.name == "fixup") typed.options.try_emplace("--rows", std::vector<std::string>{"7"});
  if (subject.name == "top-k") typed.options.try_emplace("-k", std::vector<std::string>{"3"});
  if ((subject.name == "sort" && !typed.has("--lines")) || subject.name == "top-k") {
    typed.options.try_emplace("--type", std::vector<std::string>{"u32"});  // For fewer passes.
  }
  if (typed.has("--lines")) return "pear\nfig\nplum\napple\nlime\nfig\ndate\nkiwi\n";
  // Keys of two bytes, so that the optimized tier has two passes that matter.
  if (subject.name == "sort") return "259 6 513 3 262 1 515 257 6 2 518 258\n";
  // Near multiples of 1024, so that radix select needs all its rounds, and a sort few passes.
  if (subject.name == "top-k") return "1025 4098 2051 3072 3075 1024 3074 2 6145 2050\n";
  if (subject.name == "word-freq") return "no, no, not to be or to be\n";
  switch (subject.sample) {
    case sample_input::two_values:
      return "3,2\n1,7\n4,1\n1,8\n5,2\n9,8\n2,1\n6,8\n5,2\n3,8\n5,4\n8,5\n";
    case sample_input::runs:
      return "7 7 7 2 2 9 9 9 9 9 4 7 7 1 1 1\n";
    case sample_input::keyed_values:
      if (subject.name == "group") return "2,3\n0,1\n2,4\n1,1\n0,5\n2,9\n1,2\n0,6\n";
      return "0,3\n0,1\n0,4\n1,1\n1,5\n3,9\n3,2\n3,6\n3,5\n3,3\n4,5\n6,8\n6,9\n6,7\n6,9\n6,3\n";
    case sample_input::matrix:
      return "%%MatrixMarket matrix coordinate real general\n5 5 11\n"
             "1 1 3\n1 3 1\n2 2 4\n4 1 1\n4 2 5\n4 3 9\n4 4 2\n4 5 6\n5 1 5\n5 4 3\n5 5 5\n";
    case sample_input::text:
      return "to be or\nnot to be\n";
    default:
      return "3 1 4 1 5 9 2 6 5 3 5 8 9 7 9 3\n";
  }
}

}  // namespace scanlab::cli

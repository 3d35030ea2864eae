// The laws of MapReduce: on the two jobs that the program ships, and on one made to be awkward.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "cli/solve/outputs.hpp"
#include "cli/text/passages.hpp"
#include "reference_cpu/mapreduce.hpp"
#include "tests/words/instances.hpp"
#include "tests/words/texts.hpp"
#include "verify/algorithms/mapreduce.hpp"

namespace scanlab::testing {
namespace {

cli::column pack_text(std::string_view text) {
  constexpr std::size_t width = sizeof(std::uint32_t);
  std::vector<std::uint32_t> packed((text.size() + width - 1) / width);
  if (!text.empty()) std::memcpy(packed.data(), text.data(), text.size());
  return packed;
}

using numbered_words = std::vector<std::pair<std::string, std::vector<std::size_t>>>;

template <class Call>
numbered_words run_text_job(const text_case& drawn, cli::method by) {
  const auto from = cli::delivery::to_host();
  cli::choices chosen = cli::by_function(drawn.letters);
  chosen.deliver = from;
  const std::vector inputs{pack_text(drawn.text), cli::pack_passages(cli::cut_into_passages(
                                                      drawn.text, drawn.shape.items_per_thread))};
  const cli::plan planned = cli::make_plan<Call>(chosen, {});
  if (by == cli::method::cpu) {
    planned.run(by, {}, cli::host_outputs(planned).beside(inputs));
  } else {
    scratch_pool pool;
    planned.run(by, {.pool = &pool, .shape = drawn.shape},
                cli::device_outputs(planned).beside(cli::to_device(inputs)));
    optimized.check();
  }

  const record_arrays<std::vector> result{from.kept<char>(2), from.kept<char>(1),
                                          from.kept<record>(0)};
  const auto rows = result.records();
  numbered_words table(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    table[row].first.assign(rows.key(row).data, rows.key(row).size);
    for (std::size_t i = 0; i < rows.value(row).size / sizeof(std::size_t); ++i) {
      table[row].second.push_back(item_of<std::size_t>(rows.value(row), i));
    }
  }
  return table;
}

/// `summary` turns the lines of a word's occurrences into what the job should give for it.
template <class Call>
void check_text_job(void (*summary)(std::vector<std::size_t>&)) {
  for_all_texts(60, 4000, [&](const text_case& drawn) {
    numbered_words expected;
    for (const auto& entry : occurrences(drawn.text, drawn.letters)) {
      summary(expected.emplace_back(entry).second);
    }
    for (const cli::method by : cli::methods_of(Call::name)) {
      require_that(run_text_job<Call>(drawn, by) == expected,
                   "the table differs in the tier " + std::string(name_of(by)));
    }
  });
}

TEST_CASE("the word frequency job counts each word, in every tier") {
  check_text_job<cli::frequency_job_call>([](auto& lines) { lines = {lines.size()}; });
}

TEST_CASE("the inverted index job lists each line once and in order, in every tier") {
  check_text_job<cli::index_job_call>(
      [](auto& lines) { lines.erase(std::unique(lines.begin(), lines.end()), lines.end()); });
}

std::string show(const record_arrays<std::vector>& result) {
  std::string text;
  for (const record& each : result.index) {
    text.append(&result.keys[each.key.offset], each.key.size);
    text.append(&result.values[each.value.offset], each.value.size) += ' ';
  }
  return text;
}

TEST_CASE("map and reduce may emit nothing or much, and the caller picks the order") {
  const auto check = [](const std::vector<int>& items, by_bytes order, const std::string& result) {
    CHECK(show(mapreduce(cpu, items, dots_job{}, order)) == result);
    under_every_schedule([&] { CHECK(show(dots_on_gpu(items, {}, order)) == result); });
  };
  check({}, {}, "");
  check({0, 0}, {}, "");
  check({1}, {}, "");
  check({3, 0, 2, 1, 2}, {}, "2|.|.|.|. 3|..|..|.. ");
  check({2, 3}, {.descending = true}, "3|..|..|.. 2|.|. ");
}

TEST_CASE("a job that emits other sizes the second time is refused, and overruns nothing") {
  const std::vector items{3};
  for (const int change : {1, -1}) {
    int calls = 0;
    CHECK_THROWS_AS(mapreduce(cpu, items, dots_job{&calls, change}), argument_error);
    under_every_schedule([&] {
      device_array<int> on_device(std::vector{0});
      CHECK_THROWS_AS(dots_on_gpu(items, {on_device.data(), change}, {}), argument_error);
    });
  }
}

}  // namespace
}  // namespace scanlab::testing

// Stale reads, from seeds and from the search, against the axioms of the PTX memory model.
#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <functional>
#include <memory>
#include <random>
#include <set>
#include <string>

#include "tests/emulator/search/memory_model.hpp"
#include "verify/emulator/checkers/suite.hpp"
#include "verify/emulator/search/explorer.hpp"
#include "verify/emulator/search/planned_schedule.hpp"

namespace scanlab::emulator::litmus {
namespace {

constexpr int words = 3;
constexpr int most_threads = 8;

std::string ptx_of(const operation& one, std::size_t index) {
  const std::string scope = one.block_scope ? ".cta" : ".gpu";
  const auto order = [&](const std::string& ordered) {
    if (one.how == strength::weak) return std::string(".weak");
    return (one.how == strength::relaxed ? ".relaxed" : ordered) + scope;
  };
  const std::string word = "[%word" + std::to_string(one.word) + "]";
  const std::string value = std::to_string(index + 1);
  const std::string seen = "%seen" + std::to_string(index);
  switch (one.does) {
    case action::load:
      return "ld" + order(".acquire") + ".global.u32 " + seen + ", " + word + ";";
    case action::store:
      return "st" + order(".release") + ".global.u32 " + word + ", " + value + ";";
    case action::exchange:
      return "atom" + order(".acq_rel") + ".global.exch.b32 " + seen + ", " + word + ", " + value +
             ";";
    default:
      return "fence" + order(one.how == strength::sequential ? ".sc" : ".acq_rel") + ";";
  }
}

/// Only the first lane of each warp takes part.
std::string ptx_of(const program& all) {
  std::string text = R"(.version 8.0
.target sm_90
.address_size 64
.entry kernel(.param .u64 x, .param .u64 y, .param .u64 z, .param .u64 out) {
.reg .pred %p; .reg .u32 %w, %warp, %seen<32>; .reg .u64 %word<3>, %out;
ld.param.u64 %word0, [x]; ld.param.u64 %word1, [y]; ld.param.u64 %word2, [z];
ld.param.u64 %out, [out];
mov.u32 %w, %laneid; setp.ne.u32 %p, %w, 0; @%p ret;
mov.u32 %w, %tid.x; shr.u32 %w, %w, 5; mov.u32 %warp, %ctaid.x; mad.lo.u32 %warp, %warp, 2, %w;
)";
  for (int thread = 0; thread < most_threads; ++thread) {
    std::string steps;
    std::string results;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i].thread != thread) continue;
      steps += ptx_of(all[i], i) + "\n";
      if (!all[i].reads()) continue;
      results += "st.u32 [%out+" + std::to_string(4 * i) + "], %seen" + std::to_string(i) + ";";
    }
    if (steps.empty()) continue;
    text += "{ setp.ne.u32 %p, %warp, " + std::to_string(thread) + "; @%p bra next;\n";
    text.append(steps).append(results).append("ret; next: }\n");
  }
  return text + "ret; }\n";
}

class runner {
 public:
  explicit runner(const program& all)
      : size_(all.size()),
        blocks_(std::ranges::max(all, {}, &operation::thread).thread / 2 + 1),
        kernel_(*gpu_.load_ptx(ptx_of(all)).kernel("kernel")) {
    for (device_address& buffer : buffers_) buffer = gpu_.memory().allocate(bytes()).address;
  }

  std::set<outcome> from_seeds(unsigned seeds) {
    checks_.configure({});
    std::set<outcome> outcomes;
    for (gpu_.options().seed = 0; gpu_.options().seed < seeds; ++gpu_.options().seed) {
      outcomes.insert(run());
    }
    return outcomes;
  }

  std::set<outcome> from_search(reduction method = reduction::partial_order, bool stale = true) {
    static const auto record = std::make_unique<run_record>();
    std::set<outcome> outcomes;
    explorer orders(method);
    for (std::optional<run_plan> plan = run_plan{}; plan; plan = orders.after(*record)) {
      planned_schedule schedule(gpu_, *plan, *record);
      checks_.configure(
          {.stale_reads = stale,
           .stale = {std::bind_front(&planned_schedule::takes_old_value, &schedule)}});
      outcomes.insert(run());
    }
    REQUIRE(orders.gap() == search_gap::none);
    return outcomes;
  }

 private:
  [[nodiscard]] std::size_t bytes() const { return size_ * sizeof(int); }

  outcome run() {
    for (const device_address buffer : buffers_) gpu_.memory().fill(buffer, std::byte{0}, bytes());
    gpu_.launch(kernel_, {{blocks_}, {2 * warp_size}}, std::as_bytes(std::span(buffers_)));
    outcome values(size_);
    gpu_.memory().read(std::as_writable_bytes(std::span(values)), buffers_.back());
    return values;
  }

  machine gpu_;
  checker_suite checks_{gpu_};
  std::size_t size_;
  unsigned blocks_;
  const ptx_kernel& kernel_;
  std::array<device_address, words + 1> buffers_{};
};

/// Each thread starts at the word where the one before it ended, and the last ends where the first
/// began. Only such a ring can tell weak memory from sequentially consistent memory.
program random_program(std::mt19937& random, int threads, strength weakest, strength strongest) {
  const auto one_in = [&](unsigned n) { return random() % n == 0; };
  const auto between = [&](strength low, strength high) {
    return strength(int(low) + random() % (int(high) - int(low) + 1));
  };
  program all;
  for (int turn = 0, thread = 0, word = 0; turn < threads; ++turn, thread += one_in(4) ? 1 : 2) {
    const int accesses = one_in(4) ? 1 : one_in(5) ? 3 : 2;
    for (int i = 0; i < accesses; ++i) {
      if (i > 0 && !one_in(3)) {
        all.push_back(
            {action::fence, one_in(4) ? strength::ordered : strongest, -1, one_in(6), thread});
      }
      if (i > 0) word = (word + 1) % std::min(threads, words);
      if (turn == threads - 1 && i == accesses - 1) word = 0;
      const action does = one_in(8) ? action::exchange : one_in(2) ? action::load : action::store;
      const strength low = does == action::exchange ? strength::relaxed : weakest;
      all.push_back({does, between(low, strength::ordered), word, one_in(8), thread});
    }
  }
  return all;
}

TEST_CASE("every outcome of a random program is one that PTX allows") {
  constexpr unsigned programs = 600;
  for (unsigned seed = 0; seed < programs; ++seed) {
    std::mt19937 random(seed);
    const strength weakest = seed % 2 == 0 ? strength::weak : strength::relaxed;
    const program all = random_program(random, 2 + int(seed % 3), weakest, strength::sequential);
    runner device(all);
    std::set<outcome> outcomes = device.from_seeds(30);
    outcomes.merge(device.from_search());
    for (const outcome& values : outcomes) {
      CAPTURE(seed, ptx_of(all), values);
      REQUIRE(is_allowed(all, values));
    }
  }
}

TEST_CASE("the reduction finds the same stale outcomes as the full search") {
  constexpr unsigned programs = 200;
  unsigned with_stale_outcomes = 0;
  for (unsigned seed = 0; seed < programs; ++seed) {
    std::mt19937 random(seed);
    const program all =
        random_program(random, 2 + int(seed % 2), strength::relaxed, strength::ordered);
    runner device(all);
    const std::set<outcome> reduced = device.from_search();
    CAPTURE(seed, ptx_of(all));
    REQUIRE(reduced == device.from_search(reduction::none));
    if (reduced != device.from_search(reduction::partial_order, false)) ++with_stale_outcomes;
  }
  CHECK(with_stale_outcomes > programs / 20);
}

constexpr int x = 0;
constexpr int y = 1;
constexpr int z = 2;

operation load(int word, strength how = strength::relaxed) { return {action::load, how, word}; }
operation store(int word, strength how = strength::relaxed) { return {action::store, how, word}; }
constexpr operation fence_sc{action::fence, strength::sequential};
constexpr operation fence_acq_rel{action::fence, strength::ordered};
constexpr operation fence_of_block{action::fence, strength::sequential, -1, true};

/// Each thread gets a block. `saw` has a digit for each read: 1 if it saw the first write of its
/// word.
void check_shape(const std::vector<program>& threads, std::string_view saw, bool allowed) {
  program all;
  for (int block = 0; block < std::ssize(threads); ++block) {
    for (operation one : threads[block]) {
      one.thread = 2 * block;
      all.push_back(one);
    }
  }
  outcome values(all.size());
  for (std::size_t i = 0, digit = 0; i < all.size(); ++i) {
    if (!all[i].reads() || saw.at(digit++) == '0') continue;
    const auto writes_it = [&](const operation& one) {
      return one.writes() && one.word == all[i].word;
    };
    values[i] = int(std::ranges::find_if(all, writes_it) - all.begin()) + 1;
  }
  CAPTURE(ptx_of(all), values);
  runner device(all);
  CHECK(is_allowed(all, values) == allowed);
  CHECK(device.from_search().contains(values) == allowed);
  if (!allowed) CHECK_FALSE(device.from_seeds(100).contains(values));
}

TEST_CASE("a message can be lost unless both sides have a fence") {
  check_shape({{store(x), store(y)}, {load(y), fence_sc, load(x)}}, "10", true);
  check_shape({{store(x), fence_sc, store(y)}, {load(y), load(x)}}, "10", true);
  check_shape({{store(x), fence_sc, store(y)}, {store(z), fence_sc, load(y), load(x)}}, "10", true);
  check_shape({{store(x), fence_sc, store(y)}, {load(y), fence_of_block, load(x)}}, "10", true);
  check_shape({{store(x), fence_acq_rel, store(y)}, {load(y), fence_sc, load(x)}}, "10", false);
  // The flag is seen through a later plain store to it, and still brings the message.
  check_shape({{store(x), fence_acq_rel, store(y), store(y, strength::weak)},
               {load(y), fence_acq_rel, load(x)}},
              "10", false);
}

TEST_CASE("two threads can miss each other's stores unless both fences are sequential") {
  check_shape({{store(x), fence_sc, load(y)}, {store(y), fence_of_block, load(x)}}, "00", true);
  check_shape({{store(x), fence_acq_rel, load(y)}, {store(y), fence_acq_rel, load(x)}}, "00", true);
  for (const strength how : {strength::weak, strength::relaxed}) {
    check_shape({{store(x, how), fence_sc, load(y, how)}, {store(y, how), fence_sc, load(x, how)}},
                "00", false);
  }
}

TEST_CASE("a store can reach one reader before another") {
  const strength ordered = strength::ordered;
  check_shape({{store(x)}, {load(x), store(y)}, {load(y), load(x)}}, "110", true);
  check_shape({{store(x)}, {load(x), store(y, ordered)}, {load(y, ordered), load(x)}}, "110",
              false);
  check_shape({{store(x)}, {store(y)}, {load(x, ordered), load(y)}, {load(y, ordered), load(x)}},
              "1010", true);
  check_shape({{store(x)}, {store(y)}, {load(x), fence_sc, load(y)}, {load(y), fence_sc, load(x)}},
              "1010", false);
}

}  // namespace
}  // namespace scanlab::emulator::litmus

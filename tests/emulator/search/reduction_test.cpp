// The reduction leaves out only schedules that add nothing: on random small kernels, it finds the
// same outcomes as a search of every interleaving.
#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "verify/emulator/search/explorer.hpp"
#include "verify/emulator/search/planned_schedule.hpp"

namespace scanlab::emulator {
namespace {

/// What each warp does, in PTX. Warps 0 and 1 are one block, 2 and 3 the next. Every statement
/// leaves in %v what it saw, and the warp's result is made of all that it saw.
using statements = std::vector<std::string>;
using program = std::vector<statements>;

constexpr std::size_t warps_per_block = 2;
const std::string x = "[%memory]";
const std::string y = "[%memory+4]";
const std::string barrier = "barrier.sync 0;";

std::string load(const std::string& word) { return "ld.relaxed.gpu.u32 %v, " + word + ";"; }

std::string store(const std::string& word, unsigned value) {
  return "st.relaxed.gpu.u32 " + word + ", " + std::to_string(value) + ";";
}

std::string add(const std::string& word) { return "atom.add.u32 %v, " + word + ", 1;"; }

std::string claim(const std::string& word) { return "atom.cas.b32 %v, " + word + ", 0, 3;"; }

std::string if_saw_something(const std::string& statement) {
  return "setp.ne.u32 %p, %seen, 0; @%p " + statement;
}

/// Repeats the statements until they leave something other than 0 in %v.
std::string wait_for(const std::string& reads) {
  return "{ again: " + reads + " setp.eq.u32 %p, %v, 0; @%p bra again; }";
}

std::string either_word() { return load(x) + "mov.u32 %w, %v;" + load(y) + "add.u32 %v, %v, %w;"; }

/// Only the first lane of each warp takes part.
std::string ptx_of(const program& warps) {
  std::string text = R"(.version 8.0
.target sm_90
.address_size 64
.entry kernel(.param .u64 memory) {
.reg .pred %p; .reg .u32 %v, %w, %seen, %warp; .reg .u64 %memory;
ld.param.u64 %memory, [memory];
mov.u32 %w, %laneid; setp.ne.u32 %p, %w, 0; @%p ret;
mov.u32 %w, %tid.x; shr.u32 %w, %w, 5; mov.u32 %warp, %ctaid.x; mad.lo.u32 %warp, %warp, 2, %w;
mov.u32 %seen, 0; mov.u32 %v, 0;
)";
  for (std::size_t warp = 0; warp < warps.size(); ++warp) {
    text += "{ setp.ne.u32 %p, %warp, " + std::to_string(warp) + "; @%p bra next;\n";
    for (const std::string& each : warps[warp])
      text += each + " mad.lo.u32 %seen, %seen, 16, %v;\n";
    text += "st.u32 [%memory+" + std::to_string(8 + 4 * warp) + "], %seen; ret;\nnext: }\n";
  }
  return text + "ret; }\n";
}

/// The two words and each warp's result. A warp that hangs leaves its result at -1.
using outcome = std::array<int, 6>;

struct findings {
  std::set<outcome> outcomes;
  std::size_t schedules = 0;
  search_gap gap = search_gap::none;
};

findings search(const program& warps, reduction method = reduction::partial_order,
                std::size_t most_schedules = SIZE_MAX) {
  machine gpu;
  const ptx_kernel& kernel = *gpu.load_ptx(ptx_of(warps)).kernel("kernel");
  const device_address memory = gpu.memory().allocate(sizeof(outcome)).address;
  const launch_shape shape{.grid = {2, 1, 1}, .block = {warps_per_block * warp_size, 1, 1}};
  const auto record = std::make_unique<run_record>();
  explorer orders(method);
  findings found;
  for (std::optional<run_plan> plan = run_plan{}; plan; plan = orders.after(*record)) {
    if (found.schedules++ == most_schedules) return {.gap = search_gap::schedule_limit};
    outcome words{0, 0, -1, -1, -1, -1};
    gpu.memory().write(memory, std::as_bytes(std::span(words)));
    const planned_schedule schedule(gpu, *plan, *record);
    try {
      gpu.launch(kernel, shape, std::as_bytes(std::span(&memory, 1)));
    } catch (const kernel_hang&) {  // NOLINT(bugprone-empty-catch): it shows in the outcome.
    }
    gpu.memory().read(std::as_writable_bytes(std::span(words)), memory);
    found.outcomes.insert(words);
  }
  found.gap = orders.gap();
  return found;
}

std::string random_statement(std::mt19937& random) {
  const std::string& word = random() % 2 == 0 ? x : y;
  const unsigned value = random() % 3;
  const std::array choices{load(word),
                           store(word, value),
                           store(word, value + 1),
                           add(word),
                           claim(word),
                           if_saw_something(store(word, value)),
                           wait_for(load(word)),
                           wait_for(either_word()),
                           barrier};
  return choices[random() % choices.size()];
}

program random_program(std::mt19937& random) {
  program warps(3 + random() % 2);
  const std::size_t count = 4 + random() % 4;
  for (std::size_t i = 0; i < count; ++i) {
    warps[random() % warps.size()].push_back(random_statement(random));
  }
  return warps;
}

TEST_CASE("the reduction finds the same outcomes as the full search") {
  constexpr unsigned programs = 500;
  constexpr std::size_t affordable = 1000;
  unsigned with_several_outcomes = 0;
  for (unsigned seed = 0; seed < programs; ++seed) {
    std::mt19937 random(seed);
    const program warps = random_program(random);
    const findings full = search(warps, reduction::none, affordable);
    if (full.gap == search_gap::schedule_limit) continue;
    const findings reduced = search(warps);
    INFO("seed " << seed << '\n' << ptx_of(warps));
    REQUIRE(full.gap == search_gap::none);
    REQUIRE(reduced.gap == search_gap::none);
    REQUIRE(reduced.outcomes == full.outcomes);
    REQUIRE(reduced.schedules <= full.schedules);
    if (full.outcomes.size() > 1) ++with_several_outcomes;
  }
  CHECK(with_several_outcomes > programs / 3);
}

TEST_CASE("the numbers of schedules are those worked out on paper") {
  const program tickets(4, {add(x)});
  CHECK(search(tickets).schedules == 4 * 3 * 2);
  CHECK(search(tickets).outcomes.size() == 4 * 3 * 2);

  const program readers(3, {load(x), load(y)});
  CHECK(search(readers).schedules == 1);
  CHECK(search(readers, reduction::none).schedules == 720 / (2 * 2 * 2));

  // Each reader comes before the write or after it.
  CHECK(search({{store(x, 1)}, {load(x)}, {load(x)}, {load(x)}}).schedules == 2 * 2 * 2);
  CHECK(search({{add(x), barrier}, {barrier, add(x)}}).schedules == 1);
}

TEST_CASE("a wait is woken by whichever write comes first") {
  std::set<int> seen;
  for (const outcome& words :
       search({{wait_for(either_word())}, {store(x, 1)}, {store(y, 2)}}).outcomes) {
    seen.insert(words[2]);
  }
  CHECK(seen == std::set{1, 2, 3});
}

TEST_CASE("waits whose orders are out of reach make the search inconclusive") {
  const std::string counts_rounds = wait_for(load(x) + "add.u32 %w, %w, 1; st.u32 " + y + ", %w;");
  constexpr std::size_t few = 3;
  CHECK(search({{counts_rounds}, {store(x, 1)}}, reduction::partial_order, few).gap !=
        search_gap::none);

  const std::string votes = "setp.ne.u32 %p, %v, 0; barrier.red.popc.u32 %v, 0, %p;";
  CHECK(search({{wait_for(load(x) + votes)}, {wait_for(load(y) + votes)}, {store(x, 1)}}).gap !=
        search_gap::none);
}

}  // namespace
}  // namespace scanlab::emulator

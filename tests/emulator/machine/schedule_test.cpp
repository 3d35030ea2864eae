// Schedules, spins and hangs.
#include <algorithm>
#include <set>

#include "tests/emulator/machine/test_kernel.hpp"
#include "verify/emulator/machine/strategy.hpp"
#include "verify/emulator/observer.hpp"

namespace scanlab::emulator::test {
namespace {

constexpr std::array all_schedules{schedule_kind::rising, schedule_kind::shuffled,
                                   schedule_kind::stalling};

const std::string take_ticket = "atom.add.u32 %result, [%data], 1;";

/// Tile %r0 waits for the word of the tile before it, and publishes one more.
const std::string follow_predecessor = R"(
    mad.wide.u32 %rd0, %r0, 4, %data;
    setp.eq.u32 %p0, %r0, 0; mov.u32 %r1, 0; @%p0 bra publish;
    .loc 1 20 0
    wait: ld.acquire.gpu.u32 %r1, [%rd0];
    setp.eq.u32 %p0, %r1, 0; @%p0 bra wait;
    publish: add.u32 %result, %r1, 1; st.release.gpu.u32 [%rd0+4], %result;)";

class block_log : public observer {
 public:
  void on_block_begin(const block_view& block) override {
    order.push_back(static_cast<std::uint32_t>(block.linear));
    most_resident = std::max(most_resident, ++resident_);
  }
  void on_block_end(const block_view& /*block*/) override { --resident_; }

  words order;
  unsigned most_resident = 0;

 private:
  unsigned resident_ = 0;
};

template <class Check>
void under_every_schedule(test_kernel& kernel, Check check) {
  for (const schedule_kind schedule : all_schedules) {
    for (std::uint64_t seed = 0; seed < 8; ++seed) {
      CAPTURE(name_of(schedule), seed);
      kernel.device.options().schedule = schedule;
      kernel.device.options().seed = seed;
      check();
    }
  }
}

words sorted(words values) {
  std::ranges::sort(values);
  return values;
}

}  // namespace

TEST_CASE("a seed replays its run, and other seeds give other runs") {
  test_kernel tickets(take_ticket);
  std::set<words> runs;
  under_every_schedule(tickets, [&] {
    const words first = tickets.run(96, 20);
    CHECK(tickets.run(96, 20) == first);
    runs.insert(first);
  });
  CHECK(runs.size() == 24);
}

TEST_CASE("blocks start in rising order, or shuffled, each once") {
  for (const std::uint32_t blocks : {1U, 2U, 3U, 17U, 64U, 1000U}) {
    block_log log;
    test_kernel empty("");
    empty.device.add_observer(log);
    under_every_schedule(empty, [&] {
      log.order.clear();
      empty.run(1, blocks);
      const words rising = each_thread(blocks, [](unsigned i) { return i; });
      CHECK(sorted(log.order) == rising);
      if (empty.device.options().schedule != schedule_kind::shuffled) {
        CHECK(log.order == rising);
      } else if (blocks > 2) {
        CHECK((log.order[0] != 0 && log.order[1] != 0));
      }
    });
  }
}

TEST_CASE("a chain by ticket finishes under every schedule") {
  test_kernel chain("atom.add.u32 %r0, [%data], 1;" + follow_predecessor);
  under_every_schedule(chain, [&] {
    CHECK(sorted(chain.run(1, 100)) == each_thread(100, [](unsigned i) { return i + 1; }));
  });
}

TEST_CASE("a chain by block index depends on launch order") {
  test_kernel chain("mov.u32 %r0, %b;" + follow_predecessor);
  under_every_schedule(chain, [&] {
    if (chain.device.options().schedule != schedule_kind::shuffled) {
      CHECK(chain.run(1, 5) == words{1, 2, 3, 4, 5});
      return;
    }
    const kernel_hang error = chain.failure<kernel_hang>(1, 5);
    CHECK(error.hang.kind == hang_kind::launch_order);
    CHECK_THAT(error.what(), ContainsSubstring("depends on launch order") &&
                                 ContainsSubstring("kernel.cu:20") &&
                                 ContainsSubstring("keeps reading 0x0"));
    const waiter& first = error.hang.waiters.at(0);
    CHECK(first.address == chain.data_allocation.address + 4 * first.thread.block.x);
  });
}

TEST_CASE("stalling piles up far more blocks behind a held one than rising does") {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    for (const schedule_kind schedule : {schedule_kind::rising, schedule_kind::stalling}) {
      block_log log;
      test_kernel chain("atom.add.u32 %r0, [%data], 1;" + follow_predecessor);
      chain.device.options().seed = seed;
      chain.device.options().schedule = schedule;
      chain.device.add_observer(log);
      chain.run(1, 100);
      CHECK(
          (schedule == schedule_kind::stalling ? log.most_resident > 66 : log.most_resident < 10));
    }
  }
}

TEST_CASE("a barrier across the grid works while the grid fits on the device") {
  test_kernel everyone(R"(
    red.add.u32 [%data], 1; mov.u32 %r1, %nctaid.x;
    wait: ld.volatile.u32 %result, [%data]; setp.lt.u32 %p0, %result, %r1; @%p0 bra wait;)");
  everyone.device.options().multiprocessors = 2;
  const std::uint32_t room = 2 * everyone.device.occupancy(everyone.kernel(), 1, 0);
  CHECK(everyone.run(1, room) == words(room, room));
  const hang_info hang = everyone.failure<kernel_hang>(1, room + 3).hang;
  CHECK(hang.kind == hang_kind::residency);
  CHECK(hang.unstarted_blocks == 3);
  everyone.device.options().schedule = schedule_kind::shuffled;
  CHECK(everyone.run({.grid = {room}, .cooperative = true}) == words(room, room));
}

TEST_CASE("the memory budget bounds the resident blocks, and the occupancy says so") {
  block_log log;
  test_kernel large(
      "wait: ld.volatile.u32 %r0, [%data]; setp.eq.u32 %p0, %r0, 0; @%p0 bra wait;"
      ".local .b8 depot[8192];");
  large.device.options().multiprocessors = 2;
  large.device.options().memory_budget = 7 * 32 * 8192;
  large.device.add_observer(log);
  CHECK(large.device.occupancy(large.kernel(), 32, 0) == 3);
  large.failure<kernel_hang>(32, 1000);
  CHECK(log.most_resident == 6);
}

TEST_CASE("lanes of one warp can take turns with a lock") {
  const std::string critical = R"(
    ld.volatile.u32 %r1, [%data+4]; add.u32 %r1, %r1, 1; st.volatile.u32 [%data+4], %r1;
    atom.exch.b32 %r1, [%data], 0;)";
  const std::string attempt =
      "atom.cas.b32 %r0, [%data], 0, 1; setp.ne.u32 %p0, %r0, 0; @%p0 bra lock;";
  test_kernel plain("lock:" + attempt + critical);
  under_every_schedule(plain, [&] {
    plain.run(40, 3);
    CHECK(plain.data()[1] == 120);
  });
  // This spin changes memory in each round, so it is never parked.
  test_kernel counting("lock: red.add.u32 [%data+8], 1;" + attempt + critical);
  counting.run(3);
  CHECK(counting.data()[1] == 3);
}

TEST_CASE("a wait that nothing will end is a hang, whatever its form") {
  const auto hang_of = [](const std::string& round, const std::string& top_level = "") {
    test_kernel spin(".shared .u32 s; wait:" + round + "setp.eq.u32 %p0, %r0, 0; @%p0 bra wait;",
                     top_level);
    spin.device.options().step_limit = 100'000;
    const kernel_hang error = spin.failure<kernel_hang>(64, 2);
    CHECK(error.hang.kind == hang_kind::deadlock);
    return std::string(error.what());
  };
  const std::string poll = "ld.volatile.u32 %r0, [%data+8];";
  const auto names_the_word = ContainsSubstring("(byte 8 of an allocation");
  CHECK_THAT(hang_of(poll), names_the_word);
  CHECK_THAT(hang_of("atom.or.b32 %r0, [%data+8], 0;"), names_the_word);
  CHECK_THAT(hang_of("ld.u32 %r0, [%data+8]; membar.gl;"), names_the_word);
  CHECK_THAT(hang_of(poll + "mad.lo.u32 %r1, %r1, 3, 1; nanosleep.u32 %r1;"), names_the_word);
  CHECK_THAT(hang_of(poll + "vote.sync.ballot.b32 %r0, %p7, -1;"), names_the_word);
  CHECK_THAT(hang_of(poll + "st.shared.u32 [s], %r0; bar.sync 0; ld.shared.u32 %r0, [s];"),
             names_the_word);
  CHECK_THAT(hang_of("mov.u32 %r1, 0; words:" + poll +
                     "add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 5; @%p1 bra words;"),
             names_the_word);
  CHECK_THAT(hang_of("call look;",
                     ".global .u32 flag; .func look() { .reg .b32 v; ld.volatile.u32 v, [flag]; }"),
             ContainsSubstring("'flag'"));
  CHECK_THAT(hang_of(""), ContainsSubstring("neither volatile nor atomic"));
}

TEST_CASE("a loop that only looks like a wait is no hang") {
  const std::string count =
      "add.u32 %result, %result, 1; setp.lt.u32 %p0, %result, 1000; @%p0 bra again;";
  const std::string poll = "ld.volatile.u32 %r0, [%data];";
  SECTION("it gives up after so many attempts") {
    CHECK(test_kernel("again:" + poll + count).run(1) == words{1000});
  }
  SECTION("it is entered again and again in the same state") {
    CHECK(test_kernel("again: mov.u32 %r1, 0; inner:" + poll +
                      "add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 2; @%p1 bra inner;" + count)
              .run(1) == words{1000});
  }
  SECTION("it is at the top of a function that is called again and again") {
    CHECK(test_kernel("again: call pass;" + count, R"(.global .u32 open = 1;
        .func pass() { .reg .b32 v; .reg .pred p;
                       top: ld.volatile.u32 v, [open]; setp.eq.u32 p, v, 0; @p bra top; })")
              .run(1) == words{1000});
  }
  SECTION("it counts in memory") {
    CHECK(test_kernel("again: atom.add.u32 %result, [%data], 1;" + count).run(1) == words{1000});
  }
  SECTION("it waits for the clock") {
    test_kernel delay(R"(mov.u64 %rd0, %clock64;
        again: mov.u64 %rd1, %clock64; sub.u64 %rd1, %rd1, %rd0;
        setp.lt.u64 %p0, %rd1, 5000000000; @%p0 bra again;)");
    delay.run(64, 3);
    CHECK(delay.steps < 10'000);
  }
  SECTION("one warp idles at a barrier while another works") {
    test_kernel idle(R"(setp.lt.u32 %p1, %t, 32; @%p1 bra again;
        idle: bar.sync 0; ld.volatile.u32 %r0, [%data]; setp.eq.u32 %p0, %r0, 0; @%p0 bra idle; exit;
        again: bar.sync 0;)" +
                     count + "st.volatile.u32 [%data], 1;");
    CHECK(idle.run(64)[0] == 1000);
  }
}

TEST_CASE("an endless kernel stops at the step limit, which counts from the last block to finish") {
  test_kernel counting(R"(.loc 1 8 0
    again: add.u32 %result, %result, 1; setp.lt.u32 %p0, %result, 1000; @%p0 bra again;)");
  counting.device.options().step_limit = 2000;
  CHECK_THAT(counting.failure<step_limit_reached>(1).what(),
             ContainsSubstring("inconclusive") && ContainsSubstring("kernel.cu:8"));
  counting.device.options().step_limit = 30'000;
  CHECK(counting.run(1, 100) == words(100, 1000));
}

TEST_CASE("a strategy of one's own chooses the warp before each synchronising access") {
  /// Takes the blocks' turns in the given order. A warp's first turn runs up to its first atomic.
  class scripted : public schedule_strategy {
   public:
    explicit scripted(words blocks) : blocks_(std::move(blocks)) {}
    void begin(const launch_view& /*launch*/) override {}
    warp_turn next_turn(const schedule_choices& choices) override {
      const std::uint32_t wanted = blocks_.at(turn_++);
      const auto warp = std::ranges::find(choices.runnable, wanted,
                                          [](const warp_view* one) { return one->block->linear; });
      return {static_cast<std::size_t>(warp - choices.runnable.begin()), UINT32_MAX, true};
    }

   private:
    words blocks_;
    std::size_t turn_ = 0;
  };
  test_kernel two_tickets("atom.add.u32 %r0, [%data], 1;" + take_ticket +
                          "mad.lo.u32 %result, %r0, 10, %result;");
  scripted interleaved({0, 1, 1, 0, 0, 1});
  two_tickets.device.set_strategy(&interleaved);
  CHECK(two_tickets.run(1, 2) == words{12, 3});
}

}  // namespace scanlab::emulator::test

// What observers are told, and the two ways in which they can change a run.
#include "verify/emulator/observer.hpp"

#include <cstring>

#include "tests/emulator/machine/test_kernel.hpp"

namespace scanlab::emulator::test {
namespace {

class event_log : public observer {
 public:
  void on_launch_begin(const launch_view&) override { add("launch"); }
  void on_launch_end(const launch_view&, bool completed) override {
    add(completed ? "end" : "failed");
  }
  void on_block_begin(const block_view&) override { add("block"); }
  void on_block_end(const block_view&) override { add("block-end"); }
  void on_exit(const warp_view&, const ptx_instruction&, lane_mask lanes) override {
    add("exit", lanes);
  }
  void on_call(const warp_view&, const ptx_function& callee, lane_mask) override {
    add(callee.name);
  }
  void on_return(const warp_view&, const ptx_function&, lane_mask lanes) override {
    add("return", lanes);
  }
  void on_fence(const warp_view&, const ptx_instruction&, lane_mask lanes) override {
    add("fence", lanes);
  }
  void on_async_commit(const warp_view&, lane_mask) override { add("commit"); }
  void on_async_wait(const warp_view&, lane_mask, std::uint32_t pending) override {
    add("wait", pending);
  }
  void on_barrier_arrive(const warp_view&, const barrier_arrival& arrival) override {
    add("arrive", arrival.lanes);
  }
  void on_barrier_release(const block_view&, const barrier_release& release) override {
    add("release", release.released[0]);
  }
  void on_collective(const warp_view&, const warp_collective& collective) override {
    add("source", collective.source_lanes[0]);
  }
  void on_hang(const launch_view&, const hang_info&) override { add("hang"); }
  void on_access(const warp_view&, const memory_access& access) override {
    add(std::string(name_of(access.space)) + (access.asynchronous ? "-async" : "") + "-writers",
        access.writing);
    accesses.push_back(access);
  }

  std::string events;
  std::vector<memory_access> accesses;

 private:
  void add(const std::string& event) { events += event + " "; }
  void add(const std::string& event, std::uint32_t number) {
    add(event + "=" + std::to_string(number));
  }
};

}  // namespace

TEST_CASE("observers hear of each event once for the warp, in order") {
  event_log log;
  test_kernel everything(R"(
    .shared .u32 s;
    cp.async.ca.shared.global [s], [%data], 4; cp.async.commit_group; cp.async.wait_group 2;
    atom.cas.acquire.cta.b32 %r0, [%data+4], 0, 1;
    fence.sc.gpu;
    shfl.sync.down.b32 %r0, %r0, 2, 31, -1;
    call nothing;
    setp.eq.u32 %p0, %t, 2; @%p0 bra leave;
    bar.sync 0; bra done;
    leave: exit;
    done:)",
                         ".func nothing() { ret; }");
  everything.device.add_observer(log);
  everything.run(3);
  const std::string start =
      "launch block global-async-writers=0 shared-async-writers=7 commit wait=2 global-writers=1 "
      "fence=7 source=2 nothing return=7 ";
  const std::string end = "release=3 global-writers=3 exit=3 block-end end ";
  CHECK((log.events == start + "arrive=3 exit=4 " + end ||
         log.events == start + "exit=4 arrive=3 " + end));
  const memory_access& swap = log.accesses.at(2);
  CHECK(swap.kind == access_kind::atomic);
  CHECK(swap.order == memory_order::acquire);
  CHECK(swap.scope == thread_scope::block);
  CHECK(swap.addresses[2] == everything.data_allocation.address + 4);
  CHECK(swap.allocation == &everything.data_allocation);
}

TEST_CASE("a launch that hangs still ends") {
  event_log log;
  test_kernel endless("again: bra again;");
  endless.device.add_observer(log);
  endless.failure<kernel_hang>(1);
  CHECK(log.events == "launch block hang failed ");
}

TEST_CASE("instructions are sent for the warps that are watched, before they run") {
  class adds_of_second_warp : public observer {
   public:
    void on_block_begin(const block_view& block) override { ++block.warps[1]->watchers; }
    void on_instruction(const warp_view& warp, const ptx_instruction& instruction,
                        lane_mask present, lane_mask active) override {
      if (instruction.opcode != ptx_opcode::add) return;
      seen.insert(seen.end(), {present, active,
                               static_cast<std::uint32_t>(warp.value(instruction.sources[0], 1))});
    }
    words seen;
  } watcher;
  test_kernel guarded("setp.lt.u32 %p0, %t, 34; @%p0 add.u32 %t, %t, 100;");
  guarded.device.add_observer(watcher);
  guarded.run(36);
  CHECK(watcher.seen == words{0xF, 0x3, 33});
}

TEST_CASE("an observer can give a load an older value, and a spin on that is no hang") {
  class stale_for_a_while : public observer {
   public:
    [[nodiscard]] bool substitutes_loads() const override { return true; }
    void substitute_load(const warp_view&, const memory_access&,
                         std::span<std::byte> values) override {
      if (++loads <= 5) std::memset(values.data(), 0, values.size());
    }
    int loads = 0;
  } stale;
  test_kernel spin(R"(st.u32 [%data], 9;
    wait: ld.volatile.u32 %result, [%data]; setp.eq.u32 %p0, %result, 0; @%p0 bra wait;)");
  spin.device.add_observer(stale);
  CHECK(spin.run(1) == words{9});
  CHECK(stale.loads == 6);
}

TEST_CASE("an observer can let a kernel go on past a bad access") {
  class forgiving : public observer {
   public:
    bool on_fault(const warp_view&, const fault_info& fault) override {
      faults.push_back(fault.lanes);
      return true;
    }
    words faults;
  } lenient;
  test_kernel overrun(R"(mad.wide.u32 %rd0, %t, 4, %data;
    st.u32 [%rd0+1016], 5; mov.u32 %result, 1; ld.u32 %result, [%rd0+1016];)");
  overrun.device.add_observer(lenient);
  CHECK(overrun.run(4) == words{5, 5, 0, 0});
  CHECK(lenient.faults == words{0xC, 0xC});
}

}  // namespace scanlab::emulator::test

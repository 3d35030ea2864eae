// Allocations, the state spaces, and what a bad address gets.
#include <array>
#include <utility>

#include "tests/emulator/machine/test_kernel.hpp"
#include "verify/emulator/observer.hpp"

namespace scanlab::emulator::test {
namespace {

kernel_fault fault_of(const std::string& body, const std::string& top_level = "") {
  return test_kernel(body, top_level).failure<kernel_fault>(32);
}

}  // namespace

TEST_CASE("addresses are the same on every run, apart, and never used twice") {
  machine first;
  machine second;
  const device_address a = first.memory().allocate(100).address;
  CHECK(second.memory().allocate(100).address == a);
  CHECK(a % 512 == 0);
  const device_address b = first.memory().allocate(100).address;
  CHECK(first.memory().find(a + 99)->address == a);
  CHECK(first.memory().find(a + 100) == nullptr);
  CHECK(first.memory().nearest(a + 4096)->address == a);
  CHECK(first.memory().nearest(b - 1)->address == b);
  first.memory().free(b);
  CHECK(first.memory().allocate(100).address > b);
  CHECK(first.memory().nearest(b)->freed());
  CHECK(first.memory().bytes_in_use() == 200);
}

TEST_CASE("the host's mistakes are errors") {
  machine device({.memory_capacity = 1000});
  device_memory& memory = device.memory();
  const device_address address = memory.allocate(16).address;
  std::array<std::byte, 17> bytes{};
  CHECK_THROWS_AS(memory.write(address, bytes), invalid_address);
  CHECK_THROWS_AS(memory.read(bytes, 0), invalid_address);
  CHECK_THROWS_AS(memory.fill(address + 8, std::byte{1}, SIZE_MAX), invalid_address);
  CHECK_THROWS_AS(memory.free(address + 4), invalid_address);
  CHECK_THROWS_AS(memory.allocate(985), out_of_memory);
  CHECK_THROWS_AS(memory.allocate(SIZE_MAX), out_of_memory);
  memory.register_host(&bytes[4], 4);
  CHECK_THROWS_AS(memory.register_host(bytes.data(), 5), invalid_address);
}

TEST_CASE("the host uses managed memory through its address") {
  test_kernel doubling("ld.u32 %result, [shared_with_host]; st.u32 [shared_with_host], 9;",
                       ".global .attribute(.managed) .u32 shared_with_host = 3;");
  auto* word =
      reinterpret_cast<std::uint32_t*>(doubling.module.variable("shared_with_host")->address);
  *word *= 2;
  CHECK(doubling.run(1) == words{6});
  CHECK(*word == 9);
}

TEST_CASE("the lanes of one generic access may each be in another space") {
  test_kernel scattered(R"(
    .shared .u32 in_shared; .local .u32 in_local;
    st.shared.u32 [in_shared], 10; st.local.u32 [in_local], %t; st.global.u32 [%data], 30;
    cvta.shared.u64 %rd0, in_shared;
    setp.eq.u32 %p0, %t, 1; @%p0 cvta.local.u64 %rd0, in_local;
    setp.eq.u32 %p0, %t, 2; @%p0 mov.u64 %rd0, %data;
    setp.eq.u32 %p0, %t, 3; @%p0 cvta.const.u64 %rd0, in_constant;
    setp.eq.u32 %p0, %t, 4; @%p0 cvta.local.u64 %rd0, in_local;
    ld.u32 %result, [%rd0];
    isspacep.local %p1, %rd0; @%p1 add.u32 %result, %result, 100;)",
                        ".const .u32 in_constant = 40;");
  CHECK(scattered.run(6) == words{10, 101, 30, 40, 104, 10});
}

TEST_CASE("a wild pointer is reported, and never touches the host's memory") {
  std::uint32_t on_the_host = 1;
  const std::string address = std::to_string(reinterpret_cast<std::uintptr_t>(&on_the_host));
  for (const std::string& pointer : {address, std::string("0"), std::string("-4")}) {
    const kernel_fault error = fault_of("mov.u64 %rd0, " + pointer + "; st.u32 [%rd0], 2;");
    CHECK(error.fault.kind == fault_kind::wild_pointer);
    CHECK(error.fault.lanes == all_lanes);
  }
  CHECK(on_the_host == 1);
}

TEST_CASE("an overrun names the line, the thread and the place") {
  const kernel_fault error =
      fault_of(".loc 1 9 0\n mad.wide.u32 %rd0, %t, 4, %data; ld.global.u32 %r0, [%rd0+904];");
  CHECK(error.fault.kind == fault_kind::out_of_bounds);
  CHECK(error.fault.lanes == 0xC0000000);
  CHECK_THAT(error.what(), ContainsSubstring("kernel.cu:9") &&
                               ContainsSubstring("thread (30,0,0)") &&
                               ContainsSubstring("byte 1024 of an allocation of 1024 bytes"));
}

TEST_CASE("every space has bounds, and every access an alignment") {
  const auto kind_of = [](const std::string& body) {
    return fault_of(".shared .u32 s[4]; .local .u32 l[4];" + body, ".const .u32 c;").fault.kind;
  };
  CHECK(kind_of("st.u32 [%data+-4], 1;") == fault_kind::out_of_bounds);
  CHECK(kind_of("st.shared.u32 [s+100000], 1;") == fault_kind::out_of_bounds);
  CHECK(kind_of("st.shared.u32 [s+-100000], 1;") == fault_kind::out_of_bounds);
  CHECK(kind_of("st.local.u32 [l+16], 1;") == fault_kind::out_of_bounds);
  CHECK(kind_of("ld.param.u64 %rd0, [data+8];") == fault_kind::out_of_bounds);
  CHECK(kind_of("ld.const.u32 %r0, [c+4];") == fault_kind::out_of_bounds);
  CHECK(kind_of("atom.add.u32 %r0, [%data+1024], 1;") == fault_kind::out_of_bounds);
  CHECK(kind_of("cp.async.ca.shared.global [s], [%data+1024], 4;") == fault_kind::out_of_bounds);
  CHECK(kind_of("ld.u32 %r0, [%data+2];") == fault_kind::misaligned);
  CHECK(kind_of("ld.v4.u32 {%r0, %r1, %r2, %r3}, [%data+8];") == fault_kind::misaligned);
  CHECK(kind_of("st.u32 [c], 1;") == fault_kind::read_only);
  CHECK(kind_of("st.param.u64 [data], 1;") == fault_kind::read_only);
}

TEST_CASE("the short cut for coalesced accesses moves what the full path moves") {
  // Words of both sizes go to shared memory and back one lane further, in the lanes of a mask.
  const auto outcome = [](lane_mask mask, bool followed) {
    test_kernel shift("shr.u32 %r0, " + std::to_string(mask) + R"(, %t;
      .shared .align 8 .b8 tile[512];
      and.b32 %r0, %r0, 1; setp.ne.u32 %p0, %r0, 0;
      mov.u32 %r1, tile; mad.lo.u32 %r2, %t, 4, %r1; mad.lo.u32 %r3, %t, 8, %r1;
      mad.wide.u32 %rd0, %t, 4, %data; mad.wide.u32 %rd1, %t, 8, %data;
      mov.b64 %rd2, {%t, %r2}; mov.u32 %r4, 7;
      @%p0 st.shared.u32 [%r2], %t; @%p0 st.shared.u64 [%r3+248], %rd2;
      @%p0 ld.shared.u32 %r4, [%r2+4]; @%p0 ld.shared.u64 %rd2, [%r3+256];
      @%p0 st.global.u32 [%rd0+4], %r4; @%p0 st.global.u64 [%rd1+768], %rd2;
      @%p0 ld.global.u32 %result, [%rd0];)");
    observer follower;
    if (followed) shift.device.add_observer(follower);
    std::pair<words, words> seen{shift.run(32), shift.data()};
    shift.device.remove_observer(follower);
    return seen;
  };
  CHECK(outcome(all_lanes, false).first == each_thread(32, [](std::uint32_t t) { return t; }));
  for (const lane_mask mask : {all_lanes, 1U, 0x80000000U, 0xFFFFFFF0U, 0x00FF0F30U}) {
    CHECK(outcome(mask, false) == outcome(mask, true));
  }
}

TEST_CASE("a coalesced access is checked like any other") {
  const auto fault_in = [](const std::string& access) {
    return fault_of(R"(mad.wide.u32 %rd0, %t, 4, %data; shl.b32 %r0, %t, 2;
      mov.u64 %rd1, table; mad.wide.u32 %rd1, %t, 4, %rd1;)" +
                        access,
                    ".const .u32 table[32];")
        .fault;
  };
  CHECK(fault_in("st.global.u32 [%rd0+900], 1;").lanes == lane_bit(31));
  CHECK(fault_in("st.global.u32 [%rd0+-4], 1;").lanes == lane_bit(0));
  CHECK(fault_in("st.shared.u32 [%r0+-4], 1;").kind == fault_kind::out_of_bounds);
  CHECK(fault_in("ld.shared.u32 %r1, [%r0+100000];").kind == fault_kind::out_of_bounds);
  CHECK(fault_in("ld.global.u32 %r1, [%rd0+2];").kind == fault_kind::misaligned);
  CHECK(fault_in("st.global.u32 [%rd1], 1;").kind == fault_kind::read_only);
}

TEST_CASE("shared arrays lie between red zones, and dynamic memory ends where the launch says") {
  test_kernel arrays(
      R"(
    .shared .u8 first[3]; .shared .align 8 .u8 second[8];
    st.shared.u32 [dynamic+60], 7; ld.shared.u32 %result, [same_dynamic+60];)",
      ".extern .shared .align 16 .b8 dynamic[]; .extern .shared .u32 same_dynamic[];");
  const std::vector<ptx_variable>& layout = arrays.kernel().shared_variables;
  CHECK(layout.at(1).offset >= layout[0].offset + 3 + shared_red_zone);
  CHECK(arrays.kernel().static_shared_bytes == 16);
  CHECK(arrays.run({.dynamic_shared_bytes = 64}) == words{7});
  CHECK_THROWS_WITH(arrays.run({.dynamic_shared_bytes = 60}),
                    ContainsSubstring("byte 60 of the shared array 'dynamic', which has 60 bytes"));
}

TEST_CASE("the shared memory that the driver reserves is zeroed for each block, and not counted") {
  test_kernel reserved(
      "mov.u32 %r0, %reserved_smem_offset_1; atom.shared.add.u32 %result, [%r0], 1;");
  CHECK(reserved.run(1, 20) == words(20, 0));
  CHECK(reserved.kernel().static_shared_bytes == 0);
}

TEST_CASE("an asynchronous copy fills what it does not read with zeros") {
  test_kernel copy(R"(
    .shared .align 16 .b8 tile[64];
    st.v2.u64 [%data], {-1, -1};
    mov.u32 %r0, tile; mad.lo.u32 %r0, %t, 16, %r0;
    mul.lo.u32 %r1, %t, 5;
    cp.async.cg.shared.global [%r0], [%data], 16, %r1;
    cp.async.wait_all;
    ld.shared.u32 %result, [%r0+4];)");
  CHECK(copy.run(3) == words{0, 0xFF, 0xFFFFFFFF});
}

TEST_CASE("an mbarrier waits for its arrivals and for a bulk copy") {
  test_kernel bulk(R"(
    .shared .align 16 .b8 tile[32]; .shared .u64 ready;
    setp.eq.u32 %p0, %t, 63;
    @%p0 mbarrier.init.shared.b64 [ready], 64;
    bar.sync 0;
    @!%p0 mbarrier.arrive.shared.b64 _, [ready];
    @%p0 mbarrier.arrive.expect_tx.shared.b64 _, [ready], 32;
    @!%p0 bra wait;
    st.u32 [%data+28], 77;
    cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [%data], 32, [ready];
    wait: mbarrier.try_wait.parity.shared.b64 %p1, [ready], 0;
    @!%p1 bra wait;
    ld.shared.u32 %result, [tile+28];)");
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    bulk.device.options().seed = seed;
    CHECK(bulk.run(64) == words(64, 77));
  }
}

TEST_CASE("a kernel's malloc and free work, and their misuse is a fault") {
  const std::string heap = R"(
    .extern .func (.param .b64 p) malloc(.param .b64 n); .extern .func free(.param .b64 p);)";
  const std::string allocate = R"({ .param .b64 n; .param .b64 p; st.param.b64 [n], 8;
    call (p), malloc, (n); ld.param.b64 %rd0, [p]; } st.u32 [%rd0], %t; ld.u32 %result, [%rd0];)";
  const std::string release = "{ .param .b64 p; st.param.b64 [p], %rd0; call free, (p); }";
  CHECK(test_kernel(allocate + release, heap).run(3) == words{0, 1, 2});
  CHECK(fault_of(allocate + release + "ld.u32 %r0, [%rd0];", heap).fault.kind ==
        fault_kind::use_after_free);
  CHECK_THAT(fault_of(allocate + release + release, heap).what(),
             ContainsSubstring("freed already"));
  CHECK_THAT(fault_of("mov.u64 %rd0, %data;" + release, heap).what(),
             ContainsSubstring("no malloc"));
}

}  // namespace scanlab::emulator::test

// The heap, the stack, and the static memory that ptxas allows.
#include "tests/emulator/machine/test_kernel.hpp"

namespace scanlab::emulator::test {

TEST_CASE("malloc gives null once the heap is full, and free makes room again") {
  const std::string heap = R"(
    .extern .func (.param .b64 p) malloc(.param .b64 n); .extern .func free(.param .b64 p);)";
  const std::string allocate = R"({ .param .b64 n; .param .b64 p; st.param.b64 [n], 0x900000;
    call (p), malloc, (n); ld.param.b64 %rd0, [p]; } set.ne.u32.u64 %result, %rd0, 0;
    and.b32 %result, %result, 1;)";
  const std::string release = "{ .param .b64 p; st.param.b64 [p], %rd0; call free, (p); }";
  test_kernel nine_mebibytes(allocate + release, heap);
  CHECK(nine_mebibytes.run(1) == words{0});
  nine_mebibytes.device.options().heap_limit = 20 << 20;
  CHECK(nine_mebibytes.run(3) == words{1, 1, 0});
  CHECK(nine_mebibytes.run(3) == words{1, 1, 0});
}

TEST_CASE("an aligned malloc takes any power of two") {
  test_kernel aligned(
      R"(mad.wide.u32 %rd1, %t, 1, 4096;
         { .param .b64 n; .param .b64 a; .param .b64 p; st.param.b64 [n], 8; st.param.b64 [a], %rd1;
           call (p), __cuda_syscall_aligned_malloc, (n, a); ld.param.b64 %rd0, [p]; }
         cvt.u32.u64 %r0, %rd0; rem.u32 %result, %r0, 4096;
         setp.eq.u64 %p0, %rd0, 0; @%p0 mov.u32 %result, 404;)",
      ".extern .func (.param .b64 p) __cuda_syscall_aligned_malloc(.param .b64 n, .param .b64 "
      "a);");
  CHECK(aligned.run(2) == words{0, 404});
}

TEST_CASE("recursion needs a stack for its local variables") {
  test_kernel fifty_deep("{ .param .b32 n; st.param.b32 [n], 50; call deep, (n); }", R"(
    .func deep(.param .b32 left) {
      .local .b8 pad[56]; .reg .b32 n; .reg .pred done;
      ld.param.b32 n, [left]; sub.u32 n, n, 1; setp.eq.u32 done, n, 0; @done ret;
      { .param .b32 next; st.param.b32 [next], n; call deep, (next); }
    })");
  fifty_deep.device.options().stack_limit = 2900;
  CHECK(fifty_deep.failure<kernel_fault>(1).fault.kind == fault_kind::stack_overflow);
  fifty_deep.device.options().stack_limit = 3200;
  CHECK_NOTHROW(fifty_deep.run(1));
}

TEST_CASE("calls that are not recursive get all the stack that they need") {
  CHECK_NOTHROW(test_kernel("call large;", ".func large() { .local .b8 pad[100000]; }").run(1));
}

TEST_CASE("a kernel with more static shared memory than ptxas allows is refused") {
  CHECK_NOTHROW(test_kernel(".shared .b8 a[49151]; .shared .align 16 .b8 b[1];").kernel());
  const std::string too_much = ".shared .b8 a[49152]; .shared .b8 b[1];";
  CHECK_THROWS_WITH(test_kernel(too_much).kernel(), ContainsSubstring("49153 bytes of static"));

  std::string for_hopper_alone = module_around(too_much);
  for_hopper_alone.insert(for_hopper_alone.find("sm_90") + 5, "a");
  CHECK_NOTHROW(machine().load_ptx(for_hopper_alone).kernel("test"));
}

TEST_CASE("all of a module's constants count towards its 64 KiB") {
  CHECK(test_kernel("", ".const .b32 a[16000]; .const .b8 b[1536];").kernel().constant_bytes ==
        65536);
  CHECK_THROWS_AS(test_kernel("", ".const .b32 a[16000]; .const .b8 b[1537];").kernel(),
                  bad_module);
}

}  // namespace scanlab::emulator::test

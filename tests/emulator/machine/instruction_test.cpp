// Instructions that the conformance test has no answers for, most of them newer than its H100.
// The expected values follow the PTX manual.
#include <bit>

#include "tests/emulator/machine/test_kernel.hpp"

namespace scanlab::emulator::test {
namespace {

constexpr std::uint32_t canonical_nan = 0x7FFFFFFF;

std::uint32_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }

std::uint32_t result_of(const std::string& body) { return test_kernel(body).run(1).front(); }

}  // namespace

TEST_CASE("lop3 also tests its result") {
  const auto truth = [](const std::string& lop3) {
    return test_kernel("setp.ge.u32 %p1, %t, 2;" + lop3 + "selp.u32 %result, 1, 0, %p0;").run(4);
  };
  CHECK(truth("lop3.and.b32 _|%p0, %t, 1, 1, 0x80, %p1;") == words{0, 0, 0, 1});
  CHECK(truth("lop3.or.b32 %r0|%p0, %t, 1, 1, 0x80, %p1;") == words{0, 1, 1, 1});
  CHECK(truth("lop3.or.b32 %r0|%p0, %t, 1, 1, 0x80, !%p1;") == words{1, 1, 0, 1});
  CHECK(result_of("lop3.or.b32 %result|%p0, 0xF0, 0xCC, 0xAA, 0x1A, %p1;") == 0x1A);
}

TEST_CASE("%tid is a vector of four, and the last is 0") {
  test_kernel digits(R"(mov.v4.u32 {%r0, %r1, %r2, %r3}, %tid; mov.u32 %r4, %ntid.w;
    mad.lo.u32 %result, %r1, 10, %r0; mad.lo.u32 %result, %r2, 100, %result;
    add.u32 %result, %result, %r3; add.u32 %result, %result, %r4;
    mad.lo.u32 %i, %r1, 2, %r0; mad.lo.u32 %i, %r2, 4, %i;)");
  CHECK(digits.run({.block = {2, 2, 2}}) == words{0, 1, 10, 11, 100, 101, 110, 111});
}

TEST_CASE("f32x2 works on each half") {
  const auto halves = [](const std::string& operation) {
    return test_kernel(R"(mov.b64 %rd0, {0f3FC00000, 0f3F800000}; // 1.5 and 1
                          mov.b64 %rd1, {0f40000000, 0f33000000}; // 2 and 2^-25
                       )" +
                       operation + R"(mov.b64 {%r0, %r1}, %rd2;
                          setp.eq.u32 %p0, %t, 0; selp.b32 %result, %r0, %r1, %p0;)")
        .run(2);
  };
  CHECK(halves("add.f32x2 %rd2, %rd0, %rd1;") == words{bits_of(3.5F), bits_of(1)});
  CHECK(halves("add.rp.f32x2 %rd2, %rd0, %rd1;") == words{bits_of(3.5F), bits_of(1) + 1});
  CHECK(halves("sub.rz.ftz.f32x2 %rd2, %rd0, %rd1;") == words{bits_of(-0.5F), bits_of(1) - 1});
  CHECK(halves("mul.f32x2 %rd2, %rd0, %rd1;") == words{bits_of(3), bits_of(0x1p-25F)});
  CHECK(halves("fma.rn.f32x2 %rd2, %rd0, %rd1, %rd1;") == words{bits_of(5), bits_of(0x1p-24F)});
}

TEST_CASE("min and max take three floats") {
  CHECK(result_of("max.f32 %result, 1.0, -4.0, 3.0;") == bits_of(3));
  CHECK(result_of("min.f32 %result, 1.0, 3.0, -4.0;") == bits_of(-4));
  CHECK(result_of("max.abs.f32 %result, 1.0, 3.0, -4.0;") == bits_of(4));
  CHECK(result_of("min.f32 %result, 1.0, 3.0, 0f7FC00000;") == bits_of(1));
  CHECK(result_of("min.NaN.f32 %result, 1.0, 3.0, 0f7FC00000;") == canonical_nan);
}

TEST_CASE("redux finds the least or the greatest float") {
  const auto of_lanes = [](const std::string& modifiers, std::uint32_t lanes) {
    return test_kernel(R"(cvt.rn.f32.u32 %f0, %t; sub.f32 %f0, %f0, 3.0; // -3, -2, NaN, 0, 1
                          setp.eq.u32 %p0, %t, 2; @%p0 mov.f32 %f0, 0f7FC00000;
                          redux.sync)" +
                       modifiers + ".f32 %result, %f0, -1;")
        .run(lanes)
        .back();
  };
  CHECK(of_lanes(".min", 5) == bits_of(-3));
  CHECK(of_lanes(".max", 5) == bits_of(1));
  CHECK(of_lanes(".max.abs", 5) == bits_of(3));
  CHECK(of_lanes(".min.abs", 1) == bits_of(3));
  CHECK(of_lanes(".max.NaN", 5) == canonical_nan);
}

TEST_CASE("st.bulk clears just its range of shared memory") {
  const auto clearing = [](const std::string& size) {
    return R"(.shared .align 8 .b32 tile[8]; mov.u32 %r0, tile; mad.lo.u32 %r0, %t, 4, %r0;
              st.shared.u32 [%r0], 7; bar.sync 0; setp.eq.u32 %p0, %t, 0; mov.u32 %r1, 16;
              @%p0 st.bulk.weak.shared::cta [tile+8], )" +
           size + ", 0; bar.sync 0; ld.shared.u32 %result, [%r0];";
  };
  CHECK(test_kernel(clearing("%r1")).run(8) == words{7, 7, 0, 0, 0, 0, 7, 7});
  CHECK(test_kernel(clearing("12")).failure<kernel_fault>(8).fault.kind ==
        fault_kind::illegal_instruction);
  CHECK(test_kernel(clearing("4096")).failure<kernel_fault>(8).fault.kind ==
        fault_kind::out_of_bounds);
}

}  // namespace scanlab::emulator::test

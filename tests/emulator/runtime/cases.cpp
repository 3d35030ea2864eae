// Cases of GoogleTest or Catch2 that assert nothing, so only the emulator can fail them.
#ifdef WITH_GOOGLE_TEST
#include <gtest/gtest.h>
#define CASE(name) TEST(cases, name)
#else
#include <catch2/catch_test_macros.hpp>
#define CASE(name) TEST_CASE(#name)
#endif

extern "C" void launch_writers(int threads, bool waits);

CASE(first_clean) { launch_writers(1, true); }
CASE(first_racy) { launch_writers(64, true); }
CASE(second_clean) { launch_writers(1, true); }
CASE(second_racy) { launch_writers(64, true); }
CASE(never_waits) { launch_writers(64, false); }
CASE(third_clean) { launch_writers(1, true); }

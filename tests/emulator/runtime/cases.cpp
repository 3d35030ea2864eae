// Cases of GoogleTest or Catch2 that assert nothing, so only the emulator can fail them.
#ifdef WITH_GOOGLE_TEST
#include <gtest/gtest.h>
#define CASE(name) TEST(cases, name)
#else
#include <catch2/catch_test_macros.hpp>
#define CASE(name) TEST_CASE(#name)
#endif

#include <cstdlib>

#include "verify/emulator/host/control.hpp"

extern "C" void launch_writers(int threads, bool waits);

#ifdef WITH_GOOGLE_TEST
// The one exception, which runs only when asked for.
CASE(DISABLED_wrong_answer) { ADD_FAILURE(); }
#endif
CASE(first_clean) { launch_writers(1, true); }
CASE(first_racy) { launch_writers(64, true); }
// As verify_* does, it takes its own fault, and must not be handed that of the case before.
CASE(expects_its_fault) {
  using namespace scanlab::emulator;
  if (!take_findings().empty()) std::abort();
  hold_findings();
  launch_writers(64, true);
  if (take_findings().size() != 1) std::abort();
}
CASE(second_clean) { launch_writers(1, true); }
CASE(second_racy) { launch_writers(64, true); }
CASE(third_racy) { launch_writers(64, true); }
CASE(never_waits) { launch_writers(64, false); }
CASE(third_clean) { launch_writers(1, true); }

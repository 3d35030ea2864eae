// libFuzzer's entry point. SCANLAB_FUZZ_TARGET names the target; fuzz.sh sets it.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.hpp"

namespace {

using namespace scanlab::fuzz;

const target& chosen_target() {
  const char* name = std::getenv("SCANLAB_FUZZ_TARGET");
  const auto* found = std::ranges::find(targets, name == nullptr ? "" : name, &target::name);
  require(found != targets.end(), "SCANLAB_FUZZ_TARGET names a target");
  return *found;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const target& chosen = chosen_target();
  chosen.attempt({reinterpret_cast<const char*>(data), size});
  return 0;
}

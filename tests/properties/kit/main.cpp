// Starts a program of properties, as the variables of docs/testing.md steer it.
#include <catch2/catch_session.hpp>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include "tests/properties/kit/for_all.hpp"
#include "verify/testing/detail/run_options.hpp"

int main(int argc, char** argv) {
  using namespace scanlab::testing;
  constexpr int cases = 40;
  constexpr int bad_usage = 2;
  try {
    // RapidCheck takes the last value of each key, so the user's own RC_PARAMS win.
    const run_options& run = run_options::of_this_run();
    const char* given = std::getenv("RC_PARAMS");
    const std::string params = "seed=" + std::to_string(run.seed) +
                               " max_success=" + std::to_string(cases * run.times) + " " +
                               (given != nullptr ? given : "");
    setenv("RC_PARAMS", params.c_str(), 1);

    std::vector<const char*> arguments(argv, argv + argc);
    if (!chosen_tier().empty()) arguments.push_back("~[tiers]");
    return Catch::Session().run(static_cast<int>(arguments.size()), arguments.data());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return bad_usage;
  }
}

// Turns the examination of a candidate into a Catch2 assertion.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#include <tuple>

#include "candidate.hpp"

namespace scanlab::detail::kit {

/// The line of the test that asked for a verification.
struct call_site {
  const char* file;
  int line;

  static constexpr call_site here(const char* file = __builtin_FILE(),
                                  int line = __builtin_LINE()) {
    return {file, line};
  }
};

inline void assert_holds(const candidate& who, const testing::options& limits, call_site site) {
  const examination result = examine(who, limits, Catch::getResultCapture().getCurrentTestName());
  INFO("called at " << site.file << ':' << site.line);
  switch (result.verdict) {
    case examination::outcome::passed:
      SUCCEED(result.title << " equals the reference");
      break;
    case examination::outcome::not_the_replayed_case:
      WARN(result.title << " is skipped: the replay token is for something else");
      break;
    case examination::outcome::failed:
      FAIL(result.title << " fails: see the report above");
  }
}

/// Holds the candidate that `make` builds for each of the domains to its reference.
template <class Make, class... Domains>
void verify_each(const std::tuple<Domains...>& domains, const testing::options& limits,
                 call_site site, Make make) {
  std::apply([&](const auto&... each) { (assert_holds(make(each), limits, site), ...); }, domains);
}

}  // namespace scanlab::detail::kit

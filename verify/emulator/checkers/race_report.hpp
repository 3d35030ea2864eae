// Works out what a race lacks (a barrier, a fence on one side, a wider scope, a wait) and says so.
#pragma once

#include "verify/emulator/checkers/access_sites.hpp"
#include "verify/emulator/checkers/code_flow.hpp"
#include "verify/emulator/checkers/finding.hpp"
#include "verify/emulator/checkers/flag_traffic.hpp"

namespace scanlab::emulator {

/// A race at the moment of its second access, which is that of `lane`.
struct race {
  const warp_view& warp;
  const memory_access& access;
  unsigned lane = 0;
  access_stamp first;
  access_stamp second;
  const access_sites& sites;
  const happens_before& order;
  const flag_traffic& flags;
  code_flow& flow;
};

/// Most faults are accesses that nothing orders. The last two are ordered, and still go wrong.
enum class race_cause : std::uint8_t { unordered, same_value, read_only_cache, no_proxy_fence };

/// The thread that made one of the two accesses.
thread_id thread_of(const race& found, access_stamp stamp);
finding explain(const race& found, race_cause cause);

}  // namespace scanlab::emulator

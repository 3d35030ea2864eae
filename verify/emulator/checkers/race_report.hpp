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

finding explain(const race& found);
finding explain_same_value(const race& found);

}  // namespace scanlab::emulator

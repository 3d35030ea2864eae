#include "verify/emulator/checkers/suite.hpp"

#include <algorithm>
#include <deque>
#include <iterator>
#include <utility>

#include "verify/emulator/checkers/bounds_checker.hpp"
#include "verify/emulator/checkers/failure_reporter.hpp"
#include "verify/emulator/checkers/kernel_counter.hpp"
#include "verify/emulator/checkers/race_checker.hpp"
#include "verify/emulator/checkers/sync_checker.hpp"
#include "verify/emulator/checkers/text.hpp"
#include "verify/emulator/checkers/unset_checker.hpp"
#include "verify/emulator/machine/machine.hpp"

namespace scanlab::emulator {

/// The checkers that follow one launch. Launches that overlap need a set each.
struct launch_checkers final : observer {
  launch_checkers(finding_log& findings, unset_memory& memory)
      : log(findings), unset(log, stale, memory) {}

  [[nodiscard]] bool follows_threads() const override { return false; }
  void on_launch_begin(const launch_view& /*launch*/) override { in_use = true; }
  void on_launch_end(const launch_view& /*launch*/, bool /*completed*/) override { in_use = false; }

  bool in_use = false;
  finding_log& log;
  bounds_checker bounds{log};
  happens_before order;
  stale_reads stale{log, order};
  race_checker races{log, order, stale};
  unset_checker unset;
  sync_checker syncs{log};
  kernel_counter counter;
};

struct checker_suite::parts {
  explicit parts(machine& observed) : device(observed) { sets.emplace_back(log, unset); }

  void attach(std::vector<observer*> wanted) {
    if (wanted == attached) return;
    for (observer* listener : attached) device.remove_observer(*listener);
    attached = std::move(wanted);
    for (observer* listener : attached) device.add_observer(*listener);
  }

  machine& device;
  check_settings settings;
  std::vector<observer*> attached;

  finding_log log;
  failure_reporter failures{log, device.memory()};
  unset_memory unset;
  std::deque<launch_checkers> sets;
};

checker_suite::checker_suite(machine& device, check_settings settings)
    : parts_(std::make_unique<parts>(device)) {
  configure(std::move(settings));
}

checker_suite::~checker_suite() { parts_->attach({}); }

void checker_suite::configure(check_settings settings) {
  parts_->log.set_replay(settings.replay);
  if (!settings.checks) parts_->sets.front().unset.forget_memory();
  for (launch_checkers& set : parts_->sets) set.stale.restart_draws();
  parts_->settings = std::move(settings);
  attach_idle_checkers();
}

void checker_suite::attach_idle_checkers() {
  parts& all = *parts_;
  const check_settings& settings = all.settings;
  const auto idle = std::ranges::find(all.sets, false, &launch_checkers::in_use);
  launch_checkers& set = idle != all.sets.end() ? *idle : all.sets.emplace_back(all.log, all.unset);
  std::vector<observer*> wanted{&set, &all.log, &all.failures, &set.bounds};
  if (settings.checks) {
    // The order matters: each of the first four asks those before it about the current event.
    wanted.insert(wanted.end(), {&set.order, &set.stale, &set.races, &set.unset, &set.syncs});
  }
  if (settings.counters) wanted.push_back(&set.counter);
  all.attach(std::move(wanted));
  all.log.leave_launch();

  set.bounds.enable(settings.checks);
  set.stale.enable(settings.stale_reads, settings.stale);
  set.races.set_strict_volatile(settings.strict_volatile);
}

finding_log& checker_suite::log() { return parts_->log; }

const check_settings& checker_suite::settings() const { return parts_->settings; }

void checker_suite::require_set(std::uint64_t address, std::size_t bytes, std::string_view name,
                                item_layout items) {
  if (bytes == 0) return;
  const device_allocation* allocation = parts_->device.memory().find(address);
  if (allocation == nullptr || !allocation->holds(address, bytes)) {
    throw invalid_address(formatted("the result {} ({} bytes at {:#x}) lies in no one allocation",
                                    name, bytes, address));
  }
  if (!parts_->settings.checks) return;
  parts_->sets.front().unset.require_set(*allocation, address - allocation->address, bytes, name,
                                         items);
}

std::span<const finding> checker_suite::findings() const { return parts_->log.findings(); }

std::size_t checker_suite::fault_count() const {
  return std::ranges::count_if(findings(), &finding::fails);
}

std::vector<finding> checker_suite::take_findings() { return parts_->log.take(); }

std::vector<kernel_counters> checker_suite::take_counters() {
  std::vector<kernel_counters> all;
  for (launch_checkers& set : parts_->sets) {
    std::ranges::move(set.counter.take(), std::back_inserter(all));
  }
  return all;
}

}  // namespace scanlab::emulator

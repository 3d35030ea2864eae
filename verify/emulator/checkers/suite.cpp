#include "verify/emulator/checkers/suite.hpp"

#include <algorithm>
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

struct checker_suite::parts {
  explicit parts(machine& observed) : device(observed) {}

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
  bounds_checker bounds{log};
  happens_before order;
  stale_reads stale{order};
  race_checker races{log, order, stale};
  unset_checker unset{log, stale};
  sync_checker syncs{log};
  kernel_counter counter;
};

checker_suite::checker_suite(machine& device, check_settings settings)
    : parts_(std::make_unique<parts>(device)) {
  configure(std::move(settings));
}

checker_suite::~checker_suite() { parts_->attach({}); }

void checker_suite::configure(check_settings settings) {
  parts& all = *parts_;
  std::vector<observer*> wanted{&all.log, &all.failures, &all.bounds};
  if (settings.checks) {
    // The order matters: each of the first four asks those before it about the current event.
    wanted.insert(wanted.end(), {&all.order, &all.stale, &all.races, &all.unset, &all.syncs});
  } else {
    all.unset.forget_memory();
  }
  if (settings.counters) wanted.push_back(&all.counter);
  all.attach(std::move(wanted));

  all.bounds.enable(settings.checks);
  all.stale.enable(settings.stale_reads);
  all.races.set_strict_volatile(settings.strict_volatile);
  all.log.set_replay(settings.replay);
  all.settings = std::move(settings);
}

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
  parts_->unset.require_set(*allocation, address - allocation->address, bytes, name, items);
}

std::span<const finding> checker_suite::findings() const { return parts_->log.findings(); }

std::size_t checker_suite::fault_count() const {
  return std::ranges::count_if(findings(), is_fault, &finding::kind);
}

std::vector<finding> checker_suite::take_findings() { return parts_->log.take(); }

std::vector<kernel_counters> checker_suite::take_counters() { return parts_->counter.take(); }

}  // namespace scanlab::emulator

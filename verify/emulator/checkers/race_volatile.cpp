#include "verify/emulator/checkers/race_volatile.hpp"

namespace scanlab::emulator {
namespace {

bool is_volatile_store(const access_site& site) {
  return site.is_volatile() && site.kind == access_kind::store;
}

bool reads_volatile_data(const race& found, const access_site& site) {
  if (!site.is_volatile() || site.kind != access_kind::load) return false;
  const value_use use = found.flow.use_of(*site.instruction);
  return use.used && !use.is_flag;
}

/// A flag that was set after the first access, and that the second thread has seen.
std::optional<flag_signal> flag_seen_between(const race& found) {
  const std::optional<flag_signal> signal =
      found.flags.signal_after(found.first, found.warp, found.lane);
  const bool counts =
      signal && signal->reached && found.flow.use_of(*found.sites[signal->read].instruction).tested;
  return counts ? signal : std::nullopt;
}

/// The first thread went on to give back a lock, or to set a flag, and the second waited for that.
bool take_turns(const race& found) {
  if (found.order.awaits_fence(found.first, found.warp)) return true;
  const std::optional<flag_signal> signal = flag_seen_between(found);
  if (!signal || signal->write.thread() != found.first.thread()) return false;
  // An atomic whose result is used takes a ticket or a slot. It hands nothing over.
  return !found.flow.use_of(*found.sites[signal->write].instruction).used;
}

/// Without line information, two stores may be copies of one that the compiler made.
bool are_two_statements(const access_site& a, const access_site& b) {
  if (a.kind != b.kind) return true;
  return a.instruction->location != nullptr && b.instruction->location != nullptr &&
         where(*a.instruction) != where(*b.instruction);
}

}  // namespace

bool misuses_volatile(const race& found, std::uint64_t location) {
  if (found.flags.is_flag(found.warp, location)) return false;
  const access_site& first = found.sites[found.first];
  const access_site& second = found.sites[found.second];
  if (!found.first.writes()) return reads_volatile_data(found, first) && is_volatile_store(second);
  if (!found.second.writes()) {
    // A look at a counter that atomics keep is harmless, unless a flag says that it is final.
    return reads_volatile_data(found, second) &&
           (is_volatile_store(first) || found.order.awaits_fence(found.first, found.warp) ||
            flag_seen_between(found));
  }
  // Threads that all run `*winner = me` mean that any of them will do.
  return (is_volatile_store(first) || is_volatile_store(second)) &&
         (take_turns(found) || are_two_statements(first, second));
}

}  // namespace scanlab::emulator

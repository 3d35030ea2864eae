#include "verify/emulator/checkers/finding.hpp"

#include <algorithm>

#include "verify/emulator/machine/support.hpp"

namespace scanlab::emulator {
namespace {

struct kind_words {
  std::string_view name;
  std::string_view title;
};

kind_words words_of(finding_kind kind) {
  using enum finding_kind;
  switch (kind) {
    case missing_barrier:
      return {"missing-barrier", "race: a barrier is missing"};
    case warp_lockstep:
      return {"warp-lockstep", "race: a warp is assumed to run in lockstep"};
    case race_between_blocks:
      return {"race-between-blocks", "race between blocks"};
    case missing_release:
      return {"missing-release", "race: a flag is set with no fence before it"};
    case missing_acquire:
      return {"missing-acquire", "race: a flag is read with no fence after it"};
    case scope_too_small:
      return {"scope-too-small", "race: a scope is too small"};
    case missing_wait:
      return {"missing-wait", "race with an asynchronous copy"};
    case missing_proxy_fence:
      return {"missing-proxy-fence", "race: a bulk copy lacks its proxy fence"};
    case read_only_data_written:
      return {"read-only-data-written", "data that is read as read-only is also written"};
    case race_between_streams:
      return {"race-between-streams", "race between streams"};
    case race_with_host:
      return {"race-with-host", "race between the host and the GPU"};
    case conflicting_writes:
      return {"conflicting-writes", "race: threads write to one place"};
    case mixed_atomic_access:
      return {"mixed-atomic-access", "race: only one side is atomic"};
    case out_of_bounds:
      return {"out-of-bounds", "access out of bounds"};
    case misaligned:
      return {"misaligned", "misaligned access"};
    case use_after_free:
      return {"use-after-free", "use of freed memory"};
    case host_pointer:
      return {"host-pointer", "host pointer in a kernel"};
    case wild_pointer:
      return {"wild-pointer", "null or wild pointer"};
    case unset_branch:
      return {"unset-branch", "an unset value decides a branch"};
    case unset_address:
      return {"unset-address", "an unset value forms an address"};
    case unset_result:
      return {"unset-result", "an unset value reaches the result"};
    case unset_printed:
      return {"unset-printed", "an unset value is printed"};
    case division_by_zero:
      return {"division-by-zero", "the result of a division by zero is used"};
    case divergent_barrier:
      return {"divergent-barrier", "a barrier that not all threads reach"};
    case wrong_warp_mask:
      return {"wrong-warp-mask", "a warp mask names the wrong lanes"};
    case hang:
      return {"hang", "the kernel hangs"};
    case launch_order:
      return {"launch-order", "the kernel depends on launch order"};
    case failed_assertion:
      return {"failed-assertion", "an assertion fails"};
    case trap:
      return {"trap", "the kernel aborts"};
    case ignored_error:
      return {"ignored-error", "a call fails, and the program never asks"};
    case leak:
      return {"leak", "memory is never freed"};
    case same_value_writes:
      return {"same-value-writes", "threads write one value to one place"};
    case stale_read:
      return {"stale-read", "the emulator gave a load an old value"};
    case unset_copied:
      return {"unset-copied", "unset bytes are copied to the host"};
  }
  return {};
}

}  // namespace

std::string_view name_of(finding_kind kind) { return words_of(kind).name; }

std::string_view title_of(finding_kind kind) { return words_of(kind).title; }

bool is_fault(finding_kind kind) { return kind < finding_kind::same_value_writes; }

const source_place& main_place(const finding& found) {
  for (const finding_step& step : found.steps) {
    if (!step.place.file.empty() && !is_library_header(step.place.file)) return step.place;
  }
  if (found.host_call) return *found.host_call;
  static const auto& nowhere = *new source_place;  // Reports are made after static objects end.
  return found.steps.empty() ? nowhere : found.steps.front().place;
}

std::string fold_key(const finding& found) {
  std::vector<std::string> places;
  for (const finding_step& step : found.steps) {
    const source_place& place = step.place;
    places.push_back(place.file + ':' + std::to_string(place.line) + place.library +
                     (place.file.empty() ? found.kernel + place.text : ""));
  }
  if (is_race(found.kind) && !places.empty()) places = {places.front(), places.back()};
  // Which of two accesses came first is the schedule's choice.
  std::ranges::sort(places);
  std::string key(is_race(found.kind) ? "race" : name_of(found.kind));
  if (found.memory) key += found.memory->space;
  for (const std::string& place : places) key += '\n' + place;
  return key;
}

std::string identity_of(const finding& found) {
  return hex(
      std::hash<std::string>{}(std::string(name_of(found.kind)) + found.kernel + fold_key(found)));
}

}  // namespace scanlab::emulator

// What a checker reports: one fault, with everything that a reader needs to understand and mend it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace scanlab::emulator {

enum class finding_kind {
  // Races. One pair of lines may race in several ways, between lanes and between warps, say. The
  // kind that is later in this list then speaks for all, since its mend is the one that is needed.
  warp_lockstep,
  missing_barrier,
  race_between_blocks,
  conflicting_writes,
  mixed_atomic_access,
  missing_acquire,
  missing_release,
  scope_too_small,
  missing_proxy_fence,
  read_only_data_written,
  missing_wait,
  // Races between the operations of a program: its launches, copies, fills and frees, and the host.
  race_between_streams,
  race_with_host,
  // Addresses.
  out_of_bounds,
  misaligned,
  use_after_free,
  host_pointer,
  wild_pointer,
  // Unset values, by where they did harm.
  unset_branch,
  unset_address,
  unset_result,
  unset_printed,
  division_by_zero,
  // Control.
  divergent_barrier,
  wrong_warp_mask,
  hang,
  launch_order,
  failed_assertion,
  trap,
  ignored_error,
  // Notes: worth a look, but no fault.
  same_value_writes,
  unset_copied,
  stale_read,
  leak,
};
inline constexpr finding_kind last_kind = finding_kind::leak;

/// The kind's stable name in JSON, such as "missing-barrier".
std::string_view name_of(finding_kind kind);
/// The kind in plain words.
std::string_view title_of(finding_kind kind);
/// False for a note, which fails no run.
bool is_fault(finding_kind kind);
constexpr bool is_race(finding_kind kind) { return kind <= finding_kind::missing_wait; }

/// A line of the user's code. The file is empty if the program was built without -lineinfo.
struct source_place {
  std::string file;
  std::uint32_t line = 0;
  std::string text;     ///< The line itself, if the file can be read.
  std::string library;  ///< "file:line" inside CUB or libcu++, if the code was inlined from there.
};

/// A thread's blockIdx and threadIdx.
struct thread_position {
  std::array<std::uint32_t, 3> block{};
  std::array<std::uint32_t, 3> thread{};
};

/// One step of a finding's story: who did what, and where.
struct finding_step {
  std::optional<thread_position> who;  ///< Nobody: the host.
  std::string action;                  ///< Such as "writes tile[3]".
  source_place place;
};

/// The memory that a finding is about.
struct memory_place {
  std::string space;       ///< "global", "shared", "local" or "constant".
  std::string array;       ///< The variable's name, or "buffer2" for the second allocation.
  std::int64_t index = 0;  ///< In items of the access's size.
  std::uint32_t item_bytes = 1;
  std::uint64_t array_bytes = 0;
  std::uint64_t address = 0;
  source_place allocated;  ///< The host's line that allocated it, if that is known.
};

/// One operation in the picture of a race between streams.
struct timeline_bar {
  std::string lane;  ///< "the host", or a stream.
  std::string label;
  source_place place;
  std::vector<std::size_t> follows;  ///< The earlier bars, in other lanes, that it waits for.
  bool races = false;                ///< True of two bars.
};

struct finding {
  finding_kind kind{};
  std::string kernel;
  std::optional<memory_place> memory;
  std::vector<finding_step> steps;        ///< In the order in which they happened.
  std::optional<source_place> host_call;  ///< The launch, where no step has a line of the user's.
  std::vector<timeline_bar> timeline;     ///< In the order of the host's calls.
  std::string why;
  std::string mend;
  std::string replay;
  std::uint64_t count = 1;   ///< Repeats at the same lines fold into one finding.
  std::string suppression;   ///< A line that would suppress it.
  bool is_promoted = false;  ///< A note that --fail-on names.

  [[nodiscard]] bool fails() const { return is_fault(kind) || is_promoted; }
};

/// The first of its lines that is the user's own, if any is.
const source_place& main_place(const finding& found);

/// Findings with the same key are repeats: of one kind or all races, and at the same lines.
std::string fold_key(const finding& found);
/// A short text that is the same for a repeat in the same kernel, in any process.
std::string identity_of(const finding& found);

}  // namespace scanlab::emulator

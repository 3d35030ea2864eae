// The reads that have brought unset values in, and the reports that name them. An unset value may
// do its harm many instructions or launches later, so each carries the number of its read.
// The result of a division by zero is followed in the same way, with the division as its read.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "verify/emulator/checkers/finding.hpp"
#include "verify/emulator/checkers/unset_bytes.hpp"
#include "verify/emulator/observer.hpp"

namespace scanlab::emulator {

class unset_origins {
 public:
  unset_origins();

  void begin_launch(const ptx_kernel& kernel);

  // Each instruction has one number, and is described by its first unset read in the latest launch.
  std::uint16_t of_read(const warp_view& warp, const memory_access& access, unsigned lane,
                        bool stale, bool rests_on_pattern);
  std::uint16_t of_division(const warp_view& warp, const ptx_instruction& division, unsigned lane);
  std::uint16_t of_shuffle(const warp_view& warp, const warp_collective& shuffle, unsigned lane);

  [[nodiscard]] bool is_library_scratch(const unset_part& value) const {
    return origins_[value.origin].library_scratch;
  }

  [[nodiscard]] bool is_from_division(const unset_part& value) const {
    return origins_[value.origin].why == cause::division;
  }
  [[nodiscard]] bool rests_on_pattern(const unset_part& value) const {
    return origins_[value.origin].rests_on_pattern;
  }

  /// The story from the read to `harm`. Any harm from a division by zero is of that one kind.
  [[nodiscard]] finding explain(finding_kind kind, const unset_part& value,
                                finding_step harm) const;

 private:
  enum class cause : std::uint8_t {
    unknown,
    global,
    shared,
    local,
    stale,
    shuffle,
    host_visible,
    division
  };

  struct origin {
    cause why = cause::unknown;
    std::string kernel;
    finding_step read;
    std::optional<memory_place> memory;
    bool library_scratch = false;
    bool rests_on_pattern = false;
  };

  std::uint16_t enter(const ptx_instruction& instruction, origin described);

  const ptx_kernel* kernel_ = nullptr;
  std::vector<origin> origins_;
  std::map<std::pair<std::string, std::size_t>, std::uint16_t> by_kernel_and_index_;
  std::unordered_map<const ptx_instruction*, std::uint16_t> in_this_launch_;
};

}  // namespace scanlab::emulator

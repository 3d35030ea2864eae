// A kernel ready to run: its own code and that of every function it can call, in one array, with
// the layout of its parameters, shared memory and stack frames.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "verify/emulator/machine/instruction.hpp"

namespace scanlab::emulator {

struct dimensions {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  [[nodiscard]] std::uint64_t count() const { return std::uint64_t{x} * y * z; }
  /// The coordinates of the `linear`-th point, with x running fastest.
  [[nodiscard]] dimensions point(std::uint64_t linear) const {
    return {static_cast<std::uint32_t>(linear % x), static_cast<std::uint32_t>(linear / x % y),
            static_cast<std::uint32_t>(linear / x / y)};
  }
  bool operator==(const dimensions&) const = default;
};

/// A named range of the parameters, of shared memory, or of a stack frame.
struct ptx_variable {
  std::string name;  ///< As in the PTX, so mangled.
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  bool zeroed = false;  ///< The shared memory that the driver reserves starts as zeros.
};

/// Every function has registers of its own, and a frame on each thread's stack in local memory.
/// A frame starts with the result and the arguments: the caller writes them just past its own
/// frame, so `ld.param` and `st.param` in a call are plain accesses to local memory.
struct ptx_function {
  std::string name;
  std::uint32_t entry = 0;  ///< Its code is [entry, end) of `ptx_kernel::code`.
  std::uint32_t end = 0;
  std::uint32_t argument_bytes = 0;  ///< The part of the frame that the caller can see.
  std::uint32_t frame_bytes = 0;
  std::uint32_t outgoing_bytes = 0;  ///< The most that one of its calls puts past its frame.
  std::uint64_t address = 0;         ///< What a pointer to it holds.
  std::vector<ptx_variable> locals;  ///< Offsets from the start of the frame.
  std::vector<ptx_operand> registers;
  /// It may be entered again before it returns, so a call saves `registers` and a return restores
  /// them.
  bool recursive = false;
};

/// A loop in which a thread may be waiting for another.
struct spin_loop {
  /// The registers that carry over from one round to the next and affect what it does.
  std::vector<ptx_operand> state;
  std::uint32_t last_rank = 0;  ///< Its instructions have the ranks from its first one's to this.
  bool polls = false;           ///< It has a synchronising load or an atomic.
};

/// The bytes left unused before, between and after shared arrays. It is a multiple of the 128
/// bytes that the banks span.
inline constexpr std::uint32_t shared_red_zone = 1024;

struct ptx_kernel {
  std::string name;           ///< Mangled; see `demangle`.
  unsigned architecture = 0;  ///< 75 for compute_75.

  std::vector<ptx_variable> parameters;
  std::uint32_t parameter_bytes = 0;

  std::vector<ptx_variable> shared_variables;  ///< The static ones, by rising offset.
  std::uint32_t static_shared_bytes = 0;       ///< As a GPU counts them: with no red zones.
  std::uint32_t dynamic_shared_offset = 0;
  std::string dynamic_shared_name;  ///< Of an `extern __shared__` array, if one is used.

  std::uint32_t constant_bytes = 0;  ///< Of all the `__constant__` variables of its module.

  std::uint32_t max_threads = 0;       ///< From `__launch_bounds__`; 0 if there are none.
  dimensions required_block{0, 0, 0};  ///< From `.reqntid`; zeros if there is none.
  std::uint32_t local_bytes = 0;       ///< The kernel's own local variables, for each thread.
  std::uint32_t stack_bytes = 0;       ///< The deepest chain of frames, without recursion.
  std::uint32_t register_rows = 0;     ///< A row is 4 bytes for each lane.

  std::deque<ptx_function> functions;  ///< The kernel itself comes first.
  std::vector<ptx_instruction> code;
  std::vector<ptx_operand> operands;  ///< What the instructions' spans point into.
  std::vector<spin_loop> spin_loops;
  std::vector<std::string> refusals;  ///< What is unsupported, for each such instruction.
  /// By an instruction's rank, how often a warp ran it. Empty unless the machine counts lines.
  mutable std::vector<std::uint64_t> runs;

  [[nodiscard]] std::size_t index_of(const ptx_instruction& instruction) const {
    return static_cast<std::size_t>(&instruction - code.data());
  }
};

/// The C++ name behind a mangled one; any other name comes back as it is.
std::string demangle(const std::string& name);

}  // namespace scanlab::emulator

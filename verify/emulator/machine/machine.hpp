// The emulated GPU: memory, modules and launches.
// It runs on the calling thread, and only one thread may use it at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "verify/emulator/machine/errors.hpp"
#include "verify/emulator/machine/launch.hpp"
#include "verify/emulator/machine/line_counts.hpp"
#include "verify/emulator/machine/memory.hpp"
#include "verify/emulator/machine/options.hpp"

namespace scanlab::emulator {

class observer;
class schedule_strategy;
class module_image;
class block_pool;

/// What a multiprocessor of a compute capability can hold.
struct device_limits {
  std::uint32_t threads_per_multiprocessor = 0;
  std::uint32_t blocks_per_multiprocessor = 0;
  std::uint32_t shared_per_multiprocessor = 0;
  std::uint32_t shared_per_block = 0;  ///< With the opt-in; the runtime enforces the 48 KiB.
  std::uint32_t reserved_shared_per_block = 0;
};

device_limits limits_of(unsigned architecture);

/// One translation unit's device code. Nothing is decompressed or parsed until it is asked for, and
/// a kernel is decoded only when it is named. Any member may throw bad_module or no_ptx. Each
/// follows `machine_options::architecture`: every PTX image has kernels and variables of its own.
class ptx_module {
 public:
  ptx_module(const machine_options& options, device_memory& memory,
             std::span<const std::byte> fat_binary);
  ptx_module(const machine_options& options, device_memory& memory, std::string ptx);
  ptx_module(const ptx_module&) = delete;
  ptx_module& operator=(const ptx_module&) = delete;
  ~ptx_module();

  /// By mangled name; null if there is none.
  const ptx_kernel* kernel(std::string_view name);
  /// A `__device__`, `__constant__` or `__managed__` variable; null if there is none.
  const device_allocation* variable(std::string_view name);
  std::vector<std::string> kernel_names();
  /// Frees the variables, so that they have their initial values when next used, and forgets the
  /// decoded kernels.
  void reset();

  /// For separate compilation: what this module only declares is looked for in these. They are in
  /// the linker's order, and it is one of them. Call before anything else.
  void link_with(std::vector<ptx_module*> parts) { parts_ = std::move(parts); }

  /// Adds how often each line ran since the last call. It reads no PTX.
  void take_line_counts(line_counts& counts);
  /// Enters every line that has code. It parses all the PTX.
  void list_lines(line_counts& counts);
  /// The same for equal PTX. It is quick, as it unpacks nothing.
  [[nodiscard]] std::size_t digest() const;

 private:
  module_image& image();
  std::vector<module_image*> linked_images();

  const machine_options& options_;
  device_memory& memory_;
  std::span<const std::byte> fat_binary_;
  std::string ptx_;
  std::vector<ptx_module*> parts_;
  std::map<std::size_t, std::unique_ptr<module_image>> images_;  ///< By offset in the fat binary.
  module_image* current_ = nullptr;
  unsigned current_architecture_ = 0;
};

/// A launch that may be set aside while it waits. To destroy one that has not finished ends it.
class running_launch {
 public:
  running_launch() = default;
  running_launch(const running_launch&) = delete;
  running_launch& operator=(const running_launch&) = delete;
  virtual ~running_launch() = default;

  /// Unless it may pause, it finishes or throws, as `machine::launch` does.
  virtual launch_progress advance(bool may_pause) = 0;
  [[nodiscard]] virtual std::uint64_t steps() const = 0;
};

class machine {
 public:
  explicit machine(const machine_options& initial = {});
  machine(const machine&) = delete;
  machine& operator=(const machine&) = delete;
  ~machine();

  /// May be changed between launches.
  machine_options& options() { return options_; }
  device_memory& memory() { return memory_; }

  /// `header` is the fat binary itself, not its wrapper. It is not read yet, and must outlive the
  /// module. Give `size` where it is known: without it, the header's own figure is trusted.
  ptx_module& load_fat_binary(const void* header, std::size_t size = SIZE_MAX);
  ptx_module& load_ptx(std::string text);
  void unload(const ptx_module& module);
  [[nodiscard]] std::span<const std::unique_ptr<ptx_module>> modules() const { return modules_; }

  /// Runs the whole grid. `parameters` is laid out as `ptx_kernel::parameters` says. Throws
  /// invalid_launch before anything runs, or kernel_fault, kernel_hang, step_limit_reached or
  /// unsupported. Returns the number of warp instructions run.
  std::uint64_t launch(const ptx_kernel& kernel, const launch_shape& shape,
                       std::span<const std::byte> parameters);

  /// The same, a piece at a time. The launch keeps the observers that the machine has now, followed
  /// by its `own`. Those, and the parameters, must outlive it.
  std::unique_ptr<running_launch> start(const ptx_kernel& kernel, const launch_shape& shape,
                                        std::span<const std::byte> parameters,
                                        std::span<observer* const> own = {});

  /// How many such blocks are resident on one multiprocessor; 0 if one does not fit.
  [[nodiscard]] std::uint32_t occupancy(const ptx_kernel& kernel, std::uint32_t block_threads,
                                        std::size_t dynamic_shared_bytes) const;

  /// Observers are not owned. They hear of each event in the order in which they were added.
  void add_observer(observer& listener);
  void remove_observer(observer& listener);
  /// Overrides `machine_options::schedule` until it is called with null. The strategy is not owned.
  void set_strategy(schedule_strategy* strategy) { strategy_ = strategy; }
  /// Where the text of a kernel's printf goes; by default, to the C library's stdout.
  void set_printer(std::function<void(std::string_view)> printer) { printer_ = std::move(printer); }

 private:
  class launch_run;

  [[nodiscard]] std::uint32_t resident_blocks(const ptx_kernel& kernel,
                                              const launch_shape& shape) const;

  machine_options options_;
  std::vector<observer*> observers_;
  device_memory memory_;
  std::vector<std::unique_ptr<ptx_module>> modules_;
  std::unique_ptr<block_pool> blocks_;
  schedule_strategy* strategy_ = nullptr;
  std::uint64_t launches_ = 0;
  std::uint64_t clock_ = 0;  ///< Where the last launch left it.
  std::function<void(std::string_view)> printer_;
};

}  // namespace scanlab::emulator

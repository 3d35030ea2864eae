// One PTX text, and what has been made of it so far. Variables are allocated, and kernels decoded,
// when they are first named.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "verify/emulator/machine/kernel.hpp"
#include "verify/emulator/machine/memory.hpp"
#include "verify/emulator/machine/support.hpp"
#include "verify/emulator/ptx/syntax.hpp"

namespace scanlab::emulator {

class module_image {
 public:
  module_image(device_memory& memory, std::string text);
  module_image(const module_image&) = delete;
  module_image& operator=(const module_image&) = delete;

  [[nodiscard]] const ptx::module_outline& outline() const { return outline_; }

  /// Makes it one of the parts of a separately compiled program, which it asks for when it first
  /// needs another's function or variable.
  void link(std::size_t place, std::function<std::vector<module_image*>()> find_parts);
  /// Only itself, unless it is linked.
  const std::vector<module_image*>& parts();

  // What a name in this module stands for. The definition may be in another part.
  const ptx::function* function(std::string_view name);
  const ptx::declaration* declaration(std::string_view name);
  module_image& home_of(const ptx::function& function);
  u64 address_of(const ptx::function& function);

  const ptx_kernel* kernel(std::string_view name);
  /// Those that have been asked for. One that failed to decode is null.
  [[nodiscard]] const auto& kernels() const { return kernels_; }
  /// One in global or constant memory; null if there is none.
  const device_allocation* variable(std::string_view name);
  void free_variables();

  /// The value once for each lane, in words of 4 or 8 bytes.
  const std::byte* constant_row(u64 value, bool wide);
  const source_location* add_location(const ptx::location& place, const source_location* caller);

 private:
  const device_allocation& allocate(const ptx::declaration& declared,
                                    std::vector<const ptx::declaration*>& uninitialised);
  void initialise(const ptx::declaration& declared,
                  std::vector<const ptx::declaration*>& uninitialised);
  [[nodiscard]] const ptx::declaration* stored_variable(std::string_view name) const;
  [[nodiscard]] const ptx::function* own_function(std::string_view name) const;
  [[nodiscard]] const ptx::declaration* own_declaration(std::string_view name) const;
  module_image& home_of_variable(std::string_view name);

  device_memory& memory_;
  std::string text_;
  ptx::module_outline outline_;
  std::size_t place_ = 0;  ///< Among the parts.
  std::function<std::vector<module_image*>()> find_parts_;
  std::vector<module_image*> parts_;
  std::map<std::string_view, std::unique_ptr<ptx_kernel>> kernels_;
  std::map<std::string_view, const device_allocation*> variables_;
  std::map<u32, per_lane<u32>> narrow_constants_;
  std::map<u64, per_lane<u64>> wide_constants_;
  std::deque<source_location> locations_;
};

}  // namespace scanlab::emulator

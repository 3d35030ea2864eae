// Objects that a program names by an opaque handle: streams, events, graphs, libraries.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "verify/emulator/runtime/error.hpp"

namespace scanlab::emulator::runtime {

/// A handle is a number that is never used twice, so a stale one is an error and not a crash.
template <typename Handle, typename Object, cudaError_t Unknown = cudaErrorInvalidResourceHandle>
class handle_table {
 public:
  Handle add(Object object) {
    const auto handle = reinterpret_cast<Handle>(next_++);
    objects_.emplace(handle, std::move(object));
    return handle;
  }

  Object& at(Handle handle) {
    const auto found = objects_.find(handle);
    require(found != objects_.end(), Unknown, "the handle was never created, or is destroyed");
    return found->second;
  }

  void remove(Handle handle) {
    at(handle);
    objects_.erase(handle);
  }

  [[nodiscard]] bool contains(Handle handle) const { return objects_.contains(handle); }
  [[nodiscard]] std::size_t size() const { return objects_.size(); }
  void clear() { objects_.clear(); }

 private:
  std::map<Handle, Object> objects_;
  std::uintptr_t next_ = 0x100;  // Small numbers name the default streams.
};

}  // namespace scanlab::emulator::runtime

#include <scanlab/testing/detail/guarded_memory.hpp>

#include <algorithm>
#include <utility>

#include <scanlab/testing/detail/require.hpp>
#include "verify/emulator/host/control.hpp"

namespace scanlab::detail::kit {
namespace {

constexpr std::size_t guard_bytes = 256;
constexpr std::size_t vector_bytes = 16;

}  // namespace

untyped_span guarded_memory::input(std::string name, const items& values) {
  return allocate(std::move(name), values, false);
}

untyped_span guarded_memory::in_out(std::string name, const items& values) {
  return allocate(std::move(name), values, true);
}

untyped_span guarded_memory::output(std::string name, const item_type& type, std::size_t size) {
  items poisoned(type, size);
  std::fill(poisoned.at(0), poisoned.at(size), poison);
  return allocate(std::move(name), poisoned, true);
}

untyped_span guarded_memory::allocate(std::string name, const items& values, bool is_writable) {
  const item_type& type = values.type();
  // An empty output needs an address of its own, so it always has them.
  const bool has_guards = layout_.has_guard_zones || values.size() == 0;
  const std::size_t guard = is_writable && has_guards ? guard_bytes : 0;
  // A third of the arrays of a skewed call stay aligned, as kernels look at each by itself.
  const std::uint64_t random = random_at(layout_.skew, allocations_.size());
  const bool is_skewed = layout_.skew != 0 && random % 3 != 0;
  const std::size_t begin = guard + (is_skewed ? random * type.alignment % vector_bytes : 0);
  const std::size_t end = begin + values.bytes().size();

  allocation& made = allocations_.emplace_back(std::move(name), &type, is_writable, begin, end);
  made.before.assign(end + guard, poison);
  std::ranges::copy(values.bytes(), made.before.data() + begin);
  made.after = made.before;
  if (layout_.where == memory::device) made.device = device_array<std::byte>(made.before.size());
  std::byte* base = layout_.where == memory::host ? made.after.data() : made.device.data();
  made.array = {base + begin, values.size()};
  return made.array;
}

void guarded_memory::upload() {
  for (allocation& each : allocations_) {
    if (each.before.empty()) continue;
    check_cuda(cudaMemcpy(each.device.data(), each.before.data(), each.before.size(),
                          cudaMemcpyHostToDevice),
               "copying an argument to the device");
  }
}

void guarded_memory::download() {
  for (allocation& each : allocations_) {
    if (each.before.empty()) continue;
    if (each.is_writable && each.end > each.begin) {
      emulator::require_set(each.array.data, each.end - each.begin, each.name, each.type->size,
                            each.type->are_equal != nullptr);
    }
    check_cuda(cudaMemcpy(each.after.data(), each.device.data(), each.after.size(),
                          cudaMemcpyDeviceToHost),
               "copying an argument back");
  }
}

void guarded_memory::require_only_outputs_written() const {
  for (const allocation& each : allocations_) {
    each.require_unchanged(0, each.is_writable ? each.begin : each.end);
    each.require_unchanged(each.end, each.after.size());
  }
}

void guarded_memory::allocation::require_unchanged(std::size_t from, std::size_t to) const {
  const std::byte* first = after.data();
  const std::byte* changed = std::mismatch(first + from, first + to, before.data() + from).first;
  if (changed == first + to) return;
  const auto offset = changed - (first + begin);
  const auto size = static_cast<std::ptrdiff_t>(type->size);
  const auto index = offset >= 0 ? offset / size : (offset + 1) / size - 1;
  throw violation(name + "[" + std::to_string(index) + "] was written, and should not have been");
}

const guarded_memory::allocation& guarded_memory::allocation_of(untyped_span array) const {
  for (const allocation& each : allocations_) {
    if (each.is_writable && each.array.data == array.data) return each;
  }
  throw std::logic_error("this array is no output");
}

items guarded_memory::read(untyped_span array) const { return read(array, array.size); }

items guarded_memory::read(untyped_span array, std::size_t count) const {
  const allocation& source = allocation_of(array);
  items result(*source.type, std::min(count, array.size));
  std::copy_n(source.after.data() + source.begin, result.bytes().size(), result.at(0));
  source.require_unchanged(source.begin + result.bytes().size(), source.end);
  return result;
}

}  // namespace scanlab::detail::kit

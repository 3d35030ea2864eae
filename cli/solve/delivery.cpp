#include "cli/solve/delivery.hpp"

#include <cstdint>

#include "cli/solve/device_column.hpp"
#include "verify/emulator/host/control.hpp"

namespace scanlab::cli {
namespace {

/// `kind` is for a GPU tier. The CPU tier must work with no CUDA at all.
void copy_for(memory tier, void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  if (tier == memory::device) return copy_bytes(to, from, bytes, kind);
  if (bytes > 0) std::memcpy(to, from, bytes);
}

}  // namespace

delivery delivery::to_host() {
  delivery made;
  made.kept_ = std::make_shared<std::vector<std::vector<std::byte>>>();
  return made;
}

void delivery::keep(memory where, std::initializer_list<raw_array> arrays) const {
  kept_->clear();
  for (const raw_array& each : arrays) {
    if (where == memory::device && each.bytes > 0) {
      emulator::require_set(each.data, each.bytes, "the result");
    }
    copy_for(where, kept_->emplace_back(each.bytes).data(), each.data, each.bytes,
             cudaMemcpyDeviceToHost);
  }
}

void delivery::pack(memory where, std::initializer_list<raw_array> arrays, untyped_span output,
                    std::size_t* count) {
  constexpr std::uint32_t zero = 0;
  std::size_t bytes = 0;
  for (const raw_array& each : arrays) bytes += each.bytes;
  const std::size_t items = (bytes + sizeof zero - 1) / sizeof zero;
  if (items > output.size) throw data_error(data_fault::output_too_short, items);

  auto* to = static_cast<std::byte*>(output.data);
  for (const raw_array& each : arrays) {
    copy_for(where, to, each.data, each.bytes, cudaMemcpyDeviceToDevice);
    to += each.bytes;
  }
  copy_for(where, to, &zero, items * sizeof zero - bytes, cudaMemcpyHostToDevice);
  copy_for(where, count, &items, sizeof items, cudaMemcpyHostToDevice);
}

}  // namespace scanlab::cli

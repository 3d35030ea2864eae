// Copies and fills. Every form is a box of rows; a plain copy is a box of one row.
#include <cstring>
#include <optional>

#include "verify/emulator/checkers/finding_log.hpp"
#include "verify/emulator/order/order_report.hpp"
#include "verify/emulator/runtime/context.hpp"

namespace scanlab::emulator::runtime {
namespace {

/// One end of a copy.
struct rows {
  device_address start = 0;
  std::size_t pitch = 0;       ///< Bytes from a row to the next.
  std::size_t slice_rows = 0;  ///< Rows from a slice to the next.

  [[nodiscard]] device_address row(std::size_t y, std::size_t z) const {
    return start + (z * slice_rows + y) * pitch;
  }
};

enum class waiting : bool { no, yes };

rows rows_at(const void* start, std::size_t pitch = 0) { return {address_of(start), pitch}; }

rows rows_at(const cudaPitchedPtr& volume, const cudaPos& corner = {}) {
  const rows whole{address_of(volume.ptr), volume.pitch, volume.ysize};
  return {whole.row(corner.y, corner.z) + corner.x, whole.pitch, whole.slice_rows};
}

bool is_empty(const cudaExtent& box) { return box.width == 0 || box.height == 0 || box.depth == 0; }

template <typename Action>
void for_each_row(const cudaExtent& box, Action action) {
  for (std::size_t z = 0; z < box.depth; ++z) {
    for (std::size_t y = 0; y < box.height; ++y) action(y, z);
  }
}

[[noreturn]] void refuse(const char* role, const std::string& problem) {
  throw cuda_error(cudaErrorInvalidValue, std::string("the ") + role + " " + problem);
}

std::size_t bytes_spanned(const rows& end, const cudaExtent& box) {
  return end.row(box.height - 1, box.depth - 1) - end.start + box.width;
}

/// Checks one end, and returns its allocation, or null for pageable memory. As in the real runtime,
/// the address decides where the memory is; the direction only rules out pageable memory.
const device_allocation* check_end(context& state, const rows& end, const cudaExtent& box,
                                   bool must_be_known, const char* role) {
  if (end.start == 0) refuse(role, "is null");
  const device_allocation* found = state.memory().nearest(end.start);
  // Memory that was registered is the host's own, and so are the bytes around it.
  if (found != nullptr && found->kind == allocation_kind::registered &&
      (found->freed() || !found->holds(end.start, 1))) {
    found = nullptr;
  }
  if (found == nullptr) {
    if (must_be_known) refuse(role, "is not device memory");
    return nullptr;
  }
  if (found->freed()) refuse(role, "is already freed");
  const std::size_t bytes = bytes_spanned(end, box);
  if (!found->holds(end.start, bytes)) {
    refuse(role, "takes " + std::to_string(bytes) + " bytes from offset " +
                     std::to_string(static_cast<std::int64_t>(end.start - found->address)) +
                     " of an allocation of " + std::to_string(found->size));
  }
  return found;
}

/// Runs a copy or a fill, which adds each row to its footprint if it is given one.
task_body moving_bytes(context& state, std::function<void(task_footprint*)> move) {
  return [&state, move = std::move(move)](const task_ptr& about) {
    if (state.device.fault != cudaSuccess) return nullptr;
    std::optional<task_footprint> touched;
    if (state.work.needs_footprint(*about)) touched.emplace(about);
    try {
      move(touched ? &*touched : nullptr);
    } catch (const cuda_error& error) {
      // The call was in order, but the memory has been freed since.
      state.device.fault = cudaErrorIllegalAddress;
      state.checkers.log().add(
          {.kind = finding_kind::use_after_free,
           .steps = {{.action = "a copy or a fill runs", .place = line_of(*about)}},
           .why = std::string("By then ") + error.what() + ".",
           .mend = "Free the memory only after all the work that uses it."});
    }
    if (touched) state.work.check(*touched);
    return nullptr;
  };
}

void copy_now(context& state, const rows& to, const rows& from, const cudaExtent& box,
              task_footprint* touched) {
  const device_allocation* target = check_end(state, to, box, false, "destination");
  const device_allocation* source = check_end(state, from, box, false, "source");
  for_each_row(box, [&](std::size_t y, std::size_t z) {
    const device_address into = to.row(y, z);
    const device_address out_of = from.row(y, z);
    if (touched && target) touched->add(*target, into, box.width, use::write);
    if (touched && source) touched->add(*source, out_of, box.width, use::read);
    if (target && source) {
      state.memory().copy(into, out_of, box.width);
    } else if (target) {
      state.memory().write(into, {reinterpret_cast<const std::byte*>(out_of), box.width});
    } else if (source) {
      state.memory().read({reinterpret_cast<std::byte*>(into), box.width}, out_of);
    } else {
      std::memmove(reinterpret_cast<void*>(into), reinterpret_cast<void*>(out_of), box.width);
    }
  });
}

/// What the host knows when the call returns is in "API synchronization behavior", in the manual of
/// CUDA's runtime.
void copy(context& state, const rows& to, rows from, const cudaExtent& box,
          cudaMemcpyKind direction, cudaStream_t stream, waiting waits) {
  require(static_cast<unsigned>(direction) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  if (is_empty(box)) return;
  const bool between_devices = direction == cudaMemcpyDeviceToDevice;
  const device_allocation* target = check_end(
      state, to, box, between_devices || direction == cudaMemcpyHostToDevice, "destination");
  const device_allocation* source =
      check_end(state, from, box, between_devices || direction == cudaMemcpyDeviceToHost, "source");
  if (waits == waiting::yes) state.streams.forbid_capture(stream);
  const bool is_captured = state.streams.capture_for_work(stream) != nullptr;

  const auto is_on_host = [](const device_allocation* end) {
    return end == nullptr || (end->host_visible() && end->kind != allocation_kind::managed);
  };
  const auto is_shared = [](const device_allocation* end) { return end && end->host_visible(); };
  const bool returns_when_done =
      target == nullptr || (is_on_host(target) && is_on_host(source)) ||
      (waits == waiting::yes && (is_shared(target) || is_shared(source)));
  const bool is_staged = source == nullptr && !returns_when_done && !is_captured;

  // The program may change pageable memory as soon as the call returns.
  constexpr std::size_t most_staged = std::size_t{64} << 10;
  std::shared_ptr<std::vector<std::byte>> staging;
  if (is_staged && waits == waiting::yes) state.work.wait_for(state.streams.clock_of(stream));
  if (is_staged && bytes_spanned(from, box) <= most_staged) {
    const auto* first = reinterpret_cast<const std::byte*>(from.start);
    staging = std::make_shared<std::vector<std::byte>>(first, first + bytes_spanned(from, box));
    from.start = address_of(staging->data());
  }
  const auto move = [&state, to, from, box, staging](task_footprint* touched) {
    copy_now(state, to, from, box, touched);
  };
  abi::task_load load;
  if (is_on_host(source) != is_on_host(target)) {
    load = {is_on_host(source) ? abi::engine::upload : abi::engine::download,
            box.width * box.height * box.depth};
  }
  state.streams.submit(stream, task_operation(state, cudaGraphNodeTypeMemcpy,
                                              is_staged ? task_kind::staged_copy : task_kind::copy,
                                              moving_bytes(state, move), load));
  if (is_staged && !staging) state.work.finish(state.streams.clock_of(stream));
  if (returns_when_done && !is_captured) state.work.wait_for(state.streams.clock_of(stream));
}

void require_pitches(const rows& to, const rows& from, std::size_t width) {
  require(width <= to.pitch && width <= from.pitch, cudaErrorInvalidPitchValue,
          "a row is wider than the pitch");
}

call_body copy_1d(void* to, const void* from, std::size_t size, cudaMemcpyKind direction,
                  cudaStream_t stream, waiting waits) {
  return [=](context& state) {
    copy(state, rows_at(to), rows_at(from), {size, 1, 1}, direction, stream, waits);
  };
}

call_body copy_box(const rows& to, const rows& from, const cudaExtent& box,
                   cudaMemcpyKind direction, cudaStream_t stream, waiting waits) {
  return [=](context& state) {
    require_pitches(to, from, box.width);
    copy(state, to, from, box, direction, stream, waits);
  };
}

call_body copy_3d(const cudaMemcpy3DParms* request, cudaStream_t stream, waiting waits) {
  return [=](context& state) {
    const cudaMemcpy3DParms& box = deref(request);
    copy_box(rows_at(box.dstPtr, box.dstPos), rows_at(box.srcPtr, box.srcPos), box.extent, box.kind,
             stream, waits)(state);
  };
}

void* symbol_range(context& state, const void* symbol, std::size_t offset, std::size_t size) {
  const device_allocation& variable = find_symbol(state, symbol);
  require(offset <= variable.size && size <= variable.size - offset, cudaErrorInvalidValue,
          "the copy runs past the end of the variable");
  return static_cast<std::byte*>(pointer_to(variable)) + offset;
}

call_body copy_to_symbol(const void* symbol, const void* from, std::size_t size, std::size_t offset,
                         cudaMemcpyKind direction, cudaStream_t stream, waiting waits) {
  return [=](context& state) {
    void* to = symbol_range(state, symbol, offset, size);
    require(direction != cudaMemcpyHostToHost && direction != cudaMemcpyDeviceToHost,
            cudaErrorInvalidMemcpyDirection);
    copy_1d(to, from, size, direction, stream, waits)(state);
  };
}

call_body copy_from_symbol(void* to, const void* symbol, std::size_t size, std::size_t offset,
                           cudaMemcpyKind direction, cudaStream_t stream, waiting waits) {
  return [=](context& state) {
    const void* from = symbol_range(state, symbol, offset, size);
    require(direction != cudaMemcpyHostToHost && direction != cudaMemcpyHostToDevice,
            cudaErrorInvalidMemcpyDirection);
    copy_1d(to, from, size, direction, stream, waits)(state);
  };
}

call_body fill(const rows& to, int value, const cudaExtent& box, cudaStream_t stream,
               waiting waits) {
  return [=](context& state) {
    if (is_empty(box)) return;
    require(box.height * box.depth == 1 || box.width <= to.pitch);
    const bool is_shared = check_end(state, to, box, true, "destination")->host_visible();
    const auto move = [=, &state](task_footprint* touched) {
      const device_allocation& target = *check_end(state, to, box, true, "destination");
      for_each_row(box, [&](std::size_t y, std::size_t z) {
        if (touched) touched->add(target, to.row(y, z), box.width, use::write);
        state.memory().fill(to.row(y, z), static_cast<std::byte>(value), box.width);
      });
    };
    state.streams.submit(stream, task_operation(state, cudaGraphNodeTypeMemset, task_kind::fill,
                                                moving_bytes(state, move)));
    if (waits == waiting::yes && is_shared && state.streams.capture_of(stream) == nullptr)
      state.work.wait_for(state.streams.clock_of(stream));
  };
}

}  // namespace

extern "C" {

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t size, cudaMemcpyKind direction) {
  return device_call(copy_1d(to, from, size, direction, nullptr, waiting::yes));
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t size, cudaMemcpyKind direction,
                            cudaStream_t stream) {
  return device_call(copy_1d(to, from, size, direction, stream, waiting::no));
}

cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t width, std::size_t height, cudaMemcpyKind direction) {
  return device_call(copy_box(rows_at(to, to_pitch), rows_at(from, from_pitch), {width, height, 1},
                              direction, nullptr, waiting::yes));
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                              std::size_t from_pitch, std::size_t width, std::size_t height,
                              cudaMemcpyKind direction, cudaStream_t stream) {
  return device_call(copy_box(rows_at(to, to_pitch), rows_at(from, from_pitch), {width, height, 1},
                              direction, stream, waiting::no));
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* request) {
  return device_call(copy_3d(request, nullptr, waiting::yes));
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* request, cudaStream_t stream) {
  return device_call(copy_3d(request, stream, waiting::no));
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t size,
                               std::size_t offset, cudaMemcpyKind direction) {
  return device_call(copy_to_symbol(symbol, from, size, offset, direction, nullptr, waiting::yes));
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, std::size_t size,
                                    std::size_t offset, cudaMemcpyKind direction,
                                    cudaStream_t stream) {
  return device_call(copy_to_symbol(symbol, from, size, offset, direction, stream, waiting::no));
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t size, std::size_t offset,
                                 cudaMemcpyKind direction) {
  return device_call(copy_from_symbol(to, symbol, size, offset, direction, nullptr, waiting::yes));
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, std::size_t size,
                                      std::size_t offset, cudaMemcpyKind direction,
                                      cudaStream_t stream) {
  return device_call(copy_from_symbol(to, symbol, size, offset, direction, stream, waiting::no));
}

cudaError_t cudaMemset(void* to, int value, std::size_t size) {
  return device_call(fill(rows_at(to), value, {size, 1, 1}, nullptr, waiting::yes));
}

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t size, cudaStream_t stream) {
  return device_call(fill(rows_at(to), value, {size, 1, 1}, stream, waiting::no));
}

cudaError_t cudaMemset2D(void* to, std::size_t pitch, int value, std::size_t width,
                         std::size_t height) {
  return device_call(fill(rows_at(to, pitch), value, {width, height, 1}, nullptr, waiting::yes));
}

cudaError_t cudaMemset2DAsync(void* to, std::size_t pitch, int value, std::size_t width,
                              std::size_t height, cudaStream_t stream) {
  return device_call(fill(rows_at(to, pitch), value, {width, height, 1}, stream, waiting::no));
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent box) {
  return device_call(fill(rows_at(to), value, box, nullptr, waiting::yes));
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent box, cudaStream_t stream) {
  return device_call(fill(rows_at(to), value, box, stream, waiting::no));
}

}  // extern "C"
}  // namespace scanlab::emulator::runtime

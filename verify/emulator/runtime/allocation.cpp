// Allocation: plain, pitched, pinned, managed and stream-ordered.
#include "verify/emulator/runtime/context.hpp"

namespace scanlab::emulator::runtime {
namespace {

/// A request beyond this would fail on a GPU too, so its failure is no limit of the emulator.
constexpr std::size_t largest_gpu_bytes = std::size_t{256} << 30;

/// All pools are one: an allocation is never reused, so a pool has nothing to keep.
cudaMemPool_t the_pool() { return reinterpret_cast<cudaMemPool_t>(1); }

void* allocate(context& state, std::size_t size, allocation_kind kind) {
  if (size == 0) return nullptr;
  try {
    return pointer_to(state.memory().allocate(size, kind));
  } catch (const out_of_memory& error) {
    if (size <= largest_gpu_bytes) announce(verdict::memory_limit);
    throw cuda_error(cudaErrorMemoryAllocation, error.what());
  }
}

void allocate_now(context& state, void** pointer, std::size_t size, allocation_kind kind) {
  deref(pointer) = nullptr;
  state.streams.forbid_strict_capture();
  *pointer = allocate(state, size, kind);
}

/// The allocation that starts exactly here.
const device_allocation& allocation_at(context& state, const void* pointer) {
  const device_allocation* found = state.memory().nearest(address_of(pointer));
  require(found != nullptr && found->address == address_of(pointer) && !is_variable(*found),
          cudaErrorInvalidValue, "no allocation starts at this pointer");
  require(!found->freed(), cudaErrorInvalidValue, "the memory is already freed");
  return *found;
}

bool is_host_memory(const device_allocation& allocation) {
  return allocation.kind == allocation_kind::pinned ||
         allocation.kind == allocation_kind::registered;
}

void free_device_memory(context& state, const void* pointer) {
  if (pointer == nullptr || state.device.graph_memory.erase(pointer) != 0) return;
  require(!is_host_memory(allocation_at(state, pointer)), cudaErrorInvalidValue,
          "this is pinned host memory; free it with cudaFreeHost");
  state.memory().free(address_of(pointer));
}

/// A graph's allocation has one address in every replay, so it is made during the capture.
operation allocation_node(context& state, void* pointer) {
  const std::shared_ptr<void> owner(pointer, [&state](void* start) {
    if (state.memory().find(address_of(start))) state.memory().free(address_of(start));
  });
  return {cudaGraphNodeTypeMemAlloc,
          [&state, owner] { state.device.graph_memory[owner.get()] = owner; }};
}

void require_managed(context& state, const void* pointer, std::size_t size) {
  const device_allocation* found = state.memory().find(address_of(pointer));
  require(found != nullptr && found->kind == allocation_kind::managed &&
              found->holds(address_of(pointer), size),
          cudaErrorInvalidValue, "the range is not managed memory");
}

cudaMemoryType type_of(const device_allocation& allocation) {
  if (is_host_memory(allocation)) return cudaMemoryTypeHost;
  return allocation.host_visible() ? cudaMemoryTypeManaged : cudaMemoryTypeDevice;
}

std::size_t product(std::size_t a, std::size_t b) {
  require(b == 0 || a <= SIZE_MAX / b, cudaErrorMemoryAllocation);
  return a * b;
}

std::size_t pitch_for(std::size_t width) {
  return product(width / pitch_alignment + (width % pitch_alignment != 0), pitch_alignment);
}

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** pointer, std::size_t size) {
  return device_call(
      [&](context& state) { allocate_now(state, pointer, size, allocation_kind::device); });
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t width,
                            std::size_t height) {
  return device_call([&](context& state) {
    deref(pitch) = pitch_for(width);
    allocate_now(state, pointer, product(*pitch, height), allocation_kind::device);
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* volume, cudaExtent extent) {
  return device_call([&](context& state) {
    deref(volume) = {nullptr, pitch_for(extent.width), extent.width, extent.height};
    allocate_now(state, &volume->ptr, product(volume->pitch, product(extent.height, extent.depth)),
                 allocation_kind::device);
  });
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t size, unsigned flags) {
  return device_call([&](context& state) {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    allocate_now(state, pointer, size, allocation_kind::managed);
  });
}

cudaError_t cudaFree(void* pointer) {
  return device_call([&](context& state) {
    state.streams.forbid_strict_capture();
    state.report.flush_kernel_output();
    free_device_memory(state, pointer);
  });
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t size, unsigned flags) {
  constexpr unsigned known =
      cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
  return device_call([&](context& state) {
    require((flags & ~known) == 0);
    allocate_now(state, pointer, size, allocation_kind::pinned);
  });
}

cudaError_t cudaMallocHost(void** pointer, std::size_t size) {
  return cudaHostAlloc(pointer, size, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void* pointer) {
  return device_call([&](context& state) {
    state.streams.forbid_strict_capture();
    if (pointer == nullptr) return;
    require(allocation_at(state, pointer).kind == allocation_kind::pinned, cudaErrorInvalidValue,
            "this is not pinned host memory");
    state.memory().free(address_of(pointer));
  });
}

cudaError_t cudaHostRegister(void* pointer, std::size_t size, unsigned /*flags*/) {
  return device_call([&](context& state) {
    require(pointer != nullptr && size > 0);
    try {
      state.memory().register_host(pointer, size);
    } catch (const invalid_address& error) {
      throw cuda_error(cudaErrorHostMemoryAlreadyRegistered, error.what());
    }
  });
}

cudaError_t cudaHostUnregister(void* pointer) {
  return device_call([&](context& state) {
    const device_allocation* found = state.memory().find(address_of(pointer));
    require(found != nullptr && found->kind == allocation_kind::registered,
            cudaErrorHostMemoryNotRegistered);
    state.memory().free(address_of(pointer));
  });
}

cudaError_t cudaHostGetDevicePointer(void** device_pointer, void* host_pointer, unsigned flags) {
  return device_call([&](context& state) {
    const device_allocation* found = state.memory().find(address_of(host_pointer));
    require(flags == 0 && found != nullptr && found->host_visible());
    deref(device_pointer) = host_pointer;
  });
}

cudaError_t cudaMallocAsync(void** pointer, std::size_t size, cudaStream_t stream) {
  return device_call([&](context& state) {
    deref(pointer) = nullptr;
    const bool captured = state.streams.capture_for_work(stream) != nullptr;
    *pointer = allocate(state, size, allocation_kind::device);
    if (captured && size > 0) state.streams.submit(stream, allocation_node(state, *pointer));
  });
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, std::size_t size, cudaMemPool_t /*pool*/,
                                    cudaStream_t stream) {
  return cudaMallocAsync(pointer, size, stream);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
  return device_call([&](context& state) {
    if (pointer == nullptr) return;
    state.streams.submit(stream, {cudaGraphNodeTypeMemFree,
                                  [&state, pointer] { free_device_memory(state, pointer); }});
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return device_call([&](context&) {
    require_device(device);
    deref(pool) = the_pool();
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return cudaDeviceGetDefaultMemPool(pool, device);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return device_call([&](context&) {
    if (deref(properties).location.type != cudaMemLocationTypeDevice) {
      throw unsupported("the emulator does not support cudaMemPoolCreate for host memory");
    }
    require_device(properties->location.id);
    deref(pool) = the_pool();
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return device_call([&](context&) { require(pool == the_pool()); });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, std::size_t /*bytes_to_keep*/) {
  return device_call([&](context&) { require(pool == the_pool()); });
}

/// Every attribute that can be set is a hint about reuse.
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr /*hint*/, void* value) {
  return device_call([&](context&) { require(pool == the_pool() && value != nullptr); });
}

cudaError_t cudaMemPrefetchAsync(const void* pointer, std::size_t size, cudaMemLocation /*to*/,
                                 unsigned /*flags*/, cudaStream_t stream) {
  return device_call([&](context& state) {
    state.streams.resolve(stream);
    require_managed(state, pointer, size);
  });
}

cudaError_t cudaMemAdvise(const void* pointer, std::size_t size, cudaMemoryAdvise /*advice*/,
                          cudaMemLocation /*location*/) {
  return device_call([&](context& state) { require_managed(state, pointer, size); });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, std::size_t size,
                                     unsigned flags) {
  return cudaMemPrefetchAsync(pointer, size, {}, flags, stream);
}

cudaError_t cudaMemGetInfo(std::size_t* available, std::size_t* total) {
  return device_call([&](context& state) {
    const std::size_t capacity = state.gpu.options().memory_capacity;
    if (total != nullptr) *total = capacity;
    if (available != nullptr) *available = capacity - state.memory().bytes_in_use();
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
  return device_call([&](context& state) {
    const device_allocation* found = state.memory().find(address_of(pointer));
    void* same = const_cast<void*>(pointer);
    if (found == nullptr) {
      deref(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
    } else {
      deref(attributes) = {type_of(*found), 0, same, found->host_visible() ? same : nullptr};
    }
  });
}

}  // extern "C"
}  // namespace scanlab::emulator::runtime

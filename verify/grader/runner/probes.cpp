#include "verify/grader/runner/probes.hpp"

#include <dlfcn.h>

#include <array>
#include <stdexcept>

#include "verify/emulator/host/hold_abi.hpp"

namespace scanlab::grader {
namespace {

const emulator::abi::hold_v1& hold_table() {
  const void* table = dlsym(RTLD_DEFAULT, emulator::abi::hold_symbol);
  if (table == nullptr) throw std::runtime_error("this emulator cannot hold a block back");
  return *static_cast<const emulator::abi::hold_v1*>(table);
}

}  // namespace

void begin_hold(const void* device_address) { hold_table().begin(device_address); }

std::string end_hold() { return hold_table().end(); }

void read_operations(cudaLibrary_t kernels, void* host_code, outcome& result) {
  void* address = nullptr;
  if (host_code == nullptr) {
    cudaLibraryGetGlobal(&address, nullptr, kernels, "lab_operations");
  } else if (void* symbol_of = dlsym(host_code, "lab_operations_symbol")) {
    cudaGetSymbolAddress(&address, reinterpret_cast<const void* (*)()>(symbol_of)());
  }
  if (address == nullptr) return;
  std::array<std::uint64_t, 2> counts{};
  cudaMemcpy(counts.data(), address, sizeof counts, cudaMemcpyDeviceToHost);
  result.operations = counts[0];
  result.thread_operations = counts[1];
}

}  // namespace scanlab::grader

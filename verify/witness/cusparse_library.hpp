// cuSPARSE, loaded on first use. It is optional and large, so no program is linked against it.
#pragma once

#include <cusparse.h>
#include <dlfcn.h>

#include <string>

#include <scanlab/core/error.hpp>

namespace scanlab::detail::witness {

/// Calls the library's function `name`, whose type is `Function`, and throws if it fails.
template <class Function, class... Arguments>
void call_cusparse(const char* name, Arguments... arguments) {
  static const std::string file = "libcusparse.so." + std::to_string(CUSPARSE_VER_MAJOR);
  static void* const library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  auto* function = reinterpret_cast<Function*>(library ? dlsym(library, name) : nullptr);
  if (!function) throw unavailable_error("cuSPARSE is not installed: " + file + " did not load");
  const cusparseStatus_t status = function(arguments...);
  if (status != CUSPARSE_STATUS_SUCCESS) {
    throw unavailable_error(std::string(name) + " failed with cuSPARSE status " +
                            std::to_string(status));
  }
}

/// Checked against the header's declaration, but looked up by name when it is called.
#define SCANLAB_CUSPARSE(name, ...) call_cusparse<decltype(name)>(#name, __VA_ARGS__)

/// This thread's handle. Making one takes milliseconds, so it is kept.
inline cusparseHandle_t cusparse_handle() {
  // cuSPARSE talks to the driver and ships no PTX for the emulator to run.
  static const bool has_driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) != nullptr;
  if (!has_driver) throw unavailable_error("cuSPARSE runs on a GPU only");
  thread_local cusparseHandle_t handle = nullptr;
  if (!handle) SCANLAB_CUSPARSE(cusparseCreate, &handle);
  return handle;
}

}  // namespace scanlab::detail::witness

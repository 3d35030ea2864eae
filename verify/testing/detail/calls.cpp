#include <scanlab/testing/detail/calls.hpp>

#include <algorithm>
#include <limits>
#include <string>

#include <scanlab/testing/detail/guarded_memory.hpp>
#include <scanlab/testing/detail/require.hpp>
#include <scanlab/testing/detail/values.hpp>
#include <scanlab/testing/detail/verdict.hpp>
#include "verify/emulator/host/control.hpp"

namespace scanlab::detail::kit {
namespace {

using passing = parameter::passing;

void wait_for_device() {
  require_launched();
  check_cuda(cudaDeviceSynchronize(), "a kernel failed");
}

void fill_with_poison(void* device_bytes, std::size_t count) {
  check_cuda(cudaMemset(device_bytes, std::to_integer<int>(poison), count), "filling an array");
  check_cuda(cudaDeviceSynchronize(), "filling an array");
}

/// Arrays go in `arrays`. Values, counts and totals stay on the host, in `made`.
std::vector<untyped_span> lay_out(const candidate& who, const problem& posed, bool in_place,
                                  guarded_memory& arrays, answer& made) {
  const auto count_of = [&](passing use) {
    return static_cast<std::size_t>(std::ranges::count(who.parameters, use, &parameter::use));
  };
  const std::size_t outputs = count_of(passing::out);
  const std::size_t read_only = count_of(passing::in) - (in_place ? outputs : 0);
  std::vector<untyped_span> all;
  made.reserve(who.parameters.size());
  for (const parameter& each : who.parameters) {
    const std::size_t i = all.size();
    const items& values = posed.arguments[i];
    made.push_back(values.slice(0, each.is_array() ? 0 : 1));
    if (!each.is_array()) {
      all.push_back({made.back().at(0), 1});
    } else if (each.use == passing::out) {
      all.push_back(in_place ? all[i - outputs]
                             : arrays.output(each.name, values.type(), values.size()));
    } else if (each.use == passing::in_out || (in_place && i >= read_only)) {
      all.push_back(arrays.in_out(each.name, values));
    } else {
      all.push_back(arrays.input(each.name, values));
    }
  }
  return all;
}

answer answer_of(const candidate& who, const erased_function& function, const problem& posed,
                 memory_layout layout, bool in_place) {
  const bool on_device = layout.where == memory::device;
  guarded_memory arrays(layout);
  answer made;
  const invocation with{lay_out(who, posed, in_place, arrays, made), posed.sizes,
                        posed.start ? posed.start->at(0) : nullptr};
  if (on_device) arrays.upload();
  function(with);

  std::size_t count = std::numeric_limits<std::size_t>::max();
  for (std::size_t i = 0; i < made.size(); ++i) {
    if (who.parameters[i].use == passing::count) count = load<std::size_t>(made[i].at(0));
  }
  if (on_device) {
    wait_for_device();
    // What follows an output's first `count` items is the function's own affair, and may be unset.
    for (std::size_t i = 0; i < made.size(); ++i) {
      const auto [data, size] = with.arguments[i];
      if (who.parameters[i].use != passing::out || count >= size) continue;
      const std::size_t bytes = made[i].type().size;
      fill_with_poison(static_cast<std::byte*>(data) + count * bytes, (size - count) * bytes);
    }
    arrays.download();
  }
  arrays.require_only_outputs_written();
  for (std::size_t i = 0; i < made.size(); ++i) {
    if (!who.parameters[i].is_array() || !who.parameters[i].is_result()) continue;
    const items whole = arrays.read(with.arguments[i]);
    made[i] = whole.slice(0, std::min(count, whole.size()));
  }
  return made;
}

}  // namespace

answer answer_on_host(const candidate& who, const erased_function& reference,
                      const problem& posed) {
  try {
    return answer_of(who, reference, posed, {memory::host}, false);
  } catch (const violation& fault) {
    throw violation(std::string("in the reference: ") + fault.what());
  }
}

answer answer_on_device(const candidate& who, const problem& posed, std::uint64_t skew,
                        bool in_place) {
  return answer_of(who, who.tested, posed, {memory::device, skew, !emulator::is_emulated()},
                   in_place);
}

void call_with_scratch(const std::function<void(void* scratch, std::size_t& bytes)>& function) {
  std::size_t bytes = 0;
  function(nullptr, bytes);
  // A null pointer would ask for the size again.
  device_array<std::byte> scratch(std::max<std::size_t>(bytes, 1));
  // The emulator sees a read of unset scratch by itself. A GPU's new memory is often zeros.
  if (!emulator::is_emulated()) fill_with_poison(scratch.data(), scratch.size());
  function(scratch.data(), bytes);
  wait_for_device();
}

void call_for_result(void* result, std::size_t bytes, const std::function<void(void*)>& function) {
  device_array<std::byte> room(bytes);
  fill_with_poison(room.data(), bytes);
  function(room.data());
  wait_for_device();
  check_cuda(cudaMemcpy(result, room.data(), bytes, cudaMemcpyDeviceToHost), "copying the result");
}

}  // namespace scanlab::detail::kit

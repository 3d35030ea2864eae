#include "cli/run/solve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "cli/io/write.hpp"
#include "cli/solve/outputs.hpp"
#include "verify/emulator/host/control.hpp"

namespace scanlab::cli {

namespace {

solution solve_on_cpu(const problem& posed) {
  host_outputs outputs(posed.planned);
  posed.planned.run(method::cpu, {}, outputs.beside(posed.inputs));
  return {method::cpu, posed.take_result ? posed.take_result(posed.inputs) : outputs.take()};
}

/// A tier takes its scratch piece by piece, so what it needs in all is known only from below.
[[noreturn]] void refuse_for_memory(const problem& posed, method by, std::size_t scratch) {
  std::size_t input = 0;
  for (const column& each : posed.inputs) input += size_of(each) * width_of(type_of(each));
  std::size_t result = 0;
  for (const planned_output& each : posed.planned.outputs)
    result += each.size * width_of(each.type);
  const auto megabytes = [](std::size_t bytes) { return static_cast<double>(bytes) / 1e6; };
  throw std::runtime_error(fmt::format(
      "out of device memory: the {} tier needs at least {:.1f} MB ({:.1f} for the input, {:.1f} "
      "for the result, {:.1f} or more for scratch); --tier cpu needs none",
      name_of(traits_of(by).tier), megabytes(input + result + scratch), megabytes(input),
      megabytes(result), megabytes(scratch)));
}

void launch(const problem& posed, method by, const policy_settings& setup, const operands& data) {
  try {
    posed.planned.run(by, setup, data);
  } catch (const out_of_device_memory& refused) {
    refuse_for_memory(posed, by, setup.pool->bytes() + refused.bytes());
  }
}

solution solve_on_device(const problem& posed, method by, std::optional<tiling> shape) {
  const std::vector<device_column> inputs = to_device(posed.inputs);
  device_outputs outputs(posed.planned);
  scratch_pool pool;
  launch(posed, by, {.pool = &pool, .shape = shape}, outputs.beside(inputs));
  optimized.check();
  for (std::size_t i = 0; i < outputs.columns().size(); ++i) {
    const device_column& output = outputs.columns()[i];
    const std::size_t length = std::min(outputs.length(i), output.size());
    if (length > 0)
      emulator::require_set(output.data(), length * width_of(output.type()), "the result");
  }
  return {by, posed.take_result ? posed.take_result(posed.inputs) : outputs.to_host()};
}

solution solve_anywhere(const problem& posed, method by, std::optional<tiling> shape) {
  if (by == method::cpu) return solve_on_cpu(posed);
  try {
    return solve_on_device(posed, by, shape);
  } catch (const out_of_device_memory&) {
    refuse_for_memory(posed, by, 0);
  }
}

}  // namespace

solution solve(const problem& posed, method by, std::optional<tiling> shape) {
  solution solved = solve_anywhere(posed, by, shape);
  if (posed.result_type) solved.outputs[0] = narrow(solved.outputs[0], *posed.result_type);
  return solved;
}

void write_result(const problem& posed, const std::vector<column>& outputs,
                  const std::string& path) {
  if (posed.write) return posed.write(posed.inputs, outputs, path);
  if (posed.result_matrix) return write_matrix(outputs[0], *posed.result_matrix, path);
  std::vector<output_field> fields;
  fields.reserve(outputs.size());
  for (const column& output : outputs) fields.push_back({&output});
  write_rows(fields, path);
}

}  // namespace scanlab::cli

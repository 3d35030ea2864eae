// What the grader and the runner say to each other.
//
// The runner is the process that holds a student's code. It gets inputs and calls, and returns
// outputs, findings and counters. It never sees an expected answer or a score.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

namespace scanlab::grader {

/// Every item of a lab is 32 bits wide.
using words = std::vector<std::uint32_t>;

/// Fills an output where no checker can tell that it was never written.
inline constexpr std::uint32_t poison = 0xCDCDCDCD;

/// The function that the grader adds to a file with host code. It takes an array of pointers.
inline constexpr const char* entry_symbol = "scanlab_lab_entry";

struct job_array {
  std::string name;
  std::uint64_t allocated = 0;
  words initial;               ///< The rest is unset.
  std::uint64_t returned = 0;  ///< How many items are a result.
  bool on_host = false;

  auto fields() { return std::tie(name, allocated, initial, returned, on_host); }
};

struct job_argument {
  bool is_array = false;
  std::uint32_t value = 0;  ///< An int, or the array's number.

  auto fields() { return std::tie(is_array, value); }
};

struct job_call {
  std::string symbol;
  std::uint32_t grid = 0;
  std::uint32_t block = 0;
  std::vector<job_argument> arguments;

  auto fields() { return std::tie(symbol, grid, block, arguments); }
};

/// One input.
struct job {
  std::vector<job_array> arrays;
  std::vector<job_call> calls;

  auto fields() { return std::tie(arrays, calls); }
};

/// Each job runs under each schedule, until a checker finds a fault.
struct batch {
  std::string program;  ///< The path of PTX, or of a shared library if `has_host_code`.
  bool has_host_code = false;
  bool checks = false;
  std::uint64_t seed = 0;
  std::uint64_t step_limit = 0;
  std::string replay;
  std::vector<std::string> schedules;
  std::vector<job> jobs;

  auto fields() {
    return std::tie(program, has_host_code, checks, seed, step_limit, replay, schedules, jobs);
  }
};

/// One job under one schedule.
struct outcome {
  std::vector<words> arrays;
  std::vector<std::string> faults;
  std::string cuda_error;  ///< One that the code left behind.
  std::vector<std::string> kernels;
  std::vector<std::uint64_t> counters;  ///< Of all kernels, in the order of `counter_fields`.
  bool answer_made_on_host = false;

  auto fields() {
    return std::tie(arrays, faults, cuda_error, kernels, counters, answer_made_on_host);
  }
};

/// Appends a number, a string, a vector, or a structure above. Both ends are built together, and
/// the bytes are never stored, so they need no version.
template <class T>
void encode(std::string& bytes, T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (requires { value.fields(); }) {
    std::apply([&](auto&... field) { (encode(bytes, field), ...); }, value.fields());
  } else {
    std::uint64_t size = value.size();
    encode(bytes, size);
    if constexpr (std::is_arithmetic_v<typename T::value_type>) {
      bytes.append(reinterpret_cast<const char*>(value.data()), size * sizeof value[0]);
    } else {
      for (auto& item : value) encode(bytes, item);
    }
  }
}

/// Consumes what `encode` wrote. False if the bytes end too soon, as they do after a crash.
template <class T>
bool decode(std::string_view& bytes, T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    if (bytes.size() < sizeof value) return false;
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
    bytes.remove_prefix(sizeof value);
    return true;
  } else if constexpr (requires { value.fields(); }) {
    return std::apply([&](auto&... field) { return (decode(bytes, field) && ...); },
                      value.fields());
  } else {
    std::uint64_t size = 0;
    if (!decode(bytes, size) || size > bytes.size()) return false;
    value.resize(size);
    for (auto& item : value) {
      if (!decode(bytes, item)) return false;
    }
    return true;
  }
}

}  // namespace scanlab::grader

#include "verify/emulator/host/control.hpp"

#include <dlfcn.h>

#include <stdexcept>
#include <utility>

#include "verify/emulator/host/control_abi.hpp"

namespace scanlab::emulator {
namespace {

/// Null unless the emulator is preloaded.
const abi::control_v1* control() {
  static const auto* const table =
      static_cast<const abi::control_v1*>(dlsym(RTLD_DEFAULT, abi::control_symbol));
  return table;
}

void add_finding(void* context, const char* kind, bool is_fault, const char* text,
                 const char* json) {
  static_cast<std::vector<reported_finding>*>(context)->push_back({kind, is_fault, text, json});
}

void add_counter(void* context, std::size_t row, const char* kernel, const char* counter,
                 std::uint64_t value) {
  auto& rows = *static_cast<std::vector<kernel_counters>*>(context);
  if (row == rows.size()) rows.push_back({.kernel = kernel});
  for (const auto& field : counter_fields) {
    if (field.name == counter) rows[row].*field.member = value;
  }
}

}  // namespace

bool is_emulated() { return control() != nullptr; }

options configuration() {
  if (!is_emulated()) return options_from_environment();
  options chosen;
  for (const auto& option : option_fields()) {
    if (const char* value = control()->get_option(option.variable)) option.set(chosen, value);
  }
  return chosen;
}

void configure(const options& chosen) {
  if (!is_emulated()) return;
  for (const auto& option : option_fields()) {
    const std::string value = option.get(chosen);
    if (!control()->set_option(option.variable, value.c_str())) {
      throw std::invalid_argument("the emulator cannot set " + std::string(option.variable) +
                                  " to '" + value + "'");
    }
  }
}

void hold_findings(const std::string& replay) {
  if (is_emulated()) control()->hold_findings(replay.c_str());
}

std::vector<reported_finding> take_findings() {
  std::vector<reported_finding> findings;
  if (is_emulated()) control()->take_findings(add_finding, &findings);
  return findings;
}

std::vector<kernel_counters> take_counters() {
  std::vector<kernel_counters> rows;
  if (is_emulated()) control()->take_counters(add_counter, &rows);
  return rows;
}

void require_set(const void* device_address, std::size_t bytes, const std::string& name,
                 std::size_t item_bytes, bool has_padding) {
  if (is_emulated())
    control()->require_set(device_address, bytes, name.c_str(), item_bytes, has_padding);
}

void on_progress(std::function<void(std::uint64_t, std::uint64_t)> callback) {
  if (!is_emulated()) return;
  static decltype(callback) current;
  control()->on_progress(nullptr);
  current = std::move(callback);
  if (!current) return;
  control()->on_progress([](std::uint64_t done, std::uint64_t all) { current(done, all); });
}

void recover() {
  if (is_emulated()) control()->recover();
}

}  // namespace scanlab::emulator

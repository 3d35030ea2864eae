#include "tests/emulator/checkers/test_device.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <sstream>

#include "verify/emulator/checkers/report.hpp"
#include "verify/emulator/host/system.hpp"

namespace scanlab::emulator {
namespace {

constexpr std::size_t buffer_bytes = buffer_items * sizeof(int);
constexpr std::uint32_t dynamic_shared_bytes = 64 * sizeof(int);
constexpr std::uint64_t seeds = 8;

bool names_line(const finding& found, const std::string& text) {
  return text.empty() || std::ranges::any_of(found.steps, [&](const finding_step& step) {
           return step.place.text.find(text) != std::string::npos;
         });
}

}  // namespace

test_device::test_device(check_settings settings) : checks(gpu, std::move(settings)) {
  std::istringstream paths(SCANLAB_TEST_PTX);
  for (std::string path; std::getline(paths, path, '|');) {
    modules_.push_back(&gpu.load_ptx(contents_of(path).value_or("")));
  }
}

const ptx_kernel& test_device::kernel_named(const std::string& name) {
  for (ptx_module* module : modules_) {
    if (const ptx_kernel* kernel = module->kernel(name)) return *kernel;
  }
  throw std::invalid_argument("no test kernel is called " + name);
}

void test_device::launch(const test_launch& launch, std::span<const std::byte> parameters) {
  const ptx_kernel& kernel = kernel_named(launch.kernel);
  try {
    gpu.launch(kernel, {{launch.blocks}, {launch.threads}, dynamic_shared_bytes},
               parameters.first(kernel.parameter_bytes));
  } catch (const kernel_fault& fault) {
    UNSCOPED_INFO(fault.what());
  } catch (const kernel_hang& hang) {
    UNSCOPED_INFO(hang.what());
  }
}

std::vector<finding> test_device::run(const test_launch& shape, int how) {
  device_memory& memory = gpu.memory();
  for (const device_allocation* old : buffers_) memory.free(old->address);
  buffers_.clear();
  for (const char* name : {"data", "flags", "fresh", "out"}) {
    buffers_.push_back(&memory.allocate(buffer_bytes, allocation_kind::device, name));
  }
  memory.fill(address_of("data"), std::byte{0}, buffer_bytes);
  memory.fill(address_of("flags"), std::byte{0}, buffer_bytes);

  const std::array parameters{address_of("data"), address_of("flags"), address_of("fresh"),
                              address_of("out"), static_cast<device_address>(how)};
  launch(shape, std::as_bytes(std::span(parameters)));
  std::vector<std::byte> results(buffer_bytes);
  memory.read(results, address_of("out"));
  return take_faults();
}

std::vector<finding> test_device::take_faults() {
  std::vector<finding> faults;
  notes.clear();
  for (finding& found : checks.take_findings()) {
    (is_fault(found.kind) ? faults : notes).push_back(std::move(found));
  }
  return faults;
}

device_address test_device::address_of(const std::string& buffer) const {
  return (*std::ranges::find(buffers_, buffer, &device_allocation::name))->address;
}

int test_device::item(const std::string& buffer, int index) {
  int value = 0;
  gpu.memory().read(std::as_writable_bytes(std::span(&value, 1)),
                    address_of(buffer) + index * sizeof(int));
  checks.take_findings();
  return value;
}

void check_reported(const expected_fault& expected) {
  static test_device device;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    device.gpu.options().seed = seed;
    std::vector<finding> faults = device.run(expected.launch, expected.how);
    INFO(expected.launch.kernel << ", variant " << expected.how << ", seed " << seed << "\n"
                                << text_of(faults));
    REQUIRE(faults.size() == 1);
    REQUIRE(name_of(faults[0].kind) == name_of(expected.kind));
    REQUIRE(names_line(faults[0], expected.one_line));
    REQUIRE(names_line(faults[0], expected.other_line));
  }
}

void check_silent(const test_launch& launch) {
  static test_device device;
  for (const schedule_kind schedule :
       {schedule_kind::rising, schedule_kind::shuffled, schedule_kind::stalling}) {
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      device.gpu.options().schedule = schedule;
      device.gpu.options().seed = seed;
      std::vector<finding> faults = device.run(launch, mended);
      // Kernels that pass a message rely on the sender's block being resident.
      std::erase_if(faults, [&](const finding& found) {
        return schedule == schedule_kind::shuffled && found.kind == finding_kind::launch_order;
      });
      INFO(launch.kernel << ", " << name_of(schedule) << ", seed " << seed << "\n"
                         << text_of(faults));
      REQUIRE(faults.empty());
    }
  }
}

std::string text_of(const std::vector<finding>& findings) {
  std::string text;
  for (const finding& found : findings) text += to_text(found);
  return text;
}

}  // namespace scanlab::emulator

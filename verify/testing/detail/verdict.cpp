#include <scanlab/testing/detail/verdict.hpp>

#include <scanlab/core/device_array.hpp>
#include <scanlab/testing/detail/require.hpp>
#include <scanlab/testing/detail/start.hpp>
#include <scanlab/testing/detail/watch.hpp>
#include "verify/emulator/host/shell.hpp"
#include "verify/emulator/host/system.hpp"

namespace scanlab::detail::kit {
namespace {

std::string replay_command(const replay_token& token, const std::string& test_name) {
  const std::string device =
      emulator::is_emulated()
          ? "SCANLAB_DEVICE=emulator SCANLAB_ARCH=" + std::to_string(emulator::configuration().arch)
          : "SCANLAB_DEVICE=gpu";
  std::string pattern;
  for (const char letter : test_name) {
    // These have a meaning in Catch2's patterns.
    if (std::string_view(",[]\\~\"").find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return device + " SCANLAB_PROPERTY_REPLAY=" + token.to_text() + " " + this_program() + " " +
         emulator::shell_word(pattern);
}

std::string describe_conditions(const test_case& recipe) {
  std::string text;
  if (recipe.skew != 0) text += "  arrays that are not aligned to 16 bytes\n";
  if (recipe.schedule != 0 && emulator::is_emulated()) {
    text += "  the " + std::string(schedules.at(recipe.schedule)) + " schedule\n";
  }
  return text;
}

/// Each finding ends with a command that runs this program. A report gives a better one, once.
std::string without_replay(std::string text) {
  const std::size_t found = text.rfind(this_program());
  if (found != std::string::npos) text.erase(text.rfind('\n', found) + 1);
  return text;
}

/// A GPU's driver may map and unmap a whole page for the first and last small allocation in it.
/// One byte that is never freed keeps the page.
void keep_a_page_mapped() {
  if (emulator::is_emulated()) return;
  [[maybe_unused]] static const auto* const kept = new device_array<std::byte>(1);
}

bool has_lost_device = false;

/// Throws `violation` with the findings, if there are any. Else it passes on what `call` throws.
void run_watched(const std::function<void()>& call, testing::schedule order,
                 testing::notes strict) {
  const watch watching(order.name, order.seed, this_program());
  std::exception_ptr thrown;
  std::string text;
  try {
    keep_a_page_mapped();
    call();
  } catch (const std::exception& error) {
    thrown = std::current_exception();
    text = std::string(error.what()) + "\n";
  } catch (...) {
    thrown = std::current_exception();
  }
  findings found = watch::take();
  // A note may explain a wrong result, even where it would not fail a right one.
  if (strict == testing::notes::fail || !text.empty() || !found.faults.empty())
    found.faults.insert(found.faults.end(), found.notes.begin(), found.notes.end());
  if (!thrown && found.faults.empty()) return;

  emulator::recover();
  has_lost_device = cudaDeviceSynchronize() != cudaSuccess;
  if (found.faults.empty()) std::rethrow_exception(thrown);
  for (const std::string& each : found.faults)
    text += (text.empty() ? "" : "\n") + without_replay(each);
  text.pop_back();  // Like any other message, it has no line end of its own.
  throw violation(text);
}

}  // namespace

bool device_is_lost() { return has_lost_device; }

std::string this_program() {
  static const std::string path = emulator::shell_word(emulator::own_program().native());
  return path;
}

void require_launched() {
  const cudaError_t status = cudaGetLastError();
  if (status == cudaSuccess) return;
  const bool is_misshapen =
      status == cudaErrorInvalidValue || status == cudaErrorInvalidConfiguration;
  throw violation(std::string("a launch or a call in the function failed: ") +
                  cudaGetErrorString(status) +
                  (is_misshapen ? "\nA launch needs a block at least, 1 to 1024 threads in each, "
                                  "and shared memory that fits."
                                : ""));
}

void run_checked(const std::function<void()>& call, testing::schedule order,
                 testing::notes strict) {
  require_no_earlier_fault();
  const auto call_and_wait = [&] {
    call();
    require_launched();
    check_cuda(cudaDeviceSynchronize(), "a kernel failed");
  };
  run_watched(call_and_wait, order, strict);
}

verdict judge(const replay_token& token, const std::string& test_name, testing::notes strict,
              const attempt& run) {
  verdict result;
  std::string notes;
  std::string fault;
  try {
    run_watched([&] { run(notes); }, token.recipe.order(), strict);
    return result;
  } catch (const unavailable_error& error) {
    result.unavailable = error.what();
    return result;
  } catch (const std::exception& error) {
    fault = "\n" + std::string(error.what()) + "\n";
  } catch (...) {
    result.assertion = std::current_exception();
  }
  result.report = "The simplest case that fails:\n" + notes + describe_conditions(token.recipe) +
                  fault + "\nTo replay it:\n" + replay_command(token, test_name) + "\n";
  if (device_is_lost()) {
    result.report +=
        "\nThe GPU runs nothing after such a fault, so the case has not shrunk. Replay it "
        "with\nSCANLAB_DEVICE=emulator for the source line.\n";
  }
  return result;
}

}  // namespace scanlab::detail::kit

#include <scanlab/testing/detail/verdict.hpp>

#include <scanlab/core/device_array.hpp>
#include "verify/emulator/host/control.hpp"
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

/// Each finding ends with the command that replays it, which the report gives once.
std::string without_replay(std::string text, const std::string& command) {
  const std::size_t found = text.rfind(command);
  if (found != std::string::npos) text.erase(text.rfind('\n', found) + 1);
  return text;
}

/// A GPU's driver may map and unmap a whole page for the first and last small allocation in it.
/// One byte that is never freed keeps the page.
void keep_a_page_mapped() {
  if (emulator::is_emulated()) return;
  [[maybe_unused]] static const auto* const kept = new device_array<std::byte>(1);
}

}  // namespace

void set_schedule(const test_case& recipe) {
  emulator::options chosen = emulator::configuration();
  chosen.schedule = schedules.at(recipe.schedule);
  chosen.seed = recipe.seed;
  emulator::configure(chosen);
}

std::string this_program() {
  static const std::string path = emulator::shell_word(emulator::own_program().native());
  return path;
}

verdict judge(const replay_token& token, const std::string& test_name, emulator_notes notes_count,
              const attempt& run) {
  const std::string replay = replay_command(token, test_name);
  set_schedule(token.recipe);
  emulator::hold_findings(replay);

  verdict result;
  std::string notes;
  std::string faults;
  try {
    keep_a_page_mapped();
    run(notes);
  } catch (const unavailable_error& error) {
    result.unavailable = error.what();
  } catch (const std::exception& error) {
    faults = std::string(error.what()) + "\n";
  }
  bool failed = !faults.empty();
  for (const emulator::reported_finding& finding : emulator::take_findings()) {
    faults += (faults.empty() ? "" : "\n") + without_replay(finding.text, replay);
    failed |= finding.is_fault || notes_count == emulator_notes::fail;
  }
  if (!failed) return result;

  emulator::recover();
  result.device_is_lost = cudaDeviceSynchronize() != cudaSuccess;
  result.report = "The simplest case that fails:\n" + notes + describe_conditions(token.recipe) +
                  "\n" + faults + "\nTo replay it:\n" + replay + "\n";
  return result;
}

}  // namespace scanlab::detail::kit

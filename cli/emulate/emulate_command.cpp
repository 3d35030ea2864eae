// The options of `scanlab emulate`.
#include "cli/commands.hpp"
#include "cli/device_options.hpp"
#include "cli/show/watch.hpp"
#include "verify/files/error.hpp"
#include "verify/launcher/emulate.hpp"

namespace scanlab::cli {
namespace {

exit_status emulate_program(const arguments& typed) {
  if (typed.words.empty()) throw input_error("emulate needs a program or a .cu file to run");
  const std::size_t seeds = parse_count("--seeds", typed.value("--seeds").value_or("1"));
  watch watching(typed);
  watching.begin();
  const int status = launcher::emulate({.program = typed.words.front(),
                                        .arguments = {typed.words.begin() + 1, typed.words.end()},
                                        .compiler_flags = typed.values("--nvcc-flag"),
                                        .emulator = read_emulator_options(typed),
                                        .seeds = seeds});
  watching.end(typed.words.front(), "Its kernels, as they ran on the emulator.", "");
  return static_cast<exit_status>(status);  // The program's own is passed on, whatever it is.
}

}  // namespace

command emulate_command() {
  std::vector<option> options = emulator_options();
  options.push_back({"--seeds", "N", "Try N seeds, from --seed on, and show the first that fails"});
  options.push_back({"--nvcc-flag", "FLAG", "A flag for compiling FILE.cu; may be repeated", true});
  for (const option& each : watch_options()) options.push_back(each);
  return {.name = "emulate",
          .summary =
              "Run a CUDA program or a .cu file with no GPU, and check it for faults. "
              "Its own arguments follow \"--\"",
          .words = "PROGRAM",
          .options = options,
          .action = emulate_program};
}

}  // namespace scanlab::cli

#include "tests/cli/program.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>

#include "tests/io/support.hpp"
#include "verify/emulator/host/shell.hpp"

namespace scanlab::cli::test {

session shell(const std::string& line, const std::string& input) {
  save(".in", input);
  // The program must find its own way to the emulator, so it does not inherit this one's.
  const std::string script = "[ -z \"$LD_PRELOAD\" ] || unset LD_PRELOAD LD_LIBRARY_PATH; PATH=" +
                             emulator::shell_word(SCANLAB_PROGRAMS) + ":$PATH; { " + line +
                             "; } <.in >.out 2>.err";
  const int status = std::system(script.c_str());  // NOLINT(bugprone-command-processor)
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, load(".out"), load(".err")};
}

std::string result_of(const std::string& arguments, const std::string& input) {
  session ran = shell("scanlab run " + arguments, input);
  if (ran.status != 0) return ran.out + "exit " + std::to_string(ran.status) + ": " + ran.err;
  if (ran.out.ends_with('\n')) ran.out.pop_back();
  std::ranges::replace(ran.out, '\n', ';');
  std::ranges::replace(ran.out, '\t', ' ');
  return ran.out;
}

}  // namespace scanlab::cli::test

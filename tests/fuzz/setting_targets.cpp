// The targets for what tells the program what to do: manifests, stored results and tokens.
#include <stdexcept>

#include "cli/commands.hpp"
#include "tests/fuzz/targets.hpp"
#include "verify/emulator/host/options.hpp"
#include "verify/files/error.hpp"
#include "verify/files/whole_text.hpp"
#include "verify/grader/manifest.hpp"
#include "verify/testing/detail/test_case.hpp"

namespace scanlab::fuzz {
namespace {

void try_options(std::string_view value) {
  for (const emulator::option_field& field : emulator::option_fields()) {
    emulator::options chosen;
    try {
      field.set(chosen, value);
    } catch (const std::invalid_argument&) {
      continue;
    }
    emulator::options again;
    field.set(again, field.get(chosen));
    require(again == chosen, "an option reads back as it is printed");
  }
}

}  // namespace

std::string try_manifest(std::string_view bytes) {
  using namespace grader;
  return refusal_of<input_error>([&] {
    const manifest lab = read_manifest(saved_as(manifest_name, bytes).parent_path());
    require(!public_manifest(lab).empty(), "a manifest that was read can be handed out");
  });
}

std::string try_results(std::string_view bytes) {
  const std::filesystem::path results = saved_as("results.json", bytes);
  const std::string picture = results.parent_path() / "plot.svg";
  return refusal_of<input_error>([&] {
    cli::plot_command().action({.words = {results}, .options = {{"--output", {picture}}}});
    const std::string drawn = read_whole_text(picture, 1);
    require(drawn.find("nan\" y=") == std::string::npos, "every label has a place");
  });
}

/// These come from the command line, so a message repeats only what its reader has just typed.
std::string try_token(std::string_view bytes) {
  using detail::kit::replay_token;
  try_options(bytes);
  replay_token token;
  try {
    token = replay_token::parse(bytes);
  } catch (const std::invalid_argument& refusal) {
    return refusal.what();
  }
  require(replay_token::parse(token.to_text()).recipe == token.recipe,
          "a token reads back as it is printed");
  return "";
}

}  // namespace scanlab::fuzz

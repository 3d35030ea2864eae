// Hands the commands to CLI11. This is the only file that includes it, as it is slow to compile.
#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/command.hpp"
#include "verify/files/error.hpp"

namespace scanlab::cli {
namespace {

void declare_option(CLI::App& app, const option& each, arguments& typed) {
  const auto store = [&typed, flag = each.flag](const CLI::results_t& values) {
    std::vector<std::string>& stored = typed.options[flag];
    stored.insert(stored.end(), values.begin(), values.end());
    return true;
  };
  if (each.argument.empty()) {
    app.add_flag_callback(each.flag, [store] { store({}); }, each.help)->disable_flag_override();
    return;
  }
  app.add_option(each.flag, CLI::callback_t(store), each.help)
      ->type_name(each.argument)
      ->multi_option_policy(each.repeats ? CLI::MultiOptionPolicy::TakeAll
                                         : CLI::MultiOptionPolicy::TakeLast);
}

bool was_typed(std::string_view word, char* const* argv) {
  while (*argv != nullptr && *argv != word) ++argv;
  return *argv != nullptr;
}

void declare(CLI::App& app, const command& described, const std::vector<option>& inherited,
             arguments& typed) {
  std::vector<option> options = described.options;
  options.insert(options.end(), inherited.begin(), inherited.end());
  for (const option& each : options) declare_option(app, each, typed);
  if (!described.words.empty()) app.add_option(described.words, typed.words)->type_name("");
  if (described.subcommands.empty()) return;
  app.require_subcommand(0, 1);
  for (const command& each : described.subcommands) {
    CLI::App& inner = *app.add_subcommand(each.name, each.summary);
    // Declaring the options of every command would be most of the time that a short run takes.
    if (was_typed(each.name, typed.argv)) declare(inner, each, options, typed);
  }
}

/// Follows the subcommands that were named as far as they go.
std::pair<const CLI::App*, const command*> innermost(const CLI::App& app,
                                                     const command& described) {
  for (const command& each : described.subcommands) {
    if (app.got_subcommand(each.name)) return innermost(*app.get_subcommand(each.name), each);
  }
  return {&app, &described};
}

/// Says what may follow a command that was given none of its subcommands.
void require_action(const CLI::App& app, const command& described) {
  if (described.action) return;
  std::vector<std::string_view> names;
  names.reserve(described.subcommands.size());
  for (const command& each : described.subcommands) names.emplace_back(each.name);
  std::string message = "after \"" + described.name + "\", expected " + either_of(names);
  if (const auto unknown = app.remaining(); !unknown.empty()) {
    message += ", not " + quote(unknown.front());
  }
  throw input_error(message + " (--help describes them)");
}

}  // namespace

exit_status parse_and_call(const command& program, int argc, char* const* argv) {
  arguments typed{.argv = argv};
  CLI::App app(program.summary, program.name);
  app.set_version_flag("--version", program.name + " " SCANLAB_VERSION);
  declare(app, program, {}, typed);

  // CLI11 gives brackets and empty words a meaning, so what follows "--" goes around it.
  char* const* end = argv + argc;
  char* const* dashes = std::find(argv, end, std::string_view("--"));
  try {
    app.parse(static_cast<int>(dashes - argv), argv);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return exit_status::fine;
  } catch (const CLI::ParseError& error) {
    const auto [reached, described] = innermost(app, program);
    if (!reached->remaining().empty()) require_action(*reached, *described);
    throw input_error(escape(error.what()) + " (--help lists the options)");
  }
  if (dashes != end) typed.words.insert(typed.words.end(), dashes + 1, end);

  const auto [reached, described] = innermost(app, program);
  require_action(*reached, *described);
  return described->action(typed);
}

}  // namespace scanlab::cli

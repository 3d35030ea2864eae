// `scanlab complete -- WORD...`: what the last of those words may become, for the shells' scripts.
//
// It reads the commands that the parser reads, so the two cannot drift apart. Each line is a word,
// a tab and a description. Where it prints nothing, the shell offers the names of files.
#include <algorithm>
#include <utility>

#include "cli/algorithms/algorithm.hpp"
#include "cli/commands.hpp"
#include "verify/files/write_text.hpp"
#include "verify/grader/installation.hpp"

namespace scanlab::cli {
namespace {

struct offer {
  std::string word;
  std::string description;
};

/// The values that a help text lists, as in "Its colour: red (the default), green or blue".
std::vector<offer> values_listed_in(std::string help) {
  for (std::size_t open = 0; (open = help.find(" (")) != std::string::npos;) {
    help.erase(open, help.find(')', open) - open + 1);
  }
  if (const std::size_t colon = help.find(": "); colon != std::string::npos) {
    help.erase(0, colon + 2);
    if (help.find(' ') == std::string::npos) return {{help, ""}};
  }
  constexpr std::string_view last_joint = " or ";
  const std::size_t joint = help.rfind(last_joint);
  if (joint == std::string::npos) return {};
  help.replace(joint, last_joint.size(), ", ");

  std::vector<offer> values;
  for (std::string& value : split_at(',', help)) {
    if (value.starts_with(' ')) value.erase(0, 1);
    if (value.find_first_of(" '") != std::string::npos) return {};  // A sentence, and no list.
    values.push_back({value, ""});
  }
  return values;
}

/// What the help's LAB and ALGORITHM stand for.
std::vector<offer> things_called(std::string_view placeholder) {
  std::vector<offer> things;
  if (placeholder == "LAB") {
    for (const grader::manifest& each : grader::shipped_labs())
      things.push_back({each.name, each.title});
  } else if (placeholder == "ALGORITHM") {
    for (const algorithm& each : algorithms()) things.push_back({each.name, each.summary});
  }
  return things;
}

std::vector<offer> values_of(const option& each) {
  const std::vector<offer> things = things_called(each.argument);
  return things.empty() ? values_listed_in(each.help) : things;
}

/// How far the words before the last have led.
struct position {
  const command* reached;
  std::vector<option> options;
  const option* awaiting_value = nullptr;

  void pass(const std::string& word) {
    if (std::exchange(awaiting_value, nullptr) != nullptr) return;
    if (const auto named = std::ranges::find(options, word, &option::flag);
        named != options.end()) {
      if (!named->argument.empty()) awaiting_value = &*named;
    } else if (const auto inner = std::ranges::find(reached->subcommands, word, &command::name);
               inner != reached->subcommands.end()) {
      reached = &*inner;
      options.insert(options.end(), inner->options.begin(), inner->options.end());
    }
  }
};

std::vector<offer> offers_for(const command& program, std::span<const std::string> before,
                              std::string_view last) {
  position here{&program, program.options};
  for (const std::string& word : before) {
    if (word == "--") return {};  // The rest is another program's.
    here.pass(word);
  }
  if (here.awaiting_value != nullptr) return values_of(*here.awaiting_value);

  std::vector<offer> offers;
  if (last.starts_with('-')) {
    for (const option& each : here.options) offers.push_back({each.flag, each.help});
    offers.push_back({"--help", "Describe this command"});
    if (here.reached == &program) offers.push_back({"--version", "Print the version"});
    return offers;
  }
  for (const command& each : here.reached->subcommands) offers.push_back({each.name, each.summary});
  return offers.empty() ? things_called(here.reached->words) : offers;
}

exit_status complete(const command& program, std::span<const std::string> words) {
  const std::string last = words.empty() ? "" : words.back();
  std::string lines;
  for (const offer& each : offers_for(program, words.first(words.size() - !words.empty()), last)) {
    if (each.word.starts_with(last)) lines += each.word + '\t' + each.description + '\n';
  }
  print(lines);
  return exit_status::fine;
}

}  // namespace

command complete_command(command (*program)()) {
  return {.name = "complete",
          .summary = "For the shells' completion: what the last word after \"--\" may become",
          .words = "WORD",
          .action = [program](const arguments& typed) { return complete(program(), typed.words); }};
}

}  // namespace scanlab::cli

// An interrupt leaves no hidden file, no temporary folder and no compiler.
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <csignal>
#include <filesystem>

#include "tests/cli/program.hpp"
#include "tests/io/support.hpp"

namespace scanlab::cli::test {
namespace {

/// Stands in for nvcc and zip. As they do, it makes a temporary file and starts another program.
/// Then it interrupts scanlab.
constexpr const char* interrupting_tool = R"(#!/bin/sh
touch "$TMPDIR/partial"
sleep 60 &
echo $! > "$HERE/compiler"
kill -$SIGNAL $SCANLAB
wait
)";

}  // namespace

TEST_CASE_METHOD(scratch_folder, "an interrupt leaves nothing behind") {
  const int signal = GENERATE(SIGINT, SIGTERM, SIGHUP);
  const std::string command =
      GENERATE("emulate class/ann.cu --json out/old --show out/page",
               "lab check class --as leetgpu --csv out/old", "lab package 1 --output out");
  REQUIRE(
      shell("mkdir bin class out tmp && touch class/ann.cu bin/zip && chmod +x bin/zip").status ==
      0);
  save("bin/zip", interrupting_tool);
  save("out/old", "old");
  const std::string nvcc = command.starts_with("lab package") ? "" : " CUDACXX=$PWD/bin/zip";
  const session ran = shell("env --default-signal HERE=$PWD TMPDIR=$PWD/tmp PATH=$PWD/bin:$PATH" +
                            nvcc + " SIGNAL=" + std::to_string(signal) +
                            " sh -c 'SCANLAB=$$ exec scanlab " + command + "'; echo $?");
  INFO(command << '\n' << ran.err);
  CHECK(ran.out == std::to_string(128 + signal) + "\n");
  CHECK(shell("find out tmp -mindepth 1").out == "out/old\n");
  CHECK(load("out/old") == "old");
  CHECK(::kill(std::stoi(load("compiler")), SIGKILL) != 0);
}

TEST_CASE_METHOD(scratch_folder, "a signal that is ignored stays so") {
  CHECK(shell("trap '' HUP; scanlab emulate sh -- -c 'kill -HUP $PPID'").status == 0);
}

TEST_CASE_METHOD(scratch_folder, "a run that ends abruptly leaves no hidden file") {
  shell("mkdir out && scanlab emulate --json out/found sh -- -c 'kill -KILL $PPID'");
  CHECK(std::filesystem::is_empty("out"));
}

}  // namespace scanlab::cli::test

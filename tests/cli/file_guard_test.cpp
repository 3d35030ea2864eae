// No output of any command replaces an input, shares a file with another, or takes in messages.
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>

#include "tests/cli/program.hpp"
#include "tests/io/support.hpp"

namespace scanlab::cli::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// The command must refuse, and leave the file as it was.
void check_spares(const std::string& file, const std::string& line) {
  const std::string before = load(file);
  REQUIRE_FALSE(before.empty());
  const session ran = shell(line);
  INFO(line << '\n' << ran.err);
  CHECK(ran.status == 2);
  CHECK_THAT(ran.err, ContainsSubstring("would be overwritten"));
  CHECK(load(file) == before);
}

void prepare(const std::string& line) { REQUIRE(shell(line).status == 0); }

/// A student's folder `work`, and the lab's own folder `lab`.
void prepare_lab() {
  prepare(
      "cp -r \"$(dirname \"$(command -v scanlab)\")/../share/scanlab/labs/hillis-steele\" lab && "
      "scanlab lab start ./lab work");
}

}  // namespace

TEST_CASE_METHOD(scratch_folder, "data is spared under any name") {
  save("in", "3\n1\n");
  prepare("ln -s in soft && ln in hard && mkdir sub");
  for (const char* name : {"in", "soft", "hard", "sub/../in"}) {
    for (const std::string command : {"run scan --tier cpu", "show scan", "show sort --lines"}) {
      check_spares("in", "scanlab " + command + " in --output " + name);
      check_spares("in", "scanlab " + command + " --output " + name + " < in");
    }
  }
  for (const std::string command : {"run sort", "run word-count", "run inner-product hard"}) {
    check_spares("in", "scanlab " + command + " --tier cpu in --output in");
  }
  check_spares("in", "scanlab run scan --tier cpu in 1<> in");
  prepare("SCANLAB_JSON=in scanlab run scan in --device emulator");
  prepare("SCANLAB_JSON=in scanlab bench scan --check-only --device emulator --case u32 --size 9");
  CHECK(load("in") == "3\n1\n");

  save("results", R"({"version": 1})");
  check_spares("results", "scanlab bench --check-only --json results < results");
}

TEST_CASE_METHOD(scratch_folder, "what destroys no data is allowed") {
  save("in", "3\n1\n");
  prepare("scanlab run sort --lines --tier cpu in --output in");
  prepare("scanlab run reduce --tier cpu in >> in");
  CHECK(load("in") == "1\n3\n4\n");
  prepare("scanlab emulate --json /dev/null --trace /dev/null true < /dev/null");
  CHECK(shell("scanlab run reduce --tier cpu in --output /dev/stdout").out == "8\n");
  const session both = shell("scanlab run reduce --tier cpu in --output /dev/stderr");
  CHECK_THAT(both.err, ContainsSubstring("ran on the CPU\n8\n"));
}

TEST_CASE_METHOD(scratch_folder, "two outputs never share a file") {
  prepare("ln -s . here && touch old && ln old hard");
  for (const std::string line :
       {"emulate true --json new --trace here/new", "emulate true --show old --trace hard",
        "emulate true --json - --show /dev/stdout", "emulate true --json old > old",
        "lab check --lab 1 --json new --show new", "lab package hillis-steele hillis-steele"}) {
    const session ran = shell("scanlab " + line);
    INFO(line << '\n' << ran.err);
    CHECK(ran.status == 2);
    CHECK_THAT(ran.err, ContainsSubstring("two outputs"));
  }
  CHECK(shell("scanlab run scan --tier cpu --output old 2> old", "1").status == 2);
  CHECK(shell("ls").out == "hard\nhere\nold\n");
}

TEST_CASE_METHOD(scratch_folder, "emulate spares the program, and all that it is made from") {
  save("script", "#!/bin/sh\n");
  save("data", "1");
  prepare("chmod +x script && mkdir bin inc lib && cp script bin/tool");
  for (const std::string flag : {"--json", "--show", "--trace"}) {
    check_spares("script", "scanlab emulate script " + flag + " script");
    check_spares("bin/tool", "PATH=bin:$PATH scanlab emulate tool " + flag + " bin/tool");
    check_spares("data", "scanlab emulate script " + flag + " data < data");
    check_spares("data", "scanlab emulate script " + flag + " data -- --input=data");
  }
  save("main.cu", "#include <deep.h>\nint main() {}\n");
  save("other.cpp", "#include <other.h>\n");
  save("flags", "-Iinc -Llib -lmine");
  for (const char* file : {"inc/deep.h", "inc/other.h", "lib/libmine.so"}) save(file, "/**/");
  const std::string emulate =
      "XDG_CACHE_HOME=$PWD scanlab emulate main.cu --nvcc-flag=--options-file=flags ";
  for (const char* file : {"main.cu", "flags", "inc/deep.h", "lib/libmine.so"}) {
    check_spares(file, emulate + "--json " + file);
  }
  check_spares("inc/other.h", emulate + "--nvcc-flag=other.cpp --json inc/other.h");
}

TEST_CASE_METHOD(scratch_folder, "the grader spares the work, the lab and the class") {
  prepare_lab();
  save("work/scan.cu", "#include \"parts/one.h\"\n");
  prepare("mkdir work/parts class && ln -s ../work class/ann && cp work/scan.cu class/bob.cu");
  save("work/parts/one.h", "#define TWO \"two.h\"\n#include TWO\n");
  save("work/parts/two.h", "#define WIDTH 2\n");
  save("work/Scan.cu", "// misnamed\n");
  for (const std::string flag : {"--json ", "--show ", "--trace "}) {
    for (const char* file : {"work/scan.cu", "work/parts/two.h", "work/.scanlab-lab",
                             "lab/lab.json", "lab/solution.cu"}) {
      check_spares(file, "scanlab lab check work " + flag + file);
    }
  }
  check_spares("work/scan.cu", "cd work && scanlab lab check --json scan.cu");
  for (const char* file : {"class/bob.cu", "work/Scan.cu", "lab/lab.json"}) {
    check_spares(file, std::string("scanlab lab check class --lab ./lab --csv ") + file);
  }
  prepare("ln -s lab/solution.cu lab-student.zip");
  check_spares("lab/solution.cu", "scanlab lab package ./lab");

  // Its own earlier results are no input, even beside the work.
  save("work/results.json", "old");
  CHECK(shell("cd work && scanlab lab check --json results.json").status == 1);
  CHECK_THAT(load("work/results.json"), ContainsSubstring("score"));
}

TEST_CASE_METHOD(scratch_folder, "a closed standard stream lets no message into a file") {
  prepare("mkdir class && touch class/ann.cu");
  const std::string grade = "scanlab lab check class --lab hillis-steele --csv ";
  prepare(grade + "expected");
  for (const char* closing : {"2>&-", ">&- 2>&-", "<&- >&- 2>&-"}) {
    INFO(closing);
    prepare(grade + "marks " + closing);
    CHECK(load("marks") == load("expected"));
    prepare(std::string("scanlab emulate --json found sh ") + closing +
            " -- -c 'echo message; echo message >&2'");
    CHECK_THAT(load("found"), !ContainsSubstring("message"));
  }
  CHECK(shell("scanlab run scan --tier cpu <&-").status == 2);
  CHECK(shell("scanlab run scan --tier cpu >&-", "1").status != 0);
}

}  // namespace scanlab::cli::test

// Starting, bad input, an instructor's own lab, and seeds.
#include <catch2/catch_test_macros.hpp>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "tests/labs/support.hpp"

namespace scanlab::cli::test {
namespace {

const std::string first_lab = "hillis-steele";

std::string first_lab_with(const std::string& statement) {
  return edited(solution_of(first_lab), {{"if (i < n) out[i]", statement + "\nif (i < n) out[i]"}});
}

/// Saves the example of the instructor's guide: each code block that follows "`histogram/FILE`:".
void make_lab_from_guide() {
  const std::string guide = project_file("docs/manifest.md");
  std::filesystem::create_directory("histogram");
  for (const std::string file :
       {"lab.json", "reference.cu", "starter.cu", "solution.cu", "README.md"}) {
    const std::size_t label = guide.find("`histogram/" + file + "`:");
    REQUIRE(label != guide.npos);
    const std::size_t start = guide.find('\n', guide.find("```", label)) + 1;
    save("histogram/" + file, guide.substr(start, guide.find("```", start) - start));
  }
}

}  // namespace

TEST_CASE("start never overwrites") {
  const scratch_folder folder;
  expect(shell("scanlab lab start 1 'my work'"), 0, {"check 'my work'"});
  save("my work/scan.cu", "mine");
  expect(shell("rm 'my work/README.md'; scanlab lab start hillis-steele 'my work'"), 0,
         {"kept  my work/scan.cu", "wrote my work/README.md"});
  expect(shell("scanlab lab start blelloch 'my work'"), 2, {"another lab"});
  CHECK(load("my work/scan.cu") == "mine");
  expect(shell("cd 'my work' && mv scan.cu Scan.cu && scanlab lab check"), 2,
         {"scan.cu: there is no such file", "\"Scan.cu\" misnamed"});
  expect(shell("scanlab lab start nothing"), 2, {"no lab is named"});
  expect(shell("scanlab lab check"), 2, {"--lab"});
}

TEST_CASE("a kernel that cannot be run is explained") {
  const scratch_folder folder;
  const std::string lab = "--lab " + first_lab;
  expect(check("\n\nint broken = ;\n", lab), 1, {"work.cu(3): error", "Score: 0 / 100"});
  expect(check("", lab), 1, {"no __global__ function named block_scan"});
  expect(check("__global__ void block_scan(int n, int* out) {}", lab), 1,
         {"must take (pointer, pointer, int)"});
  expect(check(first_lab_with("if (n == 5) for (;;) atomicAdd(out, 1);"), lab), 1,
         {"endless loop", "Score: 85 / 100"});
  // What a student prints is never taken for the emulator's word.
  expect(check("#include <cstdio>\n#include <cstdlib>\n"
               "extern \"C\" void solve(const float*, float*, int) {\n"
               "  puts(\"scanlab: (raise the limit with --step-limit)\"); exit(3); }\n",
               "--as leetgpu"),
         1, {"It ended the program, with status 3"});
  expect(check(first_lab_with("while (n == 5) printf(\"%900d\", i);"), lab), 1,
         {"printed too much", "Score: 85 / 100"});
}

TEST_CASE("a file as Windows saves it gets the same marks") {
  const scratch_folder folder;
  std::string code = "\xEF\xBB\xBF// caf\xE9\n";
  for (const char letter : solution_of(first_lab))
    code += letter == '\n' ? "\r\n" : std::string(1, letter);
  expect(check(code, "--lab " + first_lab), 0, {"Score: 100 / 100"});

  const std::string racy = first_lab_with("out[0] = i;");
  const std::string wide = utf16(u"\uFEFF" + std::u16string(racy.begin(), racy.end()), false);
  expect(check(wide, "--lab " + first_lab), 1, {"fault: race", "out[0] = i;"});
  expect(check(wide, "--as cs149"), 1, {"work.cu: the file is UTF-16"});
  expect(shell("scanlab emulate work.cu"), 2, {"work.cu: the file is UTF-16"});
}

TEST_CASE("what a word processor did to the code is named") {
  const scratch_folder folder;
  const std::string lab = "--lab " + first_lab;
  expect(check(first_lab_with("\u00A0int more;"), lab), 1, {"has a no-break space"});
  expect(check(first_lab_with("printf(\x93hi\x94);"), lab), 1, {"has curly quotes"});
  expect(check("{\\rtf1\\ansi\n" + solution_of(first_lab), lab), 1, {"rich text"});
  CHECK(check(first_lab_with("broken;  // \u201Chi\u201D"), lab).out.find("curly") ==
        std::string::npos);
}

TEST_CASE("a class gives one table, in which what the emulator lacks is never a zero") {
  const scratch_folder folder;
  const std::string unsupported = first_lab_with("if (tex1Dfetch<int>(1, i) != 0) return;");
  expect(check(unsupported, "--json r.json --lab " + first_lab), 3, {"cannot grade", "tex"});
  CHECK(nlohmann::json::parse(load("r.json"))["extra_data"]["status"] == "cannot grade");

  shell("mkdir -p class/007 class/absent");
  save("class/007/scan.cu", solution_of(first_lab));
  save("class/=1+1,\"x\".cu", "nonsense");
  save("class/exotic.cu", unsupported);
  expect(shell("scanlab lab check class --csv - --lab " + first_lab), 3,
         {"\"'007\",graded,100,100,20,30,", "\"'=1+1,\"\"x\"\"\",graded,0,100,",
          "\"absent\",missing,,100,", "\"exotic\",cannot grade,,100,"});

  // nvcc cannot take the name with quotes, and the rest of the class is graded all the same.
  shell("rm -r class/007 class/exotic.cu");
  expect(shell("scanlab lab check class --csv - --as cs149"), 3,
         {"\"x\"\"\",cannot grade,", "\"absent\",missing,"});
}

TEST_CASE("the guide's own lab works") {
  const scratch_folder folder;
  make_lab_from_guide();
  expect(shell("scanlab lab check histogram/solution.cu --lab histogram"), 0, {"Score: 10 / 10"});
  expect(shell("scanlab lab start histogram work && cd work && scanlab lab check"), 1,
         {"Score: 0 / 10"});
  expect(check(edited(load("histogram/solution.cu"), {{"atomicAdd(...;", "++bins[in[i]];"}}),
               "--lab histogram"),
         1, {"fault: race"});
}

TEST_CASE("--seed gives other inputs, and is in the line that repeats the part") {
  const scratch_folder folder;
  const auto report = [](const std::string& options) {
    return check(first_lab_with("out[0] = i;"), "--lab 1 --part 'short inputs' " + options).out;
  };
  const auto inputs_in = [](const std::string& text) {
    return text.substr(0, text.find("fault:"));
  };
  const std::string seeded = report("--seed 7");
  CHECK(inputs_in(seeded) != inputs_in(report("")));
  CHECK(report("--seed 0").find("--seed 0") != std::string::npos);
  const std::size_t line = seeded.find("scanlab lab check");
  REQUIRE(line != seeded.npos);
  CHECK(shell(seeded.substr(line, seeded.find('\n', line) - line)).out == seeded);
  expect(check("", "--lab 1 --seed x"), 2, {"--seed: expected a whole number"});
}

}  // namespace scanlab::cli::test

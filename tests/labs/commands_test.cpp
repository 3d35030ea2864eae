// Starting, bad input, an instructor's own lab, the class's table and the autograder.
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
  const std::string guide = project_file("docs/instructors.md");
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

TEST_CASE("a class gives one table, in which what the emulator lacks is never a zero") {
  const scratch_folder folder;
  const std::string unsupported = first_lab_with("if (tex1Dfetch<int>(1, i) != 0) return;");
  expect(check(unsupported, "--json r.json --lab " + first_lab), 3, {"cannot grade", "tex"});
  CHECK(!nlohmann::json::parse(load("r.json")).contains("score"));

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

TEST_CASE("the guide's own lab works, and a fault in its manifest is named") {
  const scratch_folder folder;
  make_lab_from_guide();
  expect(shell("scanlab lab check histogram/solution.cu --lab histogram"), 0, {"Score: 10 / 10"});
  expect(shell("scanlab lab start histogram work && cd work && scanlab lab check"), 1,
         {"Score: 0 / 10"});
  expect(check(edited(load("histogram/solution.cu"), {{"atomicAdd(...;", "++bins[in[i]];"}}),
               "--lab histogram"),
         1, {"fault: race"});

  const std::string manifest = load("histogram/lab.json");
  const std::vector<std::pair<edit, std::string>> faults{
      {{"\"version\": 1", "\"version\": 2"}, "newer scanlab"},
      {{"\"title\"", "title"}, "line 3"},
      {{"\"version\": 1", "\"version\": 2.0"}, "newer scanlab"},
      {{"\"visibility\"", "\"visibilty\""}, "part 2: unknown field \"visibilty\""},
      {{"\"points\": 6", "\"points\": \"6\""}, "\"points\" must be of type number"},
      {{"ceil_div(n, 128)", "blocks"}, "defined by itself"},
      {{"ceil_div(n, 128)", "n / 0"}, "division by zero"},
      {{"(in, bins, n)", "(in, bin, n)"}, "nothing is named \"bin\""},
      {{"\"atomics\"", "\"seconds\""}, "a counter"},
      {{"[1, ", "[2000000000, "}, "2^24"},
      {{"\"output\": true", "\"output\": false"}, "nothing would be checked"},
      {{"\"histogram.cu\"", "\"../histogram.cu\""}, "no folder"}};
  for (const auto& [fault, phrase] : faults) {
    save("histogram/lab.json", edited(manifest, {fault}));
    expect(shell("scanlab lab check work"), 2, {"lab.json: ", phrase});
  }
}

TEST_CASE("the autograder runs as Gradescope runs it, and the students' copy keeps the secrets") {
  const scratch_folder folder;
  make_lab_from_guide();
  expect(shell("scanlab lab package histogram"), 0, {"histogram-autograder.zip"});
  expect(shell("unzip -l histogram-student.zip histogram/lab.json"), 0, {});
  expect(shell("for f in *.zip; do unzip -l $f; done | grep solution"), 1, {});
  expect(shell("unzip -q histogram-student.zip -d student && "
               "scanlab lab check histogram/solution.cu --lab student/histogram"),
         0, {"Score: 6 / 6"});

  expect(shell("mkdir -p root/submission && unzip -q histogram-autograder.zip -d root/source && "
               "cp root/source/run_autograder root && env -i bash root/source/setup.sh"),
         0, {"works"});
  const auto results_of_a_run = [] {
    expect(shell("(ulimit -t 300 && ulimit -d 655360 && env -i root/run_autograder)"), 0, {});
    return nlohmann::json::parse(load("root/results/results.json"));
  };
  CHECK(results_of_a_run()["score"] == 0);
  save("root/submission/histogram.cu", "#include <cuda/atomic>\n" + load("histogram/solution.cu"));
  const nlohmann::json results = results_of_a_run();
  CHECK(results["score"] == 10);
  REQUIRE(results["tests"].size() == 2);
  CHECK(results["tests"][0]["status"] == "passed");
  CHECK(results["tests"][1]["max_score"] == 4);
  CHECK(results["tests"][1]["visibility"] == "after_published");
}

}  // namespace scanlab::cli::test

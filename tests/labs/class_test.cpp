// A class as students and learning systems hand it in: no submission is lost.
#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <csignal>
#include <map>

#include "tests/labs/small_lab.hpp"
#include "verify/files/unicode.hpp"

namespace scanlab::cli::test {
namespace {

const std::string grade_class = "scanlab lab check class --lab small --device emulator --csv ";

struct expected_row {
  std::string start;  ///< After the name.
  std::string phrase = {};
};

/// The table has these rows, and no other.
void expect_rows(const std::string& table, const std::map<std::string, expected_row>& rows) {
  INFO(table);
  CHECK(std::ranges::count(table, '\n') == std::ssize(rows) + 1);
  for (const auto& [name, row] : rows) {
    const std::size_t start = table.find("\n\"" + name + "\"," + row.start);
    INFO(name);
    REQUIRE(start != table.npos);
    CHECK_THAT(table.substr(start, table.find('\r', start) - start),
               Catch::Matchers::ContainsSubstring(row.phrase));
  }
}

void zip_up(const std::string& folder, const std::string& zip, const std::string& flags = "") {
  REQUIRE(shell("here=$PWD && cd " + folder + " && zip -qry " + flags + " \"$here\"/" + zip +
                " . && cd .. && rm -r " + folder)
              .status == 0);
}

}  // namespace

TEST_CASE("the file is found under the names and in the places that students give it") {
  const scratch_folder folder;
  make_small_lab();
  const std::string right = twice_with();
  const std::string wrong = twice_with("return;");
  save_in_folders("class/deep/lab 1/src/twice.cu", "#include \"../mine.h\"\n" + right);
  save_in_folders("class/deep/lab 1/mine.h", "");
  save_in_folders("class/deep/lab 1/src/old/twice.cu", wrong);
  save_in_folders("class/case/TWICE.CU", right);
  save_in_folders("class/case/._TWICE.CU", wrong);
  save_in_folders("class/browser/twice (1).cu", right);
  save_in_folders("class/browser/twice.cu", load("small/starter.cu") + "\r\n");
  save_in_folders("class/notepad/twice.cu.txt", right);
  save_in_folders("class/notepad/twice.cu~", wrong);
  save_in_folders("class/own name/hw.cu", right);
  save_in_folders("class/own name/reference.cu", load("small/reference.cu"));
  save_in_folders("class/own name/hello.cu", "int main() {}");
  save_in_folders("class/two/a/twice.cu", right);
  save_in_folders("class/two/b/Twice.cu", wrong);
  save_in_folders("class/term/lab1/twice.cu", "__global__ void thrice() {}");
  save_in_folders("class/term/lab2/src/twice.cu", "#include \"body.cu\"\n");
  save_in_folders("class/term/lab2/src/body.cu", right);
  save_in_folders("class/.gita/twice.cu", right);
  save("class/.gitignore", "");
  save_in_folders("class/essay/report.pdf", "");
  save_in_folders("class/__MACOSX/case/twice.cu", wrong);
  save("class/.DS_Store", "");

  expect(shell(grade_class + "marks.csv"), 3, {});
  expect_rows(load("marks.csv"),
              {{"deep", {"graded,10,", "Took lab 1/src/twice.cu, and not lab 1/src/old/twice.cu"}},
               {"case", {"graded,10,", ",\"TWICE.CU\""}},
               {"browser", {"graded,10,", "Took twice (1).cu, and not twice.cu (the starter)"}},
               {"notepad", {"graded,10,", "Took twice.cu.txt."}},
               {"own name", {"graded,10,", "Took hw.cu."}},
               {"two", {"cannot grade,,", "a/twice.cu, b/Twice.cu"}},
               {"term", {"graded,10,", "Took lab2/src/twice.cu"}},
               {"'.gita", {"graded,10,"}},
               {"essay", {"missing,,", "holds report.pdf"}}});
  expect(shell("scanlab lab check class/case --lab small"), 0, {"Took TWICE.CU"});
}

TEST_CASE("zips are opened, and one that cannot be is never a zero") {
  const scratch_folder folder;
  make_small_lab();
  shell("mkdir -p class/nested");
  save_in_folders("z/lab/Twice.cu", twice_with());
  save_in_folders("z/__MACOSX/lab/._Twice.cu", "resource fork");
  shell("truncate -s 70M z/lab/video.mp4");
  zip_up("z", "'class/mac[1].ZIP'");
  save_in_folders("y/twice.cu", "\nint broken = ;\n");
  shell("mkdir z");
  zip_up("y", "z/inner.zip");
  zip_up("z", "class/nested/outer.zip");
  save_in_folders("z/twice.cu", twice_with());
  zip_up("z", "class/locked.zip", "-P word");
  shell("mkdir z && truncate -s 65M z/twice.cu");
  zip_up("z", "class/huge.zip");
  shell("mkdir z && ln -s \"$PWD\"/small/solution.cu z/twice.cu");
  zip_up("z", "class/link.zip");
  save_in_folders("z/twice.cu", "#include \"body.mine\"\n");
  save("z/body.mine", twice_with());
  zip_up("z", "class/split.zip");
  save("class/cut.zip", load("class/mac[1].ZIP").substr(0, 200));
  save("class/other.rar", "Rar!");

  expect(shell("mkdir tmp && TMPDIR=$PWD/tmp " + grade_class + "marks.csv"), 3, {});
  expect_rows(load("marks.csv"),
              {{"mac[1]", {"graded,10,", "Took mac[1].ZIP/lab/Twice.cu."}},
               {"nested", {"graded,0,", " outer.zip/inner.zip/twice.cu(2): error"}},
               {"split", {"graded,10,"}},
               {"locked", {"cannot grade,,", "password"}},
               {"huge", {"cannot grade,,", "64 MiB"}},
               {"link", {"graded,0,", "is a link"}},
               {"cut", {"cannot grade,,", "damaged"}},
               {"other.rar", {"cannot grade,,", "only zips"}}});
  CHECK(std::filesystem::is_empty("tmp"));
}

TEST_CASE("every entry has a row of its own, and no student's file serves another") {
  const scratch_folder folder;
  make_small_lab();
  save_in_folders("class/ann/twice.cu", twice_with());
  save("class/ann.cu", "");
  save_in_folders("class/bob/twice.cu", "#include \"../ann/twice.cu\"\n");
  shell("mkdir class/cy && ln -s ../ann/twice.cu class/cy && ln -s ann/twice.cu class/di.cu");
  shell("ln -s loop class/loop && mkfifo class/pipe.cu");
  save("class/caf\xE9.cu", "#error \xE9\n");
  save("class/notes.txt", "");
  // As Canvas names them.
  save("class/eve_LATE_12_345_twice-1.cu", "#include \"mine.cuh\"\n");
  save("class/eve_LATE_12_346_mine.cuh", twice_with());
  save("class/fay_13_347_twice.cu", "#include \"eve_LATE_12_346_mine.cuh\"\n");

  save("class/marks.csv", "\xEF\xBB\xBFname,status,score,out_of\r\n");
  expect(shell(grade_class + "class/marks.csv"), 3, {});
  const std::string table = load("class/marks.csv");
  CHECK(is_utf8(table));
  expect_rows(table, {{"ann", {"graded,10,"}},
                      {"ann.cu", {"graded,0,", "no __global__ function"}},
                      {"bob", {"graded,0,", "its own text"}},
                      {"cy", {"graded,0,", "is a link"}},
                      {"di", {"graded,0,", "is a link"}},
                      {"loop", {"missing,,"}},
                      {"pipe", {"missing,,"}},
                      {"caf\\xe9", {"graded,0,", "does not compile"}},
                      {"notes.txt", {"missing,,"}},
                      {"eve_LATE_12_345_twice-1", {"graded,10,"}},
                      {"eve_LATE_12_346_mine.cuh", {"missing,,"}},
                      {"fay_13_347_twice", {"cannot grade,,", "not handed in"}}});
  expect(shell("CUDA_VISIBLE_DEVICES= scanlab lab check class --lab small --csv - --device gpu"), 3,
         {"no GPU"});
}

TEST_CASE("an interrupt keeps the class's rows so far, and the last whole table") {
  const scratch_folder folder;
  make_small_lab();
  save_in_folders("class/ann.cu", twice_with());
  save("class/bob.zip", "");
  save_in_folders("bin/unzip", "#!/bin/sh\nkill -TERM $PPID; sleep 60\n");
  save("marks.csv", "old");
  expect(shell("chmod +x bin/unzip; PATH=$PWD/bin:$PATH " + grade_class + "marks.csv; exit $?"),
         128 + SIGTERM, {"after 1 of 2 submissions. The rows are in marks.partial.csv"});
  CHECK(load("marks.csv") == "old");
  expect_rows(load("marks.partial.csv"), {{"ann", {"graded,10,"}}});

  expect(shell("rm class/bob.zip; " + grade_class + "marks.csv"), 0, {});
  CHECK(!std::filesystem::exists("marks.partial.csv"));
}

}  // namespace scanlab::cli::test

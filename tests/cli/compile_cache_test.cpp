// `emulate FILE.cu` runs the program that nvcc would make now, whatever is in the cache.
#include <catch2/catch_test_macros.hpp>
#include <filesystem>

#include "tests/cli/program.hpp"
#include "tests/io/support.hpp"
#include "verify/emulator/host/shell.hpp"
#include "verify/launcher/toolkit.hpp"

namespace scanlab::cli::test {
namespace {

constexpr const char* cache_folder = "cache/scanlab/objects-v1";

/// A program whose exit status is V.
void save_program(const std::string& path, const std::string& head) {
  save(path, head + "\nint main() { return V; }\n");
}

/// `setup` is shell text that goes before the command.
int value_of(const std::string& arguments, const std::string& setup = "") {
  const session ran =
      shell("export XDG_CACHE_HOME=$PWD/cache; " + setup + " scanlab emulate " + arguments);
  UNSCOPED_INFO(ran.err);
  return ran.status;
}

std::string host_compiler() {
  const std::string named = launcher::find_nvcc().host_compiler;
  return named.empty() ? "g++" : emulator::shell_word(named);
}

/// Makes `./g++`, which runs this shell text and then the host compiler.
void wrap_host_compiler(const std::string& text) {
  save("g++", "#!/bin/sh\n" + text + "\nexec " + host_compiler() + " \"$@\"\n");
  std::filesystem::permissions("g++", std::filesystem::perms::owner_all);
}

}  // namespace

TEST_CASE_METHOD(scratch_folder, "the cache sees a header that was not there before") {
  save_program("main.cu", "#include \"value.h\"");
  CHECK(value_of("main.cu --nvcc-flag=-Iinc", "mkdir inc; echo '#define V 11' > inc/value.h;") ==
        11);
  // Only the host's pass looks for the second one, and nothing includes it.
  save("value.h",
       "#if !defined __CUDA_ARCH__ && __has_include(\"new.h\")\n#define V 13\n"
       "#else\n#define V 12\n#endif\n");
  CHECK(value_of("main.cu --nvcc-flag=-Iinc") == 12);
  CHECK(value_of("main.cu --nvcc-flag=-Iinc", "touch new.h;") == 13);
}

TEST_CASE_METHOD(scratch_folder, "the cache sees flags that change no text, wherever they are") {
  save("main.cu", R"(
    #include <cstdio>
    __global__ void halve(float x) { printf("%d", x / 2 > 0); }
    int main() { halve<<<1, 1>>>(1e-40F); return cudaDeviceSynchronize(); })");
  const std::string emulate =
      "XDG_CACHE_HOME=$PWD/cache scanlab emulate main.cu --nvcc-flag=-optf=flags";
  CHECK(shell("echo -w > flags; " + emulate).out == "1");
  CHECK(shell("NVCC_PREPEND_FLAGS=-ftz=true " + emulate).out == "0");
  CHECK(shell("echo -w -prec-div=false -ftz=true > flags; " + emulate).out == "0");
}

TEST_CASE_METHOD(scratch_folder, "the cache sees a new host compiler") {
  // It changes the program only after the preprocessor.
  save_program("main.cu", "#define V 11");
  wrap_host_compiler("");
  CHECK(value_of("main.cu", "CUDAHOSTCXX=$PWD/g++") == 11);
  wrap_host_compiler(
      R"(for a; do case $a in *.cudafe1.cpp) sed -i 's/return 11/return 12/' "$a";; esac; done)");
  CHECK(value_of("main.cu", "CUDAHOSTCXX=$PWD/g++") == 12);
}

TEST_CASE_METHOD(scratch_folder, "the cache sees libraries, the date and the assembler's files") {
  save_program("main.cu", "int linked();\n#define V (linked() + __DATE__[10] - '0')");
  const auto with = [](int linked, int years) {
    return "echo 'int linked() { return " + std::to_string(linked) + "; }' | " + host_compiler() +
           " -x c++ -c - -o mine.o; ar r libmine.a mine.o; LIBRARY_PATH=$PWD SOURCE_DATE_EPOCH=" +
           std::to_string(years * 366 * 24 * 3600);
  };
  CHECK(value_of("main.cu --nvcc-flag=-lmine", with(10, 0)) == 10);
  CHECK(value_of("main.cu --nvcc-flag=-lmine", with(20, 0)) == 20);
  CHECK(value_of("main.cu --nvcc-flag=-lmine", with(20, 1)) == 21);

  save_program("main.cu", R"(asm(".data; byte: .incbin \"byte\"; .text"); extern "C" char byte;)"
                          "\n#define V byte");
  CHECK(value_of("main.cu", "printf A > byte;") == 'A');
  CHECK(value_of("main.cu", "printf B > byte;") == 'B');
}

TEST_CASE_METHOD(scratch_folder,
                 "a file that is edited after the lookup does not spoil the cache") {
  save_program("main.cu", "#define V 11");
  save_program("edited.cu", "#define V 12");
  // Only the real compile keeps its files in compiled/.
  wrap_host_compiler("case $* in */compiled/*) [ -f edited.cu ] && mv edited.cu main.cu;; esac");
  CHECK(value_of("main.cu", "CUDAHOSTCXX=$PWD/g++") == 12);
  save_program("main.cu", "#define V 11");
  CHECK(value_of("main.cu", "CUDAHOSTCXX=$PWD/g++") == 11);
}

TEST_CASE_METHOD(scratch_folder, "a path through a link names the file that it leads to") {
  REQUIRE(shell("mkdir -p real/sub here && ln -s ../real/sub here/sub").status == 0);
  save_program("real/x.cu", "#define V 11");
  save_program("here/x.cu", "#define V 12");
  CHECK(value_of("here/sub/../x.cu") == 11);
  save("real/x.cu", "#error the real one\n");
  CHECK(shell("scanlab lab check here/sub/../x.cu --lab 1 | grep 'the real one'").status == 0);
}

TEST_CASE_METHOD(scratch_folder, "the cache stays small, and a damaged one costs only time") {
  namespace fs = std::filesystem;
  fs::create_directories(cache_folder);
  for (int i = 0; i < 300; ++i) save(fs::path(cache_folder) / std::to_string(i), "");
  save_program("main.cu", "#define V 11");
  CHECK(value_of("main.cu") == 11);
  CHECK(std::distance(fs::directory_iterator(cache_folder), {}) == 256);
  REQUIRE(shell(std::string("truncate -c -s 99 ") + cache_folder + "/*.o").status == 0);
  CHECK(value_of("main.cu") == 11);
}

}  // namespace scanlab::cli::test

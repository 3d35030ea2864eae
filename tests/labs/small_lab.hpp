// A lab that is quick to grade, for the tests of what happens around the grading.
#pragma once

#include <filesystem>
#include <string>

#include "tests/labs/support.hpp"

namespace scanlab::cli::test {

/// A right answer to the small lab, which first runs `statement`.
inline std::string twice_with(const std::string& statement = "") {
  return "__global__ void twice(const int* in, int* out, int n) {\n"
         "  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n  " +
         statement + "\n  if (i < n) out[i] = 2 * in[i];\n}\n";
}

inline void save_in_folders(const std::filesystem::path& file, const std::string& text) {
  std::filesystem::create_directories(file.parent_path());
  save(file, text);
}

/// Makes the folder `small`, whose students hand in twice.cu.
inline void make_small_lab(const std::string& parts = R"({"name": "all", "points": 10})") {
  save_in_folders("small/lab.json", R"json({
    "version": 2, "title": "Twice", "file": "twice.cu",
    "defaults": {
      "sizes": [3], "shrink": false, "hint": "SECRET default",
      "arrays": {"in": {"fill": "random"}, "out": {"output": true}},
      "calls": ["twice<<<ceil_div(n, 32), 32>>>(in, out, n)"],
      "reference": "expected<<<1, 1>>>(in, out, n)"},
    "parts": [)json" + parts + "]}");
  save("small/reference.cu",
       "__global__ void expected(const int* in, int* out, int n) {\n"
       "  for (int i = 0; i < n; ++i) out[i] = in[i] + in[i];\n}\n");
  save("small/starter.cu", "__global__ void twice(const int* in, int* out, int n) {}\n");
  save("small/solution.cu", twice_with("// SECRET solution"));
  save("small/README.md", "Double each item.\n");
}

}  // namespace scanlab::cli::test

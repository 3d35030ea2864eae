// Stands in for ECE408's support library. The data set and the answer are the grader's arrays, so
// no file is read, and the program is not told whether it was right.
#ifndef __WB_H__  // The library's own guard, so that a copy beside the file is passed over.
#define __WB_H__

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

using std::string;
using std::stringstream;
using std::vector;

namespace scanlab_wb {

inline const float* input = nullptr;
inline float* output = nullptr;
inline int length = 0;
inline bool has_answered = false;

/// A log of every item must not reach the grader's limit on printing.
template <class... Pieces>
void log(const Pieces&... pieces) {
  static int lines_left = 20;
  if (lines_left == 0) return;
  --lines_left;
  (std::cout << ... << pieces) << std::endl;
}

}  // namespace scanlab_wb

using wbBool = bool;
using wbReal_t = float;
struct wbArg_t {};

inline wbArg_t wbArg_read(int /*argc*/, char** /*argv*/) { return {}; }
inline int wbArg_getInputCount(wbArg_t /*args*/) { return 1; }
inline char* wbArg_getInputFile(wbArg_t /*args*/, int /*number*/) {
  static char name[] = "input.raw";
  return name;
}

/// The caller frees it.
inline void* wbImport(const char* /*file*/, int* rows, int* columns = nullptr) {
  *rows = scanlab_wb::length;
  if (columns != nullptr) *columns = 1;
  const std::size_t bytes = scanlab_wb::length * sizeof(float);
  return std::memcpy(std::malloc(bytes), scanlab_wb::input, bytes);
}

inline wbBool wbSolution(wbArg_t /*args*/, const void* answer, int rows, int columns = 1) {
  const int items = std::clamp(rows * columns, 0, scanlab_wb::length);
  std::memcpy(scanlab_wb::output, answer, items * sizeof(float));
  return scanlab_wb::has_answered = true;
}

#define wbLog(level, ...) scanlab_wb::log(__VA_ARGS__)
#define wbTime_start(...) ((void)0)
#define wbTime_stop(...) ((void)0)
#define wbAssert(condition) assert(condition)

#endif

// Runs the student's whole program on one data set. Each run has a process of its own.
#include <csetjmp>

/// C++ lets nobody call main by that name.
extern "C" int students_main(int count, char** words) asm("main");

static std::jmp_buf after_main;

/// A program may end with exit(0) once it has given its answer.
extern "C" void exit(int status) noexcept {
  if (scanlab_wb::has_answered) std::longjmp(after_main, 1);
  std::fflush(nullptr);
  std::_Exit(status);
}

static void course_driver(const float* in, float* out, int n) {
  scanlab_wb::input = in;
  scanlab_wb::output = out;
  scanlab_wb::length = n;
  char name[] = "scan";
  char* words[] = {name, nullptr};
  if (setjmp(after_main) != 0) return;
  const int status = students_main(1, words);
  if (scanlab_wb::has_answered) return;
  std::printf("main returned %d, and never called wbSolution.\n", status);
  exit(status);
}

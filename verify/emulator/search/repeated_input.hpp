// Gives every run of a search, or of several seeds, the same standard input.
//
// A file is rewound. From a pipe or a socket, each run gets what the earlier runs read, and then
// whatever more it asks for. So the search never waits for input that the program does not want,
// and leaves that for the next reader. A terminal reads as empty, as the runs' prompts are hidden.
#pragma once

#include <sys/types.h>

#include <string>

namespace scanlab::emulator {

/// Throws std::system_error unless a system call succeeded.
void require(bool succeeded, const char* action);

/// From now on this process prints nothing, and it ends when its parent does.
void become_silent_copy();

class repeated_input {
 public:
  repeated_input();

  struct forked {
    pid_t process = 0;  ///< 0 in the new process.
    int pipe = -1;      ///< To its standard input, if that needs feeding.
  };
  [[nodiscard]] forked fork_reader() const;

  /// Call before that process reads.
  void rewind() const;
  /// Gives it the input and waits for its end. True if its exit status is 0.
  bool succeeds(const forked& reader);
  /// Lets this process read the input from its start.
  void read_here();

 private:
  /// Returns when it has read all the input, or has ended.
  void feed(const forked& reader);

  off_t start_;
  bool is_stream_;
  std::string taken_;  ///< From the stream so far.
};

}  // namespace scanlab::emulator

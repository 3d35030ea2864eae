#include "verify/emulator/search/repeated_input.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <span>
#include <system_error>

namespace scanlab::emulator {
namespace {

/// A pipe of this size has room for one write, so it is writable only when all has been read.
constexpr std::size_t piece_bytes = 4096;

/// The ends for reading and for writing.
std::array<int, 2> narrow_pipe() {
  std::array<int, 2> ends{};
  require(pipe2(ends.data(), O_CLOEXEC) == 0, "cannot make a pipe");
  fcntl(ends[1], F_SETPIPE_SZ, static_cast<int>(piece_bytes));
  return ends;
}

void read_from(const std::array<int, 2>& ends) {
  dup2(ends[0], STDIN_FILENO);
  for (const int end : ends) close(end);
}

void wait_for(std::span<pollfd> events) {
  while (poll(events.data(), events.size(), -1) < 0) {
    require(errno == EINTR, "cannot wait for a run");
  }
}

/// Copies the next bytes of standard input, and leaves them there. At most 0 at either's end.
ssize_t offer_input(int pipe) {
  std::array events{pollfd{.fd = STDIN_FILENO, .events = POLLIN}, pollfd{.fd = pipe}};
  wait_for(events);
  if (events[1].revents != 0) return 0;
  const ssize_t copied = tee(STDIN_FILENO, pipe, piece_bytes, 0);
  if (copied >= 0 || errno != EINVAL) return copied;
  std::array<char, piece_bytes> piece{};
  const ssize_t size = recv(STDIN_FILENO, piece.data(), piece.size(), MSG_PEEK);
  return size > 0 ? write(pipe, piece.data(), size) : size;
}

bool is_read_to_the_end(int pipe) {
  std::array events{pollfd{.fd = pipe, .events = POLLOUT}};
  wait_for(events);
  return (events[0].revents & POLLOUT) != 0;
}

void disconnect(int descriptor) {
  const int nothing = open("/dev/null", O_RDWR);
  require(nothing >= 0 && dup2(nothing, descriptor) >= 0, "cannot open /dev/null");
  if (nothing != descriptor) close(nothing);
}

}  // namespace

void require(bool succeeded, const char* action) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), action);
}

void become_silent_copy() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  disconnect(STDOUT_FILENO);
  disconnect(STDERR_FILENO);
}

repeated_input::repeated_input()
    : start_(lseek(STDIN_FILENO, 0, SEEK_CUR)),
      is_stream_(start_ < 0 && errno == ESPIPE && isatty(STDIN_FILENO) == 0) {
  if (start_ < 0 && !is_stream_) disconnect(STDIN_FILENO);
}

repeated_input::forked repeated_input::fork_reader() const {
  const std::array ends = is_stream_ ? narrow_pipe() : std::array{-1, -1};
  const pid_t process = fork();
  require(process >= 0, "cannot start a process");
  if (is_stream_ && process == 0) read_from(ends);
  if (is_stream_ && process != 0) close(ends[0]);
  return {process, ends[1]};
}

void repeated_input::rewind() const {
  if (start_ >= 0) lseek(STDIN_FILENO, start_, SEEK_SET);
}

void repeated_input::feed(const forked& reader) {
  if (!is_stream_) return;
  const auto handler = std::signal(SIGPIPE, SIG_IGN);  // The reader may end at any time.
  for (std::size_t sent = 0;;) {
    const std::size_t known = std::min(taken_.size() - sent, piece_bytes);
    const ssize_t size =
        known > 0 ? write(reader.pipe, &taken_[sent], known) : offer_input(reader.pipe);
    if (size <= 0 || !is_read_to_the_end(reader.pipe)) break;
    if (known == 0) {
      taken_.resize(sent + size);
      require(read(STDIN_FILENO, &taken_[sent], size) == size, "cannot read standard input");
    }
    sent += size;
  }
  close(reader.pipe);
  std::signal(SIGPIPE, handler);
}

bool repeated_input::succeeds(const forked& reader) {
  feed(reader);
  int status = 0;
  while (waitpid(reader.process, &status, 0) < 0) require(errno == EINTR, "cannot wait for a run");
  return status == 0;
}

void repeated_input::read_here() {
  rewind();
  if (taken_.empty()) return;
  const std::array ends = narrow_pipe();
  const pid_t child = fork();
  require(child >= 0, "cannot start a process");
  if (child == 0) {
    close(ends[0]);
    // A grandchild feeds, as the program may wait for all its children.
    if (fork() == 0) feed({.pipe = ends[1]});
    _exit(0);
  }
  waitpid(child, nullptr, 0);
  read_from(ends);
}

}  // namespace scanlab::emulator

// Stands in for the calls of the C library that would be upset by watched memory (host_watch.hpp):
// those that hand the system a buffer, and those that take over the watch's signals. Also for
// those that end the process while work is in flight.
#include <dlfcn.h>
#include <sys/types.h>

#include <algorithm>
#include <cstddef>
#include <span>

#include "verify/emulator/order/host_watch.hpp"
#include "verify/emulator/runtime/sudden_end.hpp"

namespace scanlab::emulator::runtime {

/// As `struct iovec`.
struct buffer_part {
  void* start;
  std::size_t size;
};

namespace {

constexpr bool fills = true;
constexpr bool sends = false;

/// Calls the C library's function with the parts open, and tells the watch how much it used.
template <class Result, class... Arguments>
Result with_parts(void* function, std::span<const buffer_part> parts, bool writes,
                  std::size_t item_bytes, Arguments... arguments) {
  host_watch::system_call call;
  for (const buffer_part& part : parts) call.will_use(part.start, part.size);
  const Result result = reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...);
  std::size_t left = result > 0 ? static_cast<std::size_t>(result) * item_bytes : 0;
  for (const buffer_part& part : parts) {
    call.used(part.start, std::min(left, part.size), writes);
    left -= std::min(left, part.size);
  }
  return result;
}

template <class Result, class... Arguments>
Result with_buffer(void* function, void* start, std::size_t count, bool writes,
                   std::size_t item_bytes, Arguments... arguments) {
  const buffer_part whole{start, count * item_bytes};
  return with_parts<Result>(function, {&whole, 1}, writes, item_bytes, arguments...);
}

}  // namespace

// Each stand-in has a name of ours in C++, and the library's name as its symbol.
#define STAND_IN(RESULT, NAME, ...)                    \
  void* real_##NAME() {                                \
    static void* const real = dlsym(RTLD_NEXT, #NAME); \
    return real;                                       \
  }                                                    \
  RESULT our_##NAME(__VA_ARGS__) __asm__(#NAME);       \
  RESULT our_##NAME(__VA_ARGS__)

// The arguments after the buffer's size are words, which are passed on unread. There are up to
// three.
#define ON_BUFFER(NAME, WRITES)                                                                 \
  STAND_IN(ssize_t, NAME, int file, void* start, std::size_t size, long a, long b, long c) {    \
    return with_buffer<ssize_t>(real_##NAME(), start, size, WRITES, 1, file, start, size, a, b, \
                                c);                                                             \
  }
#define ON_PARTS(NAME, WRITES)                                                        \
  STAND_IN(ssize_t, NAME, int file, const buffer_part* parts, int count, long a) {    \
    const std::span all(parts, parts == nullptr ? 0 : std::max(count, 0));            \
    return with_parts<ssize_t>(real_##NAME(), all, WRITES, 1, file, parts, count, a); \
  }
#define ON_STREAM(NAME, WRITES)                                                                    \
  STAND_IN(std::size_t, NAME, void* start, std::size_t size, std::size_t count, void* stream) {    \
    return with_buffer<std::size_t>(real_##NAME(), start, count, WRITES, size, start, size, count, \
                                    stream);                                                       \
  }

#define ON_PATH(RESULT, NAME)                                                  \
  STAND_IN(RESULT, NAME, void* path, long a, long b) {                         \
    host_watch::system_call call;                                              \
    call.will_use(path, 1);                                                    \
    return reinterpret_cast<decltype(&our_##NAME)>(real_##NAME())(path, a, b); \
  }
#define ON_EXIT(NAME)                                               \
  STAND_IN(void, NAME, int status) {                                \
    check_before_dying();                                           \
    reinterpret_cast<decltype(&our_##NAME)>(real_##NAME())(status); \
  }

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage)
ON_BUFFER(read, fills)
ON_BUFFER(__read_chk, fills)
ON_BUFFER(pread, fills)
ON_BUFFER(pread64, fills)
ON_BUFFER(__pread_chk, fills)
ON_BUFFER(__pread64_chk, fills)
ON_BUFFER(recv, fills)
ON_BUFFER(recvfrom, fills)
ON_BUFFER(write, sends)
ON_BUFFER(pwrite, sends)
ON_BUFFER(pwrite64, sends)
ON_BUFFER(send, sends)
ON_BUFFER(sendto, sends)
ON_PARTS(readv, fills)
ON_PARTS(preadv, fills)
ON_PARTS(writev, sends)
ON_PARTS(pwritev, sends)
ON_STREAM(fread, fills)
ON_STREAM(fread_unlocked, fills)
ON_STREAM(fwrite, sends)
ON_STREAM(fwrite_unlocked, sends)
ON_PATH(int, open)
ON_PATH(int, open64)
ON_PATH(void*, fopen)
ON_PATH(void*, fopen64)
ON_EXIT(_exit)
ON_EXIT(_Exit)
ON_EXIT(quick_exit)

STAND_IN(ssize_t, getrandom, void* start, std::size_t size, unsigned flags) {
  return with_buffer<ssize_t>(real_getrandom(), start, size, fills, 1, start, size, flags);
}

STAND_IN(std::size_t, __fread_chk, void* start, std::size_t room, std::size_t size,
         std::size_t count, void* stream) {
  return with_buffer<std::size_t>(real___fread_chk(), start, count, fills, size, start, room, size,
                                  count, stream);
}

STAND_IN(int, sigaction, int number, const void* action, void* before) {
  host_watch::system_call call;
  call.will_handle(number);
  return host_watch::set_action(real_sigaction(), number, action, before);
}

STAND_IN(void*, signal, int number, void* handler) {
  host_watch::system_call call;
  call.will_handle(number);
  return reinterpret_cast<decltype(&our_signal)>(real_signal())(number, handler);
}

STAND_IN(int, pthread_sigmask, int how, const void* signals, void* before) {
  return host_watch::set_mask(real_pthread_sigmask(), how, signals, before);
}

STAND_IN(int, sigprocmask, int how, const void* signals, void* before) {
  return host_watch::set_mask(real_sigprocmask(), how, signals, before);
}
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage)

}  // namespace scanlab::emulator::runtime

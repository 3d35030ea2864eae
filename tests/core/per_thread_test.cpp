// Built as `--default-stream per-thread` builds it: the null stream is another in each thread.
#include <catch2/catch_test_macros.hpp>
#include <thread>

#include "core/gpu_policy.hpp"

namespace scanlab {
namespace {

TEST_CASE("each thread's null stream has scratch of its own") {
  detail::scratch mine(optimized);
  const void* block = mine.take<int>(1).data();
  const void* theirs = nullptr;
  std::thread([&] { theirs = detail::scratch(optimized).take<int>(1).data(); }).join();
  CHECK(block != theirs);
  CHECK(&optimized.pool() == &optimized.on(cudaStreamPerThread).pool());
}

}  // namespace
}  // namespace scanlab

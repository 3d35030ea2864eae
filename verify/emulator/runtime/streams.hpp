// Streams, events and graph capture.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <thread>
#include <vector>

#include "verify/emulator/runtime/handles.hpp"
#include "verify/emulator/runtime/work_queue.hpp"

namespace scanlab::emulator::runtime {

/// What one call puts in a stream: now, or at each launch of a graph.
struct operation {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  std::function<void(stream_order&)> enqueue;
  const void* memory = nullptr;  ///< What it allocates, if it does.
};

/// For each stream of a capture, how many of its operations come before some point.
using capture_clock = std::map<cudaStream_t, std::size_t>;

struct graph_node {
  operation work;
  cudaStream_t branch = nullptr;  ///< The stream in which it was captured.
  capture_clock follows;
};

struct graph {
  cudaStream_t origin = nullptr;
  std::vector<graph_node> nodes;  ///< In the order of capture, which respects every dependency.
  std::vector<std::shared_ptr<void>> user_objects;  ///< A reference each, which copies share.
  std::weak_ptr<const void> executable;             ///< The last one made from it.
};

struct executable_graph {
  graph content;
  bool frees_on_launch = false;
  task_clock last_launch;
  std::map<cudaStream_t, stream_order> forks;
  std::shared_ptr<const void> alive = std::make_shared<int>();
};

struct capture {
  unsigned long long id = 0;
  cudaStream_t origin = nullptr;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread;
  bool invalidated = false;
  cudaGraph_t made = nullptr;  ///< The graph, which has no operations until the capture ends.
  std::vector<graph_node> nodes;
  std::map<cudaStream_t, capture_clock> members;  ///< What each stream's next operation follows.
};

struct stream {
  unsigned flags = cudaStreamDefault;
  int priority = 0;
};

struct event {
  unsigned flags = cudaEventDefault;
  std::shared_ptr<const std::chrono::steady_clock::time_point> time;  ///< Null until recorded.
  task_clock after;
  // If it was last recorded during a capture:
  std::weak_ptr<capture> captured_in;
  capture_clock follows;
};

class stream_set {
 public:
  handle_table<cudaStream_t, stream> created;
  handle_table<cudaEvent_t, event> events;
  handle_table<cudaGraph_t, graph, cudaErrorInvalidValue> graphs;
  handle_table<cudaGraphExec_t, executable_graph, cudaErrorInvalidValue> executables;
  /// The references that the program holds to each.
  handle_table<cudaUserObject_t, std::vector<std::shared_ptr<void>>, cudaErrorInvalidValue>
      user_objects;

  /// Checks the handle, and gives each default stream one name.
  cudaStream_t resolve(cudaStream_t handle);
  stream properties(cudaStream_t handle);
  /// No two streams ever have the same, not even the default streams across a reset.
  unsigned long long id_of(cudaStream_t handle);

  cudaStream_t create(stream made);
  void destroy(cudaStream_t handle);
  /// All that the stream's next operation would follow.
  task_clock clock_of(cudaStream_t handle);

  /// Puts the operation in the stream, or adds it to the stream's capture.
  void submit(cudaStream_t handle, operation work);
  /// The capture that the stream is part of, or null. Throws if work cannot be submitted to it.
  std::shared_ptr<capture> capture_for_work(cudaStream_t handle);
  /// The same without the checks.
  std::shared_ptr<capture> capture_of(cudaStream_t handle);

  void begin_capture(cudaStream_t handle, cudaStreamCaptureMode mode);
  cudaGraph_t end_capture(cudaStream_t handle);
  /// Whether the legacy stream would have to wait for a stream that is being captured.
  [[nodiscard]] bool legacy_is_blocked();

  // A call that a capture forbids fails, and spoils the capture too.
  void forbid_capture(cudaStream_t handle);
  void forbid_any_capture();
  /// For calls such as cudaMalloc, which the capture's mode may allow.
  void forbid_strict_capture();

  void clear();

 private:
  template <typename Predicate>
  void spoil_if(Predicate affected, cudaError_t error);
  bool blocks_legacy(const capture& active);

  std::shared_ptr<stream_order> order_of(cudaStream_t handle);
  void join_others(stream_order& order);

  std::map<cudaStream_t, std::shared_ptr<stream_order>> orders_;
  task_clock in_blocking_streams_;  ///< What the legacy stream waits for.
  std::uint64_t streams_created_ = 0;
  std::uint64_t threads_seen_ = 0;
  std::vector<std::shared_ptr<capture>> captures_;
  unsigned long long captures_begun_ = 0;
  unsigned long long resets_ = 0;
};

/// Throws the error, and makes the capture fail when it ends.
[[noreturn]] void spoil(capture& active, cudaError_t error);

/// True on this thread during a call from code built with `--default-stream per-thread`.
bool& null_stream_is_per_thread();

/// This thread's setting of cudaThreadExchangeStreamCaptureMode.
cudaStreamCaptureMode& thread_capture_mode();

}  // namespace scanlab::emulator::runtime

// Decides who may use which workspace, and who hears of the faults in it.
//
// A workspace is lent to one thread on one stream. Their next call may use it at once, because a
// stream runs its work in order. Anybody else gets it only when that work has finished, or, if the
// calls were captured, when the graph and all its copies are gone. So work that may run at the same
// time never shares memory, and the workspaces are no more than were ever busy together.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "workspace.hpp"

namespace scanlab::detail {

/// A thread and a stream: who made a call, or who asks for faults.
struct caller {
  std::weak_ptr<const int> thread;  ///< Expires when the thread ends.
  /// Empty for a graph, which may be launched on any stream, and to ask about every stream.
  std::optional<cudaStream_t> stream;

  [[gnu::visibility("default")]] static caller here(std::optional<cudaStream_t> stream) {
    thread_local const auto alive = std::make_shared<const int>();
    return {alive, stream};
  }

  [[nodiscard]] bool same_thread(const caller& other) const {
    return thread.lock() == other.thread.lock();
  }

  /// Is a fault in this caller's work for `asker` to hear of?
  [[nodiscard]] bool reports_to(const caller& asker) const {
    if (thread.expired()) return true;
    return same_thread(asker) && (!stream || !asker.stream || stream == asker.stream);
  }
};

/// Work that runs in order: a stream's own, or a stream's part of one capture.
struct work_queue {
  int device = 0;
  unsigned long long id = 0;  ///< Of the stream or the capture. CUDA reuses handles, but no id.
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;  ///< Set if the stream is being captured.

  bool operator==(const work_queue&) const = default;

  static work_queue of(cudaStream_t stream) {
    constexpr const char* action = "inspecting the stream";
    work_queue queue{.stream = stream};
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    check_cuda(cudaGetDevice(&queue.device), action);
    check_cuda(cudaStreamGetCaptureInfo(stream, &status, &queue.id, &queue.graph), action);
    if (status == cudaStreamCaptureStatusActive) return queue;
    queue.graph = nullptr;
    check_cuda(cudaStreamGetId(stream, &queue.id), action);
    return queue;
  }
};

/// A scratch pool, as the lender knows it. Default pools pass their workspaces on to each other, so
/// that none is stranded with a stream that is gone.
struct pool_account {
  bool is_default = false;
};

struct loan {
  explicit loan(bool for_graphs) : space(for_graphs) {}

  workspace space;
  const pool_account* pool = nullptr;
  caller borrower;
  work_queue queue;
  std::weak_ptr<const int> graph;  ///< Expires when nothing can launch the captured calls.
  int open_calls = 0;              ///< Calls nest: a sort calls a scan.
};

class lender {
 public:
  /// There is one in a program, even if its shared libraries hide their symbols.
  [[gnu::visibility("default")]] static lender& get() {
    // Never destroyed: at exit, the CUDA runtime may be gone before static objects are.
    static lender& only = *new lender;
    return only;
  }

  loan& begin_call(const pool_account& pool, cudaStream_t stream) {
    const work_queue queue = work_queue::of(stream);
    const caller who = caller::here(queue.graph ? std::nullopt : std::optional(stream));
    const std::scoped_lock lock(mutex_);
    const auto own = std::ranges::find_if(loans_, [&](const loan& each) {
      return each.queue == queue && each.pool == &pool && each.borrower.same_thread(who);
    });
    if (own != loans_.end() && queue.graph != nullptr && own->open_calls == 0) {
      // A program may rewire a capture, so that a call no longer follows the one before it.
      check_cuda(cudaStreamWaitEvent(stream, own->space.done()), "ordering two calls");
    }
    loan& lent = own != loans_.end() ? *own : lend(pool, who, queue);
    ++lent.open_calls;
    return lent;
  }

  void end_call(loan& lent) noexcept {
    // Only this thread changes the count. Recording fails only where the launches have failed too.
    if (lent.open_calls == 1 &&
        cudaEventRecord(lent.space.done(), lent.queue.stream) != cudaSuccess) {
      cudaGetLastError();
    }
    const std::scoped_lock lock(mutex_);
    --lent.open_calls;
  }

  /// Throws one `data_error` for all the faults that one caller has for `asker`, and forgets them.
  void throw_fault(const caller& asker) {
    const std::scoped_lock lock(mutex_);
    for (loan& each : loans_) {
      if (each.borrower.reports_to(asker)) keep_fault(each);
    }
    const auto first = std::ranges::find_if(
        unheard_, [&](const unheard_fault& each) { return each.from.reports_to(asker); });
    if (first == unheard_.end()) return;
    const std::uint64_t word = first->word;
    unheard_.erase(first);
    throw fault_word::decode(word);
  }

  [[nodiscard]] std::size_t bytes_of(const pool_account& pool) {
    const std::scoped_lock lock(mutex_);
    std::size_t total = 0;
    for (const loan& each : loans_) {
      if (each.pool == &pool && !each.space.was_reset()) total += each.space.bytes();
    }
    return total;
  }

  /// Frees the pool's workspaces when their work has finished. Their faults are still thrown, and
  /// a graph keeps its workspace for as long as it lives.
  void release(const pool_account& pool) noexcept {
    const allow_during_capture allow;
    std::list<loan> released;
    {
      const std::scoped_lock lock(mutex_);
      for (auto next = loans_.begin(); next != loans_.end();) {
        const auto each = next++;
        if ((each->pool != &pool && each->pool != &no_pool_) || each->open_calls > 0) continue;
        each->pool = &no_pool_;
        if (each->graph.expired()) released.splice(released.end(), loans_, each);
      }
    }
    try {
      for (loan& each : released) {
        each.space.wait_until_done();  // With no lock, so that other threads go on.
        const std::scoped_lock lock(mutex_);
        keep_fault(each);
      }
    } catch (const cuda_error&) {  // NOLINT(bugprone-empty-catch)
      // The device has failed for good, and the next call says so.
    }
  }

 private:
  struct unheard_fault {
    caller from;
    std::uint64_t word;
  };

  loan& lend(const pool_account& pool, const caller& who, const work_queue& queue) {
    const allow_during_capture allow;
    const bool captured = queue.graph != nullptr;
    loans_.remove_if([](const loan& each) { return each.space.was_reset(); });
    // A graph keeps its workspace for long, so it must not get one that a large call has grown.
    auto idle = std::ranges::find_if(loans_, [&](loan& each) {
      return (each.pool == &pool || (each.pool->is_default && pool.is_default)) &&
             each.queue.device == queue.device && (each.queue.graph != nullptr) == captured &&
             each.open_calls == 0 &&
             (captured ? each.graph.expired() : cudaEventQuery(each.space.done()) == cudaSuccess);
    });
    if (idle == loans_.end()) idle = loans_.emplace(loans_.begin(), captured);
    idle->pool = &pool;
    keep_fault(*idle);
    idle->graph = captured ? lifetime_of(queue.graph) : std::weak_ptr<const int>();
    idle->borrower = who;
    idle->queue = queue;
    return *idle;
  }

  /// CUDA keeps a user object until the graph, its copies and their launches are all gone.
  static std::weak_ptr<const int> lifetime_of(cudaGraph_t graph) {
    constexpr const char* action = "tying scratch to a graph";
    using token = std::shared_ptr<const int>;
    auto* alive = new token(std::make_shared<const int>());
    const cudaHostFn_t destroy = [](void* pointer) { delete static_cast<token*>(pointer); };
    const std::weak_ptr<const int> lifetime = *alive;
    cudaUserObject_t object = nullptr;
    check_cuda(cudaUserObjectCreate(&object, alive, destroy, 1, cudaUserObjectNoDestructorSync),
               action);
    check_cuda(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove), action);
    return lifetime;
  }

  /// Moves a workspace's fault to the host, where it outlives the loan.
  void keep_fault(loan& lent) {
    const std::uint64_t word = lent.space.take_fault();
    if (word == 0) return;
    const auto earlier = std::ranges::find_if(unheard_, [&](const unheard_fault& each) {
      return each.from.same_thread(lent.borrower) && each.from.stream == lent.borrower.stream;
    });
    if (earlier == unheard_.end()) return unheard_.push_back({lent.borrower, word});
    earlier->word = std::max(earlier->word, word);
  }

  std::mutex mutex_;
  pool_account no_pool_{.is_default = true};  ///< For the graphs that outlive their pool.
  std::list<loan> loans_;
  std::vector<unheard_fault> unheard_;
};

}  // namespace scanlab::detail

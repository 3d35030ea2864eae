// A stream and a captured graph that free themselves.
#pragma once

#include <cuda_runtime_api.h>

#include <functional>

#include "core/device_memory.hpp"

namespace scanlab::testing {

using detail::owned;

/// A stream that keeps its order with the default stream, where device_array's copies run.
inline owned<cudaStream_t> make_stream() {
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreate(&stream), "making a stream");
  return {stream, cudaStreamDestroy};
}

class captured_graph {
 public:
  /// Records what `work` puts on the stream, without running it.
  captured_graph(cudaStream_t stream, const std::function<void()>& work) : stream_(stream) {
    constexpr const char* action = "capturing a graph";
    cudaGraph_t recorded = nullptr;
    check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), action);
    try {
      work();
    } catch (...) {
      if (cudaStreamEndCapture(stream, &recorded) == cudaSuccess) cudaGraphDestroy(recorded);
      throw;
    }
    check_cuda(cudaStreamEndCapture(stream, &recorded), action);
    const owned<cudaGraph_t> graph(recorded, cudaGraphDestroy);
    cudaGraphExec_t executable = nullptr;
    check_cuda(cudaGraphInstantiate(&executable, graph.get(), 0), action);
    executable_.reset(executable);
  }

  void launch() const { launch(stream_); }

  void launch(cudaStream_t stream) const {
    check_cuda(cudaGraphLaunch(executable_.get(), stream), "launching a graph");
  }

 private:
  cudaStream_t stream_;
  owned<cudaGraphExec_t> executable_{nullptr, cudaGraphExecDestroy};
};

}  // namespace scanlab::testing

// Two graphs were captured with the same scratch, and are launched in two streams.
#include "streams.cuh"

namespace faults::graphs_share_scratch {

__global__ void fill(int* scratch, int value) {
  scratch[threadIdx.x] = value;  // <- race-between-streams
}

cudaGraphExec_t graph_that_fills(int* scratch, int value) {
  const stream captured;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal);
  fill<<<1, threads, 0, captured>>>(scratch, value);  // <- race-between-streams
  cudaStreamEndCapture(captured, &graph);
  cudaGraphInstantiate(&runnable, graph);
  cudaGraphDestroy(graph);
  return runnable;
}

template <bool Mended>
bool run() {
  const stream first;
  const stream second;
  device_array<int> scratch(threads);
  cudaGraphExec_t ones = graph_that_fills(scratch.data(), 1);
  cudaGraphExec_t twos = graph_that_fills(scratch.data(), 2);
  cudaGraphLaunch(ones, first);
  cudaGraphLaunch(twos, Mended ? first : second);
  cudaGraphExecDestroy(ones);
  cudaGraphExecDestroy(twos);
  return holds(scratch, 2);
}

const bool added = add({__FILE__, run<false>, run<true>});

}  // namespace faults::graphs_share_scratch

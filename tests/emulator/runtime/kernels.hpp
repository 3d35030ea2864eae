// Kernels and variables for the runtime's tests, which the host compiler builds.
#pragma once

#include <cuda_runtime_api.h>

namespace kernels {

/// `<<<grid, block, shared, stream>>>`: each thread adds to its item, if the pointer is not null.
void add(int* items, int amount, dim3 grid, dim3 block, std::size_t shared = 0,
         cudaStream_t stream = nullptr);
const void* add_function();

/// Takes no arguments, has 1024 bytes of static shared memory, and is bounded to 64 threads.
const void* bounded_function();

/// A `__device__ int[4]` that starts as 1, 2, 3, 4, and a `__constant__ int` that starts as 10.
const void* table_symbol();
const void* factor_symbol();
/// A `__managed__ int` that starts as 5.
int& managed_total();
/// Adds the table's items, times the factor, to the managed total.
void add_table_to_total();

/// Stores its grid's number, and then the time.
void stamp(unsigned long long* both);

/// Two threads write one word with nothing between them.
void race(int* item);
void write_through(int* pointer);

/// From a file built with `--default-stream per-thread`: captures the null stream.
cudaError_t capture_null_stream(int* items, cudaGraph_t* graph);

}  // namespace kernels

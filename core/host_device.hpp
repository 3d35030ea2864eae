// Marks a function that both the CPU tier and the kernels call. The CPU tier needs no CUDA, so
// for a plain C++ compiler the mark is empty.
#pragma once

#ifdef __CUDACC__
#define SCANLAB_HOST_DEVICE __host__ __device__
#else
#define SCANLAB_HOST_DEVICE
#endif

// Before a member of a template that either side may call, but that only one side does for each of
// its arguments. nvcc would warn that the other side cannot call the user's function.
#ifdef __NVCC__
#define SCANLAB_ONE_SIDE_CALLS _Pragma("nv_exec_check_disable")
#else
#define SCANLAB_ONE_SIDE_CALLS
#endif

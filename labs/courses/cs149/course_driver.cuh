// Calls a scan as the drivers of CS149 and 15-418 do: through cudaScan, in which many students pad
// the length. A file without it gets the course's own version, which is the last branch below.
#include <type_traits>

// So that both names exist, whichever of them the file has.
struct never_passed;
void cudaScan(never_passed&);
void exclusive_scan(never_passed&);

#define CALLING(name) \
  [](auto... arguments) -> decltype(name(arguments...)) { return name(arguments...); }

template <class Wrapper, class Scan>
static void drive(Wrapper wrapper, Scan scan, int* in, int n, int* out) {
  if constexpr (std::is_invocable_v<Wrapper, int*, int*, int*>) {
    wrapper(in, in + n, out);
  } else {
    size_t padded = 1;
    while (padded < n) padded *= 2;
    int* input = nullptr;
    int* result = nullptr;
    cudaMalloc(&input, padded * sizeof(int));
    cudaMalloc(&result, padded * sizeof(int));
    cudaMemcpy(input, in, n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemcpy(result, in, n * sizeof(int), cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    if constexpr (std::is_invocable_v<Scan, int*, int, int*>) {
      scan(input, n, result);
    } else if constexpr (std::is_invocable_v<Scan, int*, int>) {
      scan(result, n);
    } else {
      static_assert(sizeof(Scan) == 0,
                    "the file needs cudaScan(first, last, out), exclusive_scan(input, n, result) "
                    "or exclusive_scan(data, n)");
    }
    cudaDeviceSynchronize();
    cudaMemcpy(out, result, n * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(input);
    cudaFree(result);
  }
}

static void course_driver(int* in, int n, int* out) {
#ifdef LAB_ENTRY
  drive(CALLING(LAB_ENTRY), CALLING(LAB_ENTRY), in, n, out);
#else
  drive(CALLING(cudaScan), CALLING(exclusive_scan), in, n, out);
#endif
}

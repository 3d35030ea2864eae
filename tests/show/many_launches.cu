// More launches than a recording has room for, each too short to be cut itself.
__global__ void nothing() {}

int main() {
  constexpr int launches = 3000;
  for (int i = 0; i < launches; ++i) nothing<<<1, 1>>>();
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}

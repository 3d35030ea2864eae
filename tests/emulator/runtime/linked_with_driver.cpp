// It is linked with the driver, and calls that only if it has an argument.
#include <cuda.h>

int main(int argc, char** /*argv*/) {
  if (argc > 1) cuInit(0);
}

# What this project and scanlab's emulator are built with. No driver is needed.
name: ledger
channels:
  - conda-forge
dependencies:
  - cuda-version=13.0
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cccl
  - gxx=14
  - cmake
  - ninja
  - catch2
  # The emulator
  - elfutils
  - fmt
  - nlohmann_json
  - zstd
  - lz4-c

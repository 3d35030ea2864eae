# Builds a CUDA project and tests its kernels on scanlab's emulator, on a runner with no GPU.
#
# Set the repository's variables SCANLAB_GIT_URL, to where you get scanlab, and SCANLAB_GIT_TAG, to
# the commit that you want: Settings > Secrets and variables > Actions > Variables.
name: kernels
on: [push, pull_request]
permissions:
  contents: read
  security-events: write # To show findings beside the code.
defaults:
  run:
    shell: bash -leo pipefail {0} # A login shell, which enters the environment.

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - name: Install the compilers and the libraries
        uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: environment.yml
          cache-environment: true
      - name: Configure
        env:
          SCANLAB_GIT_URL: ${{ vars.SCANLAB_GIT_URL }}
          SCANLAB_GIT_TAG: ${{ vars.SCANLAB_GIT_TAG }}
        run: >-
          cmake -S . -B build -G Ninja -DCMAKE_CUDA_ARCHITECTURES=90-virtual
          -DSCANLAB_GIT_URL="${SCANLAB_GIT_URL:?set this variable of the repository}"
          -DSCANLAB_GIT_TAG="${SCANLAB_GIT_TAG:-main}"
      - name: Build
        run: cmake --build build
      - name: Test
        env: # Every test adds to these two files.
          SCANLAB_SARIF: ${{ github.workspace }}/build/kernels.sarif
          SCANLAB_COVERAGE: ${{ github.workspace }}/build/kernels.info
        run: ctest --test-dir build --output-on-failure --no-tests=error
      - name: Show the findings
        if: ${{ !cancelled() && hashFiles('build/kernels.sarif') != '' }}
        continue-on-error: true # A private repository may not have code scanning.
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: build/kernels.sarif
      - name: Draw the coverage of the device code
        if: ${{ !cancelled() && hashFiles('build/kernels.info') != '' }}
        run: |
          sudo apt-get update -qq && sudo apt-get install -qq --no-install-recommends lcov
          genhtml build/kernels.info --output-directory build/coverage
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && hashFiles('build/coverage/index.html') != '' }}
        with:
          name: device-coverage
          path: build/coverage

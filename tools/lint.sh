#!/usr/bin/env bash
# Usage: tools/lint.sh BUILD_DIR
# Checks the layout of every C++ and CUDA file, then lints them and every script.
set -euo pipefail
cd "$(dirname "$0")/.."

files() { git ls-files --cached --others --exclude-standard -- "$@"; }

mapfile -t code < <(files '*.hpp' '*.cpp' '*.cuh' '*.cu')
mapfile -t sources < <(files '*.cpp' '*.cu' ':!examples/faults/*.cu')
# The catalogue of faults is many tiny files, which the build includes from one.
mapfile -t -O "${#sources[@]}" sources < <(find "$1/examples/faults" -name 'unity_*.cu')
mapfile -t python < <(files '*.py')
mapfile -t scripts < <(files '*.sh' .ci/run)

clang-format --dry-run --Werror "${code[@]}"
shellcheck "${scripts[@]}"
ruff check --quiet --no-cache "${python[@]}"
mypy --strict --explicit-package-bases --no-error-summary --cache-dir "$1/mypy" "${python[@]}"
if [[ -d node_modules ]]; then
  npm run --silent lint
else
  echo "lint: SKIPPED the page's script, whose checkers need: npm install"
fi
tools/tidy.sh "$1" "${sources[@]}"
echo "lint: ${#code[@]} C++ and CUDA files and ${#scripts[@]} scripts are clean"

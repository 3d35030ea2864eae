#!/usr/bin/env bash
# Usage: tools/mutate.sh SCRATCH_DIR [HEADER...]
# Takes out each barrier, fence, wait and memory order of the GPU tiers in turn (or of the headers
# named, such as optimized/lookback.cuh), and says whether the tests notice.
# Exits with 1 if a mutant is neither killed nor equivalent. The checkout is left as it is.
set -euo pipefail
export LC_ALL=C

if (($# == 0)) || [[ $1 == -* ]]; then
  sed -n '2,5s/^# //p' "$0" >&2
  exit 2
fi
mkdir -p "$1"
scratch=$(realpath "$1")
shift
cd "$(dirname "$0")/.."
root=$PWD
copy=$scratch/mutated-tiers
programs=(property_tests word_tests)
no_mutant=1999999999 # As in mutants.cuh. The mutants' numbers are as long.
seconds_per_run=900

# A rule is what the mutant does, a pattern, and its replacement, where @ is the mutant's number.
calls='__syncthreads|__syncwarp|__threadfence\w*|(cuda::)?atomic_thread_fence|(\w+\.)?fence'
calls+='|__pipeline_commit|__pipeline_wait_prior|wait_for_loads'
order=cuda::memory_order
rules=(
  "call removed" "(^|[ )])(($calls)\([^;]*\));" '\1(mutant_keeps(@) ? \2 : void());'
  "barrier removed" '__syncthreads_(or|and|count)\(([^()]*)\)' '(mutant_keeps(@) ? & : (\2))'
  "no acquire" "(${order}_acq_rel)(\)|,\$|, $order)" "mutant_keeps(@) ? \1 : ${order}_release\2"
  "no release" "\? ${order}_acq_rel :" "? mutant_keeps(@) ? ${order}_acq_rel : ${order}_acquire :"
  "made relaxed" "(^ *|[(,] ?)(${order}_(acquire|release|seq_cst))" "\1mutant_keeps(@) ? \2 : ${order}_relaxed"
  "made plain" 'asm volatile\("(ld|st)(\.(relaxed|acquire|release)\.\w+|\.volatile)' 'MUTANT_ASM(mutant_keeps(@), "\1", "\2", "'
)

# Puts a switch around every match in a copy of the tiers, and lists them: NUMBER FILE LINE WHAT.
make_mutants() {
  local number=1000000000 file rule lines line
  rm -rf "$copy"
  mkdir -p "$copy"
  cp -rp core reference_cpu naive optimized "$copy"
  for file in naive/*.cuh optimized/{,parts/}*.cuh core/{,steps/}*.cuh; do
    for ((rule = 0; rule < ${#rules[@]}; rule += 3)); do
      mapfile -t lines < <(sed -nE "\\%^ *//%d; \\%${rules[rule + 1]}%=" "$copy/$file")
      for line in "${lines[@]}"; do
        number=$((number + 1))
        sed -i -E "${line}s%${rules[rule + 1]}%${rules[rule + 2]//@/$number}%" "$copy/$file"
        echo "$number $file $line ${rules[rule]}"
      done
    done
  done
}

# logged LOG COMMAND...: ends the script if the command fails.
logged() {
  local log=$scratch/$1.log
  shift
  "$@" >"$log" 2>&1 && return
  echo "This failed with no mutant switched on, see $log: $*" >&2
  exit 3
}

# run_tests PROGRAM FILTER: fails if a test does. Catch2 exits with 4 when it skipped them all.
run_tests() {
  SCANLAB_DEVICE=emulator SCANLAB_ARCH=90 timeout "$seconds_per_run" "$scratch/bin/$1" \
    "$2~[huge]~[witness]~[harness]" --abort --order decl --allow-running-no-tests </dev/null ||
    { local status=$? && return $((status == 4 ? 0 : status)); }
}

build() {
  logged "$1-build" cmake --build "$scratch" --target "$1" scanlab_emulator \
    --parallel "${SCANLAB_JOBS:-$(nproc)}"
}

# After this, a failure of the program is a mutant's doing.
prepare() {
  build "$1"
  logged "$1-unmutated" run_tests "$1" ""
}

# judge PROGRAM NUMBER FILE: prints the verdict. The quickest and likeliest tests come first.
judge() {
  local filter status kind log=$scratch/$2.log
  sed "s/$no_mutant;/$2;/g" "$scratch/bin/$1" >"$scratch/bin/mutant"
  chmod +x "$scratch/bin/mutant"
  for filter in "[sanitize]" "[$(basename "$3" .cuh)]" ""; do
    run_tests mutant "$filter" >"$log" 2>&1 && continue
    status=$?
    kind=$(sed -nE 's/^ *fault: .*\[(.*)\]$/\1/p; T; q' "$log")
    if ((status == 124)); then echo "TIMED OUT"; else echo "killed: ${kind:-a test fails}"; fi
    return
  done
  echo SURVIVED
}

# write_ptx PROGRAM NUMBER FILE KEPT: builds the program with this mutant's switch replaced by true
# or false, and the file's others by true. NUMBER-KEPT.ptx then lists each instruction that accesses
# or orders memory. A mutant can change no other, but the optimizer may word them differently.
write_ptx() {
  cp "$copy/$3" "$scratch/switched"
  sed -i "s/mutant_keeps($2)/$4/; s/mutant_keeps([0-9]*)/true/g" "$copy/$3"
  build "$1"
  cp "$scratch/switched" "$copy/$3"
  grep -aoP '\b(ld|st|atom|red|fence|membar|bar|barrier|mbarrier|cp)\.[\w.:]+' <(
    grep -aoPz '(?s)\.version \d.*' "$scratch/bin/$1"
  ) >"$scratch/$2-$4.ptx"
}

# is_equivalent NUMBER FILE PROGRAM...: whether the mutant leaves those lists as they were.
is_equivalent() {
  local number=$1 file=$2 program
  for program in "${@:3}"; do
    write_ptx "$program" "$number" "$file" true || return
    write_ptx "$program" "$number" "$file" false || return
    cmp -s "$scratch/$number-true.ptx" "$scratch/$number-false.ptx" || return
  done
}

report() { printf '%-36s %-16s %s\n' "$@"; }

make_mutants >"$scratch/mutants.txt"
logged configure cmake -S "$root" -B "$scratch" -DCMAKE_CUDA_ARCHITECTURES=90-virtual \
  -DSCANLAB_EMULATED_ARCHITECTURES=90 \
  -DCMAKE_CUDA_FLAGS="--compress-mode=none -include \"$root/tools/mutants.cuh\" \"-Xcompiler=-iquote$copy\""

mapfile -t alive < <(sort -k2,2 -k3,3n "$scratch/mutants.txt" | grep -F "$(printf '%s \n' "$@")")
total=${#alive[@]}
if ((total == 0)); then
  echo "There is nothing to take out of: $*" >&2
  exit 2
fi

declare -A verdicts tried_in
for program in "${programs[@]}"; do
  ((${#alive[@]} > 0)) || break
  prepare "$program"
  for index in "${!alive[@]}"; do
    read -r number file line what <<<"${alive[index]}"
    grep -q "$number" "$scratch/bin/$program" || continue
    tried_in[$number]+=" $program"
    verdicts[$number]=$(judge "$program" "$number" "$file")
    [[ ${verdicts[$number]} == killed* ]] || continue
    report "$file:$line" "$what" "${verdicts[$number]}"
    unset "alive[index]"
  done
done
equivalent=0
for mutant in "${alive[@]}"; do
  read -r number file line what <<<"$mutant"
  read -ra holders <<<"${tried_in[$number]-}"
  verdict=${verdicts[$number]-NOT IN ANY TEST}
  if [[ $verdict == SURVIVED ]] && sed -n "${line}p" "$file" | grep -q "Only PTX's letter"; then
    verdict="equivalent: only by the checker's rule for a warp's fences"
  elif [[ $verdict == SURVIVED ]] && is_equivalent "$number" "$file" "${holders[@]}"; then
    verdict="equivalent: the same accesses and orders in PTX"
  fi
  [[ $verdict != equivalent* ]] || equivalent=$((equivalent + 1))
  report "$file:$line" "$what" "$verdict"
done
echo "$total mutants: $((total - ${#alive[@]})) killed, $equivalent equivalent." \
  "Their logs are in $scratch."
((${#alive[@]} == equivalent))

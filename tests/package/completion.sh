#!/usr/bin/env bash
# Presses Tab in a real bash, which has read the installed script.
# shellcheck source=tests/package/support.sh
source "$(dirname "$0")/support.sh"

# completes TYPED LINE: after TYPED and a Tab, the command line reads LINE.
completes() {
  local home=$'\001' line
  line=$(printf '%s\n' "source '$tree/share/bash-completion/completions/scanlab'" \
    "$1"$'\t'"${home}echo " | bare INPUTRC=/dev/null bash --norc -i 2>/dev/null)
  [[ $line == "$2" ]] || fail "'$1' became '$line', and not '$2'"
}

touch numbers.txt
completes 'scanlab doc' 'scanlab doctor'
completes 'scanlab --v' 'scanlab --version'
completes 'scanlab run seg' 'scanlab run segmented-scan'
completes 'scanlab run --type i32 seg' 'scanlab run --type i32 segmented-scan'
completes 'scanlab run scan --exc' 'scanlab run scan --exclusive'
completes 'scanlab run reduce --exc' 'scanlab run reduce --exc'
completes 'scanlab run scan --tier o' 'scanlab run scan --tier optimized'
completes 'scanlab run scan --op=p' 'scanlab run scan --op=product'
completes 'scanlab run scan --method b' 'scanlab run scan --method blelloch'
completes 'scanlab run scan --device a' 'scanlab run scan --device auto'
completes 'scanlab run scan num' 'scanlab run scan numbers.txt'
completes 'scanlab run scan --output num' 'scanlab run scan --output numbers.txt'
completes 'scanlab bench word-c' 'scanlab bench word-count'
completes 'scanlab lab start hil' 'scanlab lab start hillis-steele'
completes 'scanlab lab check --as le' 'scanlab lab check --as leetgpu'
completes 'scanlab emulate --schedule st' 'scanlab emulate --schedule stalling'
completes 'scanlab emulate mine -- --sch' 'scanlab emulate mine -- --sch'

# Values are read from the options' help, so each one that is offered must be one that is taken.
offered() { bare scanlab complete -- "$@" | cut -f 1; }
for flag in $(offered run scan --); do
  for value in $(offered run scan "$flag" ''); do
    status=0
    bare scanlab run scan "$flag" "$value" <<<1 >/dev/null 2>&1 || status=$?
    ((status != 2)) || fail "$flag $value is offered, but refused"
  done
done

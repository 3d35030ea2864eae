#!/bin/sh
# Usage: expect_race.sh PATTERN COMMAND...
# Passes if the command exits with 1 and prints the pattern. CTest can check only one of the two.
pattern=$1
shift
printed=$("$@" 2>&1)
status=$?
printf '%s\n' "$printed"
[ "$status" -eq 1 ] && printf '%s\n' "$printed" | grep -Eq -e "$pattern"

"""Usage: meter.py REPORT COMMAND...

Runs the command, and writes its exit status, wall time, CPU time and peak memory to REPORT.

This is a process of its own because Linux starts a child's peak memory at its parent's, and the
benchmarks hold large inputs. So it must stay small, and import little.
"""

import os
import sys
import time

KIB = 1024


def main(report: str, *command: str) -> None:
    start = time.monotonic()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    wall = time.monotonic() - start
    cpu = usage.ru_utime + usage.ru_stime
    with open(report, "w") as file:
        print(os.waitstatus_to_exitcode(status), wall, cpu, usage.ru_maxrss * KIB, file=file)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""The emulator beside Oclgrind on one block scan, with and without their checkers."""

import re

from benchmarks import process, results
from benchmarks.markdown import blocks, count, megabytes, paragraph, seconds, table
from benchmarks.process import Cost
from benchmarks.results import Results
from benchmarks.setting import ROOT, Failure, Setting

BLOCK_THREADS = 256
ITEM_BYTES = 4
ARRAYS = 3  # One on the host, and two on the device.
COMPARED_BLOCKS = 2**10
MANY_BLOCKS = 2**16
MORE_REPEATS = 7  # For runs of a few milliseconds, which vary by a third.


def emulate(setting: Setting, grid: int, checks: bool, repeats: int) -> Cost:
    """The program checks its own sums."""
    flags = [] if checks else ["--no-checks"]
    program = setting.helper("block_scan")
    command: process.Command = [setting.program, "emulate", *flags, program, "--", str(grid)]
    return process.median_run(command, setting.scratch / "output", repeats)


def simulate(setting: Setting, grid: int, checks: bool) -> Cost:
    items = grid * BLOCK_THREADS
    script = setting.scratch / "scan.sim"
    script.write_text(
        f"{ROOT / 'benchmarks/emulator/block_scan.cl'}\nblock_scan\n"
        f"{items} 1 1\n{BLOCK_THREADS} 1 1\n"
        f"<size={items * ITEM_BYTES} fill=1>\n<size={items * ITEM_BYTES} fill=0 dump>\n"
    )
    flags = ["--data-races", "--uninitialized"] if checks else []
    dump = setting.scratch / "dump"
    cost = process.run(["oclgrind-kernel", *flags, "--num-threads", "1", script], dump)
    sums = [int(each) for each in re.findall(r"out\[\d+\] = (\d+)", dump.read_text())]
    if sums != list(range(1, BLOCK_THREADS + 1)) * grid:
        raise Failure(Failure.WRONG_RESULT, "Oclgrind's sums are wrong")
    return cost


def measure(setting: Setting) -> None:
    found: Results = {"peer_name": process.version_of("oclgrind-kernel", "--version")}
    few, many = setting.size(COMPARED_BLOCKS), setting.size(MANY_BLOCKS)
    found |= {"items": few * BLOCK_THREADS, "many_items": many * BLOCK_THREADS, "rows": []}
    repeats = MORE_REPEATS * setting.repeats
    for checks in (False, True):
        row = {
            "checks": checks,
            "one_block": emulate(setting, 1, checks, repeats),
            "scanlab": emulate(setting, few, checks, repeats),
            "peer": simulate(setting, few, checks),
            "many_blocks": emulate(setting, many, checks, 1),
        }
        print(row, flush=True)
        found["rows"].append(row)
    results.store(setting, "oclgrind", found)


def cells(row: Results) -> list[str]:
    ours, theirs = row["scanlab"]["cpu_seconds"], row["peer"]["cpu_seconds"]
    return [
        "On" if row["checks"] else "Off",
        seconds(row["one_block"]["cpu_seconds"]),
        seconds(ours),
        seconds(theirs),
        f"**{theirs / ours:.0f}**",
        seconds(row["many_blocks"]["cpu_seconds"]),
        megabytes(row["many_blocks"]["peak_bytes"]),
    ]


def figures(found: Results) -> dict[str, str]:
    few, many = (f"{count(found[size])} items" for size in ("items", "many_items"))
    heading = ["Checkers", "One block", few, "In Oclgrind", "Ratio", many, "Its memory"]
    arrays = megabytes(ARRAYS * found["many_items"] * ITEM_BYTES)
    return {
        "table": blocks(
            paragraph(f"On {results.machine(found)}, with {found['peer_name']}:"),
            table(heading, map(cells, found["rows"])),
            f"The program's own arrays are {arrays} of that memory.",
        )
    }

"""The CPU tier's scan of a text file, beside awk's running sum."""

from benchmarks import inputs, process, results
from benchmarks.markdown import blocks, count, megabytes, paragraph, seconds, table
from benchmarks.results import Results
from benchmarks.setting import Setting

LINES = 10**7
ITEM_BYTES = 8

# awk's own format would round the sums.
KINDS = {"Integers": (inputs.integers, "%.0f"), "Decimals": (inputs.quarters, "%.17g")}


def measure(setting: Setting) -> None:
    lines = setting.size(LINES)
    ours, theirs = setting.scratch / "ours", setting.scratch / "theirs"
    rows = []
    for kind, (make, form) in KINDS.items():
        path = inputs.made(make, lines, setting.scratch)
        scan: process.Command = [setting.program, "run", "scan", "--tier", "cpu", path]
        awk: process.Command = ["awk", f'{{ sum += $1; printf "{form}\\n", sum }}', path]
        row = {
            "input": kind,
            "scanlab": process.median_run(scan, ours, setting.repeats),
            "peer": process.median_run(awk, theirs, setting.repeats),
        }
        process.require_same(ours, theirs, kind)
        print(row, flush=True)
        rows.append(row)
    peer = process.version_of("awk", "-W", "version")
    results.store(setting, "awk", {"peer_name": peer, "lines": lines, "rows": rows})


def cells(row: Results, lines: int) -> list[str]:
    ours, theirs = row["scanlab"]["cpu_seconds"], row["peer"]["cpu_seconds"]
    peak = row["scanlab"]["peak_bytes"]
    return [
        row["input"],
        seconds(ours),
        seconds(theirs),
        f"**{theirs / ours:.1f}**",
        megabytes(peak),
        f"{peak / (lines * ITEM_BYTES):.1f}",
    ]


def figures(found: Results) -> dict[str, str]:
    lines = found["lines"]
    heading = ["Input", "scanlab", "awk", "awk / scanlab", "Memory", "Memory / parsed array"]
    return {
        "table": blocks(
            paragraph(
                f"For {count(lines)} lines, on {results.machine(found)} with {found['peer_name']}:"
            ),
            table(heading, (cells(row, lines) for row in found["rows"])),
        )
    }

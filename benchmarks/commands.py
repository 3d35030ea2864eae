"""Whole commands on a GPU, from a file to a file, each beside the usual tool for the job."""

import importlib.util
import json
import sys
from typing import NamedTuple

from benchmarks import inputs, process, results
from benchmarks.markdown import blocks, count, megabytes, paragraph, seconds, table
from benchmarks.results import Results
from benchmarks.setting import Setting


class Peer(NamedTuple):
    name: str
    command: list[str]  # The input's path follows it.


def shell(name: str, script: str) -> Peer:
    return Peer(name, ["sh", "-c", script, "sh"])


def numpy(name: str, script: str) -> Peer | None:
    if importlib.util.find_spec("numpy") is None:
        return None
    opening = "import sys, numpy as np\nitems = np.load(sys.argv[1])\n"
    return Peer(f"NumPy's `{name}`", [sys.executable, "-c", opening + script])


AWK_FREQUENCIES = r"""
awk '{ for (i = 1; i <= NF; i++) n[$i]++ } END { for (w in n) print w "\t" n[w] }' "$1" |
  sort -k2,2nr -k1,1"""

# `~` turns the order of unsigned keys round, and the stable sort leaves ties by their places.
NUMPY_TOP = r"""
cut = max(0, len(items) - 1000)
places = np.flatnonzero(items >= np.partition(items, cut)[cut])
for place in places[np.argsort(~items[places], kind="stable")][:1000]:
    print(place, items[place], sep="\t")"""

# scanlab waits until its output is on the disk, so the peer does too.
NUMPY_SORT = """
import os
items.sort()
np.save(sys.stdout.buffer, items)
sys.stdout.flush()
os.fsync(1)"""


class Race(NamedTuple):
    arguments: str
    make: inputs.Maker
    size: int
    unit: str
    peer: Peer | None


SORTED = "sorted.npy"
WC = shell("`wc`", 'wc -w < "$1"')
AWK = shell("awk and `sort`", AWK_FREQUENCIES)
ARRAY = (inputs.array, 2**28, "u32 as `.npy`")

# awk would take minutes on the longest text, so it gets a shorter one.
RACES = [
    Race("scan", inputs.integers, 1, "value: the start-up", None),
    Race("word-count --ascii", inputs.long_prose, 2**30, "bytes", WC),
    Race("word-freq --ascii", inputs.long_prose, 2**30, "bytes", None),
    Race("word-freq --ascii", inputs.long_prose, 2**24, "bytes", AWK),
    Race("sort --lines", inputs.word_list, 10**7, "words", Peer("`sort`", ["sort"])),
    Race("top-k -k 1000", *ARRAY, numpy("partition", NUMPY_TOP)),
    Race(f"sort --output {SORTED}", *ARRAY, numpy("sort", NUMPY_SORT)),
]


def warm_up(setting: Setting) -> str:
    """Has the driver compile the kernels and keep them. Gives the device's name."""
    algorithms = sorted({race.arguments.split()[0] for race in RACES})
    options = f"--check-only --size 100 --tier optimized --device {setting.device} --json -"
    report = setting.scratch / "device.json"
    process.run([setting.program, "bench", *algorithms, *options.split()], report)
    return str(json.loads(report.read_text())["device"])


def hold(race: Race, setting: Setting) -> Results:
    size = setting.size(race.size)
    path = inputs.made(race.make, size, setting.scratch)
    ours, theirs = setting.scratch / "ours", setting.scratch / "theirs"
    options = f"{race.arguments} --tier optimized --device {setting.device}".split()
    row: Results = {"command": race.arguments, "size": size, "unit": race.unit}
    row["scanlab"] = process.run([setting.program, "run", *options, path], ours)
    if race.peer:
        row["peer_name"] = race.peer.name
        row["peer"] = process.run([*race.peer.command, path], theirs)
        written = setting.scratch / SORTED if SORTED in options else ours
        process.require_same(written, theirs, race.arguments)
    print(row, flush=True)
    return row


def measure(setting: Setting) -> None:
    device = warm_up(setting)
    rows = [hold(race, setting) for race in RACES]
    results.store(setting, "commands", {"device": device, "rows": rows})


def cells(row: Results) -> list[str]:
    ours = row["scanlab"]
    own = [
        f"`{row['command']}`",
        f"{count(row['size'])} {row['unit']}",
        seconds(ours["wall_seconds"]),
        megabytes(ours["peak_bytes"]),
    ]
    if "peer" not in row:
        return [*own, "", "", "", ""]
    theirs = row["peer"]
    return [
        *own,
        row["peer_name"],
        seconds(theirs["wall_seconds"]),
        megabytes(theirs["peak_bytes"]),
        f"**{theirs['wall_seconds'] / ours['wall_seconds']:.2f}**",
    ]


def figures(found: Results) -> dict[str, str]:
    heading = ["Command", "Input", "Time", "Memory", "Peer", "Time", "Memory", "Peer / scanlab"]
    return {
        "table": blocks(
            paragraph(f"On an {found['device']}, whose host is {results.machine(found)}:"),
            table(heading, map(cells, found["rows"]), 2),
        )
    }

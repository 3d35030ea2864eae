"""Each command at its usual input and at ten times that: how its CPU time and its memory grow."""

import contextlib
import re
from pathlib import Path
from typing import NamedTuple

from benchmarks import inputs, process, results
from benchmarks.markdown import blocks, count, megabytes, paragraph, seconds, table
from benchmarks.results import Results
from benchmarks.setting import Failure, Setting

FACTOR = 10
# A sort's logarithm and a busy machine stay under this. A quadratic step goes far past it.
SUSPECT_GROWTH = 15


class Job(NamedTuple):
    arguments: str  # Of scanlab. The input follows, unless a word is INPUT, FILES or SIZE.
    make: inputs.Maker | None
    size: int
    unit: str = "items"


TIER_SIZES = {"cpu": 10**6, "naive": 20_000, "optimized": 50_000}

# Any other algorithm gets the first of the GENERAL inputs that it takes.
INPUTS = {
    "run-length": inputs.runs,
    "recurrence": inputs.signs_and_terms,
    "sort --lines": inputs.word_list,
    "group": inputs.scattered_keys,
    "word-count": inputs.prose,
    "word-freq": inputs.prose,
    "word-freq --method mapreduce": inputs.prose,
    "inverted-index": inputs.prose,
}
GENERAL = (inputs.integers, inputs.keyed_runs, inputs.matrix)

CPU = "--tier cpu"

OTHER_JOBS = [
    Job(f"run reduce {CPU}", inputs.quarters, 10**6, "decimals"),
    Job(f"run reduce {CPU}", inputs.one_row, 10**6, "values in one row"),
    Job(f"run reduce {CPU} --column c0", inputs.wide_table, 1000, "columns"),
    Job(f"run reduce {CPU} --column value", inputs.utf16_table, 500_000, "quoted rows in UTF-16"),
    Job(f"run reduce {CPU} FILES", inputs.number_files, 1000, "files"),
    Job(f"run scan {CPU} --output sums.npy", inputs.array, 5_000_000, "u32 as `.npy`"),
    Job(f"run group {CPU}", inputs.distinct_text_keys, 10**5, "distinct text keys"),
    Job(f"run word-count {CPU}", inputs.accented_prose, 10**6, "words with accents"),
    Job(f"run word-freq {CPU}", inputs.distinct_words, 10**5, "distinct words"),
    Job(f"run inverted-index {CPU}", inputs.one_line_of_prose, 10**5, "words in one line"),
    Job(f"run inverted-index {CPU} FILES", inputs.prose_files, 200, "files"),
    Job("run scan --check", inputs.integers, 20_000, "integers"),
    Job("emulate --no-checks block_scan -- SIZE", None, 1000, "blocks"),
    Job("emulate block_scan -- SIZE", None, 1000, "blocks"),
    Job("emulate small_launches -- SIZE", None, 2000, "launches and buffers"),
    Job("show scan --output page.html", inputs.integers, 10**6, "integers"),
    Job(
        f"lab check INPUT --lab {inputs.LAB} --device emulator --csv marks.csv",
        inputs.submissions,
        1,
        "submission",
    ),
    Job("plot", inputs.sweep, 2000, "sizes"),
]

HELPERS = ("block_scan", "small_launches")


def algorithms(setting: Setting) -> list[str]:
    """Those of the program, each followed by its variants."""
    output = setting.scratch / "output"
    process.run([setting.program, "run", "--help"], output)
    listed = output.read_text().lower().partition("subcommands:")[2]
    return [
        each
        for name in re.findall(r"^  (\S+)", listed, re.MULTILINE)
        for each in (name, *(variant for variant in INPUTS if variant.startswith(f"{name} ")))
    ]


def input_for(algorithm: str, setting: Setting) -> inputs.Maker:
    for make in [INPUTS[algorithm]] if algorithm in INPUTS else GENERAL:
        trial = command_of(Job(f"run {algorithm} {CPU}", make, 0), 100, setting)
        with contextlib.suppress(Failure):
            process.run(trial, setting.scratch / "output")
            return make
    raise Failure(Failure.CANNOT_RUN, f"{algorithm} takes none of the inputs in {__file__}")


def tier_job(algorithm: str, tier: str, setting: Setting) -> Job:
    arguments = f"run {algorithm} --tier {tier} --device emulator"
    return Job(arguments, input_for(algorithm, setting), TIER_SIZES[tier])


def command_of(job: Job, size: int, setting: Setting) -> process.Command:
    words = job.arguments.split()
    meanings: dict[str, list[str | Path]] = {"SIZE": [str(size)]}
    meanings |= {name: [setting.helper(name)] for name in HELPERS if name in words}
    if job.make:
        path = inputs.made(job.make, size, setting.scratch)
        meanings["INPUT"] = [path]
        meanings["FILES"] = [each.relative_to(setting.scratch) for each in sorted(path.glob("*"))]
        if "INPUT" not in words and "FILES" not in words:
            words.append("INPUT")
    return [setting.program, *(part for word in words for part in meanings.get(word, [word]))]


def grow(job: Job, setting: Setting) -> Results:
    usual, larger = setting.size(job.size), setting.size(FACTOR * job.size)
    output = setting.scratch / "output"
    row: Results = {
        "command": job.arguments,
        "size": usual,
        "unit": job.unit,
        "usual": process.median_run(command_of(job, usual, setting), output, setting.repeats),
        "larger": process.run(command_of(job, larger, setting), output),
    }
    print(f"{job.arguments}, {count(usual)} {job.unit}:", *cells(row), flush=True)
    return row


def measure(setting: Setting) -> None:
    tiers = {
        algorithm: {tier: grow(tier_job(algorithm, tier, setting), setting) for tier in TIER_SIZES}
        for algorithm in algorithms(setting)
    }
    others = [grow(job, setting) for job in OTHER_JOBS]
    results.store(setting, "growth", {"factor": FACTOR, "tiers": tiers, "others": others})


def cells(row: Results) -> list[str]:
    """The time and the memory at the larger input, each with its growth."""

    def growth(measure_name: str) -> str:
        ratio = row["larger"][measure_name] / row["usual"][measure_name]
        return f"**×{ratio:.1f}**" if ratio > SUSPECT_GROWTH else f"×{ratio:.1f}"

    return [
        f"{seconds(row['larger']['cpu_seconds'])} {growth('cpu_seconds')}",
        f"{megabytes(row['larger']['peak_bytes'])} {growth('peak_bytes')}",
    ]


def tiers_table(found: Results) -> str:
    first = next(iter(found["tiers"].values()))
    sizes = ", ".join(f"{count(row['size'])} for `{tier}`" for tier, row in first.items())
    heading = [title for tier in first for title in (f"`{tier}`", "Memory")]
    rows = [
        [f"`{algorithm}`", *(cell for row in tiers.values() for cell in cells(row))]
        for algorithm, tiers in found["tiers"].items()
    ]
    return blocks(
        paragraph(f"The usual number of values, rows, entries or words is {sizes}."),
        table(["`run`", *heading], rows),
    )


def figures(found: Results) -> dict[str, str]:
    others = [
        [f"`{row['command']}`", f"{count(row['size'])} {row['unit']}", *cells(row)]
        for row in found["others"]
    ]
    return {
        "method": paragraph(
            f"A cell has the CPU time or the peak memory at {found['factor']} times the usual "
            f"input, on {results.machine(found)}, and then its growth from the usual input. "
            f"Growth past ×{SUSPECT_GROWTH} is in bold."
        ),
        "tiers": tiers_table(found),
        "others": table(["Command", "Usual input", "Time", "Memory"], others, 2),
    }

"""Runs a whole process, and says what it cost."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from benchmarks.setting import Failure

Command = Sequence[str | Path]

METER = Path(__file__).with_name("meter.py")
QUOTED_CHARACTERS = 1000


class Cost(TypedDict):
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int


def require(program: str | Path) -> None:
    if shutil.which(program) is None:
        raise Failure(Failure.CANNOT_RUN, f"{program} is missing")


def run(command: Command, output: Path) -> Cost:
    """Runs in the folder of `output`, which gets its standard output. It must succeed."""
    require(command[0])
    report = output.with_name("cost")
    with output.open("wb") as file:
        ended = subprocess.run(
            [sys.executable, "-I", "-S", METER, report, *command],
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=subprocess.PIPE,
            cwd=output.parent,
            env=os.environ | {"LC_ALL": "C"},
            check=False,
        )
    if ended.returncode != 0:
        raise failure_of(command, Failure.CANNOT_RUN, ended.stderr)
    status, wall, cpu, peak = report.read_text().split()
    if status != "0":
        raise failure_of(command, int(status), ended.stderr)
    return Cost(
        wall_seconds=round(float(wall), 4), cpu_seconds=round(float(cpu), 4), peak_bytes=int(peak)
    )


def failure_of(command: Command, status: int, errors: bytes) -> Failure:
    typed = shlex.join(map(str, command))[:QUOTED_CHARACTERS]
    said = errors.decode(errors="replace").strip()[-QUOTED_CHARACTERS:]
    ours = Failure.WRONG_RESULT if status == Failure.WRONG_RESULT else Failure.CANNOT_RUN
    return Failure(ours, f"`{typed}` exited with {status}\n{said}")


def median_run(command: Command, output: Path, repeats: int) -> Cost:
    """Of several runs, the middle one in CPU time."""
    costs = [run(command, output) for _ in range(repeats)]
    return sorted(costs, key=lambda cost: cost["cpu_seconds"])[repeats // 2]


def version_of(*command: str) -> str:
    """The first line that a tool prints about itself."""
    require(command[0])
    said = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    return said.stdout.decode(errors="replace").strip().partition("\n")[0] or command[0]


def require_same(ours: Path, theirs: Path, what: str) -> None:
    if subprocess.run(["cmp", "--silent", ours, theirs], check=False).returncode != 0:
        raise Failure(Failure.WRONG_RESULT, f"{what}: scanlab and its peer give different results")

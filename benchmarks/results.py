"""Stores each step's results as STEP.json, with a version and the machine that they are from."""

import json
import os
import platform
import re
from pathlib import Path
from typing import Any

from benchmarks.setting import Failure, Setting

Results = dict[str, Any]

VERSION = 1


def processor() -> str:
    named = re.search(r"^model name\s*: (.+)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return named[1] if named else platform.machine()


def path_of(setting: Setting, step: str) -> Path:
    return setting.results / f"{step}.json"


def replace_text(path: Path, text: str) -> None:
    """A failure leaves the old file as it was."""
    draft = path.with_name(path.name + ".new")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def store(setting: Setting, step: str, found: Results) -> None:
    heading = {
        "version": VERSION,
        "processor": processor(),
        "cores": os.cpu_count(),
        "load": round(os.getloadavg()[1], 1),
        "shrink": setting.shrink,
    }
    setting.results.mkdir(parents=True, exist_ok=True)
    replace_text(path_of(setting, step), json.dumps(heading | found, indent=1) + "\n")


def machine(found: Results) -> str:
    """A busy machine stretches even CPU times, so the reader is told its load."""
    return f"an {found['processor']} ({found['cores']} cores, load average {found['load']})"


def load(path: Path) -> Results:
    """Refuses whatever must not stand on the page."""
    try:
        found: Results = json.loads(path.read_bytes())
    except ValueError as error:
        raise Failure(Failure.BAD_INPUT, f"{path}: not JSON: {error}") from error
    if not isinstance(found, dict) or found.get("version") != VERSION:
        raise Failure(Failure.BAD_INPUT, f"{path}: these are not results of version {VERSION}")
    if found.get("device") == "emulator":
        raise Failure(Failure.BAD_INPUT, f"{path}: the emulator's time is no GPU's speed")
    if found.get("shrink", 1) != 1:
        raise Failure(Failure.BAD_INPUT, f"{path}: these are from a trial on shrunken inputs")
    return found

"""Reports the device lines of the GPU tiers that the property and word suites ran.

Usage: python3 tools/device_coverage.py build/device-coverage.info

It exits with 1 if a line never ran and tests/unreached_lines.txt gives no reason for that.
"""

import re
import sys
from collections import Counter
from pathlib import Path

FOLDERS = ("core", "naive", "optimized")
REASONS = "tests/unreached_lines.txt"
WHOLE_FILE = "(no kernel of the suites has its code)"

# A file, and the text of a line in it. Unlike a number, that survives changes to other lines.
Key = tuple[str, str]


def key_of(name: str, text: str) -> Key:
    return name, " ".join(text.partition("//")[0].split())


def read_runs(coverage: Path, root: Path) -> dict[str, dict[int, int]]:
    """How often each line ran, by its file's path from the root."""
    runs: dict[str, dict[int, int]] = {}
    lines: dict[int, int] = {}
    for record in coverage.read_text().splitlines():
        tag, _, value = record.partition(":")
        if tag == "SF":
            lines = {}
            if any(Path(value).is_relative_to(root / folder) for folder in FOLDERS):
                runs[Path(value).relative_to(root).as_posix()] = lines
        elif tag == "DA":
            number, count = value.split(",")
            lines[int(number)] = int(count)
    return runs


def read_reasons(root: Path) -> Counter[Key]:
    """Each entry excuses one line, and needs a comment at the head of its paragraph."""
    excused: Counter[Key] = Counter()
    has_reason = False
    for number, line in enumerate((root / REASONS).read_text("utf-8-sig").splitlines(), 1):
        if line.startswith("#") or not line.strip():
            has_reason = line.startswith("#")
            continue
        name, colon, text = line.partition(": ")
        if not colon or not has_reason:
            raise ValueError(f"{REASONS}:{number}: expected FILE: CODE, under a comment that says why")
        excused[key_of(name, text)] += 1
    return excused


def unreached(runs: dict[str, dict[int, int]], root: Path) -> list[tuple[int, Key]]:
    found = []
    for path in sorted(path for folder in FOLDERS for path in (root / folder).rglob("*.*")):
        name, text = path.relative_to(root).as_posix(), path.read_text()
        if name not in runs and re.search(r"^[^/\n]*\b__global__\b", text, re.MULTILINE):
            found.append((1, key_of(name, WHOLE_FILE)))
        lines = text.splitlines()
        for number, count in runs.get(name, {}).items():
            if number > len(lines):
                raise ValueError(f"{name} has changed since the suites were built")
            if count == 0:
                found.append((number, key_of(name, lines[number - 1])))
    return found


def report(coverage: Path, root: Path) -> bool:
    """Whether every line that never ran has its reason."""
    runs = read_runs(coverage, root)
    for folder in FOLDERS:
        counts = [n for name in runs if name.startswith(folder + "/") for n in runs[name].values()]
        print(f"{folder}/: {sum(n > 0 for n in counts)} of {len(counts)} device lines ran")
    excused = read_reasons(root)
    missing = 0
    for number, key in unreached(runs, root):
        if excused[key] > 0:
            excused[key] -= 1
        else:
            missing += 1
            print(f"{key[0]}:{number}: never ran: {key[1]}")
    for name, text in +excused:
        print(f"note: {REASONS} no longer needs {name}: {text}")
    if missing:
        print(f"Reach each with a test, or give its reason in {REASONS}.")
    return missing == 0


def main() -> int:
    if len(sys.argv) != 2:
        print(__doc__, file=sys.stderr)
        return 2
    try:
        return 0 if report(Path(sys.argv[1]), Path(__file__).resolve().parents[1]) else 1
    except (OSError, ValueError) as error:
        print(f"device_coverage: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())

"""What the tests of a release share. CMakeLists.txt sets the variables that are read here."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

RELEASE = Path(os.environ["RELEASE"])
SOURCE = Path(os.environ["SOURCE"])
BUILD = Path(os.environ["BUILD"])
PREFIX = Path(os.environ["PREFIX"])

# One for the whole run, so that kernels.cu is compiled once.
SCRATCH = tempfile.TemporaryDirectory(prefix="scanlab-")
WORK = Path(SCRATCH.name).resolve() / "work"
shutil.copytree(RELEASE / "inputs", WORK)

ENVIRONMENT = {name: value for name, value in os.environ.items() if "SCANLAB_" not in name} | {
    "PATH": f"{PREFIX}/bin:{os.environ['TOOLS']}:{os.environ['PATH']}",
    "XDG_CACHE_HOME": f"{SCRATCH.name}/cache",
    "SCANLAB_DEVICE": "emulator",
}


def lines_of(path: Path) -> list[str]:
    """Without comments and empty lines."""
    lines = [line for line in path.read_text().splitlines() if line and not line.startswith("#")]
    assert lines, f"{path} is empty"
    return lines


class ReleaseTest(unittest.TestCase):
    maxDiff = None

    def run_command(self, *words: str | Path, status: int = 0, **variables: str) -> str:
        """Runs it in a copy of the release's inputs. Returns standard output and error as one."""
        done = subprocess.run(
            words,
            cwd=WORK,
            env=ENVIRONMENT | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        self.assertEqual(done.returncode, status, f"{' '.join(map(str, words))}\n{done.stdout}")
        return done.stdout

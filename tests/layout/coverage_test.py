"""tools/device_coverage.py, on a tree of one kernel."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

KERNEL = "__global__ void k() {\n  if (a)\n    return;  // Why.\n  if (b)\n    return;\n}\n"
EXCUSE = "naive/k.cuh: return;\n"


def judge(runs: dict[int, int], reasons: str, source: str = KERNEL) -> tuple[int, str]:
    with tempfile.TemporaryDirectory() as name:
        root = Path(name).resolve()
        for folder in ("tools", "tests", "naive"):
            (root / folder).mkdir()
        tool = shutil.copy(Path(__file__).resolve().parents[2] / "tools/device_coverage.py", root / "tools")
        (root / "naive/k.cuh").write_text(source)
        (root / "tests/unreached_lines.txt").write_text(reasons)
        ours = f"SF:{root}/naive/k.cuh\n" + "".join(f"DA:{line},{n}\n" for line, n in runs.items())
        (root / "lines").write_text((ours if runs else "") + f"SF:{root}/tests/other.cu\nDA:9,0\n")
        ran = subprocess.run([sys.executable, tool, root / "lines"], capture_output=True, text=True, check=False)
        return ran.returncode, ran.stdout + ran.stderr


class CoverageTest(unittest.TestCase):
    def test_a_line_that_never_ran_fails(self) -> None:
        self.assertEqual(judge({2: 1, 3: 1}, "")[0], 0)
        status, printed = judge({2: 1, 3: 0}, "")
        self.assertEqual(status, 1)
        self.assertIn("naive/: 1 of 2 device lines ran", printed)
        self.assertIn("naive/k.cuh:3: never ran: return;", printed)

    def test_a_reason_excuses_one_line_wherever_it_moves(self) -> None:
        self.assertEqual(judge({3: 0}, "# Why.\n" + EXCUSE)[0], 0)
        self.assertEqual(judge({5: 0}, "# Why.\n" + EXCUSE, "\n\n" + KERNEL)[0], 0)
        self.assertEqual(judge({3: 0, 5: 0}, "# Why.\n" + EXCUSE)[0], 1)
        self.assertIn("no longer needs", judge({3: 1}, "# Why.\n" + EXCUSE)[1])

    def test_an_entry_needs_its_reason(self) -> None:
        status, printed = judge({3: 0}, "# Of something else.\n\n" + EXCUSE)
        self.assertEqual(status, 2)
        self.assertIn("unreached_lines.txt:3:", printed)

    def test_a_kernel_that_no_suite_compiles_fails(self) -> None:
        self.assertEqual(judge({}, "")[0], 1)

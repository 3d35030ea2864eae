"""A test with folders of its own, and the program that CTest names."""

import os
import tempfile
import unittest
from pathlib import Path

from benchmarks.setting import ROOT, Setting

PROGRAM = Path(os.environ.get("SCANLAB_PROGRAM", ROOT / "build/bin/scanlab"))


class ScratchTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(prefix="scanlab-")
        self.addCleanup(folder.cleanup)
        self.scratch = Path(folder.name)
        self.setting = Setting(PROGRAM, self.scratch / "results", self.scratch)

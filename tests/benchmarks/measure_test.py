"""Every measuring step runs, on tiny inputs. No test looks at how long anything took."""

import contextlib
import dataclasses
import importlib.util
import io
import json
import os
import re
import shutil
import subprocess
import sys
import unittest

from benchmarks import commands, growth, inputs, page, process, pytorch, results
from benchmarks.setting import Failure
from tests.benchmarks.support import PROGRAM, ScratchTest

MEGABYTE = 10**6


class MeasureTest(ScratchTest):
    def setUp(self) -> None:
        super().setUp()
        self.setting = dataclasses.replace(
            self.setting, shrink=200_000, repeats=1, device="emulator"
        )
        self.output = self.scratch / "output"

    def figures_of(self, step: str) -> dict[str, str]:
        """Measures, and goes round the page's refusal of such results."""
        page.SECTIONS[step].measure(self.setting)
        path = results.path_of(self.setting, step)
        with self.assertRaises(Failure):
            results.load(path)
        return page.SECTIONS[step].figures(json.loads(path.read_text()))

    def test_whole_commands_agree_with_their_peers(self) -> None:
        table = self.figures_of("commands")["table"]
        self.assertIn("On an emulator", table)
        self.assertRegex(table, r"\| `sort --lines` \| 50 words .* `sort` .*\*\*[\d.]+\*\* \|")

    @unittest.skipIf(importlib.util.find_spec("torch"), "PyTorch is installed")
    def test_without_pytorch_its_step_says_so_and_stores_nothing(self) -> None:
        with contextlib.redirect_stdout(io.StringIO()) as said:
            pytorch.measure(self.setting)
        self.assertIn("skipped", said.getvalue())
        self.assertFalse(self.setting.results.exists())

    def test_a_peer_that_disagrees_stops_the_step(self) -> None:
        backwards = commands.Peer("sort", ["sort", "-r"])
        race = commands.Race("sort --lines", inputs.word_list, 10**7, "words", backwards)
        with self.assertRaisesRegex(Failure, "different results"):
            commands.hold(race, self.setting)

    def test_the_scan_agrees_with_awk(self) -> None:
        self.assertIn("| Decimals |", self.figures_of("awk")["table"])

    @unittest.skipUnless(shutil.which("oclgrind-kernel"), "Oclgrind is not installed")
    def test_the_emulator_and_oclgrind_are_right(self) -> None:
        self.assertIn("| 256 items |", self.figures_of("oclgrind")["table"])

    def test_growth_covers_every_algorithm(self) -> None:
        process.run([PROGRAM, "run", "--help"], self.output)
        listed = self.output.read_text().lower().partition("subcommands:")[2]
        algorithms = set(re.findall(r"^  (\S+)", listed, re.MULTILINE))
        tiers = self.figures_of("growth")["tiers"]
        self.assertEqual(
            set(re.findall(r"^\| `([\w-]+)", tiers, re.MULTILINE)) - {"run"}, algorithms
        )

    def test_quadratic_growth_stands_out(self) -> None:
        row = {
            "usual": {"cpu_seconds": 0.5, "peak_bytes": 20 * MEGABYTE},
            "larger": {"cpu_seconds": 50, "peak_bytes": 200 * MEGABYTE},
        }
        self.assertEqual(growth.cells(row), ["50.0 s **×100.0**", "200 MB ×10.0"])

    def test_peak_memory_is_that_of_the_child_alone(self) -> None:
        ballast = b"x" * (200 * MEGABYTE)
        cost = process.run([sys.executable, "-c", f"b'x' * {50 * MEGABYTE}"], self.output)
        self.assertTrue(50 * MEGABYTE < cost["peak_bytes"] < len(ballast), cost)

    def test_a_command_that_fails_is_quoted(self) -> None:
        with self.assertRaisesRegex(Failure, "exited with 2\n.*nowhere"):
            process.run([PROGRAM, "run", "scan", "--tier", "cpu", "nowhere"], self.output)

    def test_without_a_gpu_its_steps_refuse_and_store_nothing(self) -> None:
        for step in ("kernels", "axes", "commands"):
            places = ["--program", str(PROGRAM), "--results", str(self.setting.results)]
            ended = subprocess.run(
                [sys.executable, "-B", "-m", "benchmarks", step, *places],
                env=os.environ | {"CUDA_VISIBLE_DEVICES": "", "SCANLAB_DEVICE": "emulator"},
                capture_output=True,
                text=True,
                check=False,
            )
            with self.subTest(step):
                self.assertEqual(ended.returncode, Failure.CANNOT_RUN)
                self.assertRegex(ended.stderr, "no (usable )?GPU")
                self.assertEqual(list(self.setting.results.glob("*")), [])

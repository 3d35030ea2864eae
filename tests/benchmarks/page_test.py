"""The documents hold what the stored results give, and no figure that was typed."""

import json
import re
import shutil

from benchmarks import page, results
from benchmarks.setting import ROOT, Failure
from tests.benchmarks.support import ScratchTest

HEADLINE = "<!-- figure kernels headline -->"
END = "<!-- end -->"


class PageTest(ScratchTest):
    maxDiff = None

    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(ROOT / "docs/results", self.setting.results)
        self.kernels = results.path_of(self.setting, "kernels")

    def filled(self, text: str) -> str:
        document = self.scratch / "document.md"
        document.write_text(text)
        return page.with_figures(document, self.setting)

    def test_the_documents_are_current(self) -> None:
        for path, text in page.render(self.setting).items():
            with self.subTest(path.name):
                self.assertEqual(path.read_text("utf-8"), text, "run ./build.sh figures page")

    def test_no_number_is_typed_into_the_prose(self) -> None:
        prose = page.FIGURE.sub("", page.DOCUMENTS[0].read_text("utf-8"))
        self.assertEqual(re.findall(r".*\b\d.*", prose), [])

    def test_a_figure_follows_its_results_and_the_prose_stays(self) -> None:
        found = results.load(self.kernels)
        for case in found["cases"]:
            for row in case["methods"]:
                row["peer_ratio"] = 4.321 if case["algorithm"] == "reduce" else 1
        self.kernels.write_text(json.dumps(found))
        text = self.filled(f"Before \\1.\n{HEADLINE}\nstale\n{END}\nAfter.\n")
        self.assertIn("| 1.00 | 4.32 | 1.00 |", text)
        self.assertNotIn("stale", text)
        self.assertTrue(text.startswith("Before \\1.\n") and text.endswith(f"{END}\nAfter.\n"))

    def test_a_broken_marker_is_refused(self) -> None:
        for text, cause in [
            (f"{HEADLINE}\nProse that would be lost.\n{HEADLINE}\n{END}\n", "lacks its"),
            (f"<!-- figure kernels nothing -->\n{END}\n", "no figure 'kernels nothing'"),
        ]:
            with self.subTest(cause), self.assertRaisesRegex(Failure, cause):
                self.filled(text)

    def test_unfit_results_are_refused(self) -> None:
        found = results.load(self.kernels)
        changes: list[tuple[results.Results, str]] = [
            ({"device": "emulator"}, "no GPU's speed"),
            ({"shrink": 10}, "shrunken"),
            ({"version": 2}, "version 1"),
            ({"cases": []}, "no time of optimized for scan"),
            ({"cases": [{}]}, "malformed"),
        ]
        for change, cause in changes:
            self.kernels.write_text(json.dumps(found | change))
            with self.subTest(cause), self.assertRaisesRegex(Failure, cause):
                self.filled(f"{HEADLINE}\n{END}\n")

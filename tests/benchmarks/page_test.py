"""The documents hold what the stored results give, and no figure that was typed."""

import json
import re
import shutil

from benchmarks import axes, page, process, pytorch, results
from benchmarks.setting import ROOT, Failure
from tests.benchmarks.support import PROGRAM, ScratchTest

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

    def test_every_workload_along_an_axis_has_its_row_and_its_peers(self) -> None:
        """The cases are the program's own, with times that are made up."""
        stored = results.path_of(self.setting, "axes")
        options = ["--set", "axes", "--check-only", "--size", "16", "--tier", "optimized"]
        process.run([PROGRAM, "bench", *options, "--json", "-"], stored)
        found = json.loads(stored.read_text()) | {"device": "made-up GPU"}
        # A build for the emulator alone leaves out CUB's calls for these cases.
        rows = found["cases"][0]["methods"]
        if all(row["method"] != "cub" for row in rows):
            rows.append(rows[0] | {"method": "cub"})
        for case in found["cases"]:
            for row in case["methods"]:
                row |= {"median_ms": 3 if row["method"] == "cub" else 2, "copy_share": 0.5}
        stored.write_text(json.dumps(found))
        self.assertLessEqual(set(pytorch.CALLS), set(map(axes.kind_of, found["cases"])))

        peer = results.path_of(self.setting, "pytorch")
        peer.unlink(missing_ok=True)
        markers = "".join(f"<!-- figure axes {n} -->\n{END}\n" for n in ("machine", *axes.TABLES))
        text = self.filled(markers)
        self.assertEqual(text.count("| 2.000 ms | **50%** |"), len(found["cases"]))
        self.assertIn("PyTorch was not measured", " ".join(text.split()))

        first = {"algorithm": "scan", "workload": "f32-rows-of-8", "items": 16, "median_ms": 8}
        heading = {"version": 1, "pytorch": "2", "device": "made-up GPU"}
        peer.write_text(json.dumps(heading | {"cases": [first]}))
        self.assertIn(
            "| 2 × 8 | 2.000 ms | **50%** | 3.000 ms | 1.50 | 8.000 ms | 4.00 |", self.filled(markers)
        )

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

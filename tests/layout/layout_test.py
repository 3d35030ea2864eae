"""The tree is as docs/architecture.md draws it."""

import os
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TIERS = ("reference_cpu", "naive", "optimized")

# Each part may include itself and the parts listed before it, unless BANNED says otherwise.
PARTS = [
    "core",
    *TIERS,
    "verify/witness",
    "verify/algorithms",
    "verify/emulator",
    "verify/testing",
    "verify/files",
    "verify/launcher",
    "cli/io",  # A lab's data files are read as `run` reads them.
    "verify/grader",
    "viewer",
    "cli",
]
BANNED = {tier: set(TIERS) - {tier} for tier in TIERS}
BANNED["verify/emulator"] = set(PARTS) - {"verify/emulator"}


def sources_of(folder: str) -> list[Path]:
    found = [
        path
        for path in sorted((ROOT / folder).rglob("*"))
        if path.suffix in (".hpp", ".cpp", ".cuh", ".cu")
    ]
    assert found, folder
    return found


def part_of(path: Path) -> str:
    name = path.relative_to(ROOT).as_posix()
    return next((part for part in PARTS if name.startswith(part + "/")), name.split("/")[0])


def included_by(source: Path) -> list[Path]:
    """The project's own files, by whichever of the three ways the source names them."""
    found = []
    for name in re.findall(r'^#include (?:"|<scanlab/)(.+?)[">]', source.read_text(), re.MULTILINE):
        places = (
            Path(os.path.normpath(base / name)) for base in (source.parent, ROOT, ROOT / "verify")
        )
        found += [place for place in places if place.exists()][:1]
    return found


def stems() -> list[str]:
    listed = (ROOT / "verify/algorithms/stems.cmake").read_text()
    found = listed.partition("set(scanlab_stems")[2].partition(")")[0].split()
    assert "scan" in found
    return found


class LayoutTest(unittest.TestCase):
    def test_includes_point_one_way(self) -> None:
        wrong = []
        for source in (path for top in ("core", *TIERS, "verify", "viewer", "cli") for path in sources_of(top)):
            part = part_of(source)
            allowed = set(PARTS[: PARTS.index(part) + 1]) - BANNED.get(part, set())
            wrong += [
                f"{source} includes {header}"
                for header in included_by(source)
                if part_of(header) not in allowed
            ]
        self.assertEqual(wrong, [])

    def test_every_way_of_including_is_seen(self) -> None:
        for source, header in [
            ("naive/scan.cuh", "core/interface/scan.hpp"),
            ("verify/algorithms/scan.hpp", "core/interface/scan.hpp"),
            ("cli/main.cpp", "cli/commands.hpp"),
        ]:
            self.assertIn(ROOT / header, included_by(ROOT / source))

    def test_core_has_kernels_only_in_its_steps(self) -> None:
        folders = {path.parent for path in sources_of("core") if "__global__" in path.read_text()}
        self.assertEqual(folders, {ROOT / "core/steps"})

    def test_each_algorithm_has_code_of_its_own_in_each_tier(self) -> None:
        for stem in stems():
            for tier in TIERS:
                (header,) = (ROOT / tier).glob(f"{stem}.*")
                self.assertIn("_policy", header.read_text(), header)

    def test_each_algorithms_tests_open_with_a_plain_law(self) -> None:
        for stem in stems():
            places = (ROOT / "tests" / folder / f"{stem}_test.cpp" for folder in ("properties", "words"))
            (source,) = filter(Path.exists, places)
            first = source.read_text().partition("TEST_CASE(")[2].partition("\n}\n")[0]
            self.assertTrue(first.startswith(f'"{stem}: the tiers agree"'), source)
            for word in ("rc::check(", "RC_ASSERT(", "cpu", "naive", "optimized", "cub_lookback"):
                self.assertIn(word, first, source)

    def test_nothing_uses_the_insides_of_the_test_libraries(self) -> None:
        for source in (path for top in ("verify", "tests", "examples") for path in sources_of(top)):
            self.assertNotRegex(source.read_text(), r"rc::detail|Catch::Detail", source)

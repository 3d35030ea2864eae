"""A program that follows a release's manual keeps working: every name that it shows is there."""

import itertools
import os
import re

from tests.release.support import PREFIX, RELEASE, WORK, ReleaseTest, lines_of

NAMES = RELEASE / "names"

# What a line of commands.txt may call. Ninja is asked, as a renamed program leaves its old file.
FUNCTIONS = """
exits() { "${@:2}"; (($? == $1)); }
is_built() {
  cd "$BUILD" && if [[ -f build.ninja ]]; then ninja -t query "$1"; else test -x "$1"; fi
}
"""


def expand(line: str) -> list[str]:
    """'run {a,b} -{x,y}' gives 'run a -x', 'run a -y', 'run b -x' and 'run b -y'."""
    parts = re.split(r"\{([^{} ]*,[^{} ]*)\}", line)
    choices = [part.split(",") if i % 2 else [part] for i, part in enumerate(parts)]
    return ["".join(chosen) for chosen in itertools.product(*choices)]


class NamesTest(ReleaseTest):
    def test_commands_flags_variables_and_paths(self) -> None:
        (WORK / "functions.sh").write_text(FUNCTIONS)
        for line in lines_of(NAMES / "commands.txt"):
            for command in expand(line):
                with self.subTest(command):
                    self.run_command("bash", "-c", command, BASH_ENV=str(WORK / "functions.sh"))

    def test_cmake_targets_and_function(self) -> None:
        toolkit = f"-DCUDAToolkit_ROOT={os.environ['TOOLKIT']}"
        prefix = f"-DCMAKE_PREFIX_PATH={PREFIX}"
        self.run_command("cmake", "-S", NAMES, "-B", "user", "-G", "Ninja", prefix, toolkit)
        printed = self.run_command("ctest", "--test-dir", "user", "--verbose").split()
        for setting in ["SCHEDULE=shuffled", "SEED=7", "ARCH=75", "STEP_LIMIT=1000", "CHECKS=0"]:
            self.assertIn(f"SCANLAB_{setting}", printed)

    def test_headers_identifiers_and_calls(self) -> None:
        names = " ".join(lines_of(NAMES / "identifiers.txt")).split()
        declarations = "".join(f"using scanlab::{name};\n" for name in names)
        (WORK / "names.cu").write_text(
            f'#include "{NAMES}/calls.cu"\nnamespace declared {{\n{declarations}}}\n'
        )
        # The front end alone: generating the code of so many kernels takes minutes.
        compiler = [os.environ["NVCC"], "-ccbin", os.environ["CXX"], "-std=c++20"]
        flags = ["-ptx", "-fdevice-syntax-only", f"-I{PREFIX}/include"]
        self.run_command(*compiler, *flags, "names.cu")

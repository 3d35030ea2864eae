"""What every step is given, and how it fails."""

from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


class Failure(Exception):
    """Its status is the exit status, with the meanings that scanlab gives them."""

    WRONG_RESULT = 1
    BAD_INPUT = 2
    CANNOT_RUN = 3

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Setting:
    program: Path
    results: Path
    scratch: Path  # For inputs and outputs. It is removed after the step.
    # The tests change these three. The page takes no results that were made so.
    shrink: int = 1
    repeats: int = 3
    device: str = "gpu"

    def size(self, full: int) -> int:
        return max(1, full // self.shrink)

    def helper(self, name: str) -> Path:
        """One of the CUDA programs of benchmarks/emulator, which are built beside scanlab."""
        path = self.program.with_name(name)
        if not path.exists():
            raise Failure(
                Failure.CANNOT_RUN, f"{path} is missing: build the target benchmark_programs"
            )
        return path

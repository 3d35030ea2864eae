"""The files that the benchmarks read. Each function fills a path with so many items, the same ones
on every machine."""

import itertools
import json
import math
import random
import shutil
import string
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from benchmarks.setting import ROOT

Maker = Callable[[Path, int], None]

SEED = 1
VOCABULARY = 10**6
WORDS_PER_LINE = 12
RUN_LENGTH = 16
ENTRIES_PER_ROW = 10
LAB = "hillis-steele"


def made(make: Maker, size: int, folder: Path) -> Path:
    """Each input is made once, in a step's scratch folder."""
    path = folder / f"{make.__name__}-{size}"
    if not path.exists():
        make(path, size)
    return path


def write_joined(path: Path, pieces: Iterable[str], separator: str = "\n") -> None:
    path.write_text(separator.join(pieces) + "\n")


def draws(size: int, below: int) -> Iterator[int]:
    draw = random.Random(SEED).random
    return (int(draw() * below) for _ in range(size))


# Numbers


def integers(path: Path, size: int) -> None:
    write_joined(path, map(str, draws(size, 10**6)))


def quarters(path: Path, size: int) -> None:
    """Decimals whose sums are exact."""
    write_joined(path, (str(each / 4) for each in draws(size, 1000)))


def one_row(path: Path, size: int) -> None:
    write_joined(path, map(str, draws(size, 10**6)), ",")


def runs(path: Path, size: int) -> None:
    write_joined(path, (str(i // RUN_LENGTH) for i in range(size)))


def keyed_runs(path: Path, size: int) -> None:
    write_joined(path, (f"{i // RUN_LENGTH},{each}" for i, each in enumerate(draws(size, 1000))))


def signs_and_terms(path: Path, size: int) -> None:
    """Factors of 1 and -1, so that a recurrence does not overflow."""
    write_joined(path, (f"{each % 2 * 2 - 1},{each}" for each in draws(size, 1000)))


def scattered_keys(path: Path, size: int) -> None:
    write_joined(path, (f"{key},{key % 1000}" for key in draws(size, size // RUN_LENGTH + 1)))


def distinct_text_keys(path: Path, size: int) -> None:
    write_joined(path, (f"key {each:x},1" for each in draws(size, 2**48)))


def wide_table(path: Path, columns: int) -> None:
    rows = 2000
    header = ",".join(f"c{i}" for i in range(columns))
    write_joined(path, [header] + [",".join(map(str, draws(columns, 1000)))] * rows)


def utf16_table(path: Path, size: int) -> None:
    """As a spreadsheet saves it: quoted cells, decimal commas and CR LF."""
    rows = (f'"row {each}";{each},5\r\n' for each in draws(size, 1000))
    path.write_bytes(("name;value\r\n" + "".join(rows)).encode("utf-16"))


def array(path: Path, size: int) -> None:
    """Random u32 as .npy, whose header is padded to 128 bytes."""
    header = f"{{'descr': '<u4', 'fortran_order': False, 'shape': ({size},), }}".ljust(117) + "\n"
    piece = 2**20
    generator = random.Random(SEED)
    with path.open("wb") as file:
        file.write(b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header.encode())
        for start in range(0, size, piece):
            file.write(generator.randbytes(4 * min(piece, size - start)))


def matrix(path: Path, entries: int) -> None:
    """Matrix Market, with its entries in no order."""
    rows = entries // ENTRIES_PER_ROW + 1
    heading = ["%%MatrixMarket matrix coordinate real general", f"{rows} {rows} {entries}"]
    cells = (f"{each // rows + 1} {each % rows + 1} 0.5" for each in draws(entries, rows * rows))
    write_joined(path, itertools.chain(heading, cells))


# Text


@cache
def word_of(rank: int) -> str:
    """The rank in letters, and then all or most of them again. So common words are short."""
    stem, rest = "", rank
    while rest > 0:
        rest, letter = divmod(rest - 1, len(string.ascii_lowercase))
        stem += string.ascii_lowercase[letter]
    return stem + stem[rank % 2 :]


@cache
def zipf_words(size: int) -> list[str]:
    """The chance of the word of rank r is about 1 / r."""
    draw, top = random.Random(SEED).random, math.log(VOCABULARY)
    return [word_of(int(math.exp(draw() * top))) for _ in range(size)]


def word_list(path: Path, size: int) -> None:
    write_joined(path, zipf_words(size))


def prose(path: Path, size: int) -> None:
    words = zipf_words(size)
    starts = range(0, size, WORDS_PER_LINE)
    write_joined(path, (" ".join(words[i : i + WORDS_PER_LINE]) for i in starts))


def long_prose(path: Path, size: int) -> None:
    """So many bytes. Python is slow, so a stretch of prose is repeated."""
    stretch = made(prose, min(size, 10**7), path.parent).read_bytes()
    with path.open("wb") as file:
        for start in range(0, size, len(stretch)):
            file.write(stretch[: size - start])


def one_line_of_prose(path: Path, size: int) -> None:
    write_joined(path, zipf_words(size), " ")


def accented_prose(path: Path, size: int) -> None:
    text = made(prose, size, path.parent).read_text()
    path.write_text(text.replace("e", "É").replace("s", "ß"), encoding="utf-8")


def distinct_words(path: Path, size: int) -> None:
    letters = str.maketrans(string.digits, "ghijklmnop")
    path.write_text(" ".join(f"{each:x}" for each in draws(size, 2**48)).translate(letters))


# Folders, and the inputs of other commands


def copies(original: Path, folder: Path, size: int) -> None:
    folder.mkdir()
    for i in range(size):
        shutil.copyfile(original, folder / f"{i}{original.suffix}")


def number_files(folder: Path, size: int) -> None:
    copies(made(integers, 500, folder.parent), folder, size)


def prose_files(folder: Path, size: int) -> None:
    copies(made(prose, 500, folder.parent), folder, size)


def submissions(folder: Path, size: int) -> None:
    copies(ROOT / "labs" / LAB / "solution.cu", folder, size)


def sweep(path: Path, size: int) -> None:
    """Made-up results of `bench` at so many sizes, for `plot` to draw."""
    methods = [{"method": name, "median_ms": 1.0} for name in ("naive", "optimized", "cub", "copy")]
    cases = [
        {"algorithm": "scan", "workload": "u32", "items": i, "bytes": 8 * i, "methods": methods}
        for i in range(1, max(size, 2) + 1)
    ]
    path.write_text(json.dumps({"version": 1, "device": "none", "cub": "none", "cases": cases}))

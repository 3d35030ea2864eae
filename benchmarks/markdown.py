"""Numbers, tables and sentences as the page shows them."""

import textwrap
from collections.abc import Iterable, Sequence

LINE_WIDTH = 100


def table(heading: Sequence[str], rows: Iterable[Sequence[str]], labels: int = 1) -> str:
    """The first `labels` columns hold words, and the others numbers."""
    rule = "|" + "---|" * labels + "--:|" * (len(heading) - labels)
    lines = ["| " + " | ".join(row) + " |" for row in (heading, *rows)]
    return "\n".join([lines[0], rule, *lines[1:]])


def paragraph(text: str) -> str:
    return textwrap.fill(text, LINE_WIDTH, break_long_words=False, break_on_hyphens=False)


def blocks(*parts: str) -> str:
    return "\n\n".join(parts)


def kernel_time(milliseconds: float) -> str:
    if milliseconds < 0.1:
        return f"{milliseconds * 1000:.1f} µs"
    if milliseconds < 10:
        return f"{milliseconds:.3f} ms"
    if milliseconds < 1000:
        return f"{milliseconds:.1f} ms"
    return f"{milliseconds / 1000:.1f} s"


def seconds(time: float) -> str:
    decimals = 3 if time < 0.1 else 2 if time < 10 else 1
    return f"{time:.{decimals}f} s"


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


def count(items: int) -> str:
    """A large power of two or of ten is written as one."""
    if items >= 2**10 and items.bit_count() == 1:
        return f"2^{items.bit_length() - 1}"
    if items >= 10**4 and str(items).rstrip("0") == "1":
        return f"10^{len(str(items)) - 1}"
    return f"{items:,}"

"""Timing, and tables in Markdown that are printed row by row."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")

# BLAS and OpenMP threads spin for a while after a call, and would slow whoever is timed next.
SETTLE_SECONDS = 0.12
MAX_RUNS = 200


@dataclass(frozen=True)
class Timed(Generic[T]):
    seconds: float
    result: T


def best_of(job: Callable[[], T], budget: float = 0.3) -> Timed[T]:
    """The fastest of the runs that start within `budget` seconds, and at least one."""
    time.sleep(SETTLE_SECONDS)
    times: list[float] = []
    while True:
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
        if sum(times) >= budget or len(times) == MAX_RUNS:
            return Timed(min(times), result)


def duration(seconds: float) -> str:
    units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")]
    size, name = next((unit for unit in units if seconds >= unit[0]), (1e-9, "ns"))
    return f"{figure(seconds / size)} {name}"


def figure(value: float) -> str:
    """Three significant digits, without an exponent for large values."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def against(target: str, met: bool) -> str:
    return f"{target} {'met' if met else 'MISSED'}"


def share(hits: int, total: int) -> str:
    return f"{hits}/{total} ({hits / total:.0%})"


class Table:
    """Floats get three digits, booleans read yes or NO, and None leaves a cell empty."""

    def __init__(self, title: str, *columns: str) -> None:
        self.widths = [30, *(max(len(column), 11) for column in columns[1:])]
        print(f"\n### {title}\n")
        self.row(*columns)
        self.row(*("-" * width for width in self.widths))

    def row(self, *cells: object) -> None:
        padded = (_text(cell).ljust(width) for cell, width in zip(cells, self.widths, strict=True))
        print(f"| {' | '.join(padded)} |", flush=True)


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "NO"
    if isinstance(cell, float):
        return figure(cell)
    return "" if cell is None else str(cell)


class Comparison:
    """Tercet's time beside a peer's. `target` is the ratio that every row should reach."""

    def __init__(self, title: str, peer: str, target: float | None = None) -> None:
        columns = ("case", "Tercet", peer, "ratio", "target", "Tercet right", "peer right")
        self.table = Table(title, *columns)
        self.target = target
        self.ratios: list[float] = []

    def row(
        self, case: str, ours: float, theirs: float, ours_right: object, theirs_right: object
    ) -> None:
        """The times are in seconds. Each verdict is a bool, a `share`, or None if not judged."""
        self.ratios.append(theirs / ours)
        ratio = _ratio(self.ratios[-1], self.target)
        self.table.row(case, duration(ours), duration(theirs), *ratio, ours_right, theirs_right)

    def geometric_mean(self, target: float | None = None) -> None:
        ratio = _ratio(statistics.geometric_mean(self.ratios), target)
        self.table.row("geometric mean", None, None, *ratio, None, None)


def _ratio(ratio: float, target: float | None) -> tuple[str, str | None]:
    return f"{figure(ratio)}x", None if target is None else against(f"{target:g}x", ratio >= target)

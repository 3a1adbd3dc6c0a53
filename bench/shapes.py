"""Inputs that nothing was tuned to: odd sizes, and every element type, layout and weighting."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tercet
from gaussian import against_one_start
from harness import Table, best_of, duration
from problems import mixture
from tercet import Array, Mixture

ODD_SIZES = [(101, 3, 2), (50_001, 1, 3), (30_011, 7, 13), (9_973, 37, 5), (5_003, 201, 3)]
MORE_SIZES = [(300_007, 3, 29), (100_003, 65, 7), (20_011, 401, 4)]
# These leave the search in doubt: few rows for each column, or clusters that overlap.
MORE_SIZES += [(61, 19, 3), (199, 51, 3), (5_001, 1, 8)]


def variants(rows: Array) -> Iterator[tuple[str, NDArray[Any], Array | None]]:
    """The same numbers in other forms, with their row weights."""
    for element in ("float64", "float32", "int32", "int16"):
        yield f"{element}, row-major", rows.astype(element), None
        yield f"{element}, column-major", rows.astype(element, order="F"), None
    yield "every other column", np.repeat(rows, 2, axis=1)[:, ::2], None
    yield "negative row stride", rows[::-1].copy()[::-1], None
    yield "weights of 1", rows, np.ones(len(rows))


def forms(cell: tuple[int, int, int]) -> None:
    drawn, count = mixture(*cell).rows, cell[2]
    # Whole numbers that every type holds exactly.
    plain = np.round(drawn * (30_000 / abs(drawn).max()))
    model: Mixture = tercet.fit_gaussian(plain, count)
    jobs: dict[str, Callable[[NDArray[Any], Array | None], NDArray[Any]]] = {
        "cumulant": lambda rows, weights: tercet.third_cumulant(rows, weights).dense(),
        "fit": lambda rows, weights: tercet.fit_gaussian(rows, count, weights).means,
        "labels": lambda rows, _: model.labels(rows),
    }
    expected = np.concatenate([job(plain, None).ravel() for job in jobs.values()])
    table = Table(f"Types, layouts and weights at {cell}", "form", *jobs, "same answers")
    for name, rows, weights in variants(plain):
        runs = [best_of(lambda: job(rows, weights), 0.05) for job in jobs.values()]
        found = np.concatenate([timed.result.ravel() for timed in runs])
        same = np.allclose(found, expected, rtol=1e-3, atol=0)
        table.row(name, *(duration(timed.seconds) for timed in runs), same)


def run(full: bool) -> None:
    against_one_start(ODD_SIZES + MORE_SIZES * full, 3 if full else 1)
    for cell in [(300_001, 7, 5)] + [(1_000_003, 2, 4), (50_021, 45, 9)] * full:
        forms(cell)

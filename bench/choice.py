"""Choosing the number of components, against a sweep of scikit-learn fits scored by BIC."""

import numpy as np

import problems
import tercet
from harness import Comparison, best_of, share
from tercet import Array

CELLS: list[tuple[int, int, int, float]] = [
    (2_000, 4, 3, 6),
    (20_000, 6, 5, 3.5),
    (20_000, 10, 10, 6),
]
MORE_CELLS: list[tuple[int, int, int, float]] = [
    (200_000, 2, 4, 6),
    (20_000, 30, 2, 6),
    (20_000, 20, 20, 6),
]
# The sweep is told where to stop, which Tercet is not.
COUNTS_BEYOND = 2


def sweep(rows: Array, most: int) -> int:
    return min(range(1, most + 1), key=lambda count: problems.scikit_learn(rows, count).bic(rows))


def run(full: bool) -> None:
    table = Comparison("Choosing k; right means the true k", "scikit-learn")
    seeds = 5 if full else 1
    for cell in CELLS + MORE_CELLS * full:
        seconds, hits, count = np.zeros(2), np.zeros(2, int), cell[2]
        for seed in range(seeds):
            rows = problems.mixture(*cell, seed=seed).rows
            ours = best_of(lambda: tercet.fit_gaussian(rows, 0).count)
            theirs = best_of(lambda: sweep(rows, count + COUNTS_BEYOND))
            seconds += ours.seconds, theirs.seconds
            hits += ours.result == count, theirs.result == count
        right = share(hits[0], seeds), share(hits[1], seeds)
        table.row(str(cell), seconds[0] / seeds, seconds[1] / seeds, *right)

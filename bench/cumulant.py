"""The third cumulant, against NumPy, PerformanceAnalytics and the machine's product rate."""

from itertools import combinations_with_replacement

import numpy as np
from scipy.stats import kstat

import r_peers
import tercet
from harness import Comparison, Table, against, best_of
from tercet import Array

SIZES = [(2_000_000, 4), (1_000_000, 16), (200_000, 50), (50_000, 128)]
# The doubles in a chunk of NumPy's, from the nearest cache to beyond the last. The best counts.
CHUNK_SIZES = [1 << 14, 1 << 16, 1 << 18, 1 << 20]


def skewed_rows(rows: int, dim: int) -> Array:
    random = np.random.default_rng([rows, dim])
    return random.standard_exponential((rows, dim)) @ random.standard_normal((dim, dim))


def with_numpy(rows: Array, chunk_size: int) -> Array:
    """The entries (i, j, k) with i ≤ j ≤ k; the others stay zero."""
    count, dim = rows.shape
    mean, sums, step = rows.mean(0), np.zeros((dim, dim, dim)), chunk_size // dim
    for start in range(0, count, step):
        chunk = np.subtract(rows[start : start + step].T, mean[:, None], order="C")
        for i in range(dim):
            sums[: i + 1, i, i:] += chunk[: i + 1] @ (chunk[i:] * chunk[i]).T
    return sums * (count / ((count - 1) * (count - 2)))


def distinct_entries(dense: Array) -> Array:
    i, j, k = _rising_indices(len(dense))
    return dense[i, j, k]


def _rising_indices(dim: int) -> np.ndarray:
    return np.array(list(combinations_with_replacement(range(dim), 3))).T


def is_right(entries: Array, rows: Array) -> bool:
    """Whether the distinct entries give the k-statistic of the rows along a random direction."""
    direction = np.random.default_rng(0).standard_normal(rows.shape[1:])
    i, j, k = _rising_indices(rows.shape[1])
    copies = np.select([i == k, (i == j) | (j == k)], [1, 3], 6)
    along = (entries * copies * direction[i] * direction[j] * direction[k]).sum()
    projected = rows @ direction
    return bool(abs(along - kstat(projected - projected.mean(), 3)) < 1e-9 * projected.std() ** 3)


def against_numpy(full: bool) -> dict[tuple[int, int], float]:
    """Returns Tercet's time for each size."""
    table = Comparison("Third cumulant against the best NumPy", "NumPy", 2)
    seconds = {}
    for size in SIZES:
        rows = skewed_rows(*size)
        for order, laid_out in [("row", rows), ("column", np.asfortranarray(rows))]:
            trial = laid_out if full else laid_out[: len(rows) // 8]
            tried = {n: best_of(lambda: with_numpy(trial, n), 0).seconds for n in CHUNK_SIZES}
            chunk_size = min(tried, key=tried.__getitem__)
            theirs = best_of(lambda: with_numpy(laid_out, chunk_size))
            ours = best_of(lambda: tercet.third_cumulant(laid_out))
            answers = ours.result.dense(), theirs.result
            right = [is_right(distinct_entries(answer), rows) for answer in answers]
            table.row(f"{size}, {order}-major", ours.seconds, theirs.seconds, *right)
            seconds[size] = ours.seconds
    return seconds


def against_product_rate(seconds: dict[tuple[int, int], float]) -> None:
    side = 2500
    square = np.random.default_rng(0).standard_normal((2, side, side))
    peak = 2 * side**3 / best_of(lambda: square[0] @ square[1], 1).seconds / 1e9
    columns = ("case", "Tercet Gflop/s", "NumPy Gflop/s", "share", "target")
    table = Table("Third cumulant against the rate of a large matrix product", *columns)
    for (rows, dim), taken in seconds.items():
        rate = rows * dim * (dim + 1) * (dim + 2) / 3 / taken / 1e9
        target = against("70%", rate >= 0.7 * peak) if dim >= 50 else None
        table.row((rows, dim), rate, peak, f"{rate / peak:.0%}", target)


def against_r(full: bool) -> None:
    table = Comparison("Third cumulant against PerformanceAnalytics", "M3.MM", 25)
    for count, dim in SIZES:
        rows = np.asfortranarray(skewed_rows(count if full or dim < 10 else count // 5, dim))
        theirs = r_peers.timed("PerformanceAnalytics", rows)
        ours = best_of(lambda: tercet.third_cumulant(rows))
        right = is_right(distinct_entries(ours.result.dense()), rows), is_right(theirs.result, rows)
        table.row(str(rows.shape), ours.seconds, theirs.seconds, *right)


def run(full: bool) -> None:
    against_product_rate(against_numpy(full))
    if r_peers.rscript("PerformanceAnalytics"):
        against_r(full)

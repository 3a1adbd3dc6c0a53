"""Standard errors of the Gaussian fit: their cost, and how often 95% intervals cover the truth."""

import numpy as np

import tercet
from abi import TercetError
from harness import Table, best_of, duration
from problems import mixture
from tercet import Mixture

TIMED = [(3_000, 6, 5, 6), (1_000_000, 2, 4, 3), (20_000, 10, 10, 3), (20_000, 300, 10, 6)]
MORE_TIMED = [(100_000, 50, 25, 6), (100_000, 50, 25, 4), (200_000, 500, 5, 4)]
COVERED = [(5_000, 1, 2, 2.5), (5_000, 3, 3, 3), (10_000, 20, 3, 3)]
NORMAL_QUANTILE = 1.959964


def cost(cells: list[tuple[int, int, int, int]]) -> None:
    table = Table("Cost of standard errors", "(N, d, k, s)", "errors", "the fit", "errors / fit")
    for cell in cells:
        rows = mixture(*cell).rows
        fit = best_of(lambda: tercet.fit_gaussian(rows, cell[2]))
        errors = best_of(lambda: fit.result.with_errors(rows))
        times = duration(errors.seconds), duration(fit.seconds)
        table.row(cell, *times, errors.seconds / fit.seconds)


def coverage(seeds: int) -> None:
    """A data set whose errors are refused counts as not covered."""
    columns = ("weights", "means", "covariance", "refused")
    table = Table(f"Coverage of 95% intervals over {seeds} data sets", "(N, d, k, s)", *columns)
    for cell in COVERED:
        covered, refused = np.zeros(3), 0
        for seed in range(seeds):
            problem = mixture(*cell, seed)
            fit = tercet.fit_gaussian(problem.rows, cell[2], start=Mixture.new(*problem.truth))
            try:
                fit = fit.with_errors(problem.rows)
            except TercetError:
                refused += 1
                continue
            found = fit.weights, fit.means, fit.covariance
            errors = fit.weight_errors, fit.mean_errors, fit.covariance_errors
            for part, true in enumerate(problem.truth):
                covered[part] += (abs(found[part] - true) <= NORMAL_QUANTILE * errors[part]).mean()
        table.row(cell, *(f"{total / seeds:.1%}" for total in covered), refused)


def run(full: bool) -> None:
    cost(TIMED + MORE_TIMED * full)
    coverage(1000 if full else 100)

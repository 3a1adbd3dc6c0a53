"""The Gaussian fit: whether it finds the optimum, and its time against its peers'."""

from typing import Any

import numpy as np

import problems
import r_peers
import tercet
from harness import Comparison, Table, against, best_of, share
from problems import OPTIMUM_TOLERANCE, Problem, mixture, optimum, reaches, scikit_learn
from tercet import Mixture

WHOLE_FITS = [(3_000, 6, 5), (20_000, 10, 10), (20_000, 30, 3), (1_000_000, 2, 4)]
LARGE_FITS = [(100_000, 50, 25)]
MORE_FITS = [(20_000, 20, 20), (200_000, 8, 8), (1_000_000, 16, 10)]


def grid(seed: int) -> dict[str, Problem]:
    cells = [(2_000, 10, 8, 6), (20_000, 10, 10, 6), (20_000, 20, 20, 6), (20_000, 10, 10, 3)]
    return {
        **{str(cell): mixture(*cell, seed) for cell in [*cells, (20_000, 30, 3, 6)]},
        "(20000, 30, 2, 6), equal": mixture(20_000, 30, 2, 6, seed, equal_weights=True),
        "16-QAM": problems.qam(20_000, 5, seed),
    }


def optimum_found(seeds: int) -> None:
    found: dict[str, list[tuple[bool, bool]]] = {}
    for seed in range(seeds):
        for name, problem in grid(seed).items():
            count, best = len(problem.weights), optimum(problem)
            ours = reaches(tercet.fit_gaussian(problem.rows, count), problem, best)
            theirs = reaches(scikit_learn(problem.rows, count, seed), problem, best)
            for row in (name, "all"):
                found.setdefault(row, []).append((ours, theirs))
    found["all"] = found.pop("all")
    table = Table("Optimum found", "(N, d, k, s)", "Tercet", "scikit-learn", "target")
    for name, runs in found.items():
        hits = np.sum(runs, axis=0)
        target = against("98%", hits[0] >= 0.98 * len(runs)) if name == "all" else None
        table.row(name, *(share(side, len(runs)) for side in hits), target)


def against_one_start(cells: list[tuple[int, int, int]], seeds: int) -> None:
    table = Comparison("Whole fit against one default scikit-learn run", "scikit-learn", 2)
    for cell in cells:
        seconds, hits = np.zeros(2), np.zeros(2, int)
        for seed in range(seeds):
            problem = mixture(*cell, seed=seed)
            ours = best_of(lambda: tercet.fit_gaussian(problem.rows, cell[2]))
            theirs = best_of(lambda: scikit_learn(problem.rows, cell[2]))
            best = optimum(problem)
            seconds += ours.seconds, theirs.seconds
            hits += reaches(ours.result, problem, best), reaches(theirs.result, problem, best)
        right = share(hits[0], seeds), share(hits[1], seeds)
        table.row(str(cell), seconds[0] / seeds, seconds[1] / seeds, *right)
    table.geometric_mean(10)


def against_thorough_peers(cells: list[tuple[int, int, int]]) -> None:
    packages = [package for package in ("mclust", "Rmixmod") if r_peers.rscript(package)]
    table = Comparison("Whole fit against ten starts, mclust EEE and Rmixmod", "peer", 50)
    for cell in cells:
        problem, count = mixture(*cell), cell[2]
        ours, best = best_of(lambda: tercet.fit_gaussian(problem.rows, count)), optimum(problem)
        right = reaches(ours.result, problem, best)
        ten = best_of(lambda: scikit_learn(problem.rows, count, n_init=10), 0)
        ten_right = reaches(ten.result, problem, best)
        table.row(f"{cell}, ten starts", ours.seconds, ten.seconds, right, ten_right)
        for package in packages:
            theirs = r_peers.timed(package, problem.rows, count)
            theirs_right = bool(theirs.result[0] / cell[0] >= best - OPTIMUM_TOLERANCE)
            table.row(f"{cell}, {package}", ours.seconds, theirs.seconds, right, theirs_right)


def pass_seconds(rows: tercet.Rows, start: Mixture) -> float:
    """The time of one EM pass: the difference between a short warm-started fit and a longer one."""
    short, long = (
        best_of(
            lambda: tercet.fit_gaussian(
                rows, start.count, start=start, max_passes=passes, tolerance=1e-300
            )
        )
        for passes in (2, 14)
    )
    passes = long.result.real("passes") - short.result.real("passes")
    return (long.seconds - short.seconds) / passes


def one_pass(cells: list[tuple[int, int, int]]) -> None:
    table = Comparison("One EM pass against scikit-learn's", "scikit-learn", 50)
    for cell in cells:
        # So much overlap that neither side converges within the passes that are timed.
        problem = mixture(*cell, separation=2)
        weights, means, covariance = problem.truth
        start: dict[str, Any] = {
            "weights_init": weights,
            "means_init": means,
            "init_params": "random_from_data",
        }
        start["precisions_init"] = np.linalg.inv(covariance)
        short, long = (
            best_of(lambda: scikit_learn(problem.rows, cell[2], tol=0, max_iter=passes, **start))
            for passes in (1, 4)
        )
        ours = pass_seconds(problem.rows, Mixture.new(*problem.truth))
        table.row(str(cell), ours, (long.seconds - short.seconds) / 3, None, None)


def run(full: bool) -> None:
    optimum_found(20 if full else 2)
    against_one_start(WHOLE_FITS + LARGE_FITS + MORE_FITS * full, 3 if full else 1)
    against_thorough_peers([(20_000, 10, 10)] + [(20_000, 20, 20), (100_000, 8, 6)] * full)
    one_pass([(1_000_000, 2, 4), (100_000, 10, 10), (40_000, 50, 25)] + MORE_FITS * full)

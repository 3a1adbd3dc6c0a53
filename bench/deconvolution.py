"""Blind deconvolution: its error beside known labels, its intervals, and its time."""

import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import tercet
from abi import TercetError, samples
from harness import Comparison, Table, against, best_of, share
from problems import Noise, Problem, gaussian_noise, mixture, parameters, scikit_learn
from tercet import Array, Handle, Mixture

ROWS = 200_000
NOISES: dict[str, Noise] = {
    "Gaussian": gaussian_noise,
    "Laplace": lambda random, shape: random.laplace(0, math.sqrt(0.5), shape),
    "uniform": lambda random, shape: random.uniform(-math.sqrt(3), math.sqrt(3), shape),
    "t, 7 degrees": lambda random, shape: (
        random.standard_normal(shape) / np.sqrt(random.chisquare(7, (shape[0], 1)) / 5)
    ),
    "bimodal": lambda random, shape: (
        random.choice([-0.95, 0.95], shape) + random.normal(0, 0.31, shape)
    ),
}
# The separation, d = k, and the error ratio that 95% of the runs should stay within.
ACCURACY_CASES = [(6.0, 6, 1.6), (3.5, 6, 5.0), (4.0, 3, 5.0)]
TIMED_SIZES = [(3, 3), (6, 6), (20, 20), (100, 10)]
# A timed fit counts as right within this many times the error of known labels.
RIGHT_RATIO = 5.0
NORMAL_95 = 1.96


def error(problem: Problem, means: Array) -> float:
    """The root mean square distance to the true centres, in noise deviations."""
    matched = Mixture.new(problem.weights, means, problem.truth[2]).reordered(problem.means)
    gaps = np.linalg.solve(problem.mixing.T, (matched.means - problem.means).T)
    return math.sqrt((gaps**2).sum(0).mean())


def labelled_error(problem: Problem) -> float:
    classes = range(len(problem.weights))
    return error(problem, np.array([problem.rows[problem.labels == j].mean(0) for j in classes]))


class Moments(Handle):
    kind = "moments"


def algorithm_3(rows: Array, count: int) -> Mixture:
    """On the refined decomposition, which is the best that three moments give."""
    moments = Moments("moments_new", rows.shape[1])
    moments.call("add", samples(rows), None)
    return Mixture("moments_deconvolve", moments, count, None)


def attempt(fit: Callable[[Array, int], Mixture], problem: Problem) -> Mixture | None:
    try:
        return fit(problem.rows, len(problem.weights))
    except TercetError:
        return None


def error_or_refusal(problem: Problem, fit: Mixture | None) -> float:
    return math.inf if fit is None else error(problem, fit.means)


@dataclass
class Coverage:
    """Counts the 95% intervals that hold the truth."""

    centres: int = 0
    centres_covered: int = 0
    weights: int = 0
    weights_covered: int = 0
    withheld: int = 0

    def add(self, problem: Problem, fit: Mixture | None) -> None:
        if fit is None or not fit.real("fits"):
            self.withheld += 1
            return
        fit = fit.reordered(problem.means)
        centres = abs(fit.means - problem.means) <= NORMAL_95 * fit.mean_errors
        weights = abs(fit.weights - problem.weights) <= NORMAL_95 * fit.weight_errors
        self.centres += centres.size
        self.centres_covered += int(centres.sum())
        self.weights += weights.size
        self.weights_covered += int(weights.sum())


def accuracy(seeds: int) -> None:
    columns = ("noise", "median", "worst", "within", "target", "Gaussian fit, median")
    coverage = Coverage()
    for separation, size, bound in ACCURACY_CASES:
        table = Table(f"Error against known labels: s = {separation:g}, d = k = {size}", *columns)
        every: list[float] = []
        for index, (name, noise) in enumerate(NOISES.items()):
            ratios, gaussian = [], []
            for seed in range(index * seeds, (index + 1) * seeds):
                problem = mixture(ROWS, size, size, separation, seed, noise=noise)
                fit, unit = attempt(tercet.deconvolve, problem), labelled_error(problem)
                coverage.add(problem, fit)
                ratios.append(error_or_refusal(problem, fit) / unit)
                gaussian.append(
                    error_or_refusal(problem, attempt(tercet.fit_gaussian, problem)) / unit
                )
            within = share(sum(ratio <= bound for ratio in ratios), seeds)
            middle = statistics.median
            table.row(name, middle(ratios), max(ratios), within, None, middle(gaussian))
            every += ratios
        hits = sum(ratio <= bound for ratio in every)
        verdict = against(f"{bound:g} in 95%", hits >= 0.95 * len(every))
        table.row("all", statistics.median(every), max(every), share(hits, len(every)), verdict, "")

    table = Table("95% intervals that cover the truth, in those runs", "of", "covered", "target")
    for name, covered, total in [
        ("centres", coverage.centres_covered, coverage.centres),
        ("weights", coverage.weights_covered, coverage.weights),
    ]:
        verdict = against("92% to 98%", 0.92 <= covered / total <= 0.98)
        table.row(name, share(covered, total), verdict)
    table.row("runs without intervals", coverage.withheld, None)


def convergence(sizes: list[int], seeds: int) -> None:
    """Each size takes the first rows of one problem. A refusal counts as an infinite error."""
    for name in ("Laplace", "uniform"):
        title = f"Median error in noise deviations: {name} noise, s = 3.5, d = k = 6"
        table = Table(title, "rows", "known labels", "default", "Gaussian fit", "Algorithm 3")
        errors = np.empty((seeds, len(sizes), 4))
        for seed in range(seeds):
            whole = mixture(sizes[-1], 6, 6, 3.5, seed, noise=NOISES[name])
            for place, rows in enumerate(sizes):
                part = Problem(
                    whole.rows[:rows], whole.labels[:rows], whole.weights, whole.means, whole.mixing
                )
                fits = [
                    attempt(tercet.deconvolve, part),
                    attempt(tercet.fit_gaussian, part),
                    attempt(algorithm_3, part),
                ]
                found = (error_or_refusal(part, fit) for fit in fits)
                errors[seed, place] = labelled_error(part), *found
        for rows, medians in zip(sizes, np.median(errors, axis=0), strict=True):
            table.row(f"{rows:,}", *(float(e) if e < math.inf else "refused" for e in medians))


def timing(noises: list[str]) -> None:
    comparison = Comparison("Time against one default tied fit, s = 6", "scikit-learn", 2)
    for dim, count in TIMED_SIZES:
        for name in noises:
            time_one(comparison, name, mixture(ROWS, dim, count, noise=NOISES[name]))
    comparison.geometric_mean()


def time_one(comparison: Comparison, noise: str, problem: Problem) -> None:
    count, dim = problem.means.shape
    ours = best_of(lambda: tercet.deconvolve(problem.rows, count))
    theirs = best_of(lambda: scikit_learn(problem.rows, count))
    bound = RIGHT_RATIO * labelled_error(problem)
    right = (error(problem, parameters(fit.result)[1]) <= bound for fit in (ours, theirs))
    comparison.row(f"d = {dim}, k = {count}, {noise}", ours.seconds, theirs.seconds, *right)


def run(full: bool) -> None:
    accuracy(seeds=40 if full else 8)
    sizes = [20_000, 200_000, 2_000_000]
    convergence(sizes, seeds=9 if full else 3)
    timing(list(NOISES) if full else ["Laplace"])

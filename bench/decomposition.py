"""Decomposition: what is recovered, whether the rank is found, and the time beside TensorLy's."""

import statistics
import time
from dataclasses import dataclass
from functools import partial
from itertools import permutations

import numpy as np
from scipy.optimize import linear_sum_assignment
from tensorly import cp_to_tensor
from tensorly.decomposition import parafac

import tercet
from harness import Comparison, Table, against, best_of, duration, share
from problems import skewing
from tercet import Array

GRID = [(10, 11), (10, 14), (20, 29), (20, 45), (40, 54)]
LARGE = [(30, 100), (40, 160), (100, 149)]
KINDS = [
    ("random", 0.0),
    ("coherent", 0.0),
    ("spread", 0.0),
    ("skewed", 0.0),
    ("random", 1e-2),
    ("spread", 1e-5),
    ("coherent", 1e-5),
]
TERM_ERROR = 1e-6


@dataclass(frozen=True)
class Case:
    terms: Array
    entries: Array
    noise: float

    def residual(self, fitted: Array) -> float:
        return float(np.linalg.norm(self.entries - fitted) / np.linalg.norm(self.entries))

    def is_fitted_by(self, fitted: Array) -> bool:
        """All that is asked of the peer, whose terms need not be symmetric."""
        enough = self.residual(expand(self.terms)) if self.noise else TERM_ERROR
        return self.residual(fitted) <= enough

    def is_recovered_by(self, found: Array) -> bool:
        if self.noise:
            return self.is_fitted_by(expand(found))
        if len(found) != len(self.terms):
            return False
        distances = np.linalg.norm(self.terms[:, None] - found, axis=2)
        errors = distances[linear_sum_assignment(distances)] / np.linalg.norm(self.terms, axis=1)
        return bool(errors.max() <= TERM_ERROR)


def expand(terms: Array) -> Array:
    rank, dim = terms.shape
    pairs = (terms[:, :, None] * terms[:, None]).reshape(rank, -1)
    return (terms.T @ pairs).reshape(dim, dim, dim)


def make(family: str, noise: float, dim: int, rank: int, seed: int) -> Case:
    random = np.random.default_rng([seed, dim, rank])
    units = random.standard_normal((rank + 1, dim))
    units /= np.linalg.norm(units, axis=1, keepdims=True)
    terms, shared = units[:rank], units[rank]
    if family == "coherent":
        terms = 0.1**0.5 * terms + 0.9**0.5 * shared
    elif family == "spread":
        terms = terms * np.cbrt(np.geomspace(1, 1e-3, rank))[:, None]
    elif family == "skewed":
        terms = terms @ skewing(dim, 100, random)
    entries = expand(terms)
    if noise:
        draws = random.standard_normal(entries.shape)
        draws = np.sum([draws.transpose(order) for order in permutations(range(3))], axis=0)
        entries += noise * np.linalg.norm(entries) / np.linalg.norm(draws) * draws
    return Case(terms, entries, noise)


def label(family: str, noise: float) -> str:
    return f"{family}, noise {noise:g}" if noise else f"{family}, exact"


def decompose(case: Case, rank: int) -> Array:
    return tercet.decompose(tercet.Tensor.from_dense(case.entries), rank).components


def alternate(case: Case, seed: int) -> Array:
    settings = {"init": "random", "linesearch": True, "tol": 1e-14, "n_iter_max": 2000}
    factors = parafac(case.entries, len(case.terms), random_state=seed, **settings)
    return np.asarray(cp_to_tensor(factors))


def recovery(
    title: str,
    kinds: list[tuple[str, float]],
    sizes: list[tuple[int, int]],
    seeds: int,
    target: float,
    choose_rank: bool = False,
) -> None:
    table = Table(title, "tensors", "right", "median time", "longest", "missed at (d, n)")
    right = 0
    for kind in kinds:
        times, missed = [], []
        for size in sizes:
            for seed in range(seeds):
                case = make(*kind, *size, seed)
                start = time.perf_counter()
                found = decompose(case, 0 if choose_rank else size[1])
                times.append(time.perf_counter() - start)
                if len(found) != size[1] or not case.is_recovered_by(found):
                    missed.append(size)
        right += len(times) - len(missed)
        spans = duration(statistics.median(times)), duration(max(times))
        places = " ".join(map(str, sorted(set(missed))))
        table.row(label(*kind), share(len(times) - len(missed), len(times)), *spans, places)
    total = len(kinds) * len(sizes) * seeds
    verdict = against(f"{target:.0%}", right >= target * total)
    table.row("all", share(right, total), None, None, verdict)


def speed(seeds: int) -> None:
    comparison = Comparison("Median time on random terms", "parafac", 4)
    for noise in (0.0, 1e-2):
        for dim, rank in GRID:
            cases = [make("random", noise, dim, rank, seed) for seed in range(seeds)]
            ours = [best_of(partial(decompose, case, rank), 0.03) for case in cases]
            theirs = [best_of(partial(alternate, case, i), 0.03) for i, case in enumerate(cases)]
            recovered = sum(map(Case.is_recovered_by, cases, (run.result for run in ours)))
            fitted = sum(map(Case.is_fitted_by, cases, (run.result for run in theirs)))
            comparison.row(
                f"({dim}, {rank}), {f'noise {noise:g}' if noise else 'exact'}",
                statistics.median(run.seconds for run in ours),
                statistics.median(run.seconds for run in theirs),
                share(recovered, seeds),
                share(fitted, seeds),
            )
    comparison.geometric_mean(10)


def run(full: bool) -> None:
    recovery("Recovered on the grid", KINDS, GRID, 30 if full else 6, 0.99)
    recovery("Recovered at large sizes", KINDS[:2], LARGE, 10 if full else 2, 0.95)
    dims = (10, 14, 20, 30, 40) if full else (10, 20, 30)
    sizes = [(dim, dim * quarters // 4) for dim in dims for quarters in range(2, 9)]
    kinds = [("random", 0.0), ("random", 1e-3)]
    recovery("Rank chosen, n from d/2 to 2 d", kinds, sizes, 10 if full else 2, 0.95, True)
    speed(9 if full else 3)

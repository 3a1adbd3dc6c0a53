"""How the time of each job grows with the rows, the columns and the components."""

from functools import partial

import numpy as np

import tercet
from harness import Table, best_of, duration
from problems import mixture
from tercet import Tensor

MIXTURES = [(200_000, 8, 5), (2_000_000, 8, 5), (200_000, 80, 5), (200_000, 8, 50)]
TENSORS = [(20, 25), (20, 50), (200, 250)]


def run(full: bool) -> None:
    columns = ("cumulant", "Gaussian fit", "errors", "labels", "deconvolution")
    table = Table("Ten times the rows, columns or components", "(N, d, k)", *columns)
    for cell in MIXTURES:
        rows, count = mixture(*cell, separation=10).rows, cell[2]
        fit = best_of(partial(tercet.fit_gaussian, rows, count))
        seconds = [
            best_of(partial(tercet.third_cumulant, rows)).seconds,
            fit.seconds,
            best_of(partial(fit.result.with_errors, rows)).seconds,
            best_of(partial(fit.result.labels, rows)).seconds,
            best_of(partial(tercet.deconvolve, rows, count)).seconds,
        ]
        table.row(cell, *map(duration, seconds))

    table = Table("Larger exact tensors", "(d, n)", "time", "route", "exact")
    for dim, rank in TENSORS + [(200, 400)] * full:
        tensor = Tensor.from_components(np.random.default_rng(0).standard_normal((rank, dim)))
        timed = best_of(partial(tercet.decompose, tensor, rank))
        found = timed.result
        table.row(
            (dim, rank), duration(timed.seconds), found.text("route"), found.real("exact") > 0
        )

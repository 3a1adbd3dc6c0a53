"""Real data: the log-likelihood that the default fit reaches, against the best that is known."""

from collections.abc import Iterator

import numpy as np

import r_peers
import tercet
from abi import ROOT
from harness import Table, against, best_of, duration, share
from problems import log_likelihood, parameters, scikit_learn
from tercet import Array

# An R expression, the count, and the best log-likelihood known.
R_DATA_SETS = [
    ("faithful", 3, -1126.316),
    ("iris[, 1:4]", 4, -223.049),
    ("MASS::crabs[, 4:8]", 4, -1349.053),
    ("mclust::thyroid[, -1]", 3, -2888.178),
]
RECORDING = ROOT.parent / "shared/data/ion_current.f32"
TOLERANCE = 0.05


def data_sets() -> Iterator[tuple[str, Array, int, float]]:
    if r_peers.rscript("mclust"):
        for expression, count, best in R_DATA_SETS:
            yield expression, r_peers.data_set(expression), count, best
    if RECORDING.exists():
        yield RECORDING.name, np.fromfile(RECORDING, "<f4").astype(float)[:, None], 6, -151015.90
    else:
        print(f"skipped: {RECORDING.name} is absent")


def run(full: bool) -> None:
    seeds, loaded = 100 if full else 10, list(data_sets())
    columns = ("best known", "Tercet, median", "seeds right", "target", "Tercet time")
    table = Table("Log-likelihood on real data", "data, k", *columns, "scikit-learn", "its time")
    for name, rows, count, best in loaded:
        fits = (tercet.fit_gaussian(rows, count, seed=seed) for seed in range(seeds))
        reached = np.array([len(rows) * log_likelihood(rows, parameters(fit)) for fit in fits])
        hits = int((reached >= best - TOLERANCE).sum())
        theirs = best_of(lambda: scikit_learn(rows, count), 0.1)
        table.row(
            f"{name}, {count}",
            f"{best:.3f}",
            f"{np.median(reached):.3f}",
            share(hits, seeds),
            against("90%", hits >= 0.9 * seeds),
            duration(best_of(lambda: tercet.fit_gaussian(rows, count), 0.1).seconds),
            f"{len(rows) * log_likelihood(rows, parameters(theirs.result)):.3f}",
            duration(theirs.seconds),
        )

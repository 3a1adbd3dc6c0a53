"""Each job on one thread against two, and on each instruction set."""

from collections.abc import Callable
from typing import Any

import numpy as np

import tercet
from abi import TercetError
from harness import Table, against, best_of, duration, figure
from problems import mixture
from tercet import Array, Mixture, Tensor

THREAD_TARGET = 1.7


def jobs() -> dict[str, Callable[..., Array]]:
    """Each takes options, and returns numbers that sum up its answer."""
    wide, long = mixture(100_000, 50, 25), mixture(1_000_000, 8, 8, 4)
    model = Mixture.new(*long.truth)
    fit = tercet.fit_gaussian(long.rows, 8)
    tensor = Tensor.from_components(np.random.default_rng(0).standard_normal((200, 100)))

    def cumulant(rows: Array) -> Callable[..., Array]:
        return lambda **options: tercet.third_cumulant(rows, **options).dense()

    def means(job: Callable[..., Mixture], *arguments: Any) -> Callable[..., Array]:
        return lambda **options: job(*arguments, **options).means

    return {
        "cumulant (1e6, 8)": cumulant(long.rows),
        "cumulant (1e5, 50)": cumulant(wide.rows),
        "fit (1e6, 8, 8)": means(tercet.fit_gaussian, long.rows, 8),
        "fit (1e5, 50, 25)": means(tercet.fit_gaussian, wide.rows, 25),
        "deconvolution (1e6, 8, 8)": means(tercet.deconvolve, long.rows, 8),
        "deconvolution (2e5, 20, 20)": means(tercet.deconvolve, mixture(200_000, 20, 20).rows, 20),
        "decomposition (100, 200)": lambda **options: (
            tercet.decompose(tensor, 200, **options).components
        ),
        "errors (1e6, 8, 8)": lambda **options: fit.with_errors(long.rows, **options).mean_errors,
        "densities (1e6, 8, 8)": lambda **options: model.log_densities(long.rows, **options),
    }


def has(instruction_set: str) -> bool:
    try:
        tercet.Options(instruction_set=instruction_set)
    except TercetError:
        return False
    return True


def run(full: bool) -> None:
    budget, timed_jobs = 2 if full else 0.3, jobs()
    columns = ("one thread", "two threads", "gain", "target", "same bits")
    table = Table("Threads", "job", *columns)
    for name, job in timed_jobs.items():
        one, two = (best_of(lambda: job(threads=threads), budget) for threads in (1, 2))
        gain = one.seconds / two.seconds
        target = against(f"{THREAD_TARGET}x", gain >= THREAD_TARGET)
        times = duration(one.seconds), duration(two.seconds)
        table.row(name, *times, f"{figure(gain)}x", target, np.array_equal(one.result, two.result))

    sets = [name for name in ["avx512", "avx2", "neon"] + ["scalar"] * full if has(name)]
    table = Table("Instruction sets", "job", *sets, "largest difference")
    for name, job in timed_jobs.items():
        runs = [best_of(lambda: job(instruction_set=chosen), budget) for chosen in sets]
        answers = np.array([timed.result for timed in runs])
        difference = np.ptp(answers, axis=0).max() / abs(answers).max()
        table.row(name, *(duration(timed.seconds) for timed in runs), f"{difference:.0e}")

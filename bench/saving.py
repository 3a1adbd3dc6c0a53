"""Values to bytes and back, beside a plain copy of the same bytes."""

import ctypes

import numpy as np

import tercet
from harness import Table, best_of, duration, figure
from problems import mixture
from tercet import Bytes, Handle, Mixture, Tensor


def contents(saved: Bytes) -> bytes:
    return ctypes.string_at(saved.call("data"), saved.call("size"))


def run(full: bool) -> None:
    random = np.random.default_rng(0)
    values: dict[str, Handle] = {
        f"tensor, d = {dim}": Tensor.from_components(random.standard_normal((3, dim)))
        for dim in [10, 100, 400] + [800] * full
    }
    small = Tensor.from_components(random.standard_normal((12, 10)))
    values["decomposition, d = 10, n = 12"] = tercet.decompose(small, 12)
    for dim, count in [(2, 16), (50, 25), (300, 10)]:
        values[f"mixture, d = {dim}, k = {count}"] = Mixture.new(*mixture(1, dim, count).truth)

    table = Table("Saving and loading", "value", "bytes", "save", "load", "copy", "same again")
    for name, value in values.items():
        saved = best_of(value.save, 0.1)
        loaded = best_of(lambda: type(value).load(saved.result), 0.1)
        copied = best_of(lambda: contents(saved.result), 0.1)
        times = (duration(job.seconds) for job in (saved, loaded, copied))
        same = contents(loaded.result.save()) == copied.result
        table.row(name, figure(len(copied.result)), *times, same)

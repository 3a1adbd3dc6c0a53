"""The Gaussian fit over a stream of blocks: its memory, and its rate against rows in memory.

The stream cycles through a few blocks, so that making the rows takes no time. The fit runs in a
process of its own, which loads no peer, so that the peak memory is the fit's.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

import tercet
from abi import Stream
from harness import Table, against, best_of, duration, figure
from tercet import Array, Mixture

DIM, COUNT = 8, 6
STREAMED_ROWS = 100_000_000
BLOCK_ROWS = 62_500
DISTINCT_BLOCKS = 8
# Enough that the rows in memory come from no cache.
ROWS_IN_MEMORY = 10_000_000


def cycling(rows: Array, total: int, block_rows: int = BLOCK_ROWS) -> Stream:
    return Stream([rows[start % len(rows) :][:block_rows] for start in range(0, total, block_rows)])


def whole_fit(path: str) -> dict[str, Any]:
    rows = np.load(path)
    timed = best_of(lambda: tercet.fit_gaussian(cycling(rows, STREAMED_ROWS), COUNT), 0)
    # getrusage would give the peak of the process that started this one.
    status = Path("/proc/self/status")
    peak = re.findall(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else []
    return {
        "seconds": timed.seconds,
        "passes": int(timed.result.real("passes")),
        "megabytes": int(peak[0]) * 1024 / 1e6 if peak else None,
        "log_likelihood": timed.result.log_densities(rows).mean(),
    }


def run(full: bool) -> None:
    # These load the peers.
    from gaussian import pass_seconds
    from problems import mixture

    rows = mixture(DISTINCT_BLOCKS * BLOCK_ROWS, DIM, COUNT).rows
    with tempfile.NamedTemporaryFile(suffix=".npy") as file:
        np.save(file.name, rows)
        fit = json.loads(subprocess.check_output([sys.executable, __file__, file.name]))
    in_memory = tercet.fit_gaussian(rows, COUNT).log_densities(rows).mean()
    same = bool(abs(fit["log_likelihood"] - in_memory) < 1e-6)
    peak = fit["megabytes"]
    table = Table("A streamed fit", "(N, d, k)", "time", "passes", "peak MB", "target", "same fit")
    target = None if peak is None else against("100 MB", peak < 100)
    table.row(
        (STREAMED_ROWS, DIM, COUNT), duration(fit["seconds"]), fit["passes"], peak, target, same
    )

    overlapping = mixture(ROWS_IN_MEMORY if full else ROWS_IN_MEMORY // 2, DIM, COUNT, 2)
    rows, start = overlapping.rows, Mixture.new(*overlapping.truth)
    columns = ("rows in a block", "streamed", "in memory", "share", "target")
    table = Table("Millions of rows a second in one pass, over the same rows", *columns)
    whole = pass_seconds(rows, start)
    for block_rows in [BLOCK_ROWS] + [10_000, 1_000_000] * full:
        streamed = pass_seconds(cycling(rows, len(rows), block_rows), start)
        rates = len(rows) / streamed / 1e6, len(rows) / whole / 1e6
        target = against("80%", whole / streamed >= 0.8)
        table.row(figure(block_rows), *rates, f"{whole / streamed:.0%}", target)


if __name__ == "__main__":
    print(json.dumps(whole_fit(sys.argv[1])))

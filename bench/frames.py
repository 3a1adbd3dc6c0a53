"""The cost of one frame of 1, 64 and 4,096 rows, beside a plain C loop that does the same."""

import ctypes
import os
import subprocess
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

import problems
from abi import RELEASE, ROOT, samples
from harness import Table, best_of, duration, figure
from tercet import Mixture

LENGTHS = (1, 64, 4096)
# In the order of the constants in frames.c.
OUTPUTS = ("labels", "posteriors", "denoise")
# Few enough to stay in the cache, as a frame that has just arrived does.
ROWS = 2 * max(LENGTHS)
I16_PEAK = 20_000


def compile_loops() -> ctypes.CDLL:
    """For this very processor, which favours the plain loop: Tercet is one portable binary."""
    source, library = Path(__file__).with_suffix(".c"), RELEASE / "frames.so"
    flags = ["-O3", "-march=native", "-fPIC", "-shared", f"-I{ROOT / 'include'}"]
    libraries = [f"-L{RELEASE}", f"-Wl,-rpath,{RELEASE}", "-ltercet", "-lm"]
    compiler = os.environ.get("CC", "cc")
    subprocess.run([compiler, *flags, str(source), "-o", str(library), *libraries], check=True)
    return ctypes.CDLL(str(library))


def address(array: NDArray[Any]) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


def time_frames(
    loops: ctypes.CDLL, name: str, problem: problems.Problem, dtype: str, order: Any
) -> None:
    scale = I16_PEAK / np.abs(problem.rows).max()
    rows = np.array(scale * problem.rows, dtype, order=order)
    weights, means, covariance = problem.truth
    means, covariance = scale * means, scale**2 * covariance
    model, view = Mixture.new(weights, means, covariance), samples(rows)
    slopes = np.ascontiguousarray(np.linalg.solve(covariance, means.T).T)
    offsets = np.log(weights) - (slopes * means).sum(1) / 2
    plain_model = *map(address, (slopes, offsets, means)), ctypes.c_int64(len(weights))
    posteriors = softmax(problems.log_joint(rows, (weights, means, covariance)), axis=1)
    references = posteriors.argmax(1).astype(np.int32), posteriors, posteriors @ means

    columns = (
        "frame",
        "Tercet",
        "for each row",
        "plain C loop",
        "ratio",
        "Tercet right",
        "peer right",
    )
    table = Table(f"Frames: {name}", *columns)
    for output, reference in enumerate(references):
        out = np.zeros(reference.shape, reference.dtype)
        within = 1e-8 * np.abs(reference).max()
        plain = *plain_model, ctypes.byref(view), output, address(out)
        theirs = best_of(partial(loops.plain_frames, *plain), 0.1).seconds / ROWS
        peer_right = bool(np.allclose(out, reference, 0, within))
        for length in LENGTHS:
            out[:] = 0
            sizes = ctypes.c_int64(rows.itemsize), ctypes.c_int64(length)
            framed = model, ctypes.byref(view), *sizes, output, address(out)
            timed = best_of(partial(loops.library_frames, *framed), 0.1)
            right = timed.result == 0 and bool(np.allclose(out, reference, 0, within))
            ours = timed.seconds / ROWS
            times = map(duration, (ours * length, ours, theirs * length))
            case = f"{OUTPUTS[output]}, {length:,} {'row' if length == 1 else 'rows'}"
            table.row(case, *times, f"{figure(theirs / ours)}x", right, peer_right)


def run(full: bool) -> None:
    loops = compile_loops()
    time_frames(loops, "16-QAM, interleaved i16", problems.qam(ROWS, 5), "int16", "C")
    time_frames(loops, "d = 8, k = 5, planar f32", problems.mixture(ROWS, 8, 5), "float32", "F")
    if full:
        time_frames(loops, "d = 1, k = 4, f32", problems.mixture(ROWS, 1, 4), "float32", "C")
        wide = problems.mixture(ROWS, 31, 21)
        time_frames(loops, "d = 31, k = 21, interleaved f64", wide, "float64", "C")

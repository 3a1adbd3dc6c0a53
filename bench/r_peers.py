"""The peers and data sets that come from R. What is missing is fetched from conda-forge."""

import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from abi import ROOT
from harness import Timed
from tercet import Array

PREFIX = ROOT / ".tools/r-peers"
CONDA_PACKAGES = ["r-base", "r-mass", "r-mclust", "r-rmixmod", "r-performanceanalytics"]


@cache
def rscript(package: str) -> str | None:
    """An Rscript that has `package`, or None after saying that it is skipped."""
    if _loads("Rscript", package):
        return "Rscript"
    fetched = str(PREFIX / "bin/Rscript")
    if not shutil.which(fetched) and shutil.which("micromamba"):
        channel = ["--override-channels", "--channel", "conda-forge"]
        create = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(PREFIX)]
        subprocess.run([*create, *channel, *CONDA_PACKAGES], stdout=subprocess.DEVNULL)
    if _loads(fetched, package):
        return fetched
    print(f"\nskipped: R's {package}; install it, or micromamba to have it fetched")
    return None


def _loads(program: str, package: str) -> bool:
    command = [program, "-e", f"loadNamespace('{package}')"]
    return (
        bool(shutil.which(program)) and not subprocess.run(command, capture_output=True).returncode
    )


def timed(package: str, rows: Array, count: int = 0) -> Timed[Array]:
    """One run of the job that peers.R has for `package`, timed inside R."""
    with tempfile.TemporaryDirectory() as folder:
        given, answer = Path(folder, "rows"), Path(folder, "answer")
        np.ascontiguousarray(rows.T).tofile(given)
        script = Path(__file__).with_name("peers.R")
        command = (rscript(package), script, package, given, answer, rows.shape[1], count)
        subprocess.run(list(map(str, command)), check=True)
        numbers = np.fromfile(answer)
    return Timed(float(numbers[0]), numbers[1:])


def data_set(expression: str) -> Array:
    """The value of an R expression that may use MASS and mclust."""
    write = f"write.table({expression}, row.names = FALSE, col.names = FALSE)"
    text = subprocess.check_output([str(rscript("mclust")), "-e", write], text=True)
    return np.loadtxt(text.splitlines(), ndmin=2)

"""What the R package adds to the time of the same call through C."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from abi import RELEASE, ROOT
from binding_table import compile_jobs, show


def run(full: bool) -> None:
    # `make test` fetches R into .tools if there is none.
    r = shutil.which("R") or shutil.which(ROOT / ".tools/r/bin/R")
    if r is None:
        print("\nskipped: R is not on the PATH")
        return
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {
            "PATH": f"{Path(r).parent}{os.pathsep}{os.environ['PATH']}",
            "R_LIBS": folder,
            "TERCET_STATIC_LIBRARY": str(RELEASE.resolve() / "libtercet.a"),
        }

        def output(*command: str) -> str:
            return subprocess.check_output(command, env=environment, text=True)

        package = f"{ROOT}/bindings/r"
        output("R", "CMD", "INSTALL", "--preclean", "--clean", f"--library={folder}", package)
        headers = output("R", "CMD", "config", "--cppflags").split()
        jobs = compile_jobs("bindings_r.c", folder, *headers)
        show("R", output("Rscript", f"{ROOT}/bench/bindings_r.R", jobs, "3" if full else "0.5"))

"""What the Julia package adds to the time of the same call through C."""

import os
import shutil
import subprocess
import tempfile

from abi import RELEASE, ROOT
from binding_table import compile_jobs, show


def run(full: bool) -> None:
    # `make test` fetches Julia into .tools if there is none.
    julia = shutil.which("julia") or shutil.which(ROOT / ".tools/julia/bin/julia")
    if julia is None:
        print("\nskipped: julia is not on the PATH")
        return
    environment = os.environ | {"TERCET_LIBRARY": str(RELEASE.resolve() / "libtercet.so")}
    with tempfile.TemporaryDirectory() as folder:
        command = [julia, "--startup-file=no", f"--project={ROOT}/bindings/julia"]
        command += [f"{ROOT}/bench/bindings_julia.jl", compile_jobs("binding_jobs.c", folder)]
        command.append("3" if full else "0.5")
        show("Julia", subprocess.check_output(command, env=environment, text=True))

"""What the Julia package adds to the time of the same call through C."""

import os
import shutil
import subprocess
import tempfile

from abi import RELEASE, ROOT
from harness import Table, against, duration

# The share of C's time that a binding may add on large inputs.
ALLOWED = 0.05


def run(full: bool) -> None:
    # `make test` fetches Julia into .tools if there is none.
    julia = shutil.which("julia") or shutil.which(ROOT / ".tools/julia/bin/julia")
    if julia is None:
        print("\nskipped: julia is not on the PATH")
        return
    source, release = ROOT / "bench/bindings_julia", RELEASE.resolve()
    with tempfile.TemporaryDirectory() as folder:
        jobs = f"{folder}/jobs.so"
        compiler = [os.environ.get("CC", "cc"), "-O2", "-shared", "-fPIC", f"-I{ROOT}/include"]
        linking = [f"-L{release}", f"-Wl,-rpath,{release}", "-ltercet", "-o", jobs]
        subprocess.run([*compiler, f"{source}.c", *linking], check=True)

        project, seconds = f"--project={ROOT}/bindings/julia", "3" if full else "0.5"
        command = [julia, "--startup-file=no", project, f"{source}.jl", jobs, seconds]
        environment = os.environ | {"TERCET_LIBRARY": str(release / "libtercet.so")}
        printed = subprocess.check_output(command, env=environment, text=True)

    table = Table(
        "Julia against C", "job", "shape".ljust(18), "Julia", "C", "added", "target", "same"
    )
    for line in printed.splitlines():
        job, size, shape, ours, theirs, same = line.split("\t")
        added = float(ours) / float(theirs) - 1
        target = against(f"{ALLOWED:.0%}", added < ALLOWED) if size == "large" else None
        times = duration(float(ours)), duration(float(theirs))
        name = f"{job.replace('_', ' ')}, {size}"
        table.row(name, shape, *times, f"{added:+.1%}", target, same == "true")

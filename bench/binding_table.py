"""What the sections on the bindings share: the C side of each job, and the table."""

import os
import subprocess

from abi import RELEASE, ROOT
from harness import Table, against, duration

# The share of C's time that a binding may add on large inputs.
ALLOWED = 0.05


def compile_jobs(source: str, folder: str, *flags: str) -> str:
    """The path of a shared library that is built in `folder` from `source`, a C file here."""
    library, release = f"{folder}/jobs.so", RELEASE.resolve()
    compiler = [os.environ.get("CC", "cc"), "-O2", "-shared", "-fPIC", f"-I{ROOT}/include"]
    linking = [f"-L{release}", f"-Wl,-rpath,{release}", "-ltercet", "-o", library]
    subprocess.run([*compiler, *flags, f"{ROOT}/bench/{source}", *linking], check=True)
    return library


def show(language: str, printed: str) -> None:
    """Each line holds, between tabs: job, size, shape, our seconds, C's, and whether they agree."""
    columns = ("job", "shape".ljust(18), language, "C", "added", "target", "same")
    table = Table(f"{language} against C", *columns)
    for line in printed.splitlines():
        job, size, shape, ours, theirs, same = line.split("\t")
        added = float(ours) / float(theirs) - 1
        target = against(f"{ALLOWED:.0%}", added < ALLOWED) if size == "large" else None
        times = duration(float(ours)), duration(float(theirs))
        name = f"{job.replace('_', ' ')}, {size}"
        table.row(name, shape, *times, f"{added:+.1%}", target, same == "true")

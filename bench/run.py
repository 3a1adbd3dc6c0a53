"""Times Tercet beside its peers, each on all cores and its defaults, and checks both answers."""

import argparse
import importlib
import os
import platform
import time
from importlib.metadata import version
from pathlib import Path

# Every module of this folder with a function run(full) is a section.
MODULES = Path(__file__).parent.glob("*.py")
SECTIONS = sorted(module.stem for module in MODULES if "\ndef run(full" in module.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of: {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--full", action="store_true", help="every size, and more seeds")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section {', '.join(unknown)}; the sections are: {', '.join(SECTIONS)}")

    peers = ", ".join(f"{name} {version(name)}" for name in ("numpy", "scikit-learn", "tensorly"))
    print(f"{os.cpu_count()} cores, {platform.machine()}; {peers}")
    for name in arguments.sections or SECTIONS:
        start = time.perf_counter()
        print(f"\n## {name}")
        importlib.import_module(name).run(arguments.full)
        print(f"\n({name} took {time.perf_counter() - start:.0f} s)")


if __name__ == "__main__":
    main()

"""Runs the benchmarks and prints their figures as Markdown."""
import argparse
import importlib
import platform
import re
import sys
import tempfile
from pathlib import Path

from .harness import Bench, Skipped, processor


def main() -> int:
    areas = sorted(file.stem for file in Path(__file__).parent.glob("*.py")
                   if re.search(r"^def run\(bench", file.read_text(), re.MULTILINE))
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=", ".join(areas))
    parser.add_argument("--quick", action="store_true", help="smaller inputs and single runs")
    options = parser.parse_args()
    for area in set(options.areas) - set(areas):
        parser.error(f"there is no area '{area}'; choose from {', '.join(areas)}")

    print(f"Measured on {processor()}, {platform.system()} {platform.machine()}.")
    missed = 0
    for area in options.areas or areas:
        print(f"\n## {area.capitalize()}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(Path(folder), options.quick)
            try:
                importlib.import_module(f"bench.{area}").run(bench)
            except Skipped as reason:
                bench.note(f"Skipped: {reason}.")
            missed += bench.missed
    print(f"\nTargets missed: {missed}.")
    return 1 if missed and not options.quick else 0


sys.exit(main())

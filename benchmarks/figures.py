"""Time `bnexplorer export` as a whole process, from start to exit.

python benchmarks/figures.py alarm.bif.gz munin.bif.gz
"""

import argparse
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from bnexplorer.model.display import format_bytes, format_seconds

SUFFIXES = ("png", "svg", "pdf")


def seconds_to_export(network: Path, view: str, output: Path) -> float:
    command = ["bnexplorer", "export", network, "--view", view, "-o", output]
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", *command], check=True)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description="Time figures as whole processes.")
    parser.add_argument("networks", nargs="+", type=Path)
    parser.add_argument("--views", nargs="+", default=["dag"], choices=["dag", "moral", "cliques"])
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    print("| network | view | format | median | slowest | size |")
    print("| --- | --- | --- | ---: | ---: | ---: |")
    with TemporaryDirectory() as folder:
        for network in arguments.networks:
            for view in arguments.views:
                for suffix in SUFFIXES:
                    output = Path(folder, f"figure.{suffix}")
                    times = [
                        seconds_to_export(network, view, output) for _ in range(arguments.repeats)
                    ]
                    spent = map(format_seconds, (statistics.median(times), max(times)))
                    cells = network.name, view, suffix, *spent, format_bytes(output.stat().st_size)
                    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

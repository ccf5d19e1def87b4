"""Drive the real window and time its features. Needs a display.

    python benchmarks/window.py NETWORK... [--generated 1000 10000]

Each network gets a new process. For every feature the table gives the time until all work has
ended, and after the slash the longest that the window's thread was held meanwhile.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import bnexplorer


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the window's features.")
    parser.add_argument("networks", nargs="*", type=Path)
    parser.add_argument("--generated", nargs="*", type=int, default=[], metavar="VARIABLES")
    parser.add_argument("--launched", type=float, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.launched:
        from window_driver import measure

        print(json.dumps(measure(args.networks[0], args.launched)))
        return

    columns = {}
    with tempfile.TemporaryDirectory() as scratch:
        for variables in args.generated:
            args.networks.append(Path(scratch, f"{variables}.bif"))
            recipe = bnexplorer.Recipe(variables, mean_parents=1.5, mean_states=2.3)
            bnexplorer.save(bnexplorer.generate(recipe), args.networks[-1])
        for path in args.networks:
            command = [sys.executable, __file__, str(path), "--launched", str(time.time())]
            columns[path.name.partition(".")[0]] = json.loads(subprocess.check_output(command))
    print("| ms | " + " | ".join(columns) + " |\n" + "| --- " * (len(columns) + 1) + "|")
    for row in next(iter(columns.values())):
        print(f"| {row} | " + " | ".join(rows.get(row, "") for rows in columns.values()) + " |")


if __name__ == "__main__":
    main()

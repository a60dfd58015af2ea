"""Runs the benchmarks for `./dev bench`, and exits 1 if a figure misses its target."""

import argparse
import sys
import tempfile
from pathlib import Path

import check_cost
import examples
import generation
import harness
import histories
import idle_build
import mutating
import recording
import resolving
import scaling
import searching
import shrinking
import simulation
import stubs
import terminal
from kit import Kit
from measure import Setting

BENCHMARKS = {"generation": generation.figures, "scaling": scaling.figures, "check_cost": check_cost.figures,
              "histories": histories.figures, "searching": searching.figures, "shrinking": shrinking.figures,
              "resolving": resolving.figures, "harness": harness.figures, "regression": harness.regression_figures,
              "examples": examples.figures, "idle_build": idle_build.figures, "stubs": stubs.figures,
              "simulation": simulation.figures, "recording": recording.figures, "terminal": terminal.figures,
              "mutation": mutating.figures}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a release build of Testkit, installed in its folder prefix/")
    parser.add_argument("names", nargs="*", help=f"any of: {', '.join(BENCHMARKS)}")
    parser.add_argument("--histories", type=Path, metavar="FOLDER", help="recorded histories and their verdicts")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.names) - set(BENCHMARKS):
        parser.error(f"no benchmark {', '.join(sorted(unknown))}; there are {', '.join(BENCHMARKS)}")

    missed = False
    print(f"{'':8}{'target':>8}{'measured':>10}")
    for name in arguments.names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as work:
            setting = Setting(Kit(arguments.build / "prefix"), arguments.build, Path(work), arguments.histories)
            for figure in BENCHMARKS[name](setting):
                met = figure.measured <= figure.at_most
                missed |= not met
                detail = f" ({figure.detail})" if figure.detail else ""
                print(f"{'ok' if met else 'MISSED':8}{figure.at_most:8.2f}{figure.measured:10.2f}  "
                      f"{name}: {figure.what}{detail}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

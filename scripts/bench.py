#!/usr/bin/env python3
"""Measure gametab beside its peers, and check every answer on the way.

    python3 scripts/bench.py               list the suites
    python3 scripts/bench.py heap          run one
    python3 scripts/bench.py heap CASE...  run some of its cases

It builds the ordinary release binary, and installs the peers under target/peers.
GAMETAB names another binary to measure, and GAMETAB_PEERS another folder of peers.
"""

import importlib
import pkgutil
import sys

import benchmarks
from benchmarks.harness import Bench


def main(arguments: list[str]) -> int:
    names = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
    suites = {n: importlib.import_module(f"benchmarks.{n}") for n in names if n != "harness"}
    cases = suites[arguments[0]].CASES if arguments and arguments[0] in suites else {}
    if not cases or not set(arguments[1:]) <= set(cases):
        print(__doc__)
        for name, suite in suites.items():
            print(f"{name:10} {' '.join(suite.CASES)}")
        return 2 if arguments else 0
    bench = Bench()
    for case in arguments[1:] or cases:
        print(f"\n{case}", flush=True)
        cases[case](bench)
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

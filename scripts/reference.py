#!/usr/bin/env python3
"""Rebuild the small tables in tables/reference/, or check that they are what gametab gives.

    python3 scripts/reference.py            rebuild them
    python3 scripts/reference.py --check    change nothing; exit with 1 if any differs

It runs the binary that GAMETAB names, or else `cargo run --release`.
"""

import os
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / "tables" / "reference"

TABLES = {
    "takeaway-256": "takeaway --max 256",
    "takeaway-factor2-256": "takeaway --max 256 --factor 2",
    "takeaway-grid-24": "takeaway --max 24 --grid",
    "kayles-200": "heap kayles --max 200",
    "kayles-misere-20": "heap kayles --max 20 --misere",
    "dawson-chess-200": "heap dawson-chess --max 200",
    "grundys-game-200": "heap grundy --max 200",
    "officers-200": "heap officers --max 200",
    "officers-histogram-10000": "heap officers --max 10000 --histogram",
    "sweep-two-digits-2000": "sweep 0.?? --max 2000",
    "chomp-3x20": "chomp --rows 3 --cols 20",
    "chomp-3x6-grundy": "chomp --rows 3 --cols 6 --grundy",
    "chomp-8x13-openings": "chomp --rows 8 --cols 13 --openings",
    "sos-40": "sos --max 40",
    "sos-exhaustive-5": "sos --exhaustive 5",
    "boxing-5x6": "boxing --rows 5 --cols 6",
    "boxing-regions-4": "boxing --regions 4",
    "token-8x8": "token --rows 8 --cols 8",
    "wythoff-12x12": "token --rows 12 --cols 12 --piece queen",
    "node-kayles-grid-3x16": "node-kayles grid:3,n --for 'n in 1..16'",
    "cram-4x7": "cram --rows 4 --cols 7",
    "kayles-genus-32": "heap kayles --max 32 --misere --genus",
    "kayles-quotient": "quotient kayles",
}
# These took long runs, so they are left as they are. The manual has their commands.
LONG_RUNS = {"quotient-census", "results-chomp-openings", "results-grundy"}


def compute(line: str) -> bytes:
    cargo = ["cargo", "run", "--release", "--quiet", "--manifest-path", f"{ROOT}/Cargo.toml", "--"]
    program = [os.environ["GAMETAB"]] if "GAMETAB" in os.environ else cargo
    command = [*program, *shlex.split(line), "--no-save", "--quiet", "--format", "csv"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def main(arguments: list[str]) -> int:
    if arguments not in ([], ["--check"]):
        print(__doc__, file=sys.stderr)
        return 2
    fresh = {FOLDER / f"{name}.csv": compute(line) for name, line in TABLES.items()}
    kept = {path: path.read_bytes() for path in FOLDER.glob("*.csv") if path.stem not in LONG_RUNS}
    stale = [path for path in sorted(fresh | kept) if fresh.get(path) != kept.get(path)]
    for path in stale:
        name = path.relative_to(ROOT)
        if path not in fresh:
            print(f"{name} is not one of the reference tables")
        elif arguments:
            print(f"{name} is not what `gametab {TABLES[path.stem]}` gives")
        else:
            FOLDER.mkdir(parents=True, exist_ok=True)
            path.write_bytes(fresh[path])
            print(f"wrote {name}")
    return 1 if arguments and stale else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

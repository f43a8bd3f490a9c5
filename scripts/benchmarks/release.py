"""This build beside the first release, on the same jobs: none may have grown slower."""

import hashlib
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .boxing import empty
from .harness import Bench, Measured, agree, pieces

RUNS = 7


def digest(path: Path) -> bytes:
    sha = hashlib.sha256()
    for piece in pieces(path):
        sha.update(piece)
    return sha.digest()


def beside_release(bench: Bench, line: str, runs: int = RUNS) -> tuple[float, float]:
    """The best times of the release and of this build, which take turns and must agree."""

    tables: set[frozenset[bytes]] = set()

    def fresh(program: Callable[[str], Measured]) -> Measured:
        shutil.rmtree(bench.folder / "tables", ignore_errors=True)
        run = program(f"{line} --json --quiet")
        stored = bench.folder.glob("tables/*.gtab")
        tables.add(frozenset(digest(path) for path in stored))
        return run

    pairs = [(fresh(bench.release), fresh(bench.gametab)) for _ in range(runs)]
    for old, new in pairs:
        agree(line, {key: new.json()[key] for key in old.json()}, old.json())
    agree(f"the number of different tables from {line}", len(tables), 1)
    old_time, new_time = (min(pair[k].seconds for pair in pairs) for k in (0, 1))
    return old_time, new_time


def no_slower(lines: list[str], allowance: float, bench: Bench) -> None:
    for line in lines:
        old, new = beside_release(bench, line)
        what = f"{line.replace(empty(8, 8), '8×8')}, at most {allowance:.0%} longer"
        figure = f"{new:.2f} s against {old:.2f} s, {new / old - 1:+.0%}"
        bench.target(what, figure, new <= old * (1 + allowance))


EIGHT_BY_EIGHT = f"boxing --position {empty(8, 8)} --moves 0 --time-limit 1e6 --no-save"
BOXING = [EIGHT_BY_EIGHT, f"{EIGHT_BY_EIGHT} --threads 1", "boxing --regions 7 --no-save"]
HEAP = [
    "heap 0.6 --max 2^22 --threads 1",
    "heap 0.6 --max 2^22 --kernel scalar",
    "heap 0.764 --max 100000",
    "heap grundy --max 2^22",
    "heap 0.167 --max 2^28 --window",
    "sweep '0.???' '4.???' --max 20000",
]
CHOMP = [
    "chomp --rows 13 --cols 13 --grundy --no-save",
    "chomp --rows 16 --cols 16 --openings --no-save",
    "chomp --rows 10 --cols 42 --openings --no-save",
    "chomp --rows 3 --cols 100000 --openings --no-save",
]
MISERE = ["kayles --misere --max 70", "heap 0.3033 --misere --max 3e7"]

CASES: dict[str, Callable[[Bench], None]] = {
    "boxing": partial(no_slower, BOXING, 0.10),
    "heap": partial(no_slower, HEAP, 0.05),
    "chomp": partial(no_slower, CHOMP, 0.05),
    "misere": partial(no_slower, MISERE, 0.10),
}

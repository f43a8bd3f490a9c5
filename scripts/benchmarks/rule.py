"""Rules beside the plain compiled loop that one would write for each game, in loops.rs."""

import shutil
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .harness import Bench, Measured, agree, measure

RUNS = 5
NEAR_DIAGONAL = (
    "x, y -> x - k, y for k in 1..x; x, y -> x, y - k for k in 1..y;"
    "x, y -> x - k, y - l for k in 1..x, l in max(1, k - 1)..min(y, k + 1)"
)
GRUNDYS = "n -> [a] + [n - a] for a in 1..n/2 if 2*a != n"
RISING = "n -> n + k for k in 1..n; where n <= 40000"


def plain_loop(bench: Bench, game: str, most: int) -> Measured:
    program = bench.folder / "loops"
    if not program.exists():
        source = Path(__file__).with_name("loops.rs")
        flags = ["--edition=2024", "-Copt-level=3", "-Ctarget-cpu=native"]
        subprocess.run(["rustc", *flags, source, "-o", program], check=True)
    return measure([str(program), game, str(most)], bench.folder)


def by_rules(bench: Bench, line: str) -> Measured:
    shutil.rmtree(bench.folder / "tables", ignore_errors=True)
    return bench.gametab(f"{line} --json --quiet")


def digest(bench: Bench, run: Measured) -> int:
    """The number that loops.rs prints, from the table that a run has stored."""
    total = 0
    for row in bench.gametab(f"export {run.json()['files']['table']}").stdout.splitlines()[1:]:
        total = (total * 31 + int(row.split(",")[-2])) % 2**64
    return total


def beside_loop(game: str, rules: str, most: int, least_ratio: float, bench: Bench) -> None:
    line = f"rule '{rules}' --max {most}"
    loops: list[Measured] = []
    times: dict[int, list[float]] = {1: [], 2: []}
    for turn in range(RUNS):
        loops.append(plain_loop(bench, game, most))
        for threads, seconds in times.items():
            run = by_rules(bench, f"{line} --threads {threads}")
            seconds.append(run.seconds)
            if turn == 0:
                agree(game, digest(bench, run), int(loops[0].stdout))
    loop, one, two = min(run.seconds for run in loops), min(times[1]), min(times[2])
    figure = f"{one:.3f} s against the loop's {loop:.3f} s, {loop / one:.2f}×"
    bench.target(f"to {most}, one thread, {least_ratio:.2f}×", figure, loop / one >= least_ratio)
    bench.figure("two threads", f"{two:.3f} s, {loop / two:.2f}×")


CASES: dict[str, Callable[[Bench], None]] = {
    "wythoff": partial(beside_loop, "wythoff", "wythoff", 1200, 50),
    "near-diagonal": partial(beside_loop, "near-diagonal", NEAR_DIAGONAL, 600, 1 / 3),
    "divisors": partial(beside_loop, "divisors", "divisors", 40_000, 1 / 3),
    "grundy": partial(beside_loop, "grundy", GRUNDYS, 100_000, 1 / 3),
    "rising": partial(beside_loop, "rising", RISING, 40_000, 1 / 3),
}

"""Rules beside the program that one would write for each game, in loops.rs."""

import itertools
import shutil
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

from .harness import Bench, Measured, agree, measure

RUNS = 5
ROOK = "x, y -> x - k, y for k in 1..x{0}; x, y -> x, y - k for k in 1..y{0}; x, y -> x - k, "
CORNER = (ROOK + "y - k for k in 1..min(x, y){0}").format(" if x + y > 2")
BOUNDED = ROOK.format("") + "y - k for k in 1..100"
NEAR = ROOK.format("") + "y - l for k in 1..x, l in max(1, k - 1)..min(y, k + 1)"
VECTORS = "; ".join(f"x, y -> x - {a}, y - {b}" for a, b in [(2, 6), (3, 3), (6, 1), (19, 6)])
GRUNDYS = "n -> [a] + [n - a] for a in 1..n/2 if 2*a != n"
THREES = "n -> [a] + [n - a] for a in 3..n/2"
OFFICERS = "n -> [a] + [n - 1 - a] for a in 1..n - 1"
RISING = "n -> n + k for k in 1..n; where n <= 40000"


def circular(piles: int, width: int) -> str:
    """Circular Nim, in which a move takes from `width` neighbouring piles."""
    names = [f"x{pile}" for pile in range(piles)]
    head, taken = ", ".join(names), names[:width]
    option = ", ".join(f"{name} - k{name}" if name in taken else name for name in names)
    loops = ", ".join(f"k{name} in 0..{name}" for name in taken)
    total = " + ".join(f"k{name}" for name in taken)
    return f"cyclic {head}; {head} -> {option} for {loops} if {total} > 0"


def complete(order: int) -> str:
    """Chomp on the complete graph, with the start. The vertices and then the edges are bits."""
    gone = [1 << vertex for vertex in range(order)]
    for ends in itertools.combinations(range(order), 2):
        gone.append(1 << len(gone))
        for end in ends:
            gone[end] |= gone[-1]
    moves = (f"m -> m - (m & {mask}) if m & {1 << bit}" for bit, mask in enumerate(gone))
    return f"'{'; '.join(moves)}' --position {2 ** len(gone) - 1}"


def plain_loop(bench: Bench, game: str, most: int) -> Measured:
    program = bench.folder / "loops"
    if not program.exists():
        source = Path(__file__).with_name("loops.rs")
        flags = ["--edition=2024", "-Copt-level=3", "-Ctarget-cpu=native"]
        subprocess.run(["rustc", *flags, source, "-o", program], check=True)
    return measure([str(program), game, str(most)], bench.folder)


def afresh(bench: Bench, line: str, threads: int) -> Measured:
    shutil.rmtree(bench.folder / "tables", ignore_errors=True)
    return bench.gametab(f"{line} --threads {threads} --json --quiet")


def digest(bench: Bench, run: Measured) -> int:
    """The number that loops.rs prints, from the table that a run has stored."""
    bench.gametab(f"export {run.json()['files']['table']} --select grundy -o values.csv")
    total = 0
    with (bench.folder / "values.csv").open() as values:
        for value in itertools.islice(values, 1, None):
            total = (total * 31 + int(value)) % 2**64
    return total


def beside(
    bench: Bench,
    peer: Callable[[], Measured],
    line: str,
    least_ratio: float,
    check: Callable[[Measured, Measured], None],
) -> tuple[Measured, Measured]:
    """Time a peer and gametab in turns. Gives the best run of each, on one thread."""
    turns = []
    for turn in range(RUNS):
        runs = [peer()]
        for threads in (1, 2):
            runs.append(afresh(bench, line, threads))
            if turn == 0:
                check(runs[-1], runs[0])
        turns.append(runs)
    theirs, one, two = (min(runs, key=lambda run: run.seconds) for runs in zip(*turns, strict=True))
    ratio = theirs.seconds / one.seconds
    figure = f"{one.seconds:.3f} s against {theirs.seconds:.3f} s, {ratio:.2f}×"
    bench.target(f"one thread, {least_ratio}×", figure, ratio >= least_ratio)
    bench.figure("two threads", f"{two.seconds:.3f} s, {theirs.seconds / two.seconds:.2f}×")
    return theirs, one


def values(game: str, rules: str, most: int, least_ratio: float, bench: Bench) -> None:
    def check(ours: Measured, theirs: Measured) -> None:
        agree(game, digest(bench, ours), int(theirs.stdout))

    peer = partial(plain_loop, bench, game, most)
    beside(bench, peer, f"rule '{rules}' --max {most}", least_ratio, check)


def outcomes(game: str, rules: str, most: int, least_ratio: float, mib: int, bench: Bench) -> None:
    # The loop leaves out plain Nim, which has a P-position for each x and y if the side is 2^k.
    left_out = (most + 1) ** 2 if game == "pass" else 0

    def check(ours: Measured, theirs: Measured) -> None:
        agree(game, ours.json()["rows"], int(theirs.stdout) + left_out)

    line = f"rule '{rules}' --outcomes --no-save --max {most}"
    _, ours = beside(bench, partial(plain_loop, bench, game, most), line, least_ratio, check)
    bench.target(f"under {mib} MiB", f"{ours.peak_mib:.0f} MiB", ours.peak_mib < mib)


def sparse(bench: Bench) -> None:
    def check(ours: Measured, theirs: Measured) -> None:
        agree("complete", ours.json()["grundy"], int(theirs.stdout))

    peer = partial(plain_loop, bench, "complete", 7)
    theirs, ours = beside(bench, peer, f"rule {complete(7)}", 0.8, check)
    figure = f"{ours.peak_mib:.0f} MiB against {theirs.peak_mib:.0f} MiB"
    bench.target("in no more memory", figure, ours.peak_mib <= theirs.peak_mib)


def officers(bench: Bench) -> None:
    def check(ours: Measured, _: Measured) -> None:
        bench.gametab("heap officers --max 2^22 --json --quiet")
        bench.gametab(f"diff {ours.json()['files']['table']} tables/heap-0.6.gtab")

    peer = partial(afresh, bench, "heap officers --max 2^22", 1)
    beside(bench, peer, f"rule '{OFFICERS}' --max 2^22", 0.5, check)


def family(bench: Bench) -> None:
    rules = "n -> max(n - s, 0) for s in {a, b, a + b} if n > 0"
    run = afresh(bench, f"sweep '{rules}' --for 'a in 1..10, b in a+1..30' --max 2000", 2)
    agree("the games that are proved periodic", run.json()["periodic"], 245)
    bench.target("245 games within a second", f"{run.seconds:.2f} s", run.seconds < 1)


def reach(bench: Bench) -> None:
    for line in ("pass --max 10000", "maharaja --max 1e6"):
        run = afresh(bench, f"rule {line} --outcomes", 2)
        figure = f"{run.json()['rows']:,} rows in {run.seconds:.1f} s, {run.peak_mib:.0f} MiB"
        bench.figure(line, figure)


CASES: dict[str, Callable[[Bench], None]] = {
    "pass": partial(outcomes, "pass", "pass", 2047, 10, 256),
    "maharaja": partial(outcomes, "maharaja", "maharaja", 100_000, 10, 256),
    "vectors": partial(outcomes, "vectors", VECTORS, 100_000, 2, 512),
    "circular": partial(outcomes, "circular", circular(7, 4), 11, 2, 512),
    "wythoff": partial(values, "wythoff", "wythoff", 1200, 30),
    "corner": partial(values, "corner", CORNER, 1200, 30),
    "bounded": partial(values, "bounded", BOUNDED, 1500, 30),
    "near": partial(values, "near", NEAR, 1000, 20),
    "divisors": partial(values, "divisors", "divisors", 40_000, 1),
    "grundy": partial(values, "grundy", GRUNDYS, 100_000, 1),
    "couples": partial(values, "couples", "couples", 100_000, 1),
    "threes": partial(values, "threes", THREES, 100_000, 0.5),
    "rising": partial(values, "rising", RISING, 40_000, 1),
    "lctr": partial(values, "lctr", "lctr", 60, 1),
    "complete": sparse,
    "family": family,
    "officers": officers,
    "reach": reach,
}

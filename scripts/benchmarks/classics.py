"""A graph of ten million moves, the queen's board, and misère Kayles."""

import csv
import math

from .harness import Bench, Measured, agree

LARGEST_TAKE = 10
STRIDE = 6_700_417  # a prime, so that stepping by it visits every move once


def take_up_to_ten(bench: Bench, heaps: int) -> Measured:
    """Solve the graph of a game whose values are n mod 11, with its lines in scattered order."""
    moves = heaps * LARGEST_TAKE
    with (bench.folder / "moves.csv").open("w") as file:
        for line in range(moves):
            n, take = divmod(line * STRIDE % moves, LARGEST_TAKE)
            if take < n:
                file.write(f"heap-{n},heap-{n - take - 1}\n")
    run = bench.gametab("graph moves.csv --json --quiet")
    with (bench.folder / run.json()["files"]["csv"]).open(newline="") as file:
        right = sum(
            int(row["grundy"]) == int(row["position"].removeprefix("heap-")) % (LARGEST_TAKE + 1)
            for row in csv.DictReader(file)
        )
    agree("the number of right values", right, heaps)
    return run


def graph(bench: Bench) -> None:
    small, large = take_up_to_ten(bench, 10**5), take_up_to_ten(bench, 10**6)
    ratio = large.seconds / small.seconds
    times = f"{small.seconds:.2f} s to {large.seconds:.2f} s, {ratio:.1f}-fold"
    bench.target("10^6 to 10^7 moves, under 25-fold", times, ratio < 25)
    bench.target("10^7 moves, under 1 GiB", f"{large.peak_mib:.0f} MiB", large.peak_mib < 1024)


def wythoff(bench: Bench) -> None:
    for k in (200, 2000):
        lower = (k + math.isqrt(5 * k * k)) // 2
        run = bench.gametab(f"token --piece queen --position {lower + k},{lower} --json --quiet")
        agree(f"Wythoff's pair {k}", run.json()["outcome"], "P")
        figure = f"{run.seconds:.2f} s, {run.peak_mib:.0f} MiB"
        bench.figure(f"the queen at {lower + k},{lower}", figure)


def misere(bench: Bench) -> None:
    for heap in (60, 80):
        run = bench.gametab(f"kayles --misere --max {heap} --no-save --format bfile --quiet")
        values = " ".join(run.stdout.split()[1:42:2])
        agree("misère Kayles", values, "1 0 2 3 0 1 3 2 1 0 2 4 0 1 2 5 1 6 3 2 0")
        figure = f"{run.seconds:.2f} s, {run.peak_mib:.0f} MiB"
        bench.target(f"misère Kayles to {heap}, under 2 GiB", figure, run.peak_mib < 2048)


CASES = {"graph": graph, "wythoff": wythoff, "misere": misere}

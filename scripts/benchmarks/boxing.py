"""The Boxing Match: the known answers, pruning, memory, and the player's matches."""

from collections.abc import Callable
from functools import partial

from .harness import Bench, Measured, agree, answers


def empty(rows: int, cols: int) -> str:
    return "/".join(["-" * cols] * rows)


def solve(bench: Bench, arena: str, value: int, options: str = "") -> Measured:
    run = bench.gametab(f"boxing --position {arena} --moves 0 --time-limit 1e6 --json -q {options}")
    agree(arena, run.json()["grundy"], value)
    return run


def endgame_table(bench: Bench) -> Measured:
    run = bench.gametab("boxing --regions 7 --json -q")
    agree("the regions in a 7×7 box", run.json()["rows"], 2_712_302)
    return run


def table(bench: Bench) -> None:
    run = bench.gametab("boxing --regions 7 --json -q --no-save")
    agree("the regions in a 7×7 box", run.json()["rows"], 2_712_302)
    bench.figure("every region in a 7×7 box", f"{run.seconds:.1f} s, {run.peak_mib:.0f} MiB")


def pruning(bench: Bench) -> None:
    square, options = empty(7, 7), "--no-save --threads 1"
    pruned = min(solve(bench, square, 6, options).seconds for _ in range(3))
    full = solve(bench, square, 6, f"{options} --full-mex").seconds
    times = f"{pruned:.3f} s against {full:.1f} s, {full / pruned:.0f} times"
    bench.target("7×7, 50 times faster than a full mex", times, full >= 50 * pruned)


def memory(bench: Bench) -> None:
    run = solve(bench, empty(8, 8), 7, "--no-save --memory 1G")
    figure = f"{run.peak_mib:.0f} MiB, {run.seconds:.1f} s"
    bench.target("8×8 with no table, within 1 GiB", figure, run.peak_mib <= 1024)


def rectangles(bench: Bench) -> None:
    endgame_table(bench)
    known = answers("boxing_rectangles.csv")
    for row in known:
        rows, cols = int(row["rows"]), int(row["cols"])
        run = solve(bench, empty(rows, cols), int(row["grundy"]))
        if run.seconds > 1:
            bench.figure(f"{rows}×{cols} = {row['grundy']}", f"{run.seconds:.1f} s")
    bench.figure("rectangles that agree", str(len(known)))


def regions(bench: Bench) -> None:
    endgame_table(bench)
    known = answers("boxing_regions.csv")
    seconds = sum(solve(bench, row["mask"], int(row["grundy"])).seconds for row in known)
    bench.figure("irregular arenas that agree", f"{len(known)}, in {seconds:.0f} s")


def frontier(bench: Bench) -> None:
    """No other program has these values, so they only show that gametab still finds the same."""
    endgame_table(bench)
    for rows, cols, value in [(4, 17, 13), (8, 9, 4)]:
        run = solve(bench, empty(rows, cols), value)
        bench.figure(f"{rows}×{cols} = {value}", f"{run.seconds:.0f} s, {run.peak_mib:.0f} MiB")


def match(against: str, games: int, percent: float, bench: Bench) -> None:
    """Half the games are on the contest arena. The player has no stored table."""
    report = bench.gametab(f"match --against {against} --games {games} --no-save --json").json()
    agree("the proofs lost", report["proofs_lost"], 0)
    wins = report["wins"]
    bench.target(f"{percent}% of {games} games", f"{wins} won", 100 * wins >= percent * games)
    blocks = report["arenas"]["contest"]["blocks_when_solved"]
    if against == "random":
        bench.target("contest arena solved with 130 blocks left", str(blocks), blocks >= 130)
    else:
        bench.figure("blocks left when the contest arena was solved", str(blocks))


CASES: dict[str, Callable[[Bench], None]] = {
    "pruning": pruning,
    "memory": memory,
    "table": table,
    "rectangles": rectangles,
    "regions": regions,
    "frontier": frontier,
    **{name: partial(match, name, 1000, 99.5) for name in ["random", "greedy", "ones"]},
    **{name: partial(match, name, 200, 99) for name in ["alphabeta", "mcts"]},
}

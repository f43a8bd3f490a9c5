"""SOS: growth with the length of a board, and the rule against the exhaustive solver."""

from .harness import Bench, Measured, agree, answers


def graded(bench: Bench, length: int) -> Measured:
    """Grade every move of an empty board. Its length is even and large, so all of them lose."""
    (bench.folder / "board.txt").write_text("." * length)
    runs = [bench.gametab("sos --position @board.txt --json") for _ in range(5)]
    counts = {"winning": 0, "drawing": 0, "losing": 2 * length}
    agree(f"the moves on {length} squares", runs[0].json()["move_counts"], counts)
    return min(runs, key=lambda run: run.seconds)


def growth(bench: Bench) -> None:
    small, large = graded(bench, 10**6), graded(bench, 10**7)
    for what, unit, before, after in [
        ("time", "ms", 1000 * small.seconds, 1000 * large.seconds),
        ("memory", "MiB", small.peak_mib, large.peak_mib),
    ]:
        figure = f"{before:.0f} {unit} to {after:.0f} {unit}, {after / before:.1f}-fold"
        bench.target(
            f"{what} from 10^6 to 10^7 squares, under 12-fold", figure, after < 12 * before
        )


def solved(bench: Bench, length: int) -> Measured:
    """Solve all boards of a length. `verify --deep` ends with 1 if the rule differs on any."""
    run = bench.gametab(f"sos --exhaustive {length} --quiet --json")
    table = run.json()["files"]["table"]
    bench.gametab(f"verify {table} --deep")
    (bench.folder / table).unlink()
    return run


def exhaustive(bench: Bench) -> None:
    for row in answers("sos_counts.csv")[1:]:
        counts = {"N": int(row["win"]), "P": int(row["loss"]), "D": int(row["draw"])}
        found = solved(bench, int(row["n"])).json()["outcomes"]
        agree(f"the boards of length {row['n']}", found, counts)
    run = solved(bench, 18)
    bench.figure("the rule agrees with the solver", "on every board to length 18")
    figure = f"{run.seconds:.2f} s, {run.peak_mib:.0f} MiB"
    bench.target("all boards of length 18, under 1 GiB", figure, run.peak_mib < 1024)


def proof(bench: Bench) -> None:
    run = bench.gametab("sos --prove --json")
    agree("the proof", run.json()["proved"], True)
    bench.figure("building the rule and proving it", f"{1000 * run.seconds:.0f} ms")


CASES = {"growth": growth, "exhaustive": exhaustive, "proof": proof}

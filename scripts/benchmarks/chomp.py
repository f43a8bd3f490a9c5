"""Chomp beside igsolve, and the boards too large for the tests."""

import csv
import re

from .harness import Bench, Measured, agree, answers


def known_boards() -> dict[tuple[str, str], dict[str, str]]:
    """What is known of each board, by its rows and columns."""
    three_rows = [
        {"rows": "3", "cols": row["n"], "winning_bites": row["winning_bite"]}
        for row in answers("chomp_three_rows.csv")
    ]
    boards: dict[tuple[str, str], dict[str, str]] = {}
    for row in answers("chomp_openings.csv") + answers("chomp_grundy.csv") + three_rows:
        boards.setdefault((row["rows"], row["cols"]), {}).update(row)
    return boards


def openings(bench: Bench, rows: int, cols: int, options: str = "") -> Measured:
    """Time the openings of a box, and check every board in it that is known."""
    box = f"--rows {rows} --cols {cols}"
    run = bench.gametab(f"chomp {box} --openings --no-save --quiet --format csv {options}")
    known = known_boards()
    board = None
    for row in csv.DictReader(run.stdout.splitlines()):
        board = (row["rows"], row["cols"])
        expected = row | {name: cell for name, cell in known.get(board, {}).items() if name in row}
        agree(f"the board {board}", row, expected)
    agree("the last board", board, (str(rows), str(cols)))
    return run


def values(bench: Bench, rows: int, cols: int, options: str = "") -> Measured:
    """Time the Grundy values of a box, and check that of the full board."""
    run = bench.gametab(f"chomp --rows {rows} --cols {cols} --grundy --no-save -q --json {options}")
    expected = known_boards()[str(rows), str(cols)]["grundy"]
    agree(f"the value of {rows}×{cols}", str(run.json()["last_value"]), expected)
    return run


def cost(run: Measured) -> str:
    return f"{run.seconds:.2f} s, {run.peak_mib:.0f} MiB"


def igsolve(bench: Bench) -> None:
    peer = bench.peer("igsolve", "chomp -r 13 -c 13")
    found = re.findall(r"Nimber of initial position: (\d+)", peer.stdout)
    agree("igsolve's value of 13×13", found, [known_boards()["13", "13"]["grundy"]])
    bench.figure("igsolve, one value of 13×13", cost(peer))
    same = bench.gametab("chomp --position 13x13 --grundy --no-save --json")
    agree("the value of 13×13", [str(same.json()["grundy"])], found)
    for what, run in [("that value", same), ("every value in the box", values(bench, 13, 13))]:
        ratio = peer.seconds / run.seconds
        bench.target(f"{what}, 40 times as fast", f"{cost(run)}, {ratio:.0f} times", ratio >= 40)


def boxes(bench: Bench) -> None:
    """igsolve finds no openings, so these have no peer."""
    for rows, cols in [(16, 16), (10, 42), (3, 100_000)]:
        what, run = f"openings of {rows}×{cols}", openings(bench, rows, cols)
        bench.target(f"{what}, under 1 GiB", cost(run), run.peak_mib < 1024)
        bench.figure(f"{what}, on one thread", cost(openings(bench, rows, cols, "--threads 1")))


def records(bench: Bench) -> None:
    square = openings(bench, 19, 19)
    bench.target("openings of 19×19, under 6 GiB", cost(square), square.peak_mib < 6 * 1024)
    bench.figure("openings of 4×3000", cost(openings(bench, 4, 3000)))
    bench.figure("openings of 16×16, with values", cost(openings(bench, 16, 16, "--grundy")))


def stored(bench: Bench) -> None:
    run = bench.gametab("chomp --rows 10 --cols 42 --quiet --json")
    expected = known_boards()["10", "42"]["p_positions"]
    agree("the P-positions of 10×42", str(run.json()["rows"]), expected)
    table = run.json()["files"]["table"]
    # What the opening 5:36 leaves. `get` ends with 1 if the row is missing.
    lookup = bench.gametab(f"get {table} 42,42,42,42,35,35,35,35,35,35")
    size = (bench.folder / table).stat().st_size / 2**20
    bench.figure("P-positions of 10×42, stored", f"{cost(run)}, a file of {size:.0f} MiB")
    bench.figure("one look-up in them", f"{1000 * lookup.seconds:.0f} ms")


CASES = {"igsolve": igsolve, "boxes": boxes, "records": records, "stored": stored}

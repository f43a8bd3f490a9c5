"""Any game that Python can state. Its positions are numbered, and `gametab graph` solves those."""

from __future__ import annotations

import re
import reprlib
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from ._process import Error
from ._result import Result, run

if TYPE_CHECKING:
    import pandas as pd

Position = TypeVar("Position", bound=Hashable)


class Solution(Result):
    """The verdict on the start. Its frame has a row for each position that play can reach."""

    def __init__(self, report: dict[str, Any], table: Result, positions: Sequence[Any]) -> None:
        super().__init__(report, table._rows)
        self._positions = positions

    def frame(self, columns: Sequence[str] | None = None) -> pd.DataFrame:
        import pandas as pd

        frame = super().frame().iloc[: len(self._positions)].copy()
        frame["position"] = pd.Series(self._positions, dtype=object)
        names = [columns] if isinstance(columns, str) else columns
        return frame if names is None else frame[list(names)]


def solve(
    start: Position,
    moves: Callable[[Position], Iterable[Position]],
    *,
    misere: bool = False,
    loopy: bool = False,
    remoteness: bool = False,
    score: Callable[[Position, Position], int] | None = None,
    limit: int = 10_000_000,
) -> Solution:
    """Solve the game in which `moves(position)` yields the positions that one move leads to.

    A move gains its mover `score(position, option)` points, if that is given.
    Play may reach up to `limit` positions.
    """
    positions, numbers = [start], {start: 0}
    graph: list[tuple[int, ...]] = []
    for number, position in enumerate(positions):
        for option in moves(position):
            if numbers.setdefault(option, len(positions)) == len(positions):
                positions.append(option)
                if len(positions) > limit:
                    raise Error(f"play reaches over {limit:,} positions; limit= allows more")
            move = (number, numbers[option])
            graph.append((*move, score(position, option)) if score else move)
    # A graph with no move is refused, so it gets one that play cannot reach.
    graph = graph or [(1, 0, 0) if score else (1, 0)]
    options: dict[str, Any] = {"misere": misere, "loopy": loopy, "remoteness": remoteness}
    options |= {"score": "score" if score else None, "no_save": True}
    try:
        table = run("graph", graph, **options)
    except Error as error:
        raise Error(_named(str(error), positions)) from None
    report = run("graph", graph, position=0, moves="all", **options).report
    del report["more_moves"]
    for kind in report.keys() & {"winning_moves", "drawing_moves", "best_moves"}:
        report[kind] = [positions[int(move["to"])] for move in report[kind]]
    return Solution(report, table, positions)


def _named(message: str, positions: Sequence[object]) -> str:
    """A message in which a cycle has the caller's own positions."""
    named = re.sub(r"\d+(?= →)|(?<=→ )\d+", lambda it: reprlib.repr(positions[int(it[0])]), message)
    return named.replace("--loopy", "loopy=True")

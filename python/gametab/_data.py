"""Python data, written as the files that gametab reads."""

from __future__ import annotations

import csv
import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ._process import Error


class Scratch:
    """A folder for such files, which lasts as long as this does."""

    def __init__(self) -> None:
        self._folder: tempfile.TemporaryDirectory[str] | None = None

    def path(self, name: str) -> Path:
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix="gametab-")
        return Path(self._folder.name, name)

    def graph(self, data: Any, score: str | None = None) -> Path:
        """A networkx graph, a dict of each node's neighbours, or edges in a list or a frame."""
        moves = [] if score is None else _scored(data, score)
        lists = _lists(data if score is None else [move[:2] for move in moves])
        if len({str(node).strip() for node in lists}) < len(lists):
            raise Error("two nodes print alike, so they cannot be told apart")
        path = self.path("graph.adjlist")
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, quoting=csv.QUOTE_ALL)
            if score is None:
                writer.writerows([node, *others] for node, others in lists.items())
            else:
                writer.writerows([("from", "to", score), *moves])
        return path

    def rows(self, data: Any, columns: Iterable[str] | None = None) -> Path:
        """A frame; or values, as a dict by their keys, a Series, or a list from n = 0."""
        if hasattr(data, "columns"):
            has_keys = any(name is not None for name in data.index.names)
            frame = data.reset_index() if has_keys else data
            cells = frame.astype(object).where(frame.notna(), None)
            names, rows = list(frame.columns), list(cells.itertuples(index=False))
        else:
            pairs = data.items() if hasattr(data, "items") else enumerate(data)
            rows = [
                (*key, value) if isinstance(key, tuple) else (key, value) for key, value in pairs
            ]
            if any(np.ndim(row[-1]) > 0 for row in rows):
                raise Error("each value must be one number or one text; give rows as a frame")
            if columns is None and any(len(row) != 2 for row in rows):
                raise Error("keys with several parts need columns, such as ['x', 'y', 'grundy']")
            names = ["n", "outcome" if rows and isinstance(rows[0][-1], str) else "grundy"]
        path = self.path("rows.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(names if columns is None else columns)
            writer.writerows([_cell(cell) for cell in row] for row in rows)
        return path

    def board(self, rows: Iterable[Iterable[str]]) -> Path:
        path = self.path("board.txt")
        path.write_text("".join("".join(row) + "\n" for row in rows), encoding="utf-8")
        return path


def is_data(value: object) -> bool:
    """Whether it stands in place of a file's name."""
    return isinstance(value, Iterable) and not isinstance(value, str | os.PathLike)


def _cell(value: object) -> object:
    if isinstance(value, float | np.floating) and value != value:
        return None
    is_whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return int(value) if is_whole or isinstance(value, bool | np.bool_) else value  # type: ignore[call-overload]


def _lists(data: Any) -> dict[Any, list[Any]]:
    """Each node with those that its edges lead to."""
    if hasattr(data, "adj") or isinstance(data, Mapping):
        adjacent = getattr(data, "adj", data)
        if not all(is_data(others) for others in adjacent.values()):
            raise Error("each node of a dict needs a list of nodes, as in {2: [1, 0]}")
        lists = {node: list(others) for node, others in adjacent.items()}
    else:
        lists = {}
        for edge in _edges(data):
            if not is_data(edge) or len(edge) != 2:
                raise Error(f"an edge is a pair of nodes, and {edge!r} is not")
            lists.setdefault(edge[0], []).append(edge[1])
    ends: dict[Any, list[Any]] = {each: [] for others in lists.values() for each in others}
    return lists | {node: others for node, others in ends.items() if node not in lists}


def _scored(data: Any, score: str) -> list[tuple[Any, Any, object]]:
    """Each move with its score: an attribute of networkx, a frame's column, or a third item."""
    if hasattr(data, "adj"):
        moves = list(data.to_directed(as_view=True).edges(data=score))
    elif hasattr(data, "columns"):
        if score not in data.columns:
            raise Error(f"the frame has no column {score!r}")
        ends = _edges(data.drop(columns=score))
        moves = [(*pair, points) for pair, points in zip(ends, data[score], strict=True)]
    else:
        moves = [] if isinstance(data, Mapping) else list(_edges(data))
    if not moves or not all(is_data(move) and len(move) == 3 for move in moves):
        raise Error("with score, each move is two nodes and a number, as in [(2, 0, 5)]")
    return [(node, option, _cell(points)) for node, option, points in moves]


def _edges(data: Any) -> Iterable[Any]:
    if not hasattr(data, "columns"):
        return list(data.tolist() if isinstance(data, np.ndarray) else data)
    places = {str(name).lower(): name for name in data.columns}
    for pair in (("from", "to"), ("source", "target"), ("position", "option")):
        if all(name in places for name in pair):
            return list(data[[places[name] for name in pair]].itertuples(index=False))
    return list(data.itertuples(index=False))

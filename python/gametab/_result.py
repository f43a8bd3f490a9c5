"""Commands as functions, and what they return."""

from __future__ import annotations

import builtins
import json
import os
import re
import reprlib
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import gtab
from ._data import Scratch, is_data
from ._picture import Picture
from ._process import Argument, Error, Option, call, call_into, command_line, words
from ._rows import Rows, read_csv

if TYPE_CHECKING:
    import pandas as pd


# These take the file of a graph, and those the file of a table.
_OF_GRAPHS = {"graph", "node-kayles", "arc-kayles"}
_OF_ROWS = {"check": 1, "guess": 1, "export": 1, "plot": 1, "diff": 2}


class Result:
    """A command's JSON report, whose keys are attributes, and its rows if it has any.

    It is false if the verdict is negative: a counterexample, a difference, or no law.
    """

    def __init__(self, report: dict[str, Any], rows: Rows, *, is_positive: bool = True) -> None:
        self.report = report
        self._rows = rows
        self._is_positive = is_positive

    def __getattr__(self, key: str) -> Any:
        report = self.__dict__.get("report", {})
        if key not in report:
            raise AttributeError(f"the report has no {key!r}; it has {', '.join(report)}")
        return report[key]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.report]

    def __getitem__(self, column: str) -> gtab.Array:
        """A copy of a column. Its numbers are signed, so that arithmetic does not wrap."""
        return self.frame([column])[column].to_numpy()

    # Python would otherwise iterate by asking for the columns 0, 1, …
    __iter__ = None

    def __bool__(self) -> bool:
        return self._is_positive

    def __repr__(self) -> str:
        short = reprlib.Repr()
        short.maxstring = short.maxother = 100
        short.maxdict = 8
        facts = ", ".join(f"{key}={short.repr(value)}" for key, value in self.report.items())
        return f"Result({facts})"

    @property
    def path(self) -> Path | None:
        """The stored table, or the text file that was opened."""
        return self._rows.table or self._rows.text

    @property
    def table(self) -> gtab.Table:
        """The whole stored table, as a memory map."""
        return self._rows.open()

    def frame(self, columns: Sequence[str] | None = None) -> pd.DataFrame:
        """The rows, with all columns or with those named."""
        names = [columns] if isinstance(columns, str) else columns
        return self._rows.frame(None if names is None else list(names))

    def check(self, conjecture: str, /, *arguments: str, **options: Option) -> Result:
        """Test a conjecture on every row. `check(*finding["check"])` tests a guess."""
        return _report(self._tool("check", [conjecture, *arguments], options))

    def prove(self, claim: str | None = None, /, **options: Option) -> Result:
        """Prove a claim for all positions of the table's rules, or find their law."""
        claims = [] if claim is None else [claim]
        return _report(["prove", *words([str(self.table.path), *claims], options)])

    def guess(self, **options: Option) -> Result:
        """Look for the law of a sequence. The result has `findings`."""
        return _report(self._tool("guess", [], options))

    def diff(
        self, other: Result | os.PathLike[str] | Iterable[Any], /, **options: Option
    ) -> Result:
        """Compare the rows with those of another result, of a file, or of what `open` takes."""
        if not isinstance(other, Result | str | os.PathLike):
            other = open(other)
        others = other._rows.arguments() if isinstance(other, Result) else [os.path.abspath(other)]
        return _report(["diff", *words([*self._rows.arguments(), *others], options)])

    def export(self, output: str | os.PathLike[str] | None = None, **options: Option) -> str:
        """The rows as text, or in the file `output`."""
        if output is None and options.get("format") == "npy":
            raise Error("an npy file is no text; give its path")
        return call(self._tool("export", [], {**options, "output": output}))[0]

    def plot(self, output: str | os.PathLike[str] | None = None, **options: Option) -> Picture:
        """Draw the rows. A notebook shows the picture, and `output` keeps it."""
        path = None if output is None else Path(output)
        with tempfile.TemporaryDirectory(prefix="gametab-") as folder:
            png = path if path and path.suffix.lower() == ".png" else Path(folder, "plot.png")
            for target in dict.fromkeys([path or png, png]):
                call(self._tool("plot", [], {**options, "output": target}))
            return Picture(png.read_bytes(), path)

    def get(self, *key: Argument) -> dict[str, Any]:
        """One row of the stored table. A proved period extends that to any key."""
        table = self.table
        texts = [each["name"] for each in table.header["columns"] if each["type"] != "integer"]
        row = read_csv(text("get", table.path, "--", *key), texts).to_dict("records")[0]
        return {str(column): value for column, value in row.items()}

    def verify(self, **options: Option) -> str:
        """What holds of the stored table. Damage raises `Error`."""
        return text("verify", self.table.path, **options)

    def _tool(self, name: str, arguments: list[str], options: Mapping[str, Option]) -> list[str]:
        rest = words(arguments, options)
        # g and has would see past a range, into the rest of a larger table.
        may_range = not any(re.search(r"^--range|\b(g|has)\s*\(", word, re.I) for word in rest)
        file, *reading = self._rows.arguments(may_range=may_range)
        return [name, file, *rest, *(word for word in reading if word.split("=")[0] not in rest)]


class Command:
    """A command as a function."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.__doc__ = f"Run `gametab {name}`. Its `help()` lists the options."

    def __call__(self, *arguments: Argument, **options: Option) -> Result:
        return run(self.name, *arguments, **options)

    def __repr__(self) -> str:
        return f"<gametab {self.name}>"

    def help(self) -> None:
        print(text(self.name, help=True), end="")


def run(command: str, /, *arguments: Argument, **options: Option) -> Result:
    """Run any command that has `--json`."""
    line, scratch = _line(command, list(arguments), options)
    result = _report(line)
    files = result.report.get("files", {})
    table, csv = (files.get(kind) and Path(files[kind]).absolute() for kind in ("table", "csv"))
    if "csv" not in files:
        result._rows = Rows(table, None)
    elif "table" in files:
        again = [*line, "--format=csv", "--quiet"]
        result._rows = Rows(
            table, csv, result.rows, "max" in options, lambda output: call_into(output, again)
        )
    result._rows.scratch = scratch
    return result


def _line(command: str, arguments: list[Any], options: dict[str, Any]) -> tuple[list[str], Scratch]:
    """The words of a command, and the files that stand in it for Python data."""
    scratch = Scratch()
    if command in _OF_GRAPHS and arguments and is_data(arguments[0]):
        arguments[0], options["literal"] = scratch.graph(arguments[0], options.get("score")), True
        if isinstance(options.get("position"), tuple):
            options["position"] = str(options["position"])
    for place, argument in enumerate(arguments[: _OF_ROWS.get(command, 0)]):
        if is_data(argument):
            arguments[place] = scratch.rows(argument).rename(scratch.path(f"rows{place}.csv"))
    if is_data(options.get("board")):
        options["board"] = scratch.board(options["board"])
    return command_line(command, arguments, options), scratch


def text(command: str, /, *arguments: Argument, **options: Option) -> str:
    """What a command prints for people."""
    line, _scratch = _line(command, list(arguments), options)
    return call(line)[0]


def open(path: os.PathLike[str] | Iterable[Any], *, columns: Sequence[str] | None = None) -> Result:
    """A stored table, a CSV or an OEIS b-file; or a frame, or values in a list or a dict.

    `columns` names those of all but a stored table.
    """
    if not isinstance(path, str | os.PathLike):
        scratch = Scratch()
        return Result({}, Rows(None, scratch.rows(path, columns), scratch=scratch))
    file = Path(path).absolute()
    try:
        with builtins.open(file, "rb") as opened:
            is_table = opened.read(len(gtab.MAGIC)) == gtab.MAGIC or file.suffix == ".gtab"
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from error
    if is_table:
        return Result(_report(["info", str(file)]).report, Rows(file, None))
    return Result({}, Rows(None, file, reading=words([], {"columns": columns})))


def _report(command: list[str]) -> Result:
    printed, is_positive = call([*command, "--json"])
    return Result(json.loads(printed), Rows(None, None), is_positive=is_positive)

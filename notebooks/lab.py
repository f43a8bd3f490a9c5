"""What the notebooks share: running gametab, and opening what it stores.

The binary is the one that GAMETAB names, or else this tree's release build, or else the one on
the path. Tables go to a scratch folder, which lasts as long as the notebook's kernel.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "scripts"))

from gtab import Table  # noqa: E402

_BUILT = ROOT / "target/release/gametab"
_BINARY = os.environ.get("GAMETAB") or (str(_BUILT) if _BUILT.exists() else "gametab")
_SCRATCH = tempfile.TemporaryDirectory(prefix="gametab-")


def run(line: str, *, code: int = 0) -> str:
    """What gametab prints. It must exit with `code`. The line is split as a shell would."""
    environment = {**os.environ, "GAMETAB_DIR": _SCRATCH.name}
    command = [_BINARY, *shlex.split(line)]
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")
    if done.returncode != code:
        raise RuntimeError(
            f"gametab {line} ended with {done.returncode}\n{done.stdout}{done.stderr}"
        )
    return done.stdout


def tabulate(line: str) -> Table:
    """Run a game's command, and open the table that it stores."""
    return Table(json.loads(run(f"{line} --json"))["files"]["table"])


def check(table: Table, conjecture: str, *, where: str = "true", holds: bool = True) -> None:
    """Show what `gametab check` finds. The notebook stops if that is not what it says."""
    line = shlex.join(["check", table.path, conjecture, "--where", where, "--show", "5"])
    print(run(line, code=0 if holds else 1), end="")

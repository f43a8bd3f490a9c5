"""The tests run the binary that GAMETAB names, or else the one that `cargo build` makes."""

import os
from pathlib import Path

BUILT = Path(__file__).resolve().parents[2] / "target/debug/gametab"
os.environ["GAMETAB"] = str(Path(os.environ.get("GAMETAB", BUILT)).resolve())

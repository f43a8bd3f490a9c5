"""A picture that a notebook shows."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Picture:
    """What `plot` drew: as a PNG, and at `path` if it was given one."""

    png: bytes = field(repr=False)
    path: Path | None

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        # At half its pixels, it is sharp on a fine screen.
        return self.png, {"width": int.from_bytes(self.png[16:20], "big") // 2}

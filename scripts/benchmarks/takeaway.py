"""The step method: memory at 10^6 chips, and growth from 10^5."""

import shutil

from .harness import Bench, Measured, agree


def table(bench: Bench, chips: int, value: int) -> Measured:
    shutil.rmtree(bench.folder / "tables", ignore_errors=True)
    run = bench.gametab(f"takeaway --max {chips} --quiet")
    row = bench.gametab(f"get tables/takeaway.gtab {chips}").stdout.splitlines()[1]
    agree(f"the opening of {chips}", row, f"{chips},{value},N")
    return run


def growth(bench: Bench) -> None:
    small = min(table(bench, 10**5, 119).seconds for _ in range(3))
    large = min((table(bench, 10**6, 215) for _ in range(3)), key=lambda run: run.seconds)
    ratio = large.seconds / small
    times = f"{small:.2f} s to {large.seconds:.2f} s, {ratio:.1f}-fold"
    bench.target("10^5 to 10^6 chips, under 20-fold", times, ratio < 20)
    bench.target("10^6 chips, under 1 GiB", f"{large.peak_mib:.0f} MiB", large.peak_mib < 1024)


CASES = {"growth": growth}

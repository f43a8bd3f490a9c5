"""Misère quotients beside a yardstick for MisereSolver, and the genus.

MisereSolver is in no registry. On one machine it took 34 s for 0.07 to heap 33 and 23 s for 0.644,
where ogsolve took 61 s for Officers to 2^22. So a 25th of that is about ten times its speed.
"""

from .harness import Bench, agree, answers

QUOTIENTS = {"0.07 --max 33": (638, 109), "0.644": (172, 7), "0.77": (40, 9)}


def quotients(bench: Bench) -> None:
    yardstick = bench.peer("ogsolve", "0.6 -m rcs -n 4194304").seconds
    bench.figure("ogsolve", f"{yardstick:.1f} s")
    for number, (game, sizes) in enumerate(QUOTIENTS.items()):
        runs = [bench.gametab(f"quotient {game} --json --dir {number}-{n}") for n in range(3)]
        best = min(runs, key=lambda run: run.seconds)
        report, share = best.json(), yardstick / best.seconds
        agree(game, (report["order"], report["p_size"]), sizes)
        check = bench.gametab(f"verify {report['files']['table']}")
        figure = f"{best.seconds:.3f} s, 1/{share:.0f}, {best.peak_mib:.0f} MiB"
        bench.target(f"{game} in 1/25", f"{figure}; verify {check.seconds:.3f} s", share >= 25)


def genus(bench: Bench) -> None:
    known = answers("misere_genus.csv")
    for rules in dict.fromkeys(row["rules"] for row in known):
        right = [f"{row['n']},{row['genus']}" for row in known if row["rules"] == rules]
        last = len(right) - 1
        run = bench.gametab(f"heap {rules} --misere --genus --max {last} --format csv --quiet")
        agree(f"the genus of {rules}", run.stdout.split()[1:], right)
        bench.figure(f"{rules} to {last}", f"{run.seconds:.2f} s, {run.peak_mib:.0f} MiB")


CASES = {"quotients": quotients, "genus": genus}

"""The gametab package."""

import os
import shutil
import time
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from jupyter_client.manager import start_new_kernel

import gametab


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GAMETAB_DIR", raising=False)


def test_outcomes_and_proofs():
    lost = gametab.rule("wythoff", outcomes=True, max=20)
    assert lost["y"][:4].tolist() == [0, 2, 1, 5]
    assert gametab.rule("wythoff", outcomes=True, max=20, no_save=True)["y"][3] == 5
    claim = "min(x, y) == floor(abs(x - y) * phi)"
    assert lost.check(claim) and lost.prove(claim).verdict == "proved"
    law = gametab.prove("n -> n - k for k in 1..4")
    assert law.formula == "n % 5 == 0" and "Play ends" in law.verify()
    refuted = gametab.prove("lasker", "grundy == n")
    assert not refuted and refuted.counterexample == {"n": 3}


def test_tables_positions_and_files():
    assert gametab.heap("0.77", max=200).frame().grundy[:6].tolist() == [0, 1, 2, 3, 1, 4]
    values = gametab.rule("n -> n - k for k in {1,3,4}", max=50)["grundy"]
    assert (values[:7] - 1).tolist() == [-1, 0, -1, 0, 1, 2, 1]
    position = gametab.heap("0.77", position=[1, 11])
    assert (position.grundy, position.outcome) == (7, "N")
    assert [move["to"] for move in position.winning_moves] == ["1,3,7"]
    stored = gametab.open("tables/heap-0.77.gtab")
    assert stored.check("grundy < 9").holds and not stored.check("grundy < 8")
    assert stored.get(10**18) == {"n": 10**18, "grundy": 1, "outcome": "N"}
    assert gametab.node_kayles("path:n", for_="n in 1..4")["grundy"].tolist() == [1, 1, 2, 0]
    Path("b.txt").write_text("1 1\n2 2\n3 -3\n")
    listed = gametab.open("b.txt", columns=["n", "grundy"])
    assert listed["grundy"].tolist() == [1, 2, -3]
    assert stored.diff(listed).first_difference["key"] == {"n": 3}


@pytest.mark.parametrize(
    ("command", "larger", "asked"),
    [
        (["kayles"], {"max": 300}, {"max": 20}),
        (["takeaway"], {"max": 300}, {"max": 20}),
        (["takeaway"], {"max": 30, "grid": True}, {"max": 9, "grid": True}),
        (["heap", "0.6"], {"max": 300}, {"max": 20, "histogram": True}),
        (["heap", "0.6"], {"max": 300}, {"max": 20, "no_save": True}),
        (["rule", "wythoff"], {"max": 12}, {"max": (3, 5)}),
        (["sweep", "0.1?"], {"max": 99}, {"max": 99, "no_save": True}),
        (["sos"], {"exhaustive": 4}, {"exhaustive": 4}),
    ],
)
def test_a_result_has_just_the_rows_asked_for(command, larger, asked):
    result = gametab.run(*command, **asked)
    gametab.run(*command, **larger)
    csv = gametab.text(*command, **asked, format="csv")
    assert result.frame().to_csv(index=False, lineterminator="\n") == csv == result.export()
    assert result.check("true").checked == result.rows


def test_a_verdict_does_not_change_when_the_table_grows():
    small = gametab.kayles(max=50, misere=np.False_)
    gametab.kayles(max=200)
    assert small.check("!has(51)") and small.plot(size=(400, 300)).png
    assert gametab.sweep(["0.77", "0.07"], max=9).frame("code").code.tolist() == ["0.07", "0.77"]


def test_a_guess_comes_with_its_check():
    gametab.takeaway(factor=3, max=3000)
    table = gametab.takeaway(factor=3, max=1000)
    (law,) = table.guess(y="k", let={"k": "n"}, where="grundy == 0").findings
    assert law["coefficients"] == [1, 0, 0, 1] and table.check(*law["check"]).checked == 20
    assert not gametab.heap("officers", max=500).guess()


def test_a_slice_becomes_an_array():
    table = gametab.kayles(max=9)
    table.export("slice.npy", select="-n as back, outcome", range=range(2))
    assert np.load("slice.npy").tolist() == [(0, "P"), (-1, "N")]


def test_failures_name_their_cause():
    for attempt, cause in [
        (lambda: gametab.heap("0.7x", max=9), "0.7x"),
        (lambda: gametab.kayles(maximum=9), "--maximum"),
        (lambda: gametab.kayles(max=9).check("gundy"), "unknown column"),
        (lambda: gametab.kayles(max=9).get(99), "99"),
        (lambda: gametab.kayles(position=3).frame(), "no rows"),
        (lambda: gametab.open("none.gtab"), "cannot read none.gtab"),
    ]:
        with pytest.raises(gametab.Error, match=cause):
            attempt()
    path = gametab.heap("0.6", max=99).path
    path.write_bytes(path.read_bytes()[:-1] + b"?")
    for use in (gametab.Result.frame, gametab.Result.verify):
        with pytest.raises(gametab.Error, match="checksum"):
            use(gametab.open(path))


def test_text_reaches_no_shell():
    title = "--size $(touch x); 'a'"
    picture = gametab.kayles(max=9).plot("out.svg", title=title)
    assert title in picture.path.read_text() and not Path("x").exists()


def test_a_notebook_shows_a_plot_and_stops_a_run():
    environment = {**os.environ, "PYTHONPATH": str(Path(gametab.__file__).parents[1])}
    manager, client = start_new_kernel(env=environment, cwd=os.getcwd())
    try:
        shown = []
        code = "import gametab; gametab.kayles(max=50).plot()"
        client.execute_interactive(code, timeout=60, output_hook=shown.append)
        assert any("image/png" in message["content"].get("data", {}) for message in shown)

        client.execute("gametab.heap('0.007', max=10**8, threads=1)")
        path = Path("tables/heap-0.007.gtab")
        deadline = time.monotonic() + 60
        while not (path.exists() and gametab.open(path).rows) and time.monotonic() < deadline:
            time.sleep(0.05)
        manager.interrupt_kernel()
        assert client.get_shell_msg(timeout=60)["content"]["ename"] == "KeyboardInterrupt"
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    # A run that went on would hold the table's lock, and add rows.
    stopped = gametab.open(path)
    assert stopped.rows > 0 and stopped.verify()
    gametab.heap("0.007", max=stopped.rows)
    assert gametab.open(path).rows == stopped.rows + 1


@pytest.mark.parametrize("names", [["01", "1"], ["-01", "-1"], ["1", "١"], ["--help", "1"]])
def test_positions_keep_their_names(names):
    Path("moves.txt").write_text("{} {}\n".format(*names), encoding="utf-8")
    values = dict(zip(names, [1, 0], strict=True))
    stored = gametab.graph("moves.txt")
    unsaved = gametab.graph("moves.txt", no_save=True)
    for result in (stored, unsaved, gametab.open(stored.files["csv"]), gametab.open(stored.path)):
        assert dict(zip(result["position"], result["grundy"], strict=True)) == values
    for name, value in values.items():
        assert stored.get(name) == {"position": name, "grundy": value, "outcome": "PN"[value]}


@pytest.mark.parametrize("amounts", [[4], (4,), {4}, range(4, 5), np.array([4]), [4.0]])
def test_one_amount_is_a_subtraction_set(amounts):
    assert gametab.heap(amounts, max=8)["grundy"].tolist() == [0, 0, 0, 0, 1, 1, 1, 1, 0]
    assert "sub:4" in gametab.text("quotient", amounts, max=8)
    assert gametab.sweep(amounts, max=20)["code"].tolist() == ["sub:4"]
    codes = gametab.sweep([amounts, [2, 5, 7], "0.77"], 4, max=20)["code"]
    assert set(codes) == {"sub:4", "sub:2,5,7", "0.77", "4.0"}


def test_the_package_has_no_symbolic_link():
    # A checkout on Windows makes one a text file.
    assert not [path for path in Path(gametab.__file__).parent.iterdir() if path.is_symlink()]


def test_the_manual_runs(monkeypatch):
    shutil.copy(gametab.gtab.__file__, ".")
    monkeypatch.syspath_prepend(".")
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    for block in page.split("```python\n")[1:]:
        exec(block.split("```")[0], {})
    assert Path("kayles.pdf").read_bytes().startswith(b"%PDF")


def sylver(unnamed):
    """Naming a number also names its sums with those named before. Nobody names 1."""
    for number in unnamed - {1}:
        yield frozenset(
            each
            for each in unnamed
            if all(each - times * number in unnamed for times in range(1, each // number + 1))
        )


def test_any_game_is_solved_in_its_own_objects():
    gaps = frozenset(range(1, 24)) - {5 * a + 7 * b for a in range(5) for b in range(4)}
    result = gametab.solve(gaps, sylver)
    assert [min(gaps - after) for after in result.winning_moves] == [8]
    frame = result.frame()
    assert (frame.position[0], frame.grundy[0], result.outcome) == (gaps, result.grundy, "N")
    assert gametab.solve((), lambda _: [], misere=True).grundy == 1
    timed = gametab.solve(7, range, remoteness=True)
    assert (timed.remoteness, timed.winning_moves, timed["remoteness"].max()) == (1, [0], 1)
    ring = {"a": "b", "b": "ac", "c": "d", "d": ""}
    assert gametab.solve("a", ring.get, loopy=True).drawing_moves == ["b"]
    with pytest.raises(gametab.Error, match="'a' → 'b' → 'a'; loopy=True"):
        gametab.solve("a", ring.get)
    with pytest.raises(gametab.Error, match="over 99 positions"):
        gametab.solve(0, lambda n: [n + 1], limit=99)


def test_moves_from_python_may_have_scores():
    def moves(n):
        return [n - k for k in (5, 7) if k <= n]

    solved = [gametab.solve(n, moves, score=lambda n, left: n - left) for n in (4, 7, 12, 17)]
    assert [result.score for result in solved] == [0, 7, 2, 3]
    assert (solved[1].best_moves, list(solved[1].frame())) == ([0], ["position", "score"])
    edges = [("a", "b", 4), ("b", "c", 3), ("a", "c", -1.0)]
    digraph = nx.DiGraph()
    digraph.add_weighted_edges_from(edges)
    for graph in (edges, digraph, pd.DataFrame(edges, columns=["u", "v", "weight"])):
        assert gametab.graph(graph, score="weight", no_save=True)["score"].tolist() == [1, 3, 0]
    for graph, cause in [(digraph, "no score"), ({"a": ["b"]}, "two nodes and a number")]:
        with pytest.raises(gametab.Error, match=cause):
            gametab.graph(graph, score="points")


def test_python_data_stands_for_files():
    edges = [((1, 1), 'say "b"'), ('say "b"', "a\\b, é"), ((1, 1), "a\\b, é")]
    frame = pd.DataFrame([edge[::-1] for edge in edges], columns=["to", "from"])
    for graph in (edges, nx.DiGraph(edges), nx.to_dict_of_lists(nx.DiGraph(edges)), frame):
        result = gametab.graph(graph, no_save=True)
        assert result["position"].tolist() == ["(1, 1)", "a\\b, é", 'say "b"']
        assert result["grundy"].tolist() == [2, 0, 1]
        assert gametab.graph(graph, position=(1, 1)).grundy == 2
    lone = nx.path_graph(3)
    lone.add_node("alone")
    assert gametab.node_kayles(lone).grundy == 3
    kayles = gametab.heap("0.77", max=5)
    values = [0, 1, 2, 3, 1, 4]
    for data in (values, np.array(values, float), dict(enumerate(values)), kayles.frame()):
        assert kayles.diff(data) and gametab.open(data).check("grundy < 5")
    assert not gametab.run("diff", values, pd.Series([0, 1, 2, 4]))
    assert gametab.token(board=["#.", ".."]).rows == 3
    with pytest.raises(gametab.Error, match="print alike"):
        gametab.graph([(1, "1")])


def test_partitions_and_scores_are_read_from_their_tables():
    for rules in ("lctr", "n -> n - k for k in {2, 3} score 5 - 3*k"):
        stored, unsaved = (gametab.rule(rules, max=12, no_save=it).frame() for it in (False, True))
        assert stored.astype(str).equals(unsaved.astype(str))
    assert stored.score.min() < 0
    assert gametab.rule("lctr", max=3)["partition"].tolist()[-3:] == ["1 1 1", "2 1", "3"]

use std::sync::LazyLock;

use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

/// The edges in order, as `a>b`, or else the complaint.
fn read(text: &str, kind: Kind) -> String {
    static RUN: LazyLock<Run> = LazyLock::new(Run::default);
    let show = |EdgeList { names, pairs, .. }| {
        let edge = |pair: [u32; 2]| pair.map(|end| &*names[end as usize]).join(">");
        let edges = std::collections::BTreeSet::from_iter(pairs.into_iter().map(edge));
        Vec::from_iter(edges).join(" ")
    };
    let file = GraphFile { text: text.into(), ..GraphFile::default() };
    super::read(&file, kind, &RUN).map_or_else(|error| format!("Refused: {error}"), show)
}

#[test]
fn every_way_to_save_a_graph_gives_the_same_one() {
    for text in [
        "10,2\n2,0\n10,0\n",
        "From;To\n10;2\n\n2;0\n;\n10;0",
        "# a game\n10 2\n2   0\n10 0\n",
        "My game,,\nSaved,2024-01-01,\n\n,from,to\n0,10,2.0\n1,2,0.0\n2,10,0.00\n",
        "\"target\"\t\"source\"\t\"move\"\n2\t10\ttake 8\n0\t2\t\n0\t10\tall\n",
        "from,to\n10 , 2,\nfrom,to\n2,0\n\"10\",\"0\"\n10,0",
        "pos,next\n1E+01,2\n2,-0.0\n10,0",
        "10 -> 2\n2 -> 0\n10 -> 0",
        "10 2 {}\n2 0 {'take': 2, 'name': 'all'}\n10 0 {}",
        "#-c\n# GMT Fri\n# \n10 2 0\n2 0\n0",
        "10: 2 0\n2: 0",
        "10 : 2, 0;\n2: [0]\n0:",
        "{10: [2, 0], 2: [0], 0: []}",
        "{10: {0, 2}, 2: frozenset({0}), 0: set()}",
        "{10: {2: {}, 0: {'weight': 1.5}}, 2: {0: {}}}",
        "{\"10\":[2,0],\"2\":[0]}",
        "OutEdgeView([(10, 2), (2, 0), (10, 0)])",
        "[(10, 2, None), (2, 0, {}), (10, 0, None)]",
        "{DirectedEdge[10, 2], 2 \\[DirectedEdge] 0, 10->0}",
        "10 2 # take 8\n2 0\n10 0",
        "digraph { 10 -> {2 0}; \"2\" -> 0 }",
    ] {
        assert_eq!(read(text, DIRECTED), "10>0 10>2 2>0", "{text}");
    }
    for text in [
        "\"(1, 1)\",\"(0, 1)\"",
        "(1, 1) (0, 1) {}",
        "(1, 1) (0, 1)\n(0, 1)",
        "(1, 1),(0, 1)",
        "(1, 1) -> (0, 1)",
        "{(1, 1): [(0, 1)], (0, 1): []}",
    ] {
        assert_eq!(read(text, DIRECTED), "(1, 1)>(0, 1)", "{text}");
    }
}

#[test]
fn names_are_kept_as_they_are_meant() {
    for (text, edges) in [
        ("from,to\n((,()\n(),)", "((>() ()>)"),
        ("from,to\n01,1\n1,2\n2,3\n3,end", "01>1 1>2 2>3 3>end"),
        ("\"2,0\",\"1,0\"", "2,0>1,0"),
        ("{1,2} {1}\n{1} {}", "{1,2}>{1} {1}>{}"),
        ("(0, 1)\n(1, 2)\n(2, 3) (0, 1)", "(2, 3)>(0, 1)"),
        ("from,to\n\"2,0\",\"1,0\"\n\"1,0\",7", "1,0>7 2,0>1,0"),
        ("from,to\nb,e\u{301}\né,a", "b>é é>a"),
        ("digraph { 1.0 -> 2; 1 -> 1.0 }", "1.0>2 1>1.0"),
    ] {
        assert_eq!(read(text, DIRECTED), edges);
    }
}

#[test]
fn every_kind_of_statement_in_dot_gives_its_edges() {
    let text = r#"/* a */ strict DiGraph "g" { rankdir=LR; node [shape=box]
        a -> b -> {c; -1.5} [color="red", label=<<b>x</b>>] // b -> z
        subgraph s { d:n -> "e \"" + "f" } -> g, h }"#;
    assert_eq!(read(text, DIRECTED), r#"a>b b>-1.5 b>c d>e "f d>g d>h e "f>g e "f>h"#);
    // A name reopens a subgraph only under the same parent.
    let text = "digraph { subgraph s { {a} } x -> subgraph s { b }; { y -> subgraph s { c } } }";
    assert_eq!(read(text, DIRECTED), "x>a x>b y>c");
}

/// The examples are those of nauty's formats.txt.
#[test]
fn numbered_formats_give_their_edges() {
    assert_eq!(read("DQc", UNDIRECTED), "2>0 3>1 4>0 4>3");
    assert_eq!(read(">>sparse6<<:Fa@x^", UNDIRECTED), "0>1 0>2 1>2 5>6");
    assert_eq!(read("&DI?AO?", DIRECTED), "0>2 0>4 3>1 3>4");
    assert_eq!(read("c arcs\np sp 3 2\na 3 1 7\na 1 2 7", DIRECTED), "1>2 3>1");
}

#[test]
fn a_doubt_is_refused_with_its_line() {
    for (text, fault) in [
        ("a,b\nc\n", "line 2: it has 1 field, so it is no move"),
        ("a,b\n,b\n", "line 2: a position has no name"),
        ("1 2 1\n1 3 2\n2 3 1\n3", "line 1: it has 3 fields"),
        ("1 2 3\n2 3 1\n3 1 2", "may be a weight"),
        ("a:b,c\nb:a,c", "'a:b' is no name"),
        ("a: b\nb: c\nc", "'a:' is no name"),
        ("from,to\na,b\nb,NA", "'NA' may stand for no position"),
        ("[((0, 0), []), ((0, 1), [(0, 0)])]", "'[(0, 0)]' may be a list"),
        ("My game\n4 2\n1 2\n2 3", "line 2 may count"),
        ("4 2\n1 2\n2 1\n2 3\n3 2", "line 1 may count"),
        ("from,to\n1,b,c\n", "line 2: it has 3 fields, but the header has 2"),
        ("a,b\nfrom,to\nb,c\n", "line 1: this looks like data"),
        ("a,#1\n#1,b\n", "line 2: # starts a comment"),
        ("from,to\n", "no moves"),
        ("3 -> 2, 1\n2 -> 1, 0", "'3 -> 2' is no name"),
        ("{3 -> {2, 1}}", "is no move, nor"),
        ("[(1, 2, 3), (2, 3, 1)]", "is no move, nor"),
        ("{(1, 1): (0, 1)}", "is no move, nor"),
        ("[(1, 2), (2, 3)", "expected a last ]"),
        ("{'source': [1, 2], 'target': [2, 3]}", "may be JSON or columns"),
        ("Nodes 3\n1 2\n2 3", "line 1 may be a header"),
        ("id 0\nid 1\nsource 0\ntarget 1", "line 1 may be a header"),
        ("from,to\n1,2\n2,3\n3,NaN", "line 4: 'NaN' may stand for no"),
        ("from,to\n3,2 1\n2,1", "line 2: '2 1' may be a list"),
        ("a,1\n1.0,a", "'1.0' may be '1'"),
        ("2.000;1\n1;0\n2;0", "'2.000' may be '2'"),
        ("top,end\nTop.,top", "'Top.' may be 'top'"),
        ("(1,1) (0, 1)\n(1, 1) (1, 0)", "may be '(1, 1)'"),
        ("graph { a -- b }", "no direction"),
        ("{1 <-> 2}", "no direction"),
        ("p edge 2 1\ne 1 2", "no direction"),
        ("p sp 2 2\na 1 2 1", "line 1 counts 2 moves, but the file has 1"),
        ("p sp 2 1\na 0 1 1", "'0' is no number from 1 to 2"),
        ("p sp 99999999999 0", "the limit is"),
        ("digraph { a -> b [dir=back] }", "other than it is written"),
        ("digraph { edge [style=invis] a -> b }", "other than it is written"),
        ("digraph {\na -- b }", "line 2: expected a name, but found '-- b }'"),
        ("digraph { a-b -> c }", "found '-b -> c }'"),
        ("digraph { } digraph { }", "expected the end of the file"),
        (&format!("digraph {}", "{".repeat(999)), "nest 100 deep"),
    ] {
        let read = read(text, DIRECTED);
        assert!(read.contains(fault), "{text}: {read}");
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn no_text_panics(
        start in r"(digraph \{ |p sp 3 1\n|[:&~]|from,to\n|\{)?",
        rest in r#"(->|subgraph|/\*|[ab10é][,; \t][ab10#]\n|[-a?B0.{}\[\]()=;,:+"'<>\\ \n#]){0,12}"#,
    ) {
        for kind in [DIRECTED, Kind { most_nodes: 256, ..UNDIRECTED }] {
            let read = read(&format!("{start}{rest}"), kind);
            prop_assert!(!read.starts_with("Refused") || read.lines().count() == 1);
        }
    }
}

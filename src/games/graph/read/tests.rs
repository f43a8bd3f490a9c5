use std::sync::LazyLock;

use proptest::prelude::*;

use super::*;
use crate::engine::Convention;
use crate::games::graph::values;
use crate::testing::seeded;

static RUN: LazyLock<Run> = LazyLock::new(Run::default);

fn parse(text: &str) -> Result<Graph> {
    Graph::parse(text, false, &RUN)
}

#[test]
fn every_way_to_save_a_graph_gives_the_same_one() {
    let clean = parse("10,2\n2,0\n10,0\n").unwrap();
    for text in [
        "From;To\n10;2\n\n2;0\n;\n10;0",
        "# a game\n10 2\n2   0\n10 0\n",
        "My game,,\nSaved,2024-01-01,\n\n,from,to\n0,10,2.0\n1,2,0.0\n2,10,0.00\n",
        "\"target\"\t\"source\"\t\"move\"\n2\t10\ttake 8\n0\t2\t\n0\t10\tall\n",
        "from,to\n10 , 2,\nfrom,to\n2,0\n\"10\",\"0\"\n10,0",
        "pos,next\n10,2\n2,-0.0\n10,0",
        "10 -> 2\n2 -> 0\n10 -> 0",
        "10 2 {}\n2 0 {'take': 2, 'name': 'all'}\n10 0 {}",
        "#-c\n# GMT Fri\n# \n10 2 0\n2 0\n0",
        "10: 2 0\n2: 0",
        "{10: [2, 0], 2: [0], 0: []}",
        "[(10, 2), (2, 0), (10, 0)]",
        "10 2 # take 8\n2 0\n10 0",
        "digraph { 10 -> {2 0}; \"2\" -> 0 }",
    ] {
        assert_eq!(parse(text).unwrap(), clean, "{text}");
    }
    assert_eq!(Graph::parse("10 2 0\n2 0", true, &RUN).unwrap(), clean);
    let pairs = parse("\"(1, 1)\",\"(0, 1)\"").unwrap();
    for text in ["(1, 1) (0, 1) {}", "(1, 1) (0, 1)\n(0, 1)", "(1, 1),(0, 1)"] {
        assert_eq!(parse(text).unwrap(), pairs, "{text}");
    }
    assert_eq!(parse("((,()\n(),)").unwrap().size().to_string(), "3 positions and 2 moves");
}

#[test]
fn a_doubtful_line_is_refused_by_its_number() {
    for (text, fault) in [
        ("a,b\nc\n", "line 2: 'c' is not a move"),
        ("a,b\n,b\n", "line 2: the move to 'b'"),
        ("a,b\nb,c,d\n", "line 2: it has 3 fields"),
        ("1 2 1\n1 3 2\n2 3 1\n3", "line 1: it has 3 fields"),
        ("from,to\n1,b,c\n", "line 2: it has 3 fields, but the header has 2"),
        ("a,b\nfrom,to\nb,c\n", "line 1: this looks like a move"),
        ("a,#1\n#1,b\n", "line 2: # starts a comment"),
        ("from,to\n", "no moves"),
        ("graph { a -- b }", "no direction"),
    ] {
        let error = parse(text).unwrap_err().to_string();
        assert!(error.contains(fault), "{text}: {error}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_is_refused_or_is_a_graph(
        text in "(from|to|[ab10é][,; \t][ab10#]\n|[ab0.,;\t \"#\n(:]){0,12}",
    ) {
        let Ok(graph) = parse(&text) else { return Ok(()) };
        prop_assert!(graph.nodes().all(|node| graph.find(graph.name(node)) == Some(node)));
        if let Err(error) = values::solve(&graph, Convention::Normal, &RUN) {
            prop_assert!(error.to_string().contains("cycle"));
        }
    }
}

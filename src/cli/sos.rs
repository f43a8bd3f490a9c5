//! `gametab sos`.

use serde_json::{Value, json};

use super::play::{PlayOptions, at_terminal};
use super::shared::{
    Format, GameOptions, Session, Status, TableReport, Verdict, print, print_json,
};
use crate::error::{Result, bad_input};
use crate::games::play::{Move, Playable};
use crate::games::sos::{
    Board, Explanation, Game, Grades, Label, Law, Proof, Rule, Symbol, Writing, prove, tables,
};
use crate::nimber::Outcome;
use crate::run::Run;
use crate::table::Table;
use crate::text::number;
use crate::text::show::{counted, grouped, joined, quoted, wrapped};

/// Up to this many lengths are each given their reason and their openings.
const MOST_EXPLAINED: usize = 40;
/// A longer list of lengths is not spelled out in the CSV's name.
const LONGEST_NAME: usize = 60;
/// The text never shows a board this long beside a move.
const TOO_LONG_TO_SHOW: usize = 1000;

/// SOS: any board, by a pattern rule that is proved for every length
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("job").args(["lengths", "max", "position", "prove", "exhaustive"]))]
#[command(after_help = "\
Players take turns writing S or O in an empty square of a row. Whoever completes SOS wins, and a
full board without it is a draw. In a position, . _ and - are empty squares.

Examples:
  gametab sos 4 7 14 2000        empty boards, each with its reason and its openings
  gametab sos --max 20
  gametab sos --position S...
  gametab sos --prove
  gametab sos --exhaustive 9")]
pub struct Args {
    /// The lengths of empty boards to solve and explain
    #[arg(value_name = "N")]
    lengths: Vec<String>,

    /// Tabulate the empty boards of lengths 1 to N
    #[arg(long, value_name = "N", value_parser = number::whole)]
    max: Option<u64>,

    /// Check the pattern rule against the rules of the game, for every length
    #[arg(long)]
    prove: bool,

    /// Solve all 3^N boards of length N backwards, without the pattern rule
    #[arg(long, value_name = "N", value_parser = number::whole)]
    exhaustive: Option<u64>,

    #[command(flatten)]
    game: GameOptions,
}

pub fn run(args: Args) -> Result<Status> {
    let options = &args.game;
    let session = Session::start(&options.store, &options.machine)?;
    if args.prove {
        return report_proof(options);
    } else if let Some(typed) = options.start.text()? {
        judge(&Board::parse(&typed)?, &session.run, options)?;
    } else if let Some(length) = args.exhaustive {
        tabulate_boards(length, &session, options)?;
    } else if let Some(max) = args.max {
        tabulate_lengths(max, &session, options)?;
    } else if !args.lengths.is_empty() {
        explain_lengths(&args.lengths.join(" "), &session, options)?;
    } else {
        bad_input!(
            "give lengths such as 4 7 14 2000, or --max, --position, --prove or --exhaustive"
        );
    }
    Ok(Status::Done)
}

fn lengths_table(rule: &Rule, max: u64, session: &Session) -> Result<Table> {
    Board::check_length(max)?;
    session.growing(
        "sos",
        tables::lengths_header(rule)?,
        |stored| stored.rows() >= max,
        |_, writer| tables::write_lengths(&Law::of(rule), max, writer, &session.run),
    )
}

fn tabulate_lengths(max: u64, session: &Session, options: &GameOptions) -> Result<()> {
    let rule = Rule::default();
    let table = lengths_table(&rule, max, session)?;
    let title = format!("SOS: the empty boards of up to {}", counted(max, "square"));
    let mut report = TableReport::new(&table, max, format!("sos-{max}"), title);
    report.summary = format!("Proved for every length n:\n{}", Law::of(&rule));
    report.deliver(session, options)
}

fn explain_lengths(typed: &str, session: &Session, options: &GameOptions) -> Result<()> {
    if Board::parse(typed).is_ok() {
        bad_input!("{} is a board, not a length; give it with --position", quoted(typed));
    }
    let mut lengths = number::list(typed)?;
    lengths.sort_unstable();
    lengths.dedup();
    let (shortest, longest) = (lengths[0], lengths[lengths.len() - 1]);
    Board::check_length(shortest).and(Board::check_length(longest))?;
    let explains =
        lengths.len() <= MOST_EXPLAINED && (options.json || options.format == Format::Text);
    if explains {
        admit(longest, &session.run)?;
    }
    let rule = Rule::default();
    let table = lengths_table(&rule, longest, session)?;

    let mut name = joined(&lengths, "-");
    if name.len() > LONGEST_NAME {
        name = format!("{shortest}-to-{longest}-{:08x}", crc32fast::hash(name.as_bytes()));
    }
    let mut report =
        TableReport::new(&table, 0, format!("sos-lengths-{name}"), "SOS: empty boards".into());
    let runs = lengths.chunk_by(|a, b| a + 1 == *b);
    report.spans = runs.map(|run| run[0] - 1..run[run.len() - 1]).collect();
    if explains {
        let explain =
            |&length| session.run.check().map(|()| explain_length(length, &rule, options.moves));
        let (texts, boards): (Vec<_>, Vec<_>) =
            lengths.iter().map(explain).collect::<Result<_>>()?;
        report.body = Some(texts.join("\n"));
        report.fact("boards", boards);
    }
    report.deliver(session, options)
}

/// The paragraph on one empty board, and its JSON.
fn explain_length(length: u64, rule: &Rule, most_moves: usize) -> (String, Value) {
    let board = Board::empty(length as usize);
    let (outcome, grades) = (Law::of(rule).outcome(length), rule.grade(&board));
    let reason = Explanation::of(&board, rule, &grades).sentences.join(" ");
    let (verdict, kind) = match outcome {
        Outcome::N => ("the first player wins", "Winning"),
        Outcome::P => ("the second player wins", ""),
        Outcome::D => ("a draw", "Drawing"),
    };
    let mut text =
        format!("{}: {verdict}\n{}", counted(length, "square"), wrapped(reason.split(' ')));
    if outcome != Outcome::P {
        text += &wrapped(format!("{kind} openings: {}.", openings(&grades, outcome)).split(' '));
    }
    let moves: Vec<_> =
        grades.best(outcome).take(most_moves).map(|writing| writing.to_string()).collect();
    let count = grades.best(outcome).count();
    (
        text,
        json!({"n": length, "outcome": outcome, "reason": reason, "openings": moves, "opening_count": count}),
    )
}

/// The best moves by letter, with runs of squares shortened: `S in square 4; O in squares 2 to 6`.
fn openings(grades: &Grades, outcome: Outcome) -> String {
    let of_letter = |letter: Symbol| {
        let mut runs: Vec<(u64, u64)> = Vec::new();
        for writing in grades.best(outcome).filter(|writing| writing.letter == letter) {
            let square = writing.square as u64 + 1;
            match runs.last_mut() {
                Some((_, last)) if *last + 1 == square => *last = square,
                _ => runs.push((square, square)),
            }
        }
        let run = |&(first, last): &(u64, u64)| match last - first {
            0 => first.to_string(),
            1 => format!("{first}, {last}"),
            _ => format!("{first} to {last}"),
        };
        let noun = if runs.first()?.0 == runs.last()?.1 { "square" } else { "squares" };
        Some(format!("{} in {noun} {}", letter.char(), joined(runs.iter().map(run), ", ")))
    };
    joined(Symbol::LETTERS.into_iter().filter_map(of_letter), "; ")
}

fn admit(length: u64, run: &Run) -> Result<()> {
    run.reserve(
        Rule::BYTES_PER_SQUARE * length as f64,
        format!("a board of {}", counted(length, "square")),
    )
}

fn judge(board: &Board, run: &Run, options: &GameOptions) -> Result<()> {
    let length = board.0.len();
    admit(length as u64, run)?;
    let game = Game::default();
    let (rule, drawing) = (&game.0, game.draw(board));
    let (label, grades) = (rule.label(board), rule.grade(board));
    let Explanation { landmark, sentences } = Explanation::of(board, rule, &grades);
    let reason = sentences.join(" ");
    let mut verdict = Verdict {
        board: format!("SOS: {}\n\n{drawing}", counted(length as u64, "square")),
        outcome: label,
        reason: wrapped(reason.split(' ')),
        ..Verdict::default()
    };
    verdict.fact("finished", label.is_none());
    verdict.fact("reason", reason);
    verdict.fact(
        "pattern",
        landmark.map(|found| {
            let (first, last) = (found.squares.start + 1, found.squares.end);
            json!({"name": found.name, "shape": found.pattern, "first": first, "last": last})
        }),
    );
    let Some(outcome) = label else { return verdict.deliver(options) };

    let [winning, drawing, losing] =
        [Outcome::N, Outcome::D, Outcome::P].map(|o| grades.moves(o).count());
    verdict.fact("move_counts", json!({"winning": winning, "drawing": drawing, "losing": losing}));
    let shows_boards = options.json || options.format != Format::Text || length < TOO_LONG_TO_SHOW;
    let listed = || grades.best(outcome).take(options.moves.saturating_add(1));
    let (count, each) = (listed().count(), if shows_boards { 4 * length + 400 } else { 200 });
    run.reserve(
        count as f64 * each as f64,
        format!("a list of {} (--moves)", counted(count as u64, "move")),
    )?;
    let to = |writing| if shows_boards { board.after(writing).to_string() } else { String::new() };
    verdict.moves = listed()
        .map(|writing: Writing| Move { words: writing.to_string(), to: to(writing) })
        .collect();
    verdict.deliver(options)
}

fn tabulate_boards(length: u64, session: &Session, options: &GameOptions) -> Result<()> {
    let (name, saved) = (format!("sos-exhaustive-{length}"), !options.store.no_save);
    let table = session.table(&name, tables::boards_header(length)?, |writer| {
        tables::write_boards(length as u32, writer, saved, &session.run)
    })?;
    let title = format!("SOS: every board of {} that holds no SOS", counted(length, "square"));
    let mut report = TableReport::new(&table, table.rows(), name, title);
    let [won, lost, drawn] = tables::count(&table, [Outcome::N, Outcome::P, Outcome::D])?;
    report.summary = format!(
        "Of {}, the player to move wins {}, loses {} and draws {}.\n",
        counted(won + lost + drawn, "board"),
        grouped(won),
        grouped(lost),
        grouped(drawn)
    );
    report.fact("outcomes", json!({"N": won, "P": lost, "D": drawn}));
    report.deliver(session, options)
}

fn report_proof(options: &GameOptions) -> Result<Status> {
    if options.format != Format::Text && !options.json {
        bad_input!("a proof has no rows for --format; use --json");
    }
    let rule = Rule::default();
    let Proof { states: checked, flaw } = prove(&rule.automaton);
    let (patterns, states) = (rule.patterns.len(), rule.automaton.states());
    let mut report = json!({"game": "sos", "proved": flaw.is_none(), "patterns": patterns, "states": states, "states_checked": checked});
    let mut text = format!(
        "SOS: the pattern rule, checked against the rules of the game\n\n\
         {patterns} patterns, mirror images included, make an automaton of {states} states.\n\
         Its product with the rules has {} states.\n",
        grouped(checked as u64)
    );
    if let Some(flaw) = &flaw {
        let name =
            |label: Label| label.map_or("finished".to_owned(), |outcome| format!("{outcome:?}"));
        let (board, claimed, required) =
            (flaw.board.to_string(), name(flaw.claimed), name(flaw.required));
        text += &format!(
            "Not proved: it labels {board} {claimed}, but the moves make it {required}.\n"
        );
        report["counterexample"] =
            json!({"position": board, "claimed": claimed, "required": required});
    } else {
        let law = Law::of(&rule);
        let (entry, turn) = law.cycle;
        text += &format!(
            "In every one, the label follows from the labels one move on.\n\
             Proved: the rule is right on every board of every length.\n\n\
             Empty squares lead into a cycle of {turn} states at n = {entry}. So for empty boards:\n{law}"
        );
        let class = |from| json!({"from": from, "step": law.period, "outcome": law.outcome(from)});
        report["cycle"] = json!({"start": entry, "length": turn});
        report["period"] =
            json!({"preperiod": law.preperiod, "period": law.period, "saltus": 0, "proved": true});
        report["law"] = law.settled().into_iter().map(class).collect();
    }
    if options.json { print_json(&report) } else { print(&text) }?;
    Ok(if flaw.is_none() { Status::Done } else { Status::Negative })
}

/// SOS; on 11 empty squares, unless --length or --position says otherwise
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gametab play sos --length 7
  gametab play sos --position S...")]
pub struct PlayArgs {
    /// Start from this many empty squares
    #[arg(long, value_name = "N", default_value = "11", value_parser = number::whole)]
    #[arg(conflicts_with = "position")]
    length: u64,

    #[command(flatten)]
    play: PlayOptions,
}

pub fn play(args: PlayArgs) -> Result<()> {
    Board::check_length(args.length)?;
    admit(args.length, &args.play.session()?.run)?;
    let start = match args.play.start.text()? {
        Some(typed) => Board::parse(&typed)?,
        None => Board::empty(args.length as usize),
    };
    if start.sos().is_some() {
        bad_input!("that game is finished: the board already holds SOS");
    }
    at_terminal(Game::default(), start, &args.play)
}

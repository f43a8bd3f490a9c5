use proptest::prelude::*;

use super::check::check;
use super::limits::{Stop, Watch};
use super::monoid::Monoid;
use super::*;
use crate::engine::plain::Plain;
use crate::engine::{Convention, Notation, Verdict};
use crate::games::heap::Rules;
use crate::games::heap::misere;
use crate::run::{Run, Stage};
use crate::store::{Checkpoint, Store};
use crate::testing::seeded;
use crate::text::show::joined;

/// An infinite quotient soon fills this, whatever the speed of the machine.
fn small_run() -> Run {
    Run::default().with_memory(4 << 20)
}

fn found(mut search: QuotientSearch, rules: &Rules, max: u64) -> Quotient {
    search.run(rules, max, f64::INFINITY, &small_run()).unwrap();
    search.quotient
}

fn kayles() -> Quotient {
    found(QuotientSearch::default(), &Rules::kayles(), USUAL_MAX)
}

fn fault(quotient: &Quotient) -> String {
    check(&Rules::kayles(), quotient, &Run::default()).unwrap_err().to_string()
}

/// As in Plambeck and Siegel, "Misère quotients for impartial games".
#[test]
fn kayles_has_the_published_presentation() {
    let monoid = kayles().monoid;
    let relations = joined(monoid.relations().iter().map(|(a, b)| format!("{a}={b}")), " ");
    let published = "a^2=1 b^3=b bc^2=b c^3=c bd=bc cd=b^2 d^3=d be=bc ce=b^2 e^2=de bf=ab cf=ab^2c \
                     d^2f=f f^2=b^2 b^2g=g c^2g=g dg=cg eg=cg fg=ag g^2=b^2";
    assert_eq!(relations, published);
    let p_portion = joined(monoid.p_portion.iter().map(|&element| monoid.word(element)), " ");
    assert_eq!(p_portion, "a b^2 ac ac^2 d ad^2 e ade adf");
}

#[test]
fn the_checker_refuses_every_change_to_a_class_a_product_or_p() {
    let right = kayles();
    check(&Rules::kayles(), &right, &Run::default()).unwrap();
    let Monoid { products, p_portion, .. } = &right.monoid;
    let refuses = |monoid: Option<Monoid>| {
        monoid.is_none_or(|monoid| !fault(&Quotient { monoid, ..right.clone() }).is_empty())
    };
    for element in 0..40 {
        let is_p = |&other: &u32| p_portion.contains(&other) != (other == element);
        assert!(refuses(Monoid::new(products.clone(), (0..40).filter(is_p).collect())));
        for generator in 0..products.len() {
            let mut products = products.clone();
            products[generator][element as usize] ^= 1;
            assert!(refuses(Monoid::new(products, p_portion.clone())));
        }
    }
    for heap in 0..right.classes.len() {
        let mut wrong = Quotient { period: None, ..right.clone() };
        wrong.classes[heap] = (wrong.classes[heap] + 1 + heap as u32 % 39) % 40;
        assert!(!fault(&wrong).is_empty());
    }
}

/// Heap 25 of Kayles splits the classes of the heaps before it, so none of those will do for it.
#[test]
fn the_checker_finds_a_sum_that_lacks_a_winning_move() {
    let mut guess = found(QuotientSearch::default(), &Rules::kayles(), 24);
    guess.classes.push(0);
    let faults = Vec::from_iter((0..24).map(|class| {
        guess.classes[25] = class;
        fault(&guess)
    }));
    assert!(faults.iter().any(|fault| fault == "some sum outside P has no move into P"));
    assert!(faults.iter().any(|fault| fault == "a move in heap 25 leads from P to P"));
}

#[test]
fn the_checker_refuses_a_period_or_a_growth_that_is_not_proved() {
    let changes: [fn(&mut Quotient); 4] = [
        |quotient| quotient.classes.truncate(168),
        |quotient| quotient.period.as_mut().unwrap().preperiod = 70,
        |quotient| quotient.period.as_mut().unwrap().period = 6,
        |quotient| quotient.growth[3].from_heap += 1,
    ];
    for (change, word) in changes.into_iter().zip(["period", "period", "period", "partial"]) {
        let mut wrong = kayles();
        change(&mut wrong);
        assert!(fault(&wrong).contains(word));
    }
}

#[test]
fn a_table_with_a_wrong_certificate_fails_verify() {
    let mut wrong = kayles();
    let Monoid { products, p_portion, .. } = wrong.monoid;
    wrong.monoid = Monoid::new(products, p_portion[1..].to_vec()).unwrap();
    let (rules, run) = (Rules::kayles(), Run::default());
    let store = Store::new(None, run.clone());
    let stored = table::QuotientTable(rules.clone()).store(&wrong, &store).unwrap();
    let fault = crate::games::verify(&stored, false, &run).unwrap_err();
    assert!(matches!(fault, crate::Error::Damaged { .. }), "{fault}");
    let fault = table::compare_sums(&stored, &rules, &wrong, 4, &run).unwrap_err();
    assert!(fault.to_string().contains("should have the outcome P"), "{fault}");
}

#[test]
fn a_search_that_is_saved_at_every_pause_finds_the_same() {
    let (rules, run, folder) =
        ("0.07".parse().unwrap(), Run::default(), tempfile::tempdir().unwrap());
    let checkpoint = Checkpoint::claim(&folder.path().join("search"), "job", &run).unwrap();
    let (mut search, mut pauses) = (QuotientSearch::default(), 0);
    loop {
        // The caches that are not saved must be filled again before there is any progress.
        let mut stops = (0..=pauses).map(|_| {
            let mut watch = Watch::new(f64::INFINITY, Stage::default(), &run);
            watch.pause = Some(std::time::Instant::now());
            search.advance(&rules, 31, &mut watch)
        });
        if stops.any(|stop| stop != Err(Stop::Pause)) {
            break;
        }
        checkpoint.save(&search).unwrap();
        (search, pauses) = (checkpoint.load().unwrap().unwrap(), pauses + 1);
        assert!(search.is_sound());
    }
    let mut whole = QuotientSearch::default();
    whole.run(&rules, 31, f64::INFINITY, &run).unwrap();
    assert!(pauses > 3 && search.quotient == whole.quotient, "{pauses}");
}

#[test]
fn an_infinite_quotient_is_left_undecided() {
    let (rules, mut search) = ("0.3122".parse().unwrap(), QuotientSearch::default());
    assert_eq!(search.run(&rules, 100, f64::INFINITY, &small_run()).unwrap(), Some(Limit::Memory));
    assert_eq!((search.quotient.last_heap(), search.quotient.period), (6, None));
}

const CODES: &str =
    "[04]\\.[0-7]{0,3}[1-7]|0\\.[0-7F][1-9A-F]|0\\.[0-7]\\[[1-7]\\]|sub:[1-4],[5-9]";

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn quotients_pass_the_checker_and_agree_with_the_definition(code in CODES) {
        let rules: Rules = code.parse().unwrap();
        let quotient = found(QuotientSearch::default(), &rules, 100);
        let store = Store::new(None, Run::default());
        let stored = table::QuotientTable(rules.clone()).store(&quotient, &store).unwrap();
        prop_assert_eq!(&table::read(&stored).unwrap(), &quotient);
        prove(&stored, &rules, &quotient, &Run::default()).unwrap();
        table::compare_sums(&stored, &rules, &quotient, 14, &Run::default()).unwrap();
    }

    #[test]
    fn stand_ins_change_nothing(code in CODES) {
        let rules: Rules = code.parse().unwrap();
        let sparing = found(QuotientSearch::with_first_levels(0), &rules, 40);
        let full = found(QuotientSearch::default(), &rules, sparing.last_heap());
        prop_assert_eq!(found(QuotientSearch::with_first_levels(0), &rules, full.last_heap()), full);
    }

    #[test]
    fn moves_and_values_agree_with_the_search(
        code in prop::sample::select(&["0.77", "0.15", "0.123", "4.7", "0.3F", "sub:2,3,7", "0.[3]"][..]),
        heaps in prop::collection::vec(0..7_u64, 1..5),
    ) {
        let (rules, store): (Rules, _) = (code.parse().unwrap(), Store::new(None, Run::default()));
        let mut search = misere::judge(&rules, &heaps, &store).unwrap();
        let mut judge = judge::ByQuotient::new(&rules, found(QuotientSearch::default(), &rules, 6));
        let board = rules.read(&joined(&heaps, ",")).unwrap();
        let right = Verdict::of(&rules, &mut *search, &board, 999, &store.run).unwrap();
        let verdict = Verdict::of(&rules, &mut judge, &board, 999, &store.run).unwrap();
        prop_assert_eq!((verdict.outcome, verdict.moves), (right.outcome, right.moves));
        let plain = Plain::new(&rules, &store.run).of_sum(&heaps, Convention::Misere).unwrap();
        let found = judge::value_within(&rules, &heaps, f64::INFINITY, &small_run()).unwrap();
        prop_assert!(found == Some(plain) || found.is_none() && code != "0.77");
    }
}

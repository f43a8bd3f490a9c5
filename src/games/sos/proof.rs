//! The proof that an automaton labels every board, of every length, as the rules of the game do.
//!
//! The rules fix a board's label by those of the boards one move on. "Has a move to a board with
//! such a label" is again an automaton, so all that the rules ask of a board is decided by a state
//! of one finite product. If the claimed label is the required one in every state, it is right on
//! every board, by induction on the number of empty squares.

use super::automaton::Automaton;
use super::board::{Board, Label, SOS};
use crate::nimber::Outcome;

pub struct Proof {
    /// The states of the product, all of which were checked.
    pub states: usize,
    /// `None` if the automaton is proved right.
    pub counterexample: Option<Counterexample>,
}

/// A shortest board whose label does not follow from the labels of its options.
#[derive(Debug)]
pub struct Counterexample {
    pub board: Board,
    pub claimed: Label,
    pub required: Label,
}

pub fn prove(claim: &Automaton<Label>) -> Proof {
    let can_win = claim.has_move_to(|label| matches!(label, None | Some(Outcome::P)));
    let can_draw = claim.has_move_to(|&label| label == Some(Outcome::D));
    let draws = can_draw.with(&Automaton::is_full(), |&can, &full| can || full);
    let outcome = can_win.with(&draws, |&wins, &draws| match (wins, draws) {
        (true, _) => Outcome::N,
        (false, true) => Outcome::D,
        (false, false) => Outcome::P,
    });
    let is_over = Automaton::has_three(|three| three == SOS);
    let required = is_over.with(&outcome, |&over, &outcome| (!over).then_some(outcome));
    let product = claim.with(&required, |&claimed, &required| (claimed, required));
    // States are in breadth-first order, so the first that fails is nearest to the start.
    let counterexample =
        product.labels.iter().position(|(claimed, required)| claimed != required).map(|state| {
            let (claimed, required) = product.labels[state];
            Counterexample { board: product.shortest_board(state), claimed, required }
        });
    Proof { states: product.states(), counterexample }
}

//! The P-positions among all sums of some heaps, worked out exactly, a heap at a time.
//!
//! Level j holds sets of sums of the first j heaps. For some sets E, let mex(E) be the one set S in
//! which a sum lies just if it is in none of E and has no move into S. In misère play the
//! P-positions are mex({the empty sum}). Slice by slice, as `sets.rs` has them,
//!
//! ```text
//! S_k = mex(slice k of each of E; S_(k−1) shifted by each option of heap j)
//! ```
//!
//! at level j − 1, where a set *shifted* by X holds the Y for which it held X + Y. So once S_k comes
//! round in step with E, the slices repeat for ever. We know no source for this method.
//!
//! The lists E are very many, but few of a list's sets matter. Those that do are kept as the
//! *reason* for S, which then answers any E that holds the reason and does not meet S. In the games
//! tried there are about as many reasons as sets, and a level has no more sets than the quotient
//! has elements. If the quotient is infinite, the slices never come round.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::limits::{Step, Watch};
use super::sets::{EMPTY, ENDED, Set, Sets};
use crate::text::show::grouped;

/// What an option leaves: the levels of up to three heaps, and 0 for each that it lacks.
pub type Left = [u16; 3];
/// Some sets of one level, ascending.
type List = SmallVec<[Set; 6]>;

const UNKNOWN: Set = Set::MAX;
const STEPS_PER_CHECK: u32 = 1 << 12;

/// All that a tower holds follows from its levels' options, so work on it may stop at any point.
#[derive(Serialize, Deserialize)]
pub struct Tower {
    /// Level 0 has no heap.
    levels: Vec<Level>,
    #[serde(skip)]
    steps: u32,
}

#[derive(Default, Serialize, Deserialize)]
struct Level {
    options: Vec<Left>,
    sets: Sets,
    /// Under the last set of the reason.
    answers: Vec<Vec<Answer>>,
    /// For each set, its shift by each heap below this level's.
    #[serde(skip)]
    shifts: Vec<Set>,
    /// For a set of the level below, its shifts by the options.
    #[serde(skip)]
    option_shifts: FxHashMap<Set, List>,
    #[serde(skip)]
    meetings: FxHashMap<(Set, Set), bool>,
    /// What the lists in `answers` and `option_shifts` take.
    list_bytes: usize,
}

#[derive(Clone, Serialize, Deserialize)]
struct Answer {
    /// Of the reason. It shows at once that most lists do not hold it.
    signature: u64,
    reason: Box<[Set]>,
    mex: Set,
}

impl Default for Tower {
    fn default() -> Self {
        Tower { levels: vec![Level::default()], steps: 0 }
    }
}

impl Tower {
    /// Gives `level` a heap with these options. Unless it had just those, the levels above it go.
    pub fn build(&mut self, level: usize, options: Vec<Left>) {
        if self.levels.get(level).is_none_or(|built| built.options != options) {
            self.levels.truncate(level);
            self.levels.push(Level { options, ..Level::default() });
        }
    }

    pub fn options(&self, level: usize) -> &[Left] {
        &self.levels[level].options
    }

    /// The P-positions among the sums of the heaps up to `level`.
    pub fn p_positions(&mut self, level: usize, watch: &Watch) -> Step<Set> {
        Ok(self.mex(level, &[ENDED], watch)?.0)
    }

    pub fn has_empty_sum(&self, level: usize, set: Set) -> bool {
        let levels = self.levels[1..=level].iter().rev();
        levels.fold(set, |set, level| level.sets.slices(set).first) == ENDED
    }

    /// The mex of `lost`, which ascend, and the reason for it.
    fn mex(&mut self, level: usize, lost: &[Set], watch: &Watch) -> Step<(Set, List)> {
        if level == 0 {
            let has_ended = lost.contains(&ENDED);
            return Ok(if has_ended { (EMPTY, [ENDED][..].into()) } else { (ENDED, List::new()) });
        }
        self.step(watch)?;
        if let Some(known) = self.recall(level, lost) {
            return Ok(known);
        }
        let (preperiod, period) = self.levels[level].sets.common_pattern(lost);
        let (mut rests, mut matters) = (lost.to_vec(), vec![false; lost.len()]);
        let (mut slices, mut firsts, mut below) = (Vec::new(), Vec::new(), Vec::new());
        // Slice k + 1 follows from slice k and the phase of `lost` at k + 1.
        let in_step = |k: usize| k + 1 >= preperiod && (k + 1 - preperiod).is_multiple_of(period);
        let mut met_in_step = FxHashMap::default();
        let repeated_from = loop {
            firsts.clear();
            for rest in &mut rests {
                let slices = self.levels[level].sets.slices(*rest);
                firsts.push(slices.first);
                *rest = slices.rest;
            }
            let own = match slices.last() {
                Some(&slice) => self.shifts_by_options(level, slice, watch)?,
                None => List::new(),
            };
            below.clear();
            below.extend(firsts.iter().chain(&own));
            below.sort_unstable();
            below.dedup();
            let (slice, reason) = self.mex(level - 1, &below, watch)?;
            for needed in reason.into_iter().filter(|set| own.binary_search(set).is_err()) {
                let sources = (0..lost.len()).filter(|&source| firsts[source] == needed);
                sources.min_by_key(|&source| !matters[source]).inspect(|&at| matters[at] = true);
            }
            if in_step(slices.len())
                && let Some(earlier) = met_in_step.insert(slice, slices.len())
            {
                break earlier;
            }
            slices.push(slice);
        };
        let reason: List = (0..lost.len()).filter(|&at| matters[at]).map(|at| lost[at]).collect();
        let level = &mut self.levels[level];
        let mex = level.sets.of(&slices[..repeated_from], &slices[repeated_from..]);
        level.remember(Answer { signature: signature(&reason), reason: reason[..].into(), mex });
        Ok((mex, reason))
    }

    fn recall(&mut self, level: usize, lost: &[Set]) -> Option<(Set, List)> {
        let (absent, is_lost) = (!signature(lost), |set| lost.binary_search(set).is_ok());
        let (below, [Level { sets, answers, meetings, .. }, ..]) = self.levels.split_at_mut(level)
        else {
            return None;
        };
        let filed = lost.iter().rev().chain(&[EMPTY]).filter_map(|&set| answers.get(set as usize));
        let answer = filed.flat_map(|answers| answers.iter().rev()).find(|answer| {
            answer.signature & absent == 0
                && answer.reason.iter().all(is_lost)
                && !lost.iter().any(|&set| meet(sets, meetings, below, [answer.mex, set]))
        })?;
        Some((answer.mex, answer.reason[..].into()))
    }

    /// The shifts of `set`, which is of the level below, by the options of `level`.
    fn shifts_by_options(&mut self, level: usize, set: Set, watch: &Watch) -> Step<List> {
        if let Some(shifts) = self.levels[level].option_shifts.get(&set) {
            return Ok(shifts.clone());
        }
        let mut shifts = Vec::new();
        for option in 0..self.levels[level].options.len() {
            let heaps = self.levels[level].options[option].into_iter().filter(|&heap| heap > 0);
            let mut heaps = heaps.map(usize::from);
            shifts.push(heaps.try_fold(set, |set, heap| self.shift(level - 1, set, heap, watch))?);
        }
        shifts.sort_unstable();
        shifts.dedup();
        self.levels[level].list_bytes += size_of_val(&shifts[..]);
        self.levels[level].option_shifts.insert(set, shifts[..].into());
        Ok(shifts[..].into())
    }

    /// The shift of `set` by the heap of the level `heap`.
    pub fn shift(&mut self, level: usize, set: Set, heap: usize, watch: &Watch) -> Step<Set> {
        if heap == level {
            return Ok(self.levels[level].sets.slices(set).rest);
        }
        let place = |set: Set| set as usize * (level - 1) + heap - 1;
        // The sets along the way, each with the shift of its first slice.
        let (mut passed, mut at) = (SmallVec::<[(Set, Set); 4]>::new(), set);
        let mut shifted = loop {
            let Level { sets, shifts, .. } = &self.levels[level];
            if let Some(&known) = shifts.get(place(at)).filter(|&&known| known != UNKNOWN) {
                break known;
            }
            let slices = sets.slices(at);
            let period_start = passed.len().checked_sub(slices.period as usize);
            if let Some(period) = period_start.map(|start| &passed[start..])
                && period[0].0 == at
            {
                let period: List = period.iter().map(|&(_, first)| first).collect();
                break self.levels[level].sets.of(&[], &period);
            }
            self.step(watch)?;
            passed.push((at, self.shift(level - 1, slices.first, heap, watch)?));
            at = slices.rest;
        };
        let Level { sets, shifts, .. } = &mut self.levels[level];
        for &(set, first) in passed.iter().rev() {
            shifted = sets.preceded(first, shifted);
            shifts.resize(shifts.len().max((set as usize + 1) * (level - 1)), UNKNOWN);
            shifts[place(set)] = shifted;
        }
        Ok(shifted)
    }

    #[inline]
    fn step(&mut self, watch: &Watch) -> Step<()> {
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(STEPS_PER_CHECK) { self.check(watch) } else { Ok(()) }
    }

    pub fn check(&self, watch: &Watch) -> Step<()> {
        let most = self.levels.iter().map(|level| level.sets.len()).max().unwrap_or(0);
        watch.stage.remark(format!("({} sets of sums)", grouped(most as u64)));
        watch.check(self.levels.iter().map(Level::bytes).sum())
    }

    /// Whether a tower that was read has `height` levels with heaps, and names nothing that it lacks.
    pub fn is_sound(&self, height: usize) -> bool {
        let pairs = self.levels.iter().zip(self.levels.iter().skip(1)).zip(1..);
        self.levels.len() > height
            && self.levels[0].sets.len() == 2
            && pairs.into_iter().all(|((below, Level { options, sets, answers, .. }), level)| {
                let is_set = |&set: &Set| (set as usize) < sets.len();
                options.as_flattened().iter().all(|&heap| heap < level)
                    && (0..sets.len() as Set)
                        .all(|set| (sets.slices(set).first as usize) < below.sets.len())
                    && answers.iter().flatten().all(|answer| is_set(&answer.mex))
            })
    }
}

impl Level {
    fn remember(&mut self, answer: Answer) {
        let last = answer.reason.last().map_or(0, |&set| set as usize);
        self.answers.resize_with(self.answers.len().max(last + 1), Vec::new);
        self.list_bytes += 2 * size_of::<Answer>() + size_of_val(&*answer.reason) + 16;
        self.answers[last].push(answer);
    }

    fn bytes(&self) -> usize {
        self.sets.bytes()
            + self.options.capacity() * size_of::<Left>()
            + self.answers.capacity() * size_of::<Vec<Answer>>()
            + self.shifts.capacity() * size_of::<Set>()
            + self.option_shifts.capacity() * 47
            + self.meetings.capacity() * 15
            + self.list_bytes
    }
}

fn signature(sets: &[Set]) -> u64 {
    sets.iter().fold(0, |signature, set| signature | 1 << (set % 64))
}

fn meet_at_top(levels: &mut [Level], pair: [Set; 2]) -> bool {
    let Some((top, below)) = levels.split_last_mut() else { return false };
    meet(&top.sets, &mut top.meetings, below, pair)
}

/// Whether some sum lies in both sets, as it does if their slices meet at some k.
fn meet(
    sets: &Sets,
    meetings: &mut FxHashMap<(Set, Set), bool>,
    below: &mut [Level],
    pair: [Set; 2],
) -> bool {
    let key = |[a, b]: [Set; 2]| (a.min(b), a.max(b));
    let known = |pair| match key(pair) {
        (EMPTY, _) => Some(false),
        (a, b) if a == b => Some(true),
        key => meetings.get(&key).copied(),
    };
    if let Some(known) = known(pair) {
        return known;
    }
    let ((preperiod, period), mut rests) = (sets.common_pattern(&pair), pair);
    let found = (0..preperiod + period).find_map(|_| {
        let slices = rests.map(|set| sets.slices(set));
        rests = slices.map(|slices| slices.rest);
        meet_at_top(below, slices.map(|slices| slices.first)).then_some(true).or(known(rests))
    });
    meetings.insert(key(pair), found == Some(true));
    found == Some(true)
}

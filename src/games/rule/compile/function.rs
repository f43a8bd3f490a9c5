//! Code for the loops, the options and the look-ups of one position.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{
    AbiParam, Block, Function, InstBuilder, MemFlagsData, StackSlotData, StackSlotKind, Value,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::Task;
use super::distinct::distinct;
use super::expression::{Emitter, Number};
use crate::engine::Convention;
use crate::formula::{Clause, Interval, Node, Steps};
use crate::games::rule::grid::{Bounds, EXCLUDED};
use crate::games::rule::language::{Program, Statement};

/// `where` is repeated for each part, so the code may be far longer than the rules.
const MOST_INSTRUCTIONS: usize = 200_000;

/// What the function returns if it stops early. Otherwise it returns twice the number of recorded
/// words, plus 1 in misère play if it has marked anything.
#[derive(Clone, Copy)]
pub enum Exit {
    Failed = -1,
    Excluded = -2,
    NoRoom = -3,
    TooManySteps = -4,
    Found = -5,
}

struct Body<'a> {
    code: Emitter<'a>,
    program: &'a Program,
    convention: Convention,
    /// The function's arguments after the point.
    cells: Value,
    marks: Value,
    stamp: Value,
    list: Value,
    room: Value,
    steps_left: Variable,
    /// What it will return.
    result: Variable,
    /// The xor of the values of an option's parts so far, or where they end in the list.
    sum: Variable,
    no_room: Block,
    too_many_steps: Block,
    found: Block,
}

/// `None` if the code is too long.
pub fn build(
    function: &mut Function,
    target: TargetFrontendConfig,
    program: &Program,
    statements: &[usize],
    convention: Convention,
    task: Task,
) -> Option<()> {
    function.signature.params.extend([I64, I64, I64, I32, I64, I64].map(AbiParam::new));
    function.signature.returns.push(AbiParam::new(I64));
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(function, &mut context);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let &[point, cells, marks, stamp, list, room] = builder.block_params(entry) else {
        unreachable!("the signature has six arguments")
    };
    let exits = [Exit::Failed, Exit::Excluded, Exit::NoRoom, Exit::TooManySteps, Exit::Found]
        .map(|exit| (exit, cold_block(&mut builder)));
    let [fail, excluded, no_room, too_many_steps, found] = exits.map(|exit| exit.1);
    let variable = |place: usize| {
        let value = builder.ins().load(I64, MemFlagsData::trusted(), point, 8 * place as i32);
        let most = match task {
            Task::Mark(bounds) | Task::Probe(bounds, _) => bounds.max()[place],
            Task::Record | Task::Any => u64::MAX,
        };
        Number::new(value, Interval::new(0, most.into()))
    };
    let slots =
        (0..if program.partition.is_some() { 2 } else { program.arity() }).map(variable).collect();
    let [steps_left, result, sum] = [Steps::MOST as i64, 0, 0].map(|first| {
        let (variable, first) = (builder.declare_var(I64), builder.ins().iconst(I64, first));
        builder.def_var(variable, first);
        variable
    });
    let code = Emitter { builder, slots, position: point, fail, is_cold: false };
    let mut body = Body {
        code,
        program,
        convention,
        cells,
        marks,
        stamp,
        list,
        room,
        steps_left,
        result,
        sum,
        no_room,
        too_many_steps,
        found,
    };

    if !matches!(task, Task::Probe(..)) {
        program.conditions.iter().for_each(|condition| body.code.require(condition, excluded));
    }
    for statement in statements.iter().map(|&index| &program.statements[index]) {
        body.loops(&statement.clauses, !statement.has_inner_loops(), &mut |body| {
            let next = body.code.builder.create_block();
            match &task {
                Task::Mark(bounds) => body.mark(statement, bounds, next),
                Task::Record => body.record(statement, next),
                Task::Any => {
                    body.parts(statement, &mut |body, numbers| {
                        body.require_position(numbers, next)
                    });
                    body.stop();
                }
                Task::Probe(bounds, strides) => body.probe(statement, bounds, strides, next),
            }
            body.code.jump(next, next);
        });
        (!body.is_too_long()).then_some(())?;
    }
    let mut builder = body.code.builder;
    let result = builder.use_var(result);
    builder.ins().return_(&[result]);
    for (exit, block) in exits {
        builder.switch_to_block(block);
        let exit = builder.ins().iconst(I64, exit as i64);
        builder.ins().return_(&[exit]);
    }
    builder.seal_all_blocks();
    builder.finalize(target);
    Some(())
}

fn cold_block(builder: &mut FunctionBuilder) -> Block {
    let block = builder.create_block();
    builder.set_cold_block(block);
    block
}

impl Body<'_> {
    /// Puts the code of `inner` inside these loops and conditions. `may_repeat` says that running
    /// it twice with the same values changes nothing and costs little.
    fn loops(&mut self, clauses: &[Clause], may_repeat: bool, inner: &mut dyn FnMut(&mut Self)) {
        let Some((clause, rest)) = clauses.split_first() else { return inner(self) };
        let after = self.code.builder.create_block();
        let mut with_slot = |body: &mut Self, number| {
            body.code.slots.push(number);
            body.loops(rest, may_repeat, inner);
            body.code.slots.pop();
        };
        match clause {
            Clause::If(condition) => {
                self.code.require(condition, after);
                self.loops(rest, may_repeat, inner);
            }
            Clause::Range(_, first, last) => {
                let (first, last) = (self.code.number(first), self.code.number(last));
                let is_empty =
                    self.code.builder.ins().icmp(IntCC::SignedGreaterThan, first.value, last.value);
                self.code.leave_if(is_empty, after);
                let low = first.bounds.low;
                let bounds = Interval::new(low, last.bounds.high.max(low));
                self.count(first.value, last.value, &mut |body, value| {
                    with_slot(body, Number::new(value, bounds))
                });
            }
            Clause::Set(_, members) if members.is_empty() => {}
            Clause::Set(_, members) => {
                let is_innermost = rest.iter().all(|clause| matches!(clause, Clause::If(_)));
                self.members(members, may_repeat && is_innermost, &mut with_slot);
            }
        }
        self.code.jump(after, after);
    }

    /// A loop from `first` to `last`, which is not empty.
    fn count(&mut self, first: Value, last: Value, inner: &mut dyn FnMut(&mut Self, Value)) {
        let builder = &mut self.code.builder;
        let (left, span) = (builder.use_var(self.steps_left), builder.ins().isub(last, first));
        let is_too_long = builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, span, left);
        self.code.leave_if(is_too_long, self.too_many_steps);
        let builder = &mut self.code.builder;
        let (top, after) = (builder.create_block(), builder.create_block());
        let (value, spent) = (builder.append_block_param(top, I64), builder.ins().bnot(span));
        let left = builder.ins().iadd(left, spent);
        builder.def_var(self.steps_left, left);
        // If `last` is `i64::MAX`, `end` and `next` both wrap around, so the loop still stops.
        let one = builder.ins().iconst(I64, 1);
        let end = builder.ins().iadd(last, one);
        builder.ins().jump(top, &[first.into()]);
        builder.switch_to_block(top);
        inner(self, value);
        let builder = &mut self.code.builder;
        let next = builder.ins().iadd(value, one);
        let goes_on = builder.ins().icmp(IntCC::NotEqual, next, end);
        builder.ins().brif(goes_on, top, &[next.into()], after, &[]);
        builder.switch_to_block(after);
    }

    /// A loop over the members of a set, which is not empty.
    fn members(
        &mut self,
        members: &[Node],
        may_repeat: bool,
        inner: &mut dyn FnMut(&mut Self, Number),
    ) {
        let list = StackSlotData::new(StackSlotKind::ExplicitSlot, 8 * members.len() as u32, 3);
        let list = self.code.builder.create_sized_stack_slot(list);
        let start = self.code.builder.ins().stack_addr(I64, list, 0);
        let mut ranges = Vec::new();
        for (place, member) in (0..).zip(members) {
            let Number { value, bounds } = self.code.number(member);
            self.code.builder.ins().store(MemFlagsData::trusted(), value, start, 8 * place);
            ranges.push(bounds);
        }
        ranges.sort_unstable_by_key(|range| range.low);
        let bounds = ranges.iter().copied().fold(ranges[0], Interval::hull);
        let mut length = self.code.constant(members.len() as i64);
        if !may_repeat && ranges.windows(2).any(|pair| pair[0].high >= pair[1].low) {
            length = self.code.call_at(distinct as *const (), start, length);
        }
        let one = self.code.constant(1);
        self.count(one, length, &mut |body, place| {
            let address = body.element(start, place, 3);
            let value = body.code.builder.ins().load(I64, MemFlagsData::trusted(), address, -8);
            inner(body, Number::new(value, bounds));
        });
    }

    /// The address of an element of 2^`log_size` bytes.
    fn element(&mut self, start: Value, index: Value, log_size: i64) -> Value {
        let shift = self.code.constant(log_size);
        let offset = self.code.builder.ins().ishl(index, shift);
        self.code.builder.ins().iadd(start, offset)
    }

    fn is_too_long(&self) -> bool {
        self.code.builder.func.dfg.num_insts() > MOST_INSTRUCTIONS
    }

    fn set(&mut self, variable: Variable, number: i64) {
        let number = self.code.constant(number);
        self.code.builder.def_var(variable, number);
    }

    /// Runs `inner` on the numbers of each of an option's parts.
    fn parts(&mut self, statement: &Statement, inner: &mut dyn FnMut(&mut Self, &[Number])) {
        for summand in &statement.summands {
            self.loops(&summand.clauses, false, &mut |body| {
                let numbers = Vec::from_iter(summand.numbers.iter().map(|it| body.code.number(it)));
                inner(body, &numbers)
            });
        }
    }

    /// The index of a part in a box. Goes to `beyond` if it may be past that box, and to `next` if it
    /// can only be negative.
    fn index(
        &mut self,
        numbers: &[Number],
        bounds: &Bounds,
        strides: &[u64],
        [beyond, next]: [Block; 2],
    ) -> Value {
        let mut index = self.code.constant(0);
        for (place, ((number, &most), &stride)) in
            numbers.iter().zip(bounds.max()).zip(strides).enumerate()
        {
            if !number.bounds.is_within(0, most.into()) {
                // An unsigned comparison catches negative numbers too.
                let is_outside =
                    self.code.compare(IntCC::UnsignedGreaterThan, number.value, most as i64);
                let may_be_beyond =
                    number.bounds.high > most.into() && !self.program.confines(place, most);
                self.code.leave_if(is_outside, if may_be_beyond { beyond } else { next });
            }
            let stride = self.code.constant(stride as i64);
            let offset = self.code.builder.ins().imul(number.value, stride);
            index = self.code.builder.ins().iadd(index, offset);
        }
        index
    }

    /// Marks the value of an option, or else records it. Goes to `next` if it is no move.
    fn mark(&mut self, statement: &Statement, bounds: &Bounds, next: Block) {
        let open = cold_block(&mut self.code.builder);
        let nothing = if statement.summands.is_empty() { self.convention.final_value() } else { 0 };
        let strides = Vec::from_iter(bounds.strides().iter().map(|&stride| stride as u64));
        self.set(self.sum, nothing as i64);
        self.parts(statement, &mut |body, numbers| {
            let index = body.index(numbers, bounds, &strides, [open, next]);
            let address = body.element(body.cells, index, 2);
            let cell = body.code.builder.ins().sload32(MemFlagsData::trusted(), address, 0);
            let (unsolved, solved) =
                (cold_block(&mut body.code.builder), body.code.builder.create_block());
            let has_no_value = body.code.compare(IntCC::SignedLessThan, cell, 0);
            body.code.builder.ins().brif(has_no_value, unsolved, &[], solved, &[]);
            body.code.builder.switch_to_block(unsolved);
            let is_excluded = body.code.compare(IntCC::Equal, cell, EXCLUDED.cast_signed().into());
            body.code.builder.ins().brif(is_excluded, next, &[], open, &[]);
            body.code.builder.switch_to_block(solved);
            let sum = body.code.builder.use_var(body.sum);
            let sum = body.code.builder.ins().bxor(sum, cell);
            body.code.builder.def_var(body.sum, sum);
        });
        let sum = self.code.builder.use_var(self.sum);
        let address = self.element(self.marks, sum, 2);
        self.code.builder.ins().store(MemFlagsData::trusted(), self.stamp, address, 0);
        if self.convention.is_misere() {
            let (result, one) = (self.code.builder.use_var(self.result), self.code.constant(1));
            let result = self.code.builder.ins().bor(result, one);
            self.code.builder.def_var(self.result, result);
        }
        self.code.jump(next, open);
        self.code.is_cold = true;
        self.record(statement, next);
        self.code.is_cold = false;
    }

    /// Adds an option to the list. Goes to `next` if it is no move.
    fn record(&mut self, statement: &Statement, next: Block) {
        let (before, one) = (self.code.builder.use_var(self.result), self.code.constant(1));
        let start = self.code.builder.ins().ushr(before, one);
        self.code.builder.def_var(self.sum, start);
        let first = self.append(&[]);
        self.parts(statement, &mut |body, numbers| {
            body.require_position(numbers, next);
            body.append(numbers);
        });
        if let Some(score) = &statement.score {
            let score = self.code.number(score);
            self.append(&[score]);
        }
        let builder = &mut self.code.builder;
        let end = builder.use_var(self.sum);
        let length = builder.ins().isub(end, start);
        let (numbers, more) = (builder.ins().isub(length, one), builder.ins().ishl(length, one));
        builder.ins().store(MemFlagsData::trusted(), numbers, first, 0);
        let after = builder.ins().iadd(before, more);
        builder.def_var(self.result, after);
    }

    /// Writes `numbers` at the end of the list, or with none leaves one word free. Returns that address.
    fn append(&mut self, numbers: &[Number]) -> Value {
        let (start, length) =
            (self.code.builder.use_var(self.sum), self.code.constant(numbers.len().max(1) as i64));
        let end = self.code.builder.ins().iadd(start, length);
        let is_full = self.code.builder.ins().icmp(IntCC::UnsignedGreaterThan, end, self.room);
        self.code.leave_if(is_full, self.no_room);
        self.code.builder.def_var(self.sum, end);
        let address = self.element(self.list, start, 3);
        for (place, number) in (0..).zip(numbers) {
            self.code.builder.ins().store(
                MemFlagsData::trusted(),
                number.value,
                address,
                8 * place,
            );
        }
        address
    }

    /// Goes to `otherwise` if a part has a negative number or fails `where`.
    fn require_position(&mut self, numbers: &[Number], otherwise: Block) {
        for number in numbers.iter().filter(|number| number.bounds.low < 0) {
            let is_negative = self.code.compare(IntCC::SignedLessThan, number.value, 0);
            self.code.leave_if(is_negative, otherwise);
        }
        if self.is_too_long() {
            return;
        }
        let natural =
            |number: &Number| Number::new(number.value, number.bounds.clamp(0, i128::MAX));
        let outer = std::mem::replace(&mut self.code.slots, numbers.iter().map(natural).collect());
        self.program
            .conditions
            .iter()
            .for_each(|condition| self.code.require(condition, otherwise));
        self.code.slots = outer;
    }

    fn stop(&mut self) {
        let always = self.code.constant(1);
        self.code.leave_if(always, self.found);
    }

    /// Returns if the option is a P-position. If it has no bit, the function fails unless another is.
    fn probe(&mut self, statement: &Statement, bounds: &Bounds, strides: &[u64], next: Block) {
        if statement.summands.is_empty() && !self.convention.is_misere() {
            self.stop();
        }
        self.parts(statement, &mut |body, numbers| {
            let unknown = cold_block(&mut body.code.builder);
            let index = body.index(numbers, bounds, strides, [unknown, next]);
            let is_later =
                body.code.builder.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, index, body.room);
            body.code.leave_if(is_later, unknown);
            let [six, one] = [6, 1].map(|number| body.code.constant(number));
            let word = body.code.builder.ins().ushr(index, six);
            let address = body.element(body.cells, word, 3);
            let word = body.code.builder.ins().load(I64, MemFlagsData::trusted(), address, 0);
            let shifted = body.code.builder.ins().ushr(word, index);
            let bit = body.code.builder.ins().band(shifted, one);
            body.code.leave_if(bit, body.found);
            body.code.jump(next, unknown);
            body.require_position(numbers, next);
            body.set(body.result, Exit::Failed as i64);
        });
    }
}

//! Writes a function from top to bottom.

use super::prelude::*;

/// A function that is being written.
#[derive(Default)]
pub struct Draft {
    pub function: Function,
    /// The block that is being written, unless the last one has ended.
    current: Option<Label>,
    /// Where the innermost dispatch sends each range of states.
    pub targets: Arms,
    /// What the node at hand reads the time from.
    pub now: Value,
    /// In a stop function, the blocks in which it returns: done, and pending.
    pub returns: [Label; 2],
    /// In code that [looks ahead](super::sleep): the block for a tree that needs its next tick.
    pub busy: Label,
}

/// A dispatch on a thread whose targets are still being written, with its block and the targets of the one around it.
#[must_use]
pub struct Dispatch(ThreadId, Label, Arms);

/// Declares a label of each name, to be [placed](Builder::place) later.
macro_rules! labels {
    ($builder:expr => $($name:ident),+) => {
        $(let $name = $builder.label(stringify!($name));)+
    };
}
pub(crate) use labels;

impl Draft {
    pub fn new(purpose: Purpose, node: NodeId) -> Self {
        let mut draft = Self::default();
        draft.function.purpose = purpose;
        draft.function.node = node;
        draft.now = Local::Now.into();
        draft.here("start");
        draft
    }

    pub fn block(&mut self) -> Label {
        self.current.unwrap_or_else(|| self.here("unreachable"))
    }

    /// Leaves room for a test or for statements that are not yet known, in the block that this gives.
    pub fn reserve(&mut self) -> Label {
        let block = self.block();
        self.here("next");
        block
    }

    /// Ends the block with a jump to whichever target is [added](Builder::add_target) for the state.
    pub fn begin_dispatch(&mut self, thread: ThreadId) -> Dispatch {
        let block = self.block();
        self.current = None;
        Dispatch(thread, block, mem::take(&mut self.targets))
    }

    /// `otherwise` is for the states without a target, which cannot occur unless it is `idle`.
    pub fn end_dispatch(&mut self, dispatch: Dispatch, idle: Option<Label>, otherwise: Label) {
        /// A target with more states than this is not worth listing.
        const LISTED: usize = 4;

        let Dispatch(thread, block, outer_targets) = dispatch;
        let mut arms = mem::replace(&mut self.targets, outer_targets);
        // The widest takes the states that cannot occur, which saves a test. A state is also listed
        // by few of its ancestors then, so the code does not grow with depth.
        let widest = arms.iter().max_by_key(|it| it.0.len());
        let widest = widest.filter(|it| idle.is_none() || it.0.len() > LISTED);
        let rest = widest.map(|it| it.1);
        arms.retain(|arm| Some(arm.1) != rest);
        arms.extend(idle.map(|label| (only(State::IDLE), label)));
        let otherwise = rest.or(idle).unwrap_or(otherwise);
        self.function[block].end = match arms.len() {
            0 => End::Jump(otherwise),
            _ => End::Dispatch(thread, Phase::Either, arms, otherwise),
        };
    }
}

impl Builder for Draft {
    fn draft(&mut self) -> &mut Draft {
        self
    }
}

pub trait Builder: Sized {
    fn draft(&mut self) -> &mut Draft;

    fn label(&mut self, name: &'static str) -> Label {
        self.draft().function.add(name, [], End::default())
    }

    fn cold_label(&mut self, name: &'static str) -> Label {
        let label = self.label(name);
        self.draft().function[label].is_cold = true;
        label
    }

    /// Goes on writing in this block. The code before it falls through.
    fn place(&mut self, label: Label) {
        self.jump(label);
        self.draft().function.order.push(label);
        self.draft().current = Some(label);
    }

    fn here(&mut self, name: &'static str) -> Label {
        let label = self.label(name);
        self.place(label);
        label
    }

    /// Writes a block that goes on to `next`.
    fn between(&mut self, label: Label, next: Label, write: impl FnOnce(&mut Self)) {
        self.place(label);
        write(self);
        self.jump(next);
    }

    fn push(&mut self, statement: Statement) {
        let block = self.draft().block();
        self.draft().function[block].statements.push(statement);
    }

    fn run(&mut self, value: impl Into<Value>) {
        self.push(Statement::Do(value.into()));
    }

    fn set(&mut self, local: Local, value: impl Into<Value>) {
        self.push(Statement::Set(local, value.into()));
    }

    fn store(&mut self, slot: SlotId, value: impl Into<Value>) {
        self.push(Statement::Store(slot, value.into()));
    }

    fn set_flags(&mut self, flags: impl IntoIterator<Item = SlotId>, value: impl Into<Value>) {
        let flags = Vec::from_iter(flags);
        if !flags.is_empty() {
            self.push(Statement::SetFlags(flags, value.into()));
        }
    }

    fn open(&mut self, id: NodeId, values: impl Into<Vec<(SlotId, Value)>>) {
        self.push(Statement::Open(id, values.into()));
    }

    fn trace(&mut self, event: &'static str, node: NodeId) {
        self.push(Statement::Trace(apply!(Op::Probe(event), node)));
    }

    fn trace_cause(&mut self, event: &'static str, node: NodeId, cause: impl Into<Value>) {
        let call = apply!(Op::Probe(event), node, cause.into());
        self.push(Statement::Trace(call));
    }

    fn end(&mut self, end: End) {
        let block = self.draft().block();
        self.draft().function[block].end = end;
        self.draft().current = None;
    }

    /// Does nothing if the last block has ended.
    fn jump(&mut self, target: Label) {
        if self.draft().current.is_some() {
            self.end(End::Jump(target));
        }
    }

    fn branch(&mut self, test: impl Into<Value>, then: Label, otherwise: Label) {
        self.branch_usually(None, test.into(), then, otherwise);
    }

    fn branch_usually(&mut self, usual: Option<bool>, test: Value, then: Label, otherwise: Label) {
        self.end(match test {
            Value::Bool(holds) => End::Jump(if holds { then } else { otherwise }),
            test => End::Branch(test, usual, then, otherwise),
        });
    }

    fn jump_if(&mut self, test: impl Into<Value>, target: Label) {
        let next = self.label("next");
        self.branch(test, target, next);
        self.place(next);
    }

    /// Jumps if a test holds that usually does not.
    fn rarely_jump_if(&mut self, test: Value, target: Label) {
        let next = self.label("next");
        self.branch_usually(Some(false), test, target, next);
        self.place(next);
    }

    /// Writes code that runs if the test holds. That is not written at all if it never can.
    fn when(&mut self, test: impl Into<Value>, write: impl FnOnce(&mut Self)) {
        let test = test.into();
        if test.may_hold() {
            self.unless(!test, write);
        }
    }

    fn unless(&mut self, test: impl Into<Value>, write: impl FnOnce(&mut Self)) {
        let next = self.label("next");
        self.jump_if(test, next);
        write(self);
        self.place(next);
    }

    /// Writes code for a test that is usually false.
    fn rarely(&mut self, test: Value, write: impl FnOnce(&mut Self)) {
        labels!(self => rare, next);
        self.branch_usually(Some(false), test, rare, next);
        self.between(rare, next, write);
        self.place(next);
    }

    fn switch(&mut self, value: Value, arms: impl Into<Vec<(Value, Label)>>, otherwise: Label) {
        let arms = arms.into();
        self.end(match arms.iter().find(|arm| arm.0 == value) {
            arm if value.is_constant() => End::Jump(arm.map_or(otherwise, |it| it.1)),
            _ => End::Switch(value, arms, otherwise),
        });
    }

    /// Has the innermost dispatch send these states to a label.
    fn add_target(&mut self, states: Range<usize>, label: Label) {
        if !states.is_empty() {
            self.draft().targets.push((states, label));
        }
    }
}

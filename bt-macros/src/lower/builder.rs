//! Writes a function from top to bottom.

use std::mem;
use std::ops::Range;

use crate::machine::{
    Block, End, Function, Label, Local, Purpose, State, Statement, ThreadId, Value,
};
use crate::tree::NodeId;

#[derive(Default)]
pub struct Builder {
    function: Function,
    /// The block that is being written, unless the last one has ended.
    current: Option<Label>,
    /// Where the innermost dispatch sends each range of states.
    targets: Vec<(Range<usize>, Label)>,
}

/// A dispatch whose targets are still being written.
#[must_use]
pub struct Dispatch {
    block: Label,
    thread: ThreadId,
    outer_targets: Vec<(Range<usize>, Label)>,
}

impl Builder {
    pub fn new(purpose: Purpose, node: NodeId) -> Self {
        let mut builder = Self::default();
        (builder.function.purpose, builder.function.node) = (purpose, node);
        builder.here("start");
        builder
    }

    pub fn finish(self) -> Function {
        self.function
    }

    /// A block to be [placed](Self::place) later.
    pub fn label(&mut self, name: &'static str) -> Label {
        self.function
            .add(Block::new(name, Vec::new(), End::default()))
    }

    pub fn cold_label(&mut self, name: &'static str) -> Label {
        let label = self.label(name);
        self.function[label].is_cold = true;
        label
    }

    /// Goes on writing in this block. The code before it falls through.
    pub fn place(&mut self, label: Label) {
        self.jump(label);
        self.function.order.push(label);
        self.current = Some(label);
    }

    /// Begins a block that later code can jump back to.
    pub fn loop_head(&mut self) -> Label {
        let label = self.here("again");
        self.function[label].is_loop = true;
        label
    }

    pub fn here(&mut self, name: &'static str) -> Label {
        let label = self.label(name);
        self.place(label);
        label
    }

    fn block(&mut self) -> Label {
        self.current.unwrap_or_else(|| self.here("unreachable"))
    }

    pub fn push(&mut self, statement: Statement) {
        let block = self.block();
        self.function[block].statements.push(statement);
    }

    pub fn run(&mut self, value: Value) {
        self.push(Statement::Do(value));
    }

    pub fn set(&mut self, local: Local, value: impl Into<Value>) {
        self.push(Statement::Set(local, value.into()));
    }

    pub fn trace(&mut self, event: &'static str, node: NodeId, more: impl Into<Vec<Value>>) {
        let arguments = [vec![node.0.into()], more.into()].concat();
        self.push(Statement::Trace(event, arguments));
    }

    pub fn end(&mut self, end: End) {
        let block = self.block();
        self.function[block].end = end;
        self.current = None;
    }

    /// Does nothing if the last block has ended.
    pub fn jump(&mut self, target: Label) {
        if self.current.is_some() {
            self.end(End::Jump(target));
        }
    }

    pub fn branch(&mut self, test: Value, then: Label, otherwise: Label) {
        self.branch_usually(None, test, then, otherwise);
    }

    fn branch_usually(&mut self, usual: Option<bool>, test: Value, then: Label, otherwise: Label) {
        self.end(match test {
            Value::Bool(holds) => End::Jump(if holds { then } else { otherwise }),
            test => End::Branch {
                test,
                usual,
                then,
                otherwise,
            },
        });
    }

    pub fn jump_if(&mut self, test: Value, target: Label) {
        let next = self.label("next");
        self.branch(test, target, next);
        self.place(next);
    }

    /// Leaves room for a [`jump_if`](Self::jump_if) or statements that are not yet known.
    pub fn reserve(&mut self) -> Label {
        let block = self.block();
        self.here("next");
        block
    }

    pub fn fill(&mut self, reserved: Label, test: Value, target: Label) {
        if let (End::Jump(next), false) = (&self.function[reserved].end, test == false.into()) {
            self.function[reserved].end = End::branch(test, target, *next);
        }
    }

    /// Puts statements where room was [reserved](Self::reserve).
    pub fn fill_with(&mut self, reserved: Label, statements: impl IntoIterator<Item = Statement>) {
        self.function[reserved].statements.extend(statements);
    }

    /// Goes on if the test has its usual answer, and otherwise jumps.
    pub fn expect(&mut self, test: Value, usual: bool, unusual: Label) {
        let next = self.label("next");
        let (then, otherwise) = if usual {
            (next, unusual)
        } else {
            (unusual, next)
        };
        self.branch_usually(Some(usual), test, then, otherwise);
        self.place(next);
    }

    /// Writes code for a test that is usually false.
    pub fn rarely(&mut self, test: Value, write: impl FnOnce(&mut Self)) {
        let [rare, next] = ["rare", "next"].map(|name| self.label(name));
        self.branch_usually(Some(false), test, rare, next);
        self.place(rare);
        write(self);
        self.place(next);
    }

    /// Runs the statements if the test holds.
    pub fn when(&mut self, test: Value, statements: impl IntoIterator<Item = Statement>) {
        let next = self.label("next");
        self.jump_if(!test, next);
        statements.into_iter().for_each(|it| self.push(it));
        self.place(next);
    }

    pub fn switch(&mut self, value: Value, arms: impl Into<Vec<(Value, Label)>>, otherwise: Label) {
        let arms = arms.into();
        if value.is_constant() {
            let arm = arms.iter().find(|(constant, _)| *constant == value);
            return self.end(End::Jump(arm.map_or(otherwise, |arm| arm.1)));
        }
        self.end(End::Switch {
            value,
            arms,
            otherwise,
        });
    }

    /// Jumps to the label at an index. The last takes whatever is left, so no index needs a panic.
    pub fn switch_on_index(&mut self, index: Value, labels: &[Label]) {
        if let Some((&last, others)) = labels.split_last() {
            let arms = others.iter().enumerate();
            let arms: Vec<_> = arms.map(|(index, &label)| (index.into(), label)).collect();
            self.switch(index, arms, last);
        }
    }

    /// Makes a call of a stop function, whose reason is this one or one that follows it, and goes on
    /// if that is done.
    pub fn call_stop(&mut self, call: Value, reason: usize, pending: Label) {
        let site = self.block();
        let done = self.label("done");
        self.function.stops.push((site, reason));
        self.branch(call, done, pending);
        self.place(done);
    }

    /// Notes that a tick sets out from here for a thread's state.
    pub fn mark_dispatch(&mut self, thread: ThreadId) {
        let label = self.here("resume");
        self.function.dispatches.push((label, thread));
    }

    /// Ends the block with a jump to whichever target is [added](Self::add_target) for the state.
    pub fn begin_dispatch(&mut self, thread: ThreadId) -> Dispatch {
        let dispatch = Dispatch {
            block: self.block(),
            thread,
            outer_targets: mem::take(&mut self.targets),
        };
        self.current = None;
        dispatch
    }

    pub fn add_target(&mut self, states: Range<usize>, label: Label) {
        if !states.is_empty() {
            self.targets.push((states, label));
        }
    }

    /// The same, joined to the last target if that has this label and the states before.
    pub fn extend_target(&mut self, states: Range<usize>, label: Label) {
        match self.targets.last_mut() {
            Some((last, target)) if *target == label && last.end == states.start => {
                last.end = states.end;
            }
            _ => self.add_target(states, label),
        }
    }

    /// `otherwise` is for the states without a target, which cannot occur unless it is `idle`.
    pub fn end_dispatch(&mut self, dispatch: Dispatch, idle: Option<Label>, otherwise: Label) {
        /// A target with more states than this is not worth listing.
        const LISTED: usize = 4;

        let mut arms = mem::replace(&mut self.targets, dispatch.outer_targets);
        // The widest takes the states that cannot occur, which saves a test. A state is also listed
        // by few of its ancestors then, so the code does not grow with depth.
        let widest = (0..arms.len()).max_by_key(|&index| arms[index].0.len());
        let widest = widest.filter(|&index| idle.is_none() || arms[index].0.len() > LISTED);
        let rest = widest.map(|index| arms[index].1);
        arms.retain(|arm| Some(arm.1) != rest);
        arms.extend(idle.map(|label| (State::IDLE..State::IDLE + 1, label)));
        let otherwise = rest.or(idle).unwrap_or(otherwise);
        self.function[dispatch.block].end = if arms.is_empty() {
            End::Jump(otherwise)
        } else {
            End::Dispatch {
                thread: dispatch.thread,
                unless_pending: false,
                arms,
                otherwise,
            }
        };
    }
}

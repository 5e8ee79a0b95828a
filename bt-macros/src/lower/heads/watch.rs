//! A selector's code for one of its heads.
//!
//! The chain at the top is tested in line, where the passes can see it. Whatever needs more than that goes
//! through the head's [function](super::look).

use super::look::{self, COMPARE, FORESEE, FORGET, NOTE, TEST, WATCH, WATCH_AGAIN};
use super::{has_watch_hooks, of_any_subtree, watching_take};
use crate::lower::prelude::*;

pub struct Head<'t> {
    pub top: NodeId,
    /// All in it, in source order.
    pub branches: Vec<Branch>,
    /// The one at the top, or an empty one.
    own: Branch,
    /// Its chain as far as its last watcher, and the rest of it.
    watched: Vec<(NodeId, &'t Gate)>,
    rest: Vec<(NodeId, &'t Gate)>,
    /// Whether an inner selector has a watching gate of this tree.
    is_deep: bool,
    /// A constant: whether nothing can be done in line.
    needs_function: Value,
    /// A constant: whether the end of the chain cannot be tested in line.
    needs_test: Value,
}

impl<'t> Head<'t> {
    pub fn new(cx: &Cx<'t>, top: NodeId) -> Self {
        let branches = super::branches_in(cx, top);
        let own = super::branch_at(cx, top);
        let last = own.watchers.last().map(|it| it.gate);
        let is_watched = |it: &(NodeId, _)| Some(it.0) <= last;
        let (watched, rest): (Vec<_>, Vec<_>) = super::chain(cx.tree, top).partition(is_watched);
        let binds = |it: &(NodeId, &Gate)| matches!(it.1.test, Test::IfLet(_));
        let is_deep = (branches.iter()).any(|it| it.top != top && !it.watchers.is_empty());
        Self {
            needs_function: (has_watch_hooks(&branches) & is_deep)
                | of_any_subtree(&branches, "WATCHES")
                | watched.iter().rev().skip(1).any(binds),
            needs_test: own.of_subtree("HAS_HEAD")
                | watched.iter().chain(&rest).rev().skip(1).any(binds),
            top,
            branches,
            own,
            watched,
            rest,
            is_deep,
        }
    }

    /// Those of its branches.
    pub fn numbers(&self) -> Range<usize> {
        let first = self.branches.first().map_or(0, |it| it.number);
        first..first + self.branches.len()
    }

    /// Whether the selector can come back to a branch below the top.
    pub fn has_inner_branches(&self) -> bool {
        self.branches.iter().any(|it| it.top != self.top)
    }

    /// A constant: whether the selector can come back to a branch below the top, or in a subtree.
    pub fn has_deep_targets(&self) -> Value {
        self.needs_function.clone() | self.is_deep
    }

    /// A constant: whether its first branch is the chain at the top, with nothing in this head before it.
    pub fn begins_at_top(&self) -> Value {
        !self.needs_function.clone() & !self.own.watchers.is_empty()
    }

    pub fn notes(&self) -> impl Iterator<Item = SlotId> {
        let watchers = self.branches.iter().flat_map(|it| &it.watchers);
        watchers.filter_map(|it| it.was_open)
    }

    /// Writes `in_line`, unless the head needs its function. That is given the labels of what is deeper in the head
    /// and of the code that follows.
    fn either(
        &self,
        cx: &mut Cx<'t>,
        needs_function: &Value,
        in_line: impl FnOnce(&mut Cx<'t>, Label, Label),
        in_general: impl FnOnce(&mut Cx<'t>),
    ) {
        labels!(cx => general, next);
        if *needs_function != true.into() {
            cx.rarely_jump_if(needs_function.clone(), general);
            in_line(cx, if self.is_deep { general } else { next }, next);
            cx.jump(next);
        }
        if self.is_deep || needs_function.may_hold() {
            cx.between(general, next, in_general);
        }
        cx.place(next);
    }

    fn run_function(&self, cx: &mut Cx<'t>, aim: &Value, target: impl Into<Value>) {
        let call = look::call(cx, self.top, aim, target);
        cx.run(call);
    }

    /// Starts its decorators watching, and notes the gates that have no note.
    pub fn note(&self, cx: &mut Cx<'t>) {
        let watchers = &self.own.watchers;
        let in_line = |cx: &mut Cx<'t>, deeper, noted| {
            for (id, flag) in self.own.decorators() {
                gate::start_watching(cx, id, Some(flag));
            }
            for bit in watchers.iter().filter_map(|it| it.bit_in_parent) {
                cx.run(apply!("note_closed", Local::Notes.reborrow(), bit));
            }
            let last = watchers.iter().rfind(|it| it.was_open.is_some());
            let is_needed = |it: &&(NodeId, _)| Some(it.0) <= last.map(|it| it.gate);
            for &(id, gate) in self.watched.iter().take_while(is_needed) {
                let is_open = gate::is_open(cx, id, gate);
                cx.jump_if(Local::Closed.equals(id.0 + 1), noted);
                cx.jump_if(!is_open, noted);
                cx.set_flags(self.own.watcher(id).and_then(|it| it.was_open), true);
            }
            if watchers.last().is_none_or(|it| it.was_open.is_some()) {
                cx.jump(deeper);
            }
        };
        self.either(cx, &self.needs_function, in_line, |cx| {
            self.run_function(cx, &NOTE, Local::Target);
        });
        if self.has_inner_branches() {
            cx.set(Local::Target, 0);
        }
    }

    /// Updates the notes. If a branch interrupts, goes on in `then`, which is given its number and must jump.
    /// After a pending abort, it goes no further than the branch with the number `again`.
    pub fn watch(&self, cx: &mut Cx<'t>, again: Option<&Value>, then: impl Fn(&mut Cx<'t>, Value)) {
        let selector = cx[self.top].parent.unwrap_or_default();
        let leave = |cx: &mut Cx<'t>, event, cause, number| {
            if again.is_none() {
                cx.trace_cause(event, selector, cause);
            }
            then(cx, number);
        };
        let in_line = |cx: &mut Cx<'t>, deeper, next| match self.watch_chain(cx, deeper, next) {
            Some(cause) => leave(cx, "interrupt", cause, self.own.number.into()),
            None => cx.jump(deeper),
        };
        self.either(cx, &self.needs_function, in_line, |cx| {
            let has_found = match again {
                Some(target) => look::call(cx, self.top, &WATCH_AGAIN, target),
                None => look::call(cx, self.top, &WATCH, 0),
            };
            let found = |what: &'static str| apply!(what, Local::Looked.lend());
            let [cause, target] = ["Look::cause", "Look::target"].map(found);
            cx.when(has_found, |cx| leave(cx, "interrupt_for", cause, target));
        });
    }

    /// Goes on if the chain at the top interrupts, and gives the first gate that opened.
    fn watch_chain(&self, cx: &mut Cx<'t>, deeper: Label, next: Label) -> Option<Value> {
        let (&(last, last_gate), above) = self.watched.split_last()?;
        for (id, flag) in self.own.decorators() {
            let is_new = is_new(cx, flag);
            cx.unless(&is_new, |cx| gate::watch_tick(cx, id, Op::Dt));
            cx.when(is_new, |cx| gate::start_watching(cx, id, Some(flag)));
        }
        labels!(cx => opened, in_line, is_whole);
        if watching_take(cx.tree, self.top).is_some() {
            let is_open = all_open(cx, &self.watched);
            cx.branch_usually(Some(false), is_open, opened, next);
            cx.place(opened);
            return Some(last.into());
        }

        let unless_earlier =
            |gate: NodeId| apply!(Op::If, Local::Cause.equals(0), gate, Local::Cause);
        let has_several = self.own.watchers.len() > 1;
        if has_several {
            cx.set(Local::Cause, 0);
        }
        let mut open = Value::from(true);
        for &(id, gate) in above {
            open = open & gate::is_open(cx, id, gate);
            if let Some(watcher) = self.own.watcher(id) {
                cx.set(Local::Open(0), open);
                open = Local::Open(0).into();
                let so_far = apply!(Op::If, was_open(watcher), Local::Cause, unless_earlier(id));
                cx.set(Local::Cause, so_far);
                cx.set_flags(watcher.was_open, &open);
            }
        }
        let all_watched = open & gate::is_open(cx, last, last_gate);
        cx.rarely_jump_if(all_watched, opened);
        let watcher = self.own.watchers.last()?;
        let inner = self.branches[1..].iter().flat_map(|it| &it.watchers);
        let closed = [watcher].into_iter().chain(inner);
        cx.set_flags(closed.filter_map(|it| it.was_open), false);
        cx.jump(next);

        cx.place(opened);
        cx.jump_if(was_open(watcher), deeper);
        cx.set_flags(watcher.was_open, true);
        if self.needs_test.may_hold() {
            cx.jump_if(!self.needs_test.clone(), in_line);
            let is_open = look::call(cx, self.top, &TEST, 0);
            cx.branch(is_open, is_whole, deeper);
        }
        cx.place(in_line);
        for &(id, gate) in self.rest.iter().filter(|_| self.needs_test != true.into()) {
            let is_open = gate::is_open(cx, id, gate);
            cx.jump_if(!is_open, deeper);
        }
        cx.place(is_whole);
        let cause = has_several.then(|| unless_earlier(last));
        Some(cause.unwrap_or(last.into()))
    }

    /// Drops the notes and stops the watchers, as the selector comes back to the branch with the number `target`,
    /// which `is_here` or earlier.
    pub fn forget(&self, cx: &mut Cx<'t>, is_here: &Value, target: &Value) {
        let needs_function = self.needs_function.clone() | (is_here.clone() & self.is_deep);
        let in_line = |cx: &mut Cx<'t>, _, _| {
            cx.set_flags(self.notes(), false);
            self.stop_own_watchers(cx, is_here);
        };
        self.either(cx, &needs_function, in_line, |cx| {
            self.run_function(cx, &FORGET, target);
        });
    }

    /// The same as the selector ends, which has cleared the [notes](Self::notes) that are its own.
    pub fn stop(&self, cx: &mut Cx<'t>) {
        let has_hooks = has_watch_hooks(&self.branches) & self.is_deep;
        let needs_function = has_hooks | of_any_subtree(&self.branches, "WATCHES");
        cx.when(needs_function, |cx| self.run_function(cx, &FORGET, 0));
        self.stop_own_watchers(cx, &false.into());
    }

    /// Those of the chain at the top. One that also watches its own run goes on if the tree comes back through it.
    pub fn stop_own_watchers(&self, cx: &mut Cx<'t>, comes_back: &Value) {
        gate::stop_watching(cx, &self.own.watchers, |own| !(comes_back.clone() & own));
    }

    /// A tick has something to do once any note is out of date.
    pub fn compare(&self, cx: &mut Cx<'t>) {
        let in_line = |cx: &mut Cx<'t>, _, _| {
            for (id, flag) in self.own.decorators() {
                busy_if(cx, id, is_new(cx, flag));
                ask(cx, gate::kept(cx, id));
            }
            let take = watching_take(cx.tree, self.top);
            let mut open = Value::from(true);
            for &(id, gate) in &self.watched {
                let is_open = gate::is_open(cx, id, gate);
                gate::limit_sleep_if(cx, open.clone(), id, gate, &is_open);
                cx.set(Local::Open(0), open & is_open);
                open = Local::Open(0).into();
                if let Some(watcher) = self.own.watcher(id).filter(|_| take.unwrap_or(id) == id) {
                    // Most are closed, and two branches find that sooner than a comparison.
                    let may_differ = Op::IsSmallTarget.value() | &open | was_open(watcher);
                    cx.when(may_differ, |cx| {
                        cx.unless(Op::IsSmallTarget, |cx| cx.push(Statement::READ_AGAIN));
                        busy_if(cx, id, !open.clone().equals(was_open(watcher)));
                    });
                }
            }
        };
        self.either(cx, &self.has_deep_targets(), in_line, |cx| {
            let is_stale = look::call(cx, self.top, &COMPARE, 0);
            cx.when(is_stale, |cx| {
                let cause = apply!("Look::cause", Local::Looked.lend());
                cx.run(apply!(Op::Probe("suspect_gate"), cause));
                cx.jump(cx.code.busy);
            });
        });
    }

    /// Jumps if the next tick would interrupt for it.
    pub fn foresee(&self, cx: &mut Cx<'t>, interrupts: Label) {
        let in_line = |cx: &mut Cx<'t>, _, _| {
            if let Some(last) = self.own.watchers.last() {
                let is_open = all_open(cx, &self.watched) & all_open(cx, &self.rest);
                cx.jump_if(!was_open(last) & is_open, interrupts);
            }
        };
        let needs_function = self.has_deep_targets() | &self.needs_test;
        self.either(cx, &needs_function, in_line, |cx| {
            let opens = look::call(cx, self.top, &FORESEE, 0);
            cx.jump_if(opens, interrupts);
        });
    }
}

/// Whether a decorator in a head that has been passed has yet to start watching, as one that a patch has added does.
fn is_new(cx: &Cx<'_>, is_watching: SlotId) -> Value {
    !Op::Flag(is_watching).value() & cx.tree.header.serde.is_some()
}

fn all_open<'t>(cx: &mut Cx<'t>, gates: &[(NodeId, &'t Gate)]) -> Value {
    Value::all(gates.iter().map(|&(id, gate)| gate::is_open(cx, id, gate)))
}

fn was_open(watcher: &Watcher) -> Value {
    match (watcher.was_open, watcher.bit_in_parent) {
        (Some(flag), _) => Op::Flag(flag).into(),
        (None, Some(bit)) => apply!("is_noted_open", Local::Notes.reborrow(), bit),
        (None, None) => false.into(),
    }
}

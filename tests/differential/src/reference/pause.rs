//! `Pause`. Time that stands still below one is added to the run timers there.

use bt_core::prelude::*;

use super::timer::Deadline;
use super::{Index, Tick};
use crate::inside::Note;
use crate::tree::{Kind, Test};
use crate::world::{Call, World};

impl Tick<'_> {
    pub(super) fn pause(&mut self, node: Index, test: Test, world: &mut World) -> Status {
        let child = self.shape.child(node);
        let holds = !self.spares(node) && self.test(node, test, world);
        if self.set_paused(node, holds) != holds && self.is_running(child) {
            let (event, call) = if holds {
                (Note::Pause(node), Call::Pause)
            } else {
                (Note::Unpause(node), Call::Unpause)
            };
            self.trace.push(event);
            self.record_pause(node);
            self.tell(child, call, true, world);
        }
        if !holds {
            return self.tick(child, world);
        }
        // This counts as the child's tick, so an abort that follows does not make up for it.
        self.called.extend(self.shape.descendants(node));
        Status::Running
    }

    /// An abort ends a pause, but only the tasks that it will tick are told.
    pub(super) fn end_pause_for_abort(&mut self, node: Index, world: &mut World) {
        if self.set_paused(node, false) {
            self.tell(self.shape.child(node), Call::Unpause, false, world);
        }
    }

    /// Accounts for the time since the node was last reached, and gives whether it was paused.
    fn set_paused(&mut self, node: Index, paused: bool) -> bool {
        let (now, dt) = (self.state.now, self.dt.as_nanos());
        let run = self.run(node);
        let was_paused = std::mem::replace(&mut run.paused, paused);
        let since_turn = now - std::mem::replace(&mut run.last_turn, now);
        // A user composite's second step in a tick brings no time.
        let in_this_tick = since_turn.min(dt);
        let lost = u128::from(was_paused) * (since_turn - in_this_tick)
            + u128::from(paused) * in_this_tick;
        for below in self.shape.descendants(node) {
            self.postpone(below, lost);
        }
        was_paused
    }

    fn postpone(&mut self, node: Index, time: u128) {
        let is_loop = matches!(self.shape.kind(node), Kind::Repeat(_) | Kind::Retry(_));
        let later = |deadline: Deadline| deadline.after(Deadline::at(time));
        let memory = self.memory(node);
        let Some(run) = &mut memory.run else { return };
        run.deadline = run.deadline.map(later);
        run.last_turn += time;
        if is_loop {
            memory.kept_deadline = memory.kept_deadline.map(later);
            memory.period_start += time;
        }
    }

    /// Tells the running tasks that no inner `Pause` holds: `all`, or else those in an
    /// `Uninterruptible` or a clean-up.
    fn tell(&mut self, node: Index, call: Call, all: bool, world: &mut World) {
        if !self.is_running(node) || self.state.is_paused(node) {
            return;
        }
        let kind = self.shape.kind(node);
        if all && matches!(kind, Kind::Task(..)) {
            self.hook(node, world, |task, world| task.note(world, call, None));
        }
        self.evaluate_on(node, world);
        for &child in self.shape.children(node) {
            self.tell(child, call, all || self.holds_off_aborts(node), world);
        }
    }
}

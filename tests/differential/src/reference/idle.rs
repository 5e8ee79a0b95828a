//! `idle_for`: when the next tick is needed.

use bt_core::prelude::*;

use super::gates::counts;
use super::timer::{Deadline, NEVER};
use super::{Index, ROOT, Tick};
use crate::scenario::Answer;
use crate::tree::{Gate, Kind, On, Test};
use crate::world::World;

use Status::{Failure, Success};

const NOW: Deadline = Deadline::at(0);

/// What has been found so far about the next tick.
pub struct Alarm {
    /// The soonest of the times at which it is needed.
    at: Deadline,
    /// Whether one of its tests may read the outside.
    is_polled: bool,
}

impl Default for Alarm {
    fn default() -> Self {
        Self {
            at: Deadline::at(NEVER),
            is_polled: false,
        }
    }
}

impl Alarm {
    fn set(&mut self, deadline: Deadline) {
        self.at = self.at.or_sooner(deadline);
    }

    fn ring_if(&mut self, condition: bool) {
        if condition {
            self.set(NOW);
        }
    }
}

impl Tick<'_> {
    /// Also gives whether a test of the next tick may read the outside.
    pub(super) fn idle_for(&mut self, world: &mut World) -> (Answer, bool) {
        let mut alarm = Alarm::default();
        if self.is_running(ROOT) {
            self.rest(ROOT, &mut alarm, world);
        } else {
            alarm.set(NOW);
        }
        let [least, most] = [alarm.at.earliest, alarm.at.latest].map(|instant| {
            let nanos = u64::try_from(instant.saturating_sub(self.state.now));
            nanos.map_or(Duration::MAX, Duration::from_nanos)
        });
        (Answer::Idle { least, most }, alarm.is_polled)
    }

    /// For a node that is running.
    fn rest(&mut self, node: Index, alarm: &mut Alarm, world: &mut World) {
        let is_stopping = self.run(node).aborted || self.run(node).pending.is_some();
        let mut running = self.shape.children(node).to_vec();
        let ticks_on = !is_stopping || self.holds_off_aborts(node);
        running.retain(|&it| self.is_running(it) && (ticks_on || self.is_being_aborted(it)));
        match self.shape.kind(node) {
            Kind::Task(_, lent) => {
                alarm.ring_if(lent.is_some_and(|lent| lent.dt));
                self.ask(node, alarm, world);
            }
            Kind::Await(_) => alarm.ring_if(self.run(node).stage.has_ended()),
            Kind::AbortLimit(_) => {
                alarm.set(self.run(node).deadline.unwrap_or(Deadline::at(NEVER)));
            }
            Kind::Service { every, .. } => {
                alarm.set(every.and(self.memory(node).kept_deadline).unwrap_or(NOW));
            }
            Kind::Subtree { on, .. } => alarm.ring_if(lends_dt(*on)),
            _ if is_stopping => {}
            _ => self.keep_watch(node, running.first().copied(), alarm, world),
        }
        if !self.state.is_paused(node) {
            for child in running {
                self.rest(child, alarm, world);
            }
        }
    }

    /// For what a node does on a tick, besides ticking the `child` that runs.
    fn keep_watch(
        &mut self,
        node: Index,
        child: Option<Index>,
        alarm: &mut Alarm,
        world: &mut World,
    ) {
        let children = self.shape.children(node).iter().copied();
        let mut earlier = children.take_while(|&it| Some(it) != child);
        match self.shape.kind(node) {
            Kind::Idle => {}
            Kind::Wait(_) | Kind::TimeLimit(_) => alarm.set(self.run(node).deadline.unwrap()),
            Kind::Delay(_) if child.is_none() => alarm.set(self.run(node).deadline.unwrap()),
            Kind::Repeat(rounds) | Kind::Retry(rounds) if child.is_none() => {
                alarm.set(
                    rounds
                        .every
                        .and(self.memory(node).kept_deadline)
                        .unwrap_or(NOW),
                );
            }
            Kind::WaitUntil(test) => {
                alarm.ring_if(self.steady_test(node, *test, world) != Some(false));
            }
            Kind::Composite(_) => self.ask(node, alarm, world),
            Kind::Match { reactive: true, .. } => {
                alarm.ring_if(self.matching_arm(node, world) != self.run(node).position);
            }
            Kind::PrioritySelector {
                scores, reactive, ..
            } => {
                alarm.is_polled |= *reactive && scores.floats && !self.shape.is_pure(node);
                alarm.ring_if(self.is_outranked(node, world));
            }
            Kind::Pause(test) => {
                let paused = self.state.is_paused(node);
                alarm.ring_if(self.steady_test(node, *test, world) != Some(paused));
            }
            Kind::Gate(Gate::Take { restart: true, .. }, _) => _ = self.look_at(node, alarm, world),
            Kind::Gate(gate, watch) if watch.own => {
                let is_open = self.look_at(node, alarm, world);
                alarm.ring_if(is_open != Some(true));
                if let Gate::IfLet {
                    value,
                    restart: true,
                    ..
                } = gate
                {
                    alarm.ring_if(self.value(node, *value, world) != self.run(node).variables[0].1);
                }
            }
            Kind::Selector => earlier.for_each(|head| match self.watching_take(head) {
                Some(_) => self.look_at_inbox(head, alarm, world),
                None => self.compare_notes(head, alarm, world),
            }),
            kind @ (Kind::ReactiveSequence | Kind::Interrupter | Kind::ReactiveSelector) => {
                let next = if let Kind::ReactiveSelector = kind {
                    Failure
                } else {
                    Success
                };
                let goes_on = earlier.all(|it| self.dry_run(it, alarm, world) == Some(next));
                alarm.ring_if(!goes_on);
            }
            _ => alarm.ring_if(child.is_none()),
        }
    }

    /// What a gate below a closed one says makes no difference.
    fn compare_notes(&mut self, head: Index, alarm: &mut Alarm, world: &mut World) {
        let (mut is_open, mut was_open) = (true, true);
        for gate in self.watchers(head) {
            let answer = self.look_at(gate, alarm, world);
            is_open &= answer == Some(true);
            was_open &= self.memory(gate).watcher.noted_open;
            alarm.ring_if(answer.is_none() || is_open != was_open);
        }
    }

    /// For a head that ends in a watching `Take`. Its notes make no difference, but any gate may be
    /// all that holds it back.
    fn look_at_inbox(&mut self, head: Index, alarm: &mut Alarm, world: &mut World) {
        for gate in self.watchers(head) {
            if let Gate::Decorator(_) = self.as_gate(gate).0 {
                self.ask(gate, alarm, world);
            }
        }
        for gate in self.shape.chain(head) {
            let answer = self.look_at(gate, alarm, world);
            alarm.ring_if(answer.is_none());
            if answer == Some(false) {
                break;
            }
        }
    }

    fn ask(&mut self, node: Index, alarm: &mut Alarm, world: &mut World) {
        let idle = self.probe(node).idle_time(world);
        alarm.set(Deadline::at(self.state.now + idle.as_nanos()));
    }

    /// `None` if it reads `dt`.
    fn steady_test(&mut self, node: Index, test: Test, world: &mut World) -> Option<bool> {
        (!matches!(test, Test::Timely)).then(|| self.test(node, test, world))
    }

    /// Whether a gate is open, unless it reads `dt`. Sets the alarm for when time may change that.
    pub(super) fn look_at(
        &mut self,
        node: Index,
        alarm: &mut Alarm,
        world: &mut World,
    ) -> Option<bool> {
        let holds_call = matches!(self.as_gate(node).0, Gate::IfLet { .. } | Gate::Take { .. });
        alarm.is_polled |= holds_call && !self.shape.is_pure(node);
        if let Gate::Take { inbox, .. } = self.as_gate(node).0 {
            let is_open =
                self.memory(node).held.is_some() || !world.shared.inboxes[*inbox].is_empty();
            alarm.ring_if(is_open);
            // `idle_for` may have stopped at another reason for zero, and left the value alone.
            if is_open && self.memory(node).held.is_none() && self.choices.choose(2, world) == 0 {
                self.is_open(node, world);
            }
            return Some(is_open);
        }
        let is_open = self.is_open(node, world);
        match self.as_gate(node).0 {
            Gate::Guard(test) => return self.steady_test(node, *test, world),
            Gate::Decorator(_) => self.ask(node, alarm, world),
            Gate::Cooldown {
                lock: Some(lock), ..
            } if !is_open => {
                let left = self.countdown(node, *lock, world).remaining();
                alarm.set(Deadline::at(self.state.now + left.as_nanos()));
            }
            Gate::Cooldown { .. } if !is_open => {
                alarm.set(self.memory(self.lock_holder(node)).kept_deadline.unwrap());
            }
            _ => {}
        }
        Some(is_open)
    }

    /// The result of a run of this node, if that would only make tests.
    pub(super) fn dry_run(
        &mut self,
        node: Index,
        alarm: &mut Alarm,
        world: &mut World,
    ) -> Option<Status> {
        let either = |condition| if condition { Success } else { Failure };
        let shape = self.shape;
        let mut child = |tick: &mut Self| tick.dry_run(shape.child(node), alarm, world);
        match shape.kind(node) {
            Kind::Condition(test) => self.steady_test(node, *test, world).map(either),
            Kind::WaitUntil(test) => self.steady_test(node, *test, world)?.then_some(Success),
            Kind::Succeed => Some(Success),
            Kind::Fail => Some(Failure),
            Kind::Invert => child(self).map(|status| either(status == Failure)),
            Kind::AlwaysSucceed => child(self).and(Some(Success)),
            Kind::AlwaysFail => child(self).and(Some(Failure)),
            Kind::Subtree { params, on, .. } if params.is_empty() && !lends_dt(*on) => {
                let root = shape.child(node);
                let starts = shape
                    .same_scope(root)
                    .any(|it| shape.kind(it).acts_on_first_tick());
                (self.memory(root).started || !starts).then(|| child(self))?
            }
            Kind::Match { .. } => {
                let arm = self.matching_arm(node, world);
                self.dry_run(shape.children(node)[arm], alarm, world)
            }
            Kind::Sequence { .. } | Kind::ReactiveSequence | Kind::Interrupter => {
                self.dry_run_in_order(node, Success, alarm, world)
            }
            Kind::Selector | Kind::ReactiveSelector => {
                self.dry_run_in_order(node, Failure, alarm, world)
            }
            Kind::Gate(..) => self.dry_run_chain(node, alarm, world),
            _ => None,
        }
    }

    fn dry_run_in_order(
        &mut self,
        node: Index,
        next: Status,
        alarm: &mut Alarm,
        world: &mut World,
    ) -> Option<Status> {
        let resumes = matches!(self.shape.kind(node), Kind::Sequence { resume: true });
        let start = if resumes {
            self.memory(node).resume_at
        } else {
            0
        };
        for (position, &child) in self.shape.children(node).iter().enumerate().skip(start) {
            let status = self.dry_run(child, alarm, world)?;
            if status != next {
                return (!resumes || position == start).then_some(status);
            }
        }
        (start == 0).then_some(next)
    }

    fn dry_run_chain(
        &mut self,
        top: Index,
        alarm: &mut Alarm,
        world: &mut World,
    ) -> Option<Status> {
        let chain = self.shape.chain(top);
        let gates: Vec<_> = chain.iter().map(|&it| self.as_gate(it)).collect();
        if (gates.iter()).any(|(gate, watch)| watch.lower && matches!(gate, Gate::Decorator(_))) {
            return None;
        }
        for &gate in &chain {
            if !self.look_at(gate, alarm, world)? {
                return Some(Failure);
            }
        }
        if (gates.iter()).any(|it| {
            matches!(
                it.0,
                Gate::IfLet { .. } | Gate::Take { .. } | Gate::Decorator(_)
            )
        }) {
            return None;
        }
        let status = self.dry_run(self.shape.child(*chain.last()?), alarm, world)?;
        let outcome = if status == Success {
            Outcome::Success
        } else {
            Outcome::Failure
        };
        let is_counted = gates.iter().any(|(gate, _)| match gate {
            Gate::Cooldown { after, .. } | Gate::RunLimit { after, .. } => counts(*after, outcome),
            _ => false,
        });
        (!is_counted).then_some(status)
    }
}

fn lends_dt(on: Option<On>) -> bool {
    on.is_some_and(|on| on.reads_dt)
}

//! `Await`, which is a task whose abort is pending while it cancels, and the `io` of subtrees.

use bt_core::prelude::*;

use super::{Index, ROOT, Tick};
use crate::jobs::{Plan, Polled};
use crate::tree::{Await, Effect, Kind, Loan, Value};
use crate::world::{Call, Event, World};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stage {
    /// Its expression has yet to be evaluated.
    #[default]
    Fresh,
    /// The future is `None` if it was lost with its `run`.
    Awaiting(Option<Plan>),
    Ended(Status),
    /// Aborted in this tick, and yet to start its `cancel`.
    Doomed(Option<Plan>),
    Cancelling(Option<Plan>),
    Cancelled,
    /// A subtree has its `io`.
    Leased,
}

impl Stage {
    /// Whether only a tick is missing for the leaf to go on.
    pub fn has_ended(self) -> bool {
        matches!(self, Self::Ended(_) | Self::Cancelled)
    }
}

impl Tick<'_> {
    pub(super) fn tick_await(&mut self, node: Index) -> Status {
        match self.run(node).stage {
            Stage::Ended(status) => {
                self.run(node).stage = Stage::Fresh;
                status
            }
            // It had lost its future.
            Stage::Cancelled => Status::Failure,
            _ => Status::Running,
        }
    }

    pub(super) fn abort_await(&mut self, node: Index, leaf: Await) -> Abort {
        self.called.push(node);
        let run = self.run(node);
        let future = match run.stage {
            Stage::Doomed(_) | Stage::Cancelling(_) => return Abort::Pending,
            _ if leaf.cancel.is_none() || !run.has_awaited => return Abort::Done,
            Stage::Awaiting(future) => future,
            Stage::Fresh | Stage::Ended(Status::Running) => None,
            _ => return Abort::Done,
        };
        run.stage = Stage::Doomed(future);
        Abort::Pending
    }

    /// Drops the node's future or lease, if it has one.
    pub(super) fn let_go(&mut self, node: Index, world: &mut World) {
        let call = match &mut self.run(node).stage {
            Stage::Awaiting(future) | Stage::Doomed(future) | Stage::Cancelling(future) => {
                future.take().map(|plan| Call::Drop(plan.serial))
            }
            stage @ Stage::Leased => {
                *stage = Stage::Fresh;
                Some(Call::Release)
            }
            _ => None,
        };
        let id = self.shape.node(node).id;
        world
            .events
            .extend(call.map(|call| Event::of_io(id, call, None)));
    }

    /// Starts and polls the futures, and gives whether any has ended.
    pub(super) fn poll_futures(&mut self, now: Duration, world: &mut World) -> bool {
        let mut any = false;
        for node in 0..self.shape.len() {
            match self.shape.kind(node) {
                _ if !self.is_running(node) => {}
                Kind::Await(leaf) => {
                    self.start_future(node, *leaf, now, world);
                    any |= self.poll_future(node, *leaf, now, world);
                }
                Kind::Subtree {
                    io: Some(Loan::Lease(argument)),
                    ..
                } if self.run(node).stage == Stage::Fresh => {
                    let call = Call::Lease(self.value(node, *argument, world));
                    self.log(node, call, Some(self.dt), world);
                    self.run(node).stage = Stage::Leased;
                }
                _ => {}
            }
        }
        any
    }

    fn start_future(&mut self, node: Index, leaf: Await, now: Duration, world: &mut World) {
        let shape = self.shape;
        let is_in_clean_up = (shape.ancestors(node).chain([node])).any(|it| shape.is_clean_up(it));
        let stage = match self.run(node).stage {
            Stage::Awaiting(None) if is_in_clean_up => Stage::Fresh,
            stage => stage,
        };
        self.run(node).stage = match (stage, leaf.cancel) {
            (Stage::Fresh, _) => Stage::Awaiting(Some(self.create(
                node,
                Call::Create,
                leaf.argument,
                now,
                world,
            ))),
            (
                Stage::Doomed(_) | Stage::Awaiting(None) | Stage::Cancelling(None),
                Some(argument),
            ) => {
                self.let_go(node, world);
                Stage::Cancelling(Some(self.create(node, Call::Cancel, argument, now, world)))
            }
            _ => stage,
        };
    }

    fn create(
        &mut self,
        node: Index,
        call: fn(Plan, u32) -> Call,
        argument: Value,
        now: Duration,
        world: &mut World,
    ) -> Plan {
        let shape = self.shape;
        for waiting in shape.ancestors(node).chain([node]) {
            self.run(waiting).has_awaited = true;
        }
        let plan = world.plans.draw(now);
        let call = call(plan, self.value(node, argument, world));
        self.log(node, call, Some(self.dt), world);
        plan
    }

    fn poll_future(&mut self, node: Index, leaf: Await, now: Duration, world: &mut World) -> bool {
        let stage = self.run(node).stage;
        let (Stage::Awaiting(future) | Stage::Cancelling(future)) = stage else {
            return false;
        };
        if let Some(plan) = future {
            if now < plan.ends_at || self.spares(ROOT) {
                return false;
            }
            self.log(node, Call::End(plan.serial), None, world);
            self.let_go(node, world);
        }
        self.run(node).stage = match stage {
            Stage::Awaiting(Some(plan)) if leaf.then.is_some() => {
                let before = self.threat(node, world);
                let status = self.then(node, leaf.then, plan.output, world);
                self.run(node).is_spared =
                    self.threat(node, world) > before && status != Status::Running;
                Stage::Ended(status)
            }
            Stage::Awaiting(future) => Stage::Ended(future.map_or(Status::Failure, |it| it.output)),
            _ => Stage::Cancelled,
        };
        true
    }

    fn then(
        &mut self,
        node: Index,
        then: Option<Effect>,
        output: Status,
        world: &mut World,
    ) -> Status {
        let Some(then) = then else { return output };
        let value = self.effect(node, then, world);
        world.conclude(self.shape.node(node).id, output, value)
    }

    fn log(&self, node: Index, call: Call, dt: Option<Duration>, world: &mut World) {
        world
            .events
            .push(Event::of_io(self.shape.node(node).id, call, dt));
    }

    pub(super) fn tick_plain_await(
        &mut self,
        node: Index,
        argument: Effect,
        then: Option<Effect>,
        world: &mut World,
    ) -> Status {
        let Some(output) = self.run(node).polled.as_mut().and_then(Polled::step) else {
            return Status::Running;
        };
        let status = self.then(node, then, output, world);
        if status == Status::Running {
            self.run(node).polled = Some(Polled::new(self.effect(node, argument, world)));
        }
        status
    }
}

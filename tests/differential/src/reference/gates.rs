//! Gates, their chains, and `abort = self`.

use bt_core::prelude::*;

use super::memory::Then;
use super::timer::Deadline;
use super::{Index, Tick};
use crate::tree::{Endings, Gate, Kind, Lock, Span, Watch};
use crate::world::{Call, World, nonzero};

impl<'a> Tick<'a> {
    pub(super) fn as_gate(&self, node: Index) -> (&'a Gate, Watch) {
        match self.shape.kind(node) {
            Kind::Gate(gate, watch) => (gate, *watch),
            other => unreachable!("{other:?} is no gate"),
        }
    }

    pub(super) fn is_open(&mut self, node: Index, world: &mut World) -> bool {
        match self.as_gate(node).0 {
            Gate::Guard(test) => self.test(node, *test, world),
            Gate::Cooldown {
                lock: Some(lock), ..
            } => self.countdown(node, *lock, world).is_due(),
            Gate::Cooldown { .. } => {
                let lock = self.lock_holder(node);
                let Some(mut deadline) = self.memory(lock).kept_deadline else {
                    return true;
                };
                let open = self.is_due(&mut deadline, world);
                self.memory(lock).kept_deadline = (!open).then_some(deadline);
                open
            }
            Gate::RunLimit { count, .. } => {
                self.memory(node).runs < self.value(node, *count, world)
            }
            Gate::IfLet { value, .. } => nonzero(self.value(node, *value, world)).is_some(),
            Gate::Take { inbox, .. } => {
                let held = &mut self.memory(node).held;
                *held = held.or_else(|| world.shared.inboxes[*inbox].pop_front());
                held.is_some()
            }
            Gate::Decorator(_) => self.probe(node).allows(world),
        }
    }

    /// Among the node and the rest of its chain.
    pub(super) fn first_closed_gate(&mut self, node: Index, world: &mut World) -> Option<Index> {
        self.shape
            .chain(node)
            .into_iter()
            .find(|&gate| !self.is_open(gate, world))
    }

    pub(super) fn gate(&mut self, node: Index, first: bool, world: &mut World) -> Status {
        let (gate, watch) = self.as_gate(node);
        let child = self.shape.child(node);
        if first {
            if watch.own {
                self.start_watching(node, world);
            }
            return match gate {
                Gate::IfLet { .. } | Gate::Take { .. } => self.bind_and_enter(node, world),
                // An `IfLet` needs its value, which a decorator's `enter` may have taken away.
                _ if matches!(self.shape.kind(child), Kind::Gate(Gate::IfLet { .. }, _)) => {
                    self.tick(child, world)
                }
                // The rest of the chain was tested with this gate.
                _ => self.begin(child, world),
            };
        }
        if self.spares(node) {
            return self.tick(child, world);
        }
        if watch.own {
            self.watch_tick(node, world);
            if !self.is_open(node, world) {
                self.memory(node).watcher.shut_out_child = true;
                return self.abort_children(node, node, Then::Return(Status::Failure), world);
            }
        }
        if let Gate::IfLet {
            value,
            restart: true,
            ..
        } = gate
        {
            if self.value(node, *value, world) != self.run(node).variables[0].1 {
                return self.abort_children(node, node, Then::Restart, world);
            }
        }
        if matches!(gate, Gate::Take { restart: true, .. }) && self.is_open(node, world) {
            return self.abort_children(node, node, Then::Restart, world);
        }
        self.tick(child, world)
    }

    /// Reads an `IfLet`'s option or empties a `Take`, and enters the child if that gave a value.
    pub(super) fn bind_and_enter(&mut self, node: Index, world: &mut World) -> Status {
        let (name, option) = match self.as_gate(node).0 {
            Gate::IfLet { name, value, .. } => (name, nonzero(self.value(node, *value, world))),
            Gate::Take { name, .. } => (name, self.memory(node).held.take()),
            other => unreachable!("{other:?} binds nothing"),
        };
        let Some(value) = option else {
            return Status::Failure;
        };
        self.run(node).variables = vec![(*name, value)];
        self.tick(self.shape.child(node), world)
    }

    pub(super) fn exit_gate(
        &mut self,
        node: Index,
        gate: &Gate,
        watch: Watch,
        outcome: Outcome,
        world: &mut World,
    ) {
        // Gates go by how their child's run ended.
        let outcome = if self.memory(node).watcher.shut_out_child {
            Outcome::Aborted
        } else {
            outcome
        };
        if !watch.lower {
            self.stop_watching(node, world);
        }
        match gate {
            Gate::Cooldown {
                span, after, lock, ..
            } if counts(*after, outcome) => {
                self.lock(node, *span, *lock, world);
                self.record_lock(node);
            }
            Gate::RunLimit { after, .. } if counts(*after, outcome) => self.memory(node).runs += 1,
            Gate::Decorator(_) => self.probe(node).note(world, Call::Exit(outcome), None),
            _ => {}
        }
    }

    fn lock(&mut self, cooldown: Index, span: Span, place: Option<Lock>, world: &mut World) {
        if let Some(place) = place {
            let nanos = u64::try_from(self.duration(cooldown, span, world).earliest);
            let time = nanos.map_or(Duration::MAX, Duration::from_nanos);
            let lock = self.countdown(cooldown, place, world);
            *lock = Countdown::new(time.max(lock.remaining()));
        } else {
            let deadline = self.start_timer(cooldown, span, world);
            self.lock_until(cooldown, deadline);
        }
    }

    pub(super) fn countdown<'s>(
        &'s mut self,
        cooldown: Index,
        place: Lock,
        world: &'s mut World,
    ) -> &'s mut Countdown {
        let shape = self.shape;
        match place {
            Lock::World(index) => &mut world.shared.locks[index],
            Lock::Variable => {
                let owner = (shape.ancestors(cooldown))
                    .find(|&above| matches!(shape.kind(above), Kind::LetLock));
                &mut self.run(owner.expect("it is in scope")).lock
            }
        }
    }

    pub(super) fn lock_until(&mut self, cooldown: Index, deadline: Deadline) {
        let lock = &mut self.memory(self.lock_holder(cooldown)).kept_deadline;
        *lock = Some(deadline.or_later(lock.unwrap_or(Deadline::at(0))));
    }

    /// The first cooldown of a tag holds the lock for all.
    pub(super) fn lock_holder(&self, cooldown: Index) -> Index {
        let tag = |node| match self.shape.kind(node) {
            Kind::Gate(Gate::Cooldown { tag, .. }, _) => *tag,
            _ => None,
        };
        let sharer = |wanted| {
            self.shape
                .same_scope(cooldown)
                .find(|&other| tag(other) == Some(wanted))
        };
        tag(cooldown).and_then(sharer).unwrap_or(cooldown)
    }

    pub(super) fn start_watching(&mut self, node: Index, world: &mut World) {
        if matches!(self.as_gate(node).0, Gate::Decorator(_)) && !self.memory(node).watcher.active {
            self.memory(node).watcher.active = true;
            self.probe(node).watch_start(world);
            self.probe(node).watch_tick(world, Duration::ZERO);
        }
    }

    pub(super) fn watch_tick(&mut self, node: Index, world: &mut World) {
        if self.memory(node).watcher.active {
            let dt = self.dt;
            self.probe(node).watch_tick(world, dt);
        }
    }

    pub(super) fn stop_watching(&mut self, node: Index, world: &mut World) {
        if std::mem::take(&mut self.memory(node).watcher).active {
            self.probe(node).watch_stop(world);
        }
    }
}

pub(super) fn counts(after: Option<Endings>, outcome: Outcome) -> bool {
    after.is_none_or(|endings| match outcome {
        Outcome::Success => endings.success,
        Outcome::Failure => endings.failure,
        Outcome::Aborted => endings.abort,
    })
}

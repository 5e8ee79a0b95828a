//! The task that stands for an `Await` in the plain twin of an async tree.

use std::collections::BTreeMap;

use bt_core::prelude::*;

use crate::jobs::{Plan, blend};
use crate::world::{Call, Event, World};

/// What the async tree's futures were to do, and how far its twin has come.
#[derive(Clone, Debug, Default)]
pub struct Agenda {
    /// By the tick that the future followed, and the id of its leaf.
    pub futures: BTreeMap<(usize, u32), Plan>,
    pub cancels: BTreeMap<(usize, u32), Plan>,
    pub tick: usize,
    pub now: Duration,
}

pub struct Errand {
    id: u32,
    then: Option<u32>,
    has_cancel: bool,
    entered_in: usize,
    /// The tick in which its present work began.
    began_in: usize,
}

impl Errand {
    pub fn new(id: u32, then: Option<u32>, has_cancel: bool) -> Self {
        Self {
            id,
            then,
            has_cancel,
            entered_in: 0,
            began_in: 0,
        }
    }

    /// No work ends in the tick that begins it, since a future starts only after that.
    fn output(&self, plans: &BTreeMap<(usize, u32), Plan>, agenda: &Agenda) -> Option<Status> {
        let plan = plans.get(&(self.began_in, self.id))?;
        (self.began_in < agenda.tick && plan.ends_at <= agenda.now).then_some(plan.output)
    }

    fn status(&self, agenda: &Agenda) -> Option<Status> {
        let output = self.output(&agenda.futures, agenda)?;
        Some(self.then.map_or(output, |value| blend(output, value)))
    }
}

impl Task<World> for Errand {
    fn enter(&mut self, world: &mut World) {
        (self.entered_in, self.began_in) = (world.agenda.tick, world.agenda.tick);
        world.append(Event::of_io(self.id, Call::Enter, None));
    }

    fn tick(&mut self, world: &mut World, _: Duration) -> Status {
        let status = self.status(&world.agenda);
        if status == Some(Status::Running) {
            self.began_in = world.agenda.tick;
        }
        status.unwrap_or(Status::Running)
    }

    fn abort(&mut self, world: &mut World) -> Abort {
        let agenda = &world.agenda;
        let has_result = self.status(agenda).is_some_and(|it| it != Status::Running);
        if !self.has_cancel || self.entered_in == agenda.tick || has_result {
            return Abort::Done;
        }
        self.began_in = agenda.tick;
        Abort::Pending
    }

    fn tick_abort(&mut self, world: &mut World, _: Duration) -> Abort {
        match self.output(&world.agenda.cancels, &world.agenda) {
            Some(_) => Abort::Done,
            None => Abort::Pending,
        }
    }

    fn exit(&mut self, world: &mut World, outcome: Outcome) {
        world.append(Event::of_io(self.id, Call::Exit(outcome), None));
    }
}

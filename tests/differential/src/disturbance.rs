//! Runs a framed async tree on time, and aborts it at a chosen instant.

use std::cell::RefCell;

use bt_core::prelude::*;

use crate::compiled::Start;
use crate::executor::{AsyncTree, prepare};
use crate::inside::Note;
use crate::scenario::{Answer, Request, Scenario};
use crate::simulation::{Io, Simulation};
use crate::wakes::{MOST_POLLS, Wakes};
use crate::world::{Event, Journal, World};

/// Many trees never finish, so an undisturbed run is cut after this many moments.
const CALM_MOMENTS: usize = 24;
/// Nor does every abort.
const MOMENTS: usize = 160;
const MILLISECOND: Duration = Duration::from_millis(1);

/// What aborts the tree, and how long after its first tick.
#[derive(Clone, Copy, Debug)]
pub enum Disturbance {
    Gate(Duration),
    TimeLimit(Duration),
    /// `run` is dropped, and `abort` is called.
    Outside(Duration),
}

#[derive(Clone, Debug)]
pub enum Entry {
    /// What follows happened at this time.
    Time(Duration),
    Note(Note),
    Event(Event),
    /// A future was lost with its `run` or `abort`.
    Lost(Event),
    Answer(Answer),
    /// The tree went to sleep with a future that it had not polled.
    Unpolled,
}

pub struct Trial {
    start: Start<dyn AsyncTree>,
    world: World,
    period: Duration,
}

impl Trial {
    pub fn new(start: Start<dyn AsyncTree>, mut scenario: Scenario) -> Self {
        let (period, _) = prepare(&mut scenario);
        Self {
            start,
            world: scenario.world,
            period,
        }
    }

    /// Each kind, at each instant of an undisturbed run and a millisecond either side.
    pub fn disturbances(&self) -> Vec<Disturbance> {
        let mut calm = Course::new(self, self.world.clone());
        calm.drive(Request::Tick, Duration::MAX, CALM_MOMENTS);
        let around = |entry: Entry| match entry {
            Entry::Time(at) => Some([at.saturating_sub(MILLISECOND), at, at + MILLISECOND]),
            _ => None,
        };
        let mut times: Vec<_> = calm.log.into_iter().filter_map(around).flatten().collect();
        times.sort_unstable();
        times.dedup();
        let kinds = [
            Disturbance::Gate,
            Disturbance::TimeLimit,
            Disturbance::Outside,
        ];
        (times.into_iter().flat_map(|at| kinds.map(|kind| kind(at)))).collect()
    }

    /// As it is before the first tick.
    pub fn world(&self, disturbance: Disturbance) -> World {
        let mut world = self.world.clone();
        match disturbance {
            Disturbance::Gate(at) => world.curfew = at,
            Disturbance::TimeLimit(at) => world.time_limit = at,
            Disturbance::Outside(_) => {}
        }
        world
    }

    /// All that happens, in order.
    pub fn play(&self, disturbance: Disturbance) -> Vec<Entry> {
        let mut course = Course::new(self, self.world(disturbance));
        if let Disturbance::Outside(at) = disturbance {
            course.drive(Request::Tick, at, MOMENTS);
            course.drive(Request::Abort, Duration::MAX, MOMENTS);
        } else {
            course.drive(Request::Tick, Duration::MAX, MOMENTS);
        }
        course.log
    }
}

/// A trial under way.
struct Course {
    tree: Box<dyn AsyncTree>,
    world: World,
    period: Duration,
    simulation: Simulation,
    journal: Journal,
    log: Vec<Entry>,
}

impl Course {
    fn new(trial: &Trial, mut world: World) -> Self {
        let journal = Journal::default();
        world.journal = Some(journal.clone());
        Self {
            tree: (trial.start)(),
            period: trial.period,
            simulation: Simulation::new(Duration::ZERO, world.plans.clone(), journal.clone()),
            world,
            journal,
            log: Vec::new(),
        }
    }

    /// Makes one call, and drops it at `end` or when the moments run out.
    fn drive(&mut self, request: Request, end: Duration, moments: usize) {
        let (simulation, journal) = (&self.simulation, &self.journal);
        let log = RefCell::new(&mut self.log);
        let add = |entry: Option<Entry>| {
            let events = journal.take().into_iter().map(Entry::Event);
            log.borrow_mut().extend(events.chain(entry));
        };
        let mut tracer = |event| add(Note::new(event).unframed().map(Entry::Note));
        let (mut io, clock) = (Io::new(simulation.clone()), simulation.clone());
        let world = &mut self.world;
        let mut run = (self.tree).begin(request, world, &mut io, clock, self.period, &mut tracer);
        let wakes = Wakes::new();
        for _ in 0..moments {
            let now = simulation.time();
            add(Some(Entry::Time(now)));
            let record = wakes.poll(&mut run, MOST_POLLS);
            assert!(record.polls < MOST_POLLS, "it spins");
            add(record.answer.map(Entry::Answer));
            add(simulation.has_unpolled_futures().then_some(Entry::Unpolled));
            let next = simulation.next_deadline().unwrap_or(end).min(end);
            if record.answer.is_some() || now == end || next > Duration::from_secs(100_000) {
                break;
            }
            simulation.advance_to(next);
        }
        drop(run);
        let lost = journal.take().into_iter().map(Entry::Lost);
        log.borrow_mut().extend(lost);
    }
}

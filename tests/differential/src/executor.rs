//! Puts a compiled async tree through a scenario, and records each moment.

use std::cell::RefCell;
use std::pin::Pin;

use bt_core::prelude::*;
use fastrand::Rng;

use crate::compiled::Tracer;
use crate::inside::Note;
use crate::moment::{HORIZON, Moment, Record, sort_drops};
use crate::scenario::{Answer, Request, Scenario, Step};
use crate::simulation::{Io, Simulation};
use crate::wakes::{MOST_POLLS, Wakes};
use crate::world::{Journal, World};

const MOMENTS: usize = 120;

pub type Run<'a> = Pin<Box<dyn Future<Output = Answer> + 'a>>;

pub trait AsyncTree {
    /// Calls `abort` if that is the request, and otherwise `run`.
    fn begin<'a>(
        &'a mut self,
        request: Request,
        world: &'a mut World,
        io: &'a mut Io,
        clock: Simulation,
        period: Duration,
        tracer: Tracer<'a>,
    ) -> Run<'a>;
    /// The traced trees are the [framed](crate::tree::is_framed) ones.
    fn is_traced(&self) -> bool;
    fn pass(&mut self, dt: Duration);
}

/// Implements [`AsyncTree`] with or without tracing. Each is slow to compile.
#[macro_export]
macro_rules! impl_async {
    ($tree:ty, plain) => {
        impl_async!($tree, false, run, abort, tracer,);
    };
    ($tree:ty, traced) => {
        impl_async!($tree, true, run_traced, abort_traced, tracer, &mut tracer);
    };
    ($tree:ty, $is_traced:literal, $run:ident, $abort:ident, $tracer:ident, $($last:expr)?) => {
        impl AsyncTree for $tree {
            fn begin<'a>(
                &'a mut self,
                request: Request,
                world: &'a mut World,
                io: &'a mut Io,
                clock: Simulation,
                period: Duration,
                mut $tracer: Tracer<'a>,
            ) -> Run<'a> {
                Box::pin(async move {
                    if request == Request::Abort {
                        self.$abort(world, io, clock, period, $($last)?).await;
                        return Answer::Aborted(Abort::Done);
                    }
                    Answer::Ticked(self.$run(world, io, clock, period, $($last)?).await)
                })
            }

            fn is_traced(&self) -> bool {
                $is_traced
            }

            fn pass(&mut self, dt: Duration) {
                self.elapse(dt);
            }
        }
    };
}

struct Executor {
    rng: Rng,
    simulation: Simulation,
    journal: Journal,
    period: Duration,
    /// In percent of moments.
    dropping: u8,
    lateness: u8,
    records: Vec<(Moment, Record)>,
}

/// Readies a scenario's world for an async tree. Gives a period that suits its timers, and dice.
pub fn prepare(Scenario { world, steps }: &mut Scenario) -> (Duration, Rng) {
    let mut rng = Rng::with_seed(world.roll(u32::MAX).into());
    let fitting = Duration::from_nanos(1)..Duration::from_secs(60);
    let mut dts = steps
        .iter()
        .map(|step| step.dt)
        .filter(|dt| fitting.contains(dt));
    let [period, unit] = [(); 2].map(|()| dts.next().unwrap_or(Duration::from_millis(1)));
    world.plans.unit = if rng.bool() { unit } else { period };
    // How often an `on` is evaluated depends on the polls.
    world.lends_quietly = true;
    // Nothing else changes the inputs while `run` has the world.
    world.temper.meddling = rng.u8(10..70);
    (period, rng)
}

/// Gives the world as it was at the start, and all that the tree then did.
pub fn execute(tree: &mut dyn AsyncTree, mut scenario: Scenario) -> (World, Vec<(Moment, Record)>) {
    let (period, mut rng) = prepare(&mut scenario);
    let Scenario { mut world, steps } = scenario;
    let start = world.clone();

    let journal = Journal::default();
    world.journal = Some(journal.clone());
    let mut executor = Executor {
        simulation: Simulation::new(
            world.plans.unit * rng.u32(..3),
            world.plans.clone(),
            journal.clone(),
        ),
        dropping: rng.u8(..3) * 7,
        lateness: rng.u8(..2) * 25,
        rng,
        journal,
        period,
        records: Vec::new(),
    };
    let mut steps = steps.into_iter().cycle().map(|step| Step {
        request: Request::Elapse,
        dt: step.dt.min(Duration::from_secs(3600)),
        ..step
    });
    let mut aborting = 0;
    while executor.records.len() < MOMENTS {
        let request = if executor.percent(aborting) {
            Request::Abort
        } else {
            Request::Tick
        };
        executor.run(request, tree, &mut world);
        assert!(
            !executor.simulation.has_live_futures(),
            "a future outlived `run`"
        );
        let has_finished = (executor.records.last()).is_some_and(|it| it.1.answer.is_some());
        aborting = if has_finished { 5 } else { 40 };
        for step in steps.by_ref().take(executor.rng.u8(..4).into()) {
            executor.elapse(tree, &mut world, step);
        }
        executor.pass_time();
    }
    (start, executor.records)
}

impl Executor {
    fn percent(&mut self, chance: u8) -> bool {
        self.rng.u8(..100) < chance
    }

    fn elapse(&mut self, tree: &mut dyn AsyncTree, world: &mut World, step: Step) {
        step.prepare(world);
        tree.pass(step.dt);
        let record = Record {
            answer: Some(Answer::Elapsed),
            events: self.journal.take(),
            ..Record::default()
        };
        self.records.push((Moment::Between(step), record));
    }

    /// Lasts until `run` or `abort` has finished or been dropped.
    fn run(&mut self, request: Request, tree: &mut dyn AsyncTree, world: &mut World) {
        let (trace, is_traced) = (RefCell::new(Vec::new()), tree.is_traced());
        let mut tracer = |event| trace.borrow_mut().extend(Note::new(event).unframed());
        let (clock, period) = (self.simulation.clone(), self.period);
        let mut io = Io::new(clock.clone());
        let mut run = Some(tree.begin(request, world, &mut io, clock, period, &mut tracer));
        let wakes = Wakes::new();
        while let Some(future) = &mut run {
            let is_dropped = self.percent(self.dropping) || self.records.len() >= MOMENTS;
            let most = if is_dropped {
                self.rng.u32(..4)
            } else {
                MOST_POLLS
            };
            let mut record = wakes.poll(future, most);
            record.events = self.journal.take();
            record.trace = is_traced.then(|| trace.take());
            if is_dropped || record.answer.is_some() {
                run = None;
                record.drops = self.journal.take();
                sort_drops(&mut record.drops);
            } else {
                record.alarm = Some(self.simulation.alarm().unwrap_or(HORIZON).min(HORIZON));
            }
            let now = self.simulation.time();
            self.records.push((
                Moment::Run {
                    request,
                    now,
                    period,
                    is_dropped,
                },
                record,
            ));
            self.pass_time();
            // A wake-up for no reason must do no harm.
            if self.percent(5) {
                wakes.add();
            }
        }
    }

    /// Mostly goes to the next deadline, but sometimes stops short of it or is late.
    fn pass_time(&mut self) {
        let now = self.simulation.time();
        let next = self.simulation.next_deadline().unwrap_or(HORIZON);
        let some = self.period * self.rng.u32(1..=6) / 2;
        let time = if next > now + Duration::from_secs(100_000) || self.percent(5) {
            next.min(now + some)
        } else if self.percent(self.lateness) {
            next + some
        } else {
            next
        };
        self.simulation.advance_to(time);
    }
}

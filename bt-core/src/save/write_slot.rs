//! Writes the facts of one slot. Generated code picks the method by the slot's type.

use serde::ser::SerializeSeq;

use super::form::Fact;
use super::slot::{Piece, Role};
use super::write::Writer;
use crate::runtime::{Backlog, Bits, Interval, Moment, PauseClock, Stopwatch, Timer};

/// The slot that is being saved, and what the earlier ones of its node have told.
pub struct Saving<'a, 'w, S> {
    pub output: &'a mut Writer<'w, S>,
    pub piece: Piece,
    pub(super) run: &'a mut NodeRun,
}

/// What is known of the run of the node whose memory is being saved.
pub(super) struct NodeRun {
    /// The present, for its timers.
    pub now: Moment,
    pub is_aborting: bool,
    /// Those of a `Parallel`.
    pub held_back: u32,
    pub successes: Option<u32>,
    /// Those of a `Pause`.
    pub is_paused: bool,
    pub clock: Option<PauseClock>,
}

impl NodeRun {
    pub fn new(now: Moment, is_aborting: bool) -> Self {
        Self {
            now,
            is_aborting,
            held_back: 0,
            successes: None,
            is_paused: false,
            clock: None,
        }
    }
}

impl<S: SerializeSeq> Saving<'_, '_, S> {
    pub fn number<N: Copy + Into<u32>>(&mut self, number: &N) -> Result<(), S::Error> {
        let number = (*number).into();
        let fact = match self.piece.role() {
            Role::ResumeAt | Role::Finished => Some(Fact::ResumeAt(number)),
            Role::Runs => Some(Fact::Runs(number)),
            Role::TicksLeft | Role::RoundsLeft => Some(Fact::Left(number)),
            Role::Index => Some(Fact::Index(number)),
            Role::Trigger => (number != 0).then_some(Fact::LocksAtStart),
            Role::Bit => {
                self.run.is_paused = number != 0;
                return self.bit(number != 0);
            }
            Role::Successes => {
                self.run.successes = Some(number);
                None
            }
            Role::Verdict => {
                self.run.held_back = number;
                None
            }
            _ => None,
        };
        fact.map_or(Ok(()), |fact| self.entry(&fact))
    }

    pub fn timer(&mut self, timer: &impl Timer) -> Result<(), S::Error> {
        let fact = match self.piece.role() {
            // Nothing waits for it any more.
            Role::Timer if self.run.is_aborting => return Ok(()),
            Role::Timer | Role::Grace => Fact::Timer(timer.left_at(self.run.now)),
            _ => Fact::Locked(timer.left_at(self.output.now)),
        };
        self.entry(&fact)
    }

    pub fn interval(&mut self, interval: &impl Interval) -> Result<(), S::Error> {
        let now = match (self.piece.is_kept(), self.run.is_aborting) {
            (true, _) => self.output.now,
            (false, false) => self.run.now,
            // Nothing waits for the loop's next round.
            (false, true) => return Ok(()),
        };
        let fact = Fact::of_interval(*interval, now, self.piece.slot.limit);
        self.entry(&fact)
    }

    pub fn since(&mut self, since: &Stopwatch) -> Result<(), S::Error> {
        self.entry(&Fact::Since(since.read(self.run.now)))
    }

    pub fn backlog(&mut self, backlog: &Backlog) -> Result<(), S::Error> {
        self.entry(&Fact::Since(backlog.0))
    }

    /// It has no fact, since the timers below it are saved as the time that they have left.
    pub fn clock(&mut self, clock: &PauseClock) -> Result<(), S::Error> {
        self.run.clock = Some(*clock);
        Ok(())
    }

    pub fn tried<const BYTES: usize>(&mut self, tried: &Bits<BYTES>) -> Result<(), S::Error> {
        let children = self.piece.site.children().enumerate();
        children
            .filter(|(index, _)| tried.get(*index))
            .try_for_each(|(_, child)| self.output.entry(child, &Fact::Tried))
    }

    /// Says whether a value follows, for a `Take`, or for a kept node that the next tick may have to make.
    pub(super) fn option(&mut self, is_some: bool) -> Result<(), S::Error> {
        match self.piece.role() {
            Role::Held => self.bit(is_some),
            _ if is_some => Ok(()),
            _ => self.entry(&Fact::Missing),
        }
    }

    fn entry(&mut self, fact: &Fact) -> Result<(), S::Error> {
        self.output.entry(self.piece.site, fact)
    }

    fn bit(&mut self, is_set: bool) -> Result<(), S::Error> {
        self.entry(if is_set { &Fact::Yes } else { &Fact::No })
    }
}

//! Writes the facts of one slot. Generated code picks the method by the slot's type.

use serde::ser::SerializeSeq;

use super::form::Fact;
use super::shape::Site;
use super::slot::{Piece, Role};
use super::write::Writer;
use crate::runtime::{Backlog, Bits, Interval, Moment, PauseClock, Stopwatch, Timer};

/// The slot that is being saved, and what the earlier ones of its node have told.
pub struct Saving<'a> {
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

impl<S: SerializeSeq> Writer<'_, S> {
    pub fn number<N: Copy + Into<u32>>(
        &mut self,
        at: &mut Saving<'_>,
        number: &N,
    ) -> Result<(), S::Error> {
        let number = (*number).into();
        let fact = match at.piece.role() {
            Role::ResumeAt | Role::Finished => Some(Fact::ResumeAt(number)),
            Role::Runs => Some(Fact::Runs(number)),
            Role::TicksLeft | Role::RoundsLeft => Some(Fact::Left(number)),
            Role::Index => Some(Fact::Index(number)),
            Role::Trigger => (number != 0).then_some(Fact::LocksAtStart),
            Role::Bit => {
                at.run.is_paused = number != 0;
                return self.bit(at.piece.site, number != 0);
            }
            Role::Successes => {
                at.run.successes = Some(number);
                None
            }
            Role::Verdict => {
                at.run.held_back = number;
                None
            }
            _ => None,
        };
        fact.map_or(Ok(()), |fact| self.entry(at.piece.site, &fact))
    }

    pub fn timer(&mut self, at: &mut Saving<'_>, timer: &impl Timer) -> Result<(), S::Error> {
        let fact = match at.piece.role() {
            // Nothing waits for it any more.
            Role::Timer if at.run.is_aborting => return Ok(()),
            Role::Timer | Role::Grace => Fact::Timer(timer.left_at(at.run.now)),
            _ => Fact::Locked(timer.left_at(self.now)),
        };
        self.entry(at.piece.site, &fact)
    }

    pub fn interval(
        &mut self,
        at: &mut Saving<'_>,
        interval: &impl Interval,
    ) -> Result<(), S::Error> {
        let now = match (at.piece.is_kept(), at.run.is_aborting) {
            (true, _) => self.now,
            (false, false) => at.run.now,
            // Nothing waits for the loop's next round.
            (false, true) => return Ok(()),
        };
        let fact = Fact::of_interval(*interval, now, at.piece.slot.limit);
        self.entry(at.piece.site, &fact)
    }

    pub fn since(&mut self, at: &mut Saving<'_>, since: &Stopwatch) -> Result<(), S::Error> {
        self.entry(at.piece.site, &Fact::Since(since.read(at.run.now)))
    }

    pub fn backlog(&mut self, at: &mut Saving<'_>, backlog: &Backlog) -> Result<(), S::Error> {
        self.entry(at.piece.site, &Fact::Since(backlog.0))
    }

    /// It has no fact, since the timers below it are saved as the time that they have left.
    pub fn clock(&mut self, at: &mut Saving<'_>, clock: &PauseClock) -> Result<(), S::Error> {
        at.run.clock = Some(*clock);
        Ok(())
    }

    pub fn tried<const BYTES: usize>(
        &mut self,
        at: &mut Saving<'_>,
        tried: &Bits<BYTES>,
    ) -> Result<(), S::Error> {
        let children = at.piece.site.children().enumerate();
        children
            .filter(|(index, _)| tried.get(*index))
            .try_for_each(|(_, child)| self.entry(child, &Fact::Tried))
    }

    /// Says whether a value follows, for a `Take`, or for a kept node that the next tick may have to make.
    pub(super) fn option(&mut self, piece: Piece, is_some: bool) -> Result<(), S::Error> {
        match piece.role() {
            Role::Held => self.bit(piece.site, is_some),
            _ if is_some => Ok(()),
            _ => self.entry(piece.site, &Fact::Missing),
        }
    }

    fn bit(&mut self, site: Site, is_set: bool) -> Result<(), S::Error> {
        self.entry(site, if is_set { &Fact::Yes } else { &Fact::No })
    }
}

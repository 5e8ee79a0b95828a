//! Gives one slot its value. Generated code picks the method by the slot's type.

use serde::de::SeqAccess;

use super::frame::Frame;
use super::read::Reader;
use super::shape::{Rule, Site};
use super::slot::{Piece, Role};
use crate::runtime::{Backlog, Bits, Instant, Interval, PauseClock, Stopwatch, Timer};

/// The slot that is being loaded.
pub struct Loading<'a> {
    pub piece: Piece,
    /// Its node, if that is running. Kept memory has then been loaded, and is only held against the node.
    pub(super) frame: Option<&'a mut Frame>,
}

impl<'de, A: SeqAccess<'de>> Reader<'_, A> {
    /// Several saved nodes may lead to one count, so those add up.
    pub fn number<N: Copy + Into<u32> + TryFrom<u32>>(
        &mut self,
        at: &mut Loading<'_>,
        number: &mut N,
    ) -> Result<(), A::Error> {
        let new = self.count(at, (*number).into())?;
        *number = N::try_from(new).unwrap_or(*number);
        Ok(())
    }

    fn count(&mut self, at: &mut Loading<'_>, old: u32) -> Result<u32, A::Error> {
        let piece = at.piece;
        let Some(frame) = &mut at.frame else {
            return match piece.role() {
                Role::Runs => self.runs(piece.site, old, piece.most()),
                Role::ResumeAt => self.resume_at(piece.site),
                Role::Finished => self.resume_round(piece.site, piece.most()),
                Role::Bit => self.bit(piece.site).map(u32::from),
                // A trigger is only loaded if it is set.
                _ => Ok(1),
            };
        };
        Ok(match piece.role() {
            Role::ResumeAt => self.resumes(frame, old)?,
            Role::Finished => *frame.finished_rounds.insert(old),
            Role::TicksLeft => self.ticks_left(frame, piece.most())?,
            Role::RoundsLeft => self.rounds_left(frame, piece.most())?,
            Role::Index => self.index(frame)?,
            Role::Successes => frame.successes,
            Role::Failures => frame.failures(),
            Role::Verdict => frame.held_verdict(),
            Role::Bit => {
                let is_set = self.bit(piece.site)?;
                frame.is_paused = is_set && is_pause(piece.site);
                is_set.into()
            }
            // A cooldown that is running has been started.
            _ => 0,
        })
    }

    pub fn timer(&mut self, at: &mut Loading<'_>, timer: &mut impl Timer) -> Result<(), A::Error> {
        let limit = at.piece.slot.limit;
        match (at.piece.role(), &mut at.frame) {
            (_, None) => self.lock(at.piece.site, timer, limit)?,
            (Role::Timer, Some(frame)) => *timer = self.deadline(frame, limit)?,
            (Role::Grace, Some(frame)) => *timer = self.grace(frame, limit)?,
            _ if timer.left(Instant::ZERO) == 0 => {}
            _ => return Err(at.piece.site.impossible("is running, but locked")),
        }
        Ok(())
    }

    /// That of a loop which is being aborted stays blank, since nothing waits for its next round.
    pub fn interval(
        &mut self,
        at: &mut Loading<'_>,
        timer: &mut impl Interval,
    ) -> Result<(), A::Error> {
        if !at.frame.as_ref().is_some_and(|it| it.is_aborted()) {
            *timer = self.phase(at.piece.site, at.piece.slot.limit)?;
        }
        Ok(())
    }

    pub fn since(&mut self, at: &mut Loading<'_>, since: &mut Stopwatch) -> Result<(), A::Error> {
        *since = Stopwatch::start(Instant::ZERO, self.nanos_since(at.piece.site)?);
        Ok(())
    }

    pub fn backlog(&mut self, at: &mut Loading<'_>, backlog: &mut Backlog) -> Result<(), A::Error> {
        *backlog = Backlog(self.nanos_since(at.piece.site)?);
        Ok(())
    }

    /// It stays at zero, as the tree's own does.
    pub fn clock(&mut self, _: &mut Loading<'_>, _: &mut PauseClock) -> Result<(), A::Error> {
        Ok(())
    }

    pub fn tried<const BYTES: usize>(
        &mut self,
        at: &mut Loading<'_>,
        tried: &mut Bits<BYTES>,
    ) -> Result<(), A::Error> {
        *tried = self.tried_children(at.piece.site)?;
        Ok(())
    }

    /// Says whether a value follows, for a `Take` or for a kept node. One that is running must have had its own.
    pub(super) fn option(&mut self, at: &Loading<'_>, is_some: bool) -> Result<bool, A::Error> {
        match &at.frame {
            Some(frame) if frame.is_new || !is_some => {
                Err(frame.site.impossible("is running, but was never entered"))
            }
            Some(_) => Ok(false),
            None if at.piece.role() == Role::Held => self.bit(at.piece.site),
            None => Ok(true),
        }
    }
}

fn is_pause(site: Site) -> bool {
    matches!(site.node().rule, Rule::Pauses) && site.children().any(Site::begins_thread)
}

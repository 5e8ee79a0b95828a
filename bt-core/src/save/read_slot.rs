//! Gives one slot its value. Generated code picks the method by the slot's type.
//!
//! `limit` is the most that the node's literals now allow.

use serde::de::SeqAccess;

use super::form::Fact;
use super::frame::Frame;
use super::read::Reader;
use super::read_run::RunningNode;
use super::shape::Rule;
use super::slot::{Piece, Role};
use crate::runtime::{Backlog, Bits, Instant, Interval, PauseClock, Stopwatch, Timer};

/// The slot that is being loaded.
pub struct Loading<'a, 'p, A> {
    pub input: &'a mut Reader<'p, A>,
    pub piece: Piece,
    /// Its node, if that is running. Kept memory has then been loaded, and is only held against the node.
    pub(super) frame: Option<&'a mut Frame>,
}

impl<'de, A: SeqAccess<'de>> Loading<'_, '_, A> {
    /// Several saved nodes may lead to one count, so those add up.
    pub fn number<N: Copy + Into<u32> + TryFrom<u32>>(
        &mut self,
        number: &mut N,
    ) -> Result<(), A::Error> {
        let new = self.count((*number).into())?;
        *number = N::try_from(new).unwrap_or(*number);
        Ok(())
    }

    fn count(&mut self, old: u32) -> Result<u32, A::Error> {
        let piece = self.piece;
        let Some(frame) = &mut self.frame else {
            return match piece.role() {
                Role::Runs => self.runs(old, piece.most()),
                Role::ResumeAt => self.resume_at(),
                Role::Finished => self.resume_round(piece.most()),
                Role::Bit => self.input.bit(piece.site).map(u32::from),
                // A trigger is only loaded if it is set.
                _ => Ok(1),
            };
        };
        let mut node = RunningNode {
            input: self.input,
            frame,
        };
        Ok(match piece.role() {
            Role::ResumeAt => node.resumes(old)?,
            Role::Finished => *frame.finished_rounds.insert(old),
            Role::TicksLeft => node.ticks_left(piece.most())?,
            Role::RoundsLeft => node.rounds_left(piece.most())?,
            Role::Index => node.index()?,
            Role::Successes => frame.successes,
            Role::Failures => frame.failures(),
            Role::Verdict => frame.held_verdict(),
            Role::Bit => node.bit()?.into(),
            // A cooldown that is running has been started.
            _ => 0,
        })
    }

    pub fn timer(&mut self, timer: &mut impl Timer) -> Result<(), A::Error> {
        let limit = self.piece.slot.limit;
        let Some(frame) = &mut self.frame else {
            return self.lock(timer, limit);
        };
        let mut node = RunningNode {
            input: self.input,
            frame,
        };
        match self.piece.role() {
            Role::Timer => *timer = node.deadline(limit)?,
            Role::Grace => *timer = node.grace(limit)?,
            _ if timer.left(Instant::ZERO) == 0 => {}
            _ => return Err(self.piece.site.impossible("is running, but locked")),
        }
        Ok(())
    }

    /// That of a loop which is being aborted stays blank, since nothing waits for its next round.
    pub fn interval(&mut self, timer: &mut impl Interval) -> Result<(), A::Error> {
        if !self.frame.as_ref().is_some_and(|it| it.is_aborted()) {
            *timer = self.phase(self.piece.slot.limit)?;
        }
        Ok(())
    }

    pub fn since(&mut self, since: &mut Stopwatch) -> Result<(), A::Error> {
        *since = Stopwatch::start(Instant::ZERO, self.nanos_since()?);
        Ok(())
    }

    pub fn backlog(&mut self, backlog: &mut Backlog) -> Result<(), A::Error> {
        *backlog = Backlog(self.nanos_since()?);
        Ok(())
    }

    /// It stays at zero, as the tree's own does.
    pub fn clock(&mut self, _: &mut PauseClock) -> Result<(), A::Error> {
        Ok(())
    }

    pub fn tried<const BYTES: usize>(&mut self, tried: &mut Bits<BYTES>) -> Result<(), A::Error> {
        *tried = self.tried_children()?;
        Ok(())
    }

    /// Says whether a value follows, for a `Take` or for a kept node. One that is running must have had its own.
    pub(super) fn option(&mut self, is_some: bool) -> Result<bool, A::Error> {
        match &self.frame {
            Some(frame) if frame.is_new || !is_some => {
                Err(frame.site.impossible("is running, but was never entered"))
            }
            Some(_) => Ok(false),
            None if self.piece.role() == Role::Held => self.input.bit(self.piece.site),
            None => Ok(true),
        }
    }

    /// It keeps the longer of the two times.
    fn lock(&mut self, lock: &mut impl Timer, limit: u64) -> Result<(), A::Error> {
        let nanos = self.required(("`locked`", Fact::Locked(0)), |fact| match fact {
            Fact::Locked(nanos) => Some(nanos),
            _ => None,
        })?;
        lock.extend(Instant::ZERO, nanos.min(limit));
        Ok(())
    }

    fn runs(&mut self, so_far: u32, limit: u32) -> Result<u32, A::Error> {
        self.required(("`runs`", Fact::Runs(0)), |fact| match fact {
            Fact::Runs(runs) => Some(runs.saturating_add(so_far).min(limit)),
            _ => None,
        })
    }

    fn resume_round(&mut self, limit: u32) -> Result<u32, A::Error> {
        self.required(("`resume_at`", Fact::ResumeAt(0)), |fact| {
            fact.resume_at(limit)
        })
    }

    fn resume_at(&mut self) -> Result<u32, A::Error> {
        let site = self.piece.site;
        let index = self.resume_round(u32::MAX)?;
        match site.child(index) {
            Some(_) => Ok(index),
            // Format 2 knew only the position.
            None if self.input.is_giving => Ok(site.children().skip(1).fold(0, |n, _| n + 1)),
            None => Err(site.impossible(format_args!("has no child {index} to resume at"))),
        }
    }

    fn phase<T: Interval>(&mut self, limit: u64) -> Result<T, A::Error> {
        self.required(("`due`, `due_in` or `late`", Fact::Due), |fact| {
            fact.interval(limit)
        })
    }

    fn nanos_since(&mut self) -> Result<u64, A::Error> {
        self.required(("`since`", Fact::Since(0)), |fact| match fact {
            Fact::Since(nanos) => Some(nanos),
            _ => None,
        })
    }

    fn tried_children<const BYTES: usize>(&mut self) -> Result<Bits<BYTES>, A::Error> {
        let site = self.piece.site;
        let mut tried = Bits::EMPTY;
        for (index, child) in site.children().enumerate() {
            let was_tried = self.input.patched()?.map(|it| it.was_tried(child));
            tried.set(
                index,
                was_tried.map_or_else(|| self.input.flag(child, Fact::Tried), Ok)?,
            );
        }
        let Some(child) = self.input.next_child(site)? else {
            return Ok(tried);
        };
        let index = site.position_of(child) as usize;
        // A child that has lost to a higher score counts as untried while it is being aborted.
        let interrupts = matches!(site.node().rule, Rule::Interrupts);
        if self.input.patch.is_some()
            && !(interrupts && matches!(self.input.peek()?, Some((_, Fact::Aborting))))
        {
            tried.set(index, true);
        }
        if !tried.get(index) && !interrupts {
            return Err(child.impossible("is not among the `tried` children, in their order"));
        }
        Ok(tried)
    }

    #[inline]
    fn required<T>(
        &mut self,
        wanted: (&str, Fact),
        accept: impl Fn(Fact) -> Option<T>,
    ) -> Result<T, A::Error> {
        self.input.required(self.piece.site, wanted, accept)
    }
}

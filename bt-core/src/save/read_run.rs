//! Reads the facts of a running node. `limit` is the most that its literals now allow.

use serde::de::SeqAccess;

use super::form::Fact;
use super::frame::Frame;
use super::notes::read_notes;
use super::read::Reader;
use super::shape::Rule;
use super::site::Site;
use crate::runtime::{Instant, Notes, Timer};

pub(super) struct RunningNode<'a, 'p, A> {
    pub input: &'a mut Reader<'p, A>,
    pub frame: &'a mut Frame,
}

impl<'de, A: SeqAccess<'de>> RunningNode<'_, '_, A> {
    /// A node that is being aborted has none, since nothing waits for it any more.
    pub(super) fn deadline<T: Timer>(&mut self, limit: u64) -> Result<T, A::Error> {
        if self.frame.is_aborted() {
            return Ok(T::DUE);
        }
        let nanos = self.time_left(u64::MAX)?;
        if nanos > 0 {
            // A `TimeLimit` aborts its child only once it is due.
            self.frame.interrupts = Some(false);
        }
        Ok(T::start(Instant::ZERO, nanos.min(limit)))
    }

    pub(super) fn grace<T: Timer>(&mut self, limit: u64) -> Result<T, A::Error> {
        let nanos = self.time_left(if self.frame.is_aborted() { limit } else { 0 })?;
        Ok(T::start(Instant::ZERO, nanos.min(limit)))
    }

    fn time_left(&mut self, fresh: u64) -> Result<u64, A::Error> {
        self.required(("`timer`", Fact::Timer(fresh)), |fact| match fact {
            Fact::Timer(nanos) => Some(nanos),
            _ => None,
        })
    }

    pub(super) fn ticks_left(&mut self, limit: u32) -> Result<u32, A::Error> {
        // A count that is an expression cannot be had here.
        let fresh = Fact::Left(if limit == u32::MAX { 1 } else { limit });
        self.required(("`left`", fresh), |fact| match fact {
            Fact::Left(left) => Some(left.min(limit)),
            _ => None,
        })
    }

    /// They include the round that is running or about to, even if the literal is now zero.
    /// With `resume`, the loop knows how many it has finished.
    pub(super) fn rounds_left(&mut self, limit: u32) -> Result<u32, A::Error> {
        let has_counted = self
            .input
            .patch
            .as_ref()
            .is_none_or(|patch| self.frame.saved.is_some_and(|it| patch.kept_any(it)));
        match (self.ticks_left(limit.max(1))?, self.frame.finished_rounds) {
            (0, _) => Err(self.frame.site.impossible("is running with no round left")),
            (_, Some(finished)) if has_counted && limit != u32::MAX => {
                Ok(limit.saturating_sub(finished).max(1))
            }
            (left, _) => Ok(left),
        }
    }

    pub(super) fn index(&mut self) -> Result<u32, A::Error> {
        let site = self.frame.site;
        let index = self.required(("`index`", Fact::Index(0)), |fact| match fact {
            Fact::Index(index) => Some(index),
            _ => None,
        })?;
        if index == 0 && self.input.is_pausing(self.frame)? {
            return Err(site.impossible("is between rounds before its first"));
        }
        Ok(index)
    }

    /// That of a `Pause` says whether it has paused its child.
    pub(super) fn bit(&mut self) -> Result<bool, A::Error> {
        let site = self.frame.site;
        let is_set = self.input.bit(site)?;
        let is_pause =
            matches!(site.node().rule, Rule::Pauses) && site.children().any(Site::begins_thread);
        self.frame.is_paused = is_set && is_pause;
        Ok(is_set)
    }

    /// Reads what a node is going to do, and what it has noted of its children.
    pub(super) fn plan(
        &mut self,
        flags: &mut [u8],
        below: &mut impl Notes,
    ) -> Result<(), A::Error> {
        match self.frame.site.node().rule {
            Rule::Restarts => self.restart(),
            Rule::Composite => self.verdict(),
            Rule::Parallel { .. } => self.progress(),
            Rule::Selector => read_notes(self.input, self.frame, flags, below),
            _ => Ok(()),
        }
    }

    fn restart(&mut self) -> Result<(), A::Error> {
        let restarts = self
            .input
            .unless_aborted(self.frame, |fact| (fact == Fact::Restart).then_some(true))?;
        (self.frame.interrupts, self.frame.plan) = (restarts, restarts.is_some().into());
        Ok(())
    }

    fn verdict(&mut self) -> Result<(), A::Error> {
        self.frame.verdict = self.input.unless_aborted(self.frame, |fact| match fact {
            Fact::Verdict(verdict) => Some(verdict),
            _ => None,
        })?;
        let waits = matches!(
            self.frame.site.node().rule,
            Rule::Parallel { wait_all: true, .. }
        );
        if self.frame.verdict.is_some() && !waits {
            self.frame.interrupts = Some(true);
        }
        Ok(())
    }

    /// How far a `Parallel` has got.
    fn progress(&mut self) -> Result<(), A::Error> {
        self.verdict()?;
        if self.frame.verdict.is_none() && !self.frame.is_aborted() {
            let wanted = ("`successes` or `verdict`", Fact::Successes(0));
            self.frame.successes = self.required(wanted, |fact| match fact {
                Fact::Successes(successes) => Some(successes),
                _ => None,
            })?;
        }
        Ok(())
    }

    /// Checks a running `Sequence(resume)` against its kept memory, and gives the child that runs.
    pub(super) fn resumes(&mut self, index: u32) -> Result<u32, A::Error> {
        let site = self.frame.site;
        let running = self
            .input
            .next_child(site)?
            .map_or(index, |it| site.position_of(it));
        if running != index && self.input.patch.is_none() {
            return Err(site.impossible("runs another child than its `resume_at`"));
        }
        Ok(running)
    }

    #[inline]
    fn required<T>(
        &mut self,
        wanted: (&str, Fact),
        accept: impl Fn(Fact) -> Option<T>,
    ) -> Result<T, A::Error> {
        self.input.required(self.frame.site, wanted, accept)
    }
}

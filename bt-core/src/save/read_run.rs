//! Reads the facts of a running node. `limit` is the most that its literals now allow.

use serde::de::SeqAccess;

use super::form::Fact;
use super::frame::Frame;
use super::read::Reader;
use super::shape::{Rule, Site};
use crate::runtime::{Bits, Instant, Notes, Timer};

impl<'de, A: SeqAccess<'de>> Reader<'_, A> {
    /// A node that is being aborted has none, since nothing waits for it any more.
    pub(super) fn deadline<T: Timer>(
        &mut self,
        frame: &mut Frame,
        limit: u64,
    ) -> Result<T, A::Error> {
        if frame.is_aborted() {
            return Ok(T::DUE);
        }
        let nanos = self.time_left(frame, u64::MAX)?;
        if nanos > 0 {
            // A `TimeLimit` aborts its child only once it is due.
            frame.interrupts = Some(false);
        }
        Ok(T::start(Instant::ZERO, nanos.min(limit)))
    }

    pub(super) fn grace<T: Timer>(&mut self, frame: &Frame, limit: u64) -> Result<T, A::Error> {
        let nanos = self.time_left(frame, if frame.is_aborted() { limit } else { 0 })?;
        Ok(T::start(Instant::ZERO, nanos.min(limit)))
    }

    fn time_left(&mut self, frame: &Frame, fresh: u64) -> Result<u64, A::Error> {
        self.required(
            frame.site,
            ("`timer`", Fact::Timer(fresh)),
            |fact| match fact {
                Fact::Timer(nanos) => Some(nanos),
                _ => None,
            },
        )
    }

    pub(super) fn nanos_since(&mut self, site: Site) -> Result<u64, A::Error> {
        self.required(site, ("`since`", Fact::Since(0)), |fact| match fact {
            Fact::Since(nanos) => Some(nanos),
            _ => None,
        })
    }

    pub(super) fn ticks_left(&mut self, frame: &Frame, limit: u32) -> Result<u32, A::Error> {
        // A count that is an expression cannot be had here.
        let fresh = Fact::Left(if limit == u32::MAX { 1 } else { limit });
        self.required(frame.site, ("`left`", fresh), |fact| match fact {
            Fact::Left(left) => Some(left.min(limit)),
            _ => None,
        })
    }

    /// They include the round that is running or about to, even if the literal is now zero.
    /// With `resume`, the loop knows how many it has finished.
    pub(super) fn rounds_left(&mut self, frame: &Frame, limit: u32) -> Result<u32, A::Error> {
        let has_counted = self
            .patch
            .as_ref()
            .is_none_or(|patch| frame.saved.is_some_and(|it| patch.kept_any(it)));
        match (self.ticks_left(frame, limit.max(1))?, frame.finished_rounds) {
            (0, _) => Err(frame.site.impossible("is running with no round left")),
            (_, Some(finished)) if has_counted && limit != u32::MAX => {
                Ok(limit.saturating_sub(finished).max(1))
            }
            (left, _) => Ok(left),
        }
    }

    pub(super) fn index(&mut self, frame: &Frame) -> Result<u32, A::Error> {
        let index = self.required(frame.site, ("`index`", Fact::Index(0)), |fact| match fact {
            Fact::Index(index) => Some(index),
            _ => None,
        })?;
        if index == 0 && self.is_pausing(frame)? {
            return Err(frame.site.impossible("is between rounds before its first"));
        }
        Ok(index)
    }

    pub(super) fn tried_children<const BYTES: usize>(
        &mut self,
        site: Site,
    ) -> Result<Bits<BYTES>, A::Error> {
        let mut tried = Bits::EMPTY;
        for (index, child) in site.children().enumerate() {
            let was_tried = self.patched()?.map(|it| it.was_tried(child));
            tried.set(
                index,
                was_tried.map_or_else(|| self.flag(child, Fact::Tried), Ok)?,
            );
        }
        let Some(child) = self.next_child(site)? else {
            return Ok(tried);
        };
        let index = site.position_of(child) as usize;
        // A child that has lost to a higher score counts as untried while it is being aborted.
        let interrupts = matches!(site.node().rule, Rule::Interrupts);
        if self.patch.is_some()
            && !(interrupts && matches!(self.peek()?, Some((_, Fact::Aborting))))
        {
            tried.set(index, true);
        }
        if !tried.get(index) && !interrupts {
            return Err(child.impossible("is not among the `tried` children, in their order"));
        }
        Ok(tried)
    }

    pub(super) fn flag(&mut self, site: Site, wanted: Fact) -> Result<bool, A::Error> {
        let found = self.optional(site, |fact| (fact == wanted).then_some(()))?;
        Ok(found.is_some())
    }

    /// An abort from above makes a node forget what it was going to do, so it then has no such fact.
    pub(super) fn unless_aborted<T>(
        &mut self,
        frame: &Frame,
        accept: impl Fn(Fact) -> Option<T>,
    ) -> Result<Option<T>, A::Error> {
        self.optional(frame.site, |fact| {
            accept(fact).filter(|_| !frame.is_aborted())
        })
    }

    /// Reads what a node is going to do, and what it has noted of its children.
    pub(super) fn plan(
        &mut self,
        frame: &mut Frame,
        flags: &mut [u8],
        below: &mut impl Notes,
    ) -> Result<(), A::Error> {
        match frame.site.node().rule {
            Rule::Restarts => self.restart(frame),
            Rule::Composite => self.verdict(frame),
            Rule::Parallel { .. } => self.progress(frame),
            Rule::Selector => self.notes(frame, flags, below),
            _ => Ok(()),
        }
    }

    fn restart(&mut self, frame: &mut Frame) -> Result<(), A::Error> {
        let restarts =
            self.unless_aborted(frame, |fact| (fact == Fact::Restart).then_some(true))?;
        (frame.interrupts, frame.plan) = (restarts, restarts.is_some().into());
        Ok(())
    }

    fn verdict(&mut self, frame: &mut Frame) -> Result<(), A::Error> {
        frame.verdict = self.unless_aborted(frame, |fact| match fact {
            Fact::Verdict(verdict) => Some(verdict),
            _ => None,
        })?;
        let waits = matches!(
            frame.site.node().rule,
            Rule::Parallel { wait_all: true, .. }
        );
        if frame.verdict.is_some() && !waits {
            frame.interrupts = Some(true);
        }
        Ok(())
    }

    /// How far a `Parallel` has got.
    fn progress(&mut self, frame: &mut Frame) -> Result<(), A::Error> {
        self.verdict(frame)?;
        if frame.verdict.is_none() && !frame.is_aborted() {
            let wanted = ("`successes` or `verdict`", Fact::Successes(0));
            frame.successes = self.required(frame.site, wanted, |fact| match fact {
                Fact::Successes(successes) => Some(successes),
                _ => None,
            })?;
        }
        Ok(())
    }

    /// Checks a running `Sequence(resume)` against its kept memory, and gives the child that runs.
    pub(super) fn resumes(&mut self, frame: &Frame, index: u32) -> Result<u32, A::Error> {
        let running = self
            .next_child(frame.site)?
            .map_or(index, |it| frame.site.position_of(it));
        if running != index && self.patch.is_none() {
            return Err(frame
                .site
                .impossible("runs another child than its `resume_at`"));
        }
        Ok(running)
    }
}

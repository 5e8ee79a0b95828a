//! Writes a tree's memory in the order of the form: all that it keeps, and then its running nodes from the root down.

use serde::ser::SerializeSeq;

use super::form::{Fact, Verdict};
use super::saved::Saved;
use super::shape::{ABOVE, Rule, Site};
use super::slot::values_first;
use super::write::Writer;
use super::write_slot::{NodeRun, Saving};
use crate::runtime::{Moment, Notes, Start};

/// The leaf of a thread that is not running.
const IDLE: u16 = u16::MAX;

impl<S: SerializeSeq> Writer<'_, S> {
    pub(super) fn kept<T: Saved>(&mut self, root: Site, kept: &T::Kept) -> Result<(), S::Error> {
        let start = T::start(kept);
        if root.shape.tables.is_unstarted_at_first {
            let fact = match start {
                Start::Unstarted => Fact::Unstarted,
                Start::Carried => Fact::Carried,
                Start::Started => Fact::Started,
            };
            self.entry(root, &fact)?;
        }
        let run = &mut NodeRun::new(self.now, false);
        for piece in root.pieces_below() {
            if piece.slot.owner.is_none() && start != Start::Unstarted {
                T::save_slot(self, &mut Saving { piece, run }, kept, None)?;
            }
        }
        Ok(())
    }

    /// `flags` and `below` are the tree's notes of heads.
    pub fn run<T: Saved>(
        &mut self,
        (root, now): (Site, Moment),
        kept: &T::Kept,
        run: &T::Run,
        flags: &[u8],
        below: impl Notes,
    ) -> Result<(), S::Error> {
        let mut walk = Walk::<T, _> {
            kept,
            run,
            flags,
            below,
        };
        walk.thread(self, root, now)
    }

    /// What a node that is waiting for an abort of its own will do then.
    fn plan(&mut self, site: Site, plan: Option<u32>) -> Result<(), S::Error> {
        match (site.node().rule, plan) {
            (Rule::Restarts, Some(1..)) => self.entry(site, &Fact::Restart),
            (Rule::Composite, Some(plan)) => self.verdict(site, plan),
            _ => Ok(()),
        }
    }

    fn verdict(&mut self, site: Site, index: u32) -> Result<(), S::Error> {
        let verdict = match index {
            0 => Verdict::Success,
            _ => Verdict::Failure,
        };
        self.entry(site, &Fact::Verdict(verdict))
    }
}

struct Walk<'a, T: Saved, N> {
    kept: &'a T::Kept,
    run: &'a T::Run,
    flags: &'a [u8],
    below: N,
}

/// Where a thread is suspended.
#[derive(Clone, Copy)]
struct Thread {
    leaf: u16,
    /// That of its pending abort, or zero.
    reason: u32,
    /// The present, for the timers in its run memory.
    now: Moment,
}

impl<T: Saved, N: Notes> Walk<'_, T, N> {
    fn thread<S: SerializeSeq>(
        &mut self,
        output: &mut Writer<'_, S>,
        top: Site,
        now: Moment,
    ) -> Result<(), S::Error> {
        match T::thread(self.run, top.id) {
            (IDLE, _) => Ok(()),
            (leaf, reason) => {
                let thread = Thread { leaf, reason, now };
                self.node(output, top, thread, reason == ABOVE)
            }
        }
    }

    /// The node's facts, the child in its own thread, and then its other threads.
    fn node<S: SerializeSeq>(
        &mut self,
        output: &mut Writer<'_, S>,
        site: Site,
        thread: Thread,
        is_aborting: bool,
    ) -> Result<(), S::Error> {
        let activity = if is_aborting {
            Fact::Aborting
        } else {
            Fact::Running
        };
        output.entry(site, &activity)?;
        let plan = site.node().run.plan(thread.reason);
        let below = self.facts(output, site, thread, is_aborting)?;
        let mut children = site.children().take_while(|it| it.id <= thread.leaf);
        if let Some(child) = children.find(|it| it.contains(thread.leaf)) {
            if let Rule::Selector = site.node().rule {
                output.notes(site, child.id, plan, self.flags, &mut self.below)?;
            }
            self.node(output, child, thread, is_aborting || plan.is_some())?;
        }
        for child in site.children().filter(|it| it.begins_thread()) {
            self.thread(output, child, below)?;
        }
        Ok(())
    }

    /// Gives the present of the node's other threads.
    fn facts<S: SerializeSeq>(
        &self,
        output: &mut Writer<'_, S>,
        site: Site,
        thread: Thread,
        is_aborting: bool,
    ) -> Result<Moment, S::Error> {
        let run = &mut NodeRun::new(thread.now, is_aborting);
        let mut save = |piece| {
            T::save_slot(
                output,
                &mut Saving { piece, run },
                self.kept,
                Some(self.run),
            )
        };
        if site.is_scope() {
            let held = site.pieces_below();
            values_first(held.filter(|it| it.slot.owner == Some(site.id))).try_for_each(save)?;
        } else if !site.node().run.closes_early || thread.leaf == site.id {
            for piece in site.pieces().filter(|it| !it.is_kept()) {
                save(piece)?;
            }
        }
        let plan = site.node().run.plan(thread.reason);
        match (site.node().rule, plan.or(run.held_back.checked_sub(1))) {
            (Rule::Parallel { .. }, _) if is_aborting => {}
            (Rule::Parallel { .. }, Some(verdict)) => output.verdict(site, verdict)?,
            // It has no tally of successes if one decides it, or if one failure does.
            (Rule::Parallel { succeed: 1, .. }, None) => output.entry(site, &Fact::Successes(0))?,
            (Rule::Parallel { .. }, None) => {
                let successes = run.successes.unwrap_or_else(|| self.finished(site, thread));
                output.entry(site, &Fact::Successes(successes))?;
            }
            _ => output.plan(site, plan)?,
        }
        Ok((run.clock).map_or(thread.now, |it| it.moment(thread.now, run.is_paused)))
    }

    /// How many of a node's children are not running.
    fn finished(&self, site: Site, thread: Thread) -> u32 {
        let is_running = |child: Site| {
            child.contains(thread.leaf)
                || child.begins_thread() && T::thread(self.run, child.id).0 != IDLE
        };
        let children = site.children();
        children.fold(0, |count, child| count + u32::from(!is_running(child)))
    }
}

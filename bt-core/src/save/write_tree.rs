//! Writes a tree's memory in the order of the form: all that it keeps, and then its running nodes from the root down.

use serde::ser::SerializeSeq;

use super::form::{Fact, Verdict};
use super::notes::write_notes;
use super::saved::Saved;
use super::shape::{ABOVE, Rule};
use super::site::Site;
use super::slot::values_first;
use super::write::Writer;
use super::write_slot::{NodeRun, Saving};
use crate::runtime::{Moment, Notes, Start};

/// The leaf of a thread that is not running.
const IDLE: u16 = u16::MAX;

pub(super) fn write_kept<T: Saved, S: SerializeSeq>(
    output: &mut Writer<'_, S>,
    root: Site,
    kept: &T::Kept,
) -> Result<(), S::Error> {
    let start = T::start(kept);
    if root.shape.tables.is_unstarted_at_first {
        let fact = match start {
            Start::Unstarted => Fact::Unstarted,
            Start::Carried => Fact::Carried,
            Start::Started => Fact::Started,
        };
        output.entry(root, &fact)?;
    }
    if start == Start::Unstarted {
        return Ok(());
    }
    let run = &mut NodeRun::new(output.now, false);
    for piece in root.pieces_below().filter(|it| it.slot.owner.is_none()) {
        T::save_slot(&mut Saving { output, piece, run }, kept, None)?;
    }
    Ok(())
}

/// `flags` and `below` are the tree's notes of heads.
pub fn write_run<T: Saved, S: SerializeSeq>(
    output: &mut Writer<'_, S>,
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
    walk.thread(output, root, now)
}

fn verdict<S: SerializeSeq>(
    output: &mut Writer<'_, S>,
    site: Site,
    index: u32,
) -> Result<(), S::Error> {
    let verdict = match index {
        0 => Verdict::Success,
        _ => Verdict::Failure,
    };
    output.entry(site, &Fact::Verdict(verdict))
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
        let below = self.facts(output, site, thread, is_aborting)?;
        let mut children = site.children().take_while(|it| it.id <= thread.leaf);
        if let Some(child) = children.find(|it| it.contains(thread.leaf)) {
            let plan = site.node().run.plan(thread.reason);
            if let Rule::Selector = site.node().rule {
                write_notes(output, site, child.id, plan, self.flags, &mut self.below)?;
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
            let at = &mut Saving { output, piece, run };
            T::save_slot(at, self.kept, Some(self.run))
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
            (Rule::Parallel { .. } | Rule::Composite, Some(index)) => verdict(output, site, index)?,
            // It has no tally of successes if one decides it, or if one failure does.
            (Rule::Parallel { succeed: 1, .. }, None) => output.entry(site, &Fact::Successes(0))?,
            (Rule::Parallel { .. }, None) => {
                let successes = run.successes.unwrap_or_else(|| self.finished(site, thread));
                output.entry(site, &Fact::Successes(successes))?;
            }
            (Rule::Restarts, Some(1..)) => output.entry(site, &Fact::Restart)?,
            _ => {}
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

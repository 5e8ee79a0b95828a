//! Turns what generated code finds in a tree's fields into entries.

use serde::Serialize;
use serde::ser::SerializeSeq;

use super::form::{Fact, Stored, Verdict};
use super::frame::{Cause, FIRST_INTENT};
use super::shape::{Rule, Site, Watcher};
use crate::Status;
use crate::runtime::{Bits, FOREVER, Interval, Lag, Stopwatch, Timer};

pub struct Writer<'a, S> {
    /// `None` to only count.
    pub(super) list: Option<&'a mut S>,
    pub(super) count: usize,
}

/// The time that has passed but that a node's timers have not seen, because a parent skipped it.
/// They are saved as if they had.
#[derive(Clone, Copy)]
pub struct Owed(u64);

impl Owed {
    pub(super) const NONE: Self = Self(0);

    pub fn and<const TIMED: usize>(self, lag: &Lag<TIMED>) -> Self {
        let more = lag.owed.first().map_or(0, |owed| owed.0);
        Self(self.0.saturating_add(more))
    }
}

/// The running nodes of one region: a line from its top down to the place that it is in.
#[derive(Clone, Copy)]
pub struct Path {
    top: Site,
    abort: Option<Cause>,
}

impl Path {
    /// `intents` has, for each of the region's own intents, the node that it belongs to.
    pub fn new(top: Site, intent: usize, intents: &[u16]) -> Self {
        let abort = (intent != 0).then(|| {
            let own = intent.checked_sub(FIRST_INTENT);
            let own = own.and_then(|index| intents.get(..=index)?.split_last());
            own.map_or(Cause::OUTSIDE, |(&by, earlier)| Cause {
                by: Some(by),
                back_to: earlier.iter().fold(0, |n, &id| n + u32::from(id == by)),
            })
        });
        Self { top, abort }
    }

    pub fn is_aborting(self, id: u16) -> bool {
        self.abort
            .is_some_and(|cause| cause.by.is_none_or(|by| by < id))
    }
}

impl<S: SerializeSeq> Writer<'_, S> {
    fn entry(&mut self, site: Site, fact: &impl Serialize) -> Result<(), S::Error> {
        self.count += 1;
        let list = self.list.as_mut();
        list.map_or(Ok(()), |list| {
            list.serialize_element(&(site.number(), fact))
        })
    }

    pub(super) fn value<T: Serialize>(&mut self, site: Site, value: &T) -> Result<(), S::Error> {
        self.entry(site, &Stored::Value(value))
    }

    pub fn started(&mut self, root: Site, started: bool) -> Result<(), S::Error> {
        let fact = if started {
            Fact::Started
        } else {
            Fact::Unstarted
        };
        self.entry(root, &fact)
    }

    pub fn locked(&mut self, site: Site, lock: impl Timer) -> Result<(), S::Error> {
        self.entry(site, &Fact::Locked(lock.nanos()))
    }

    pub fn runs(&mut self, site: Site, runs: impl Into<u32>) -> Result<(), S::Error> {
        self.entry(site, &Fact::Runs(runs.into()))
    }

    pub fn resume_at(&mut self, site: Site, index: impl Into<u32>) -> Result<(), S::Error> {
        self.entry(site, &Fact::ResumeAt(index.into()))
    }

    pub fn interval(&mut self, site: Site, interval: impl Interval) -> Result<(), S::Error> {
        let fact = match (interval.until_due(), interval.lateness()) {
            (0, FOREVER) => Fact::Due,
            (0, lateness) => Fact::Late(lateness),
            (until_due, _) => Fact::DueIn(until_due),
        };
        self.entry(site, &fact)
    }

    /// Writes the nodes of a path down to this one, and gives its site.
    pub fn reach<const BYTES: usize>(
        &mut self,
        path: Path,
        id: u16,
        watch: &Bits<BYTES>,
    ) -> Result<Site, S::Error> {
        self.ancestors(path, id, watch)?;
        let site = path.top.at(id);
        let fact = if path.is_aborting(id) {
            Fact::Aborting
        } else {
            Fact::Running
        };
        self.entry(site, &fact)?;
        Ok(site)
    }

    /// Writes the nodes of a path that are above this one.
    pub fn ancestors<const BYTES: usize>(
        &mut self,
        path: Path,
        id: u16,
        watch: &Bits<BYTES>,
    ) -> Result<(), S::Error> {
        let parent = path.top.at(id).node().parent;
        if id == 0 || parent < path.top.id {
            return Ok(());
        }
        let site = self.reach(path, parent, watch)?;
        let Rule::Selector(watchers) = site.node().rule else {
            return Ok(());
        };
        let cause = path.abort.filter(|cause| cause.by == Some(parent));
        if let Some(cause) = cause {
            self.entry(site, &Fact::BackTo(cause.back_to))?;
        }
        let target = cause.and_then(|cause| site.child(cause.back_to));
        let heads = watchers.chunk_by(|a, b| a.head == b.head);
        for gates in heads.take_while(|gates| gates[0].head < id) {
            // A gate has no bit if it is only ever noted as open while the selector goes back to it.
            let is_target = target.is_some_and(|target| target.id == gates[0].head);
            let is_open = |gate: &&Watcher| {
                gate.noted_bit
                    .map_or(is_target, |bit| watch.get(bit.into()))
            };
            let open = gates.iter().take_while(is_open).fold(0, |n, _| n + 1);
            if open > 0 {
                self.entry(site.at(gates[0].head), &Fact::Open(open))?;
            }
        }
        Ok(())
    }

    pub fn timer(&mut self, site: Site, timer: impl Timer, owed: Owed) -> Result<(), S::Error> {
        let left = match timer.nanos() {
            FOREVER => FOREVER,
            left => left.saturating_sub(owed.0),
        };
        self.entry(site, &Fact::Timer(left))
    }

    pub fn since(&mut self, site: Site, since: Stopwatch, owed: Owed) -> Result<(), S::Error> {
        self.entry(site, &Fact::Since(owed.0.saturating_add(since.0)))
    }

    pub fn left(&mut self, site: Site, left: impl Into<u32>) -> Result<(), S::Error> {
        self.entry(site, &Fact::Left(left.into()))
    }

    pub fn index(&mut self, site: Site, index: impl Into<u32>) -> Result<(), S::Error> {
        self.entry(site, &Fact::Index(index.into()))
    }

    pub fn tried<const BYTES: usize>(
        &mut self,
        site: Site,
        tried: Bits<BYTES>,
    ) -> Result<(), S::Error> {
        let children = site.children().enumerate();
        children
            .filter(|(index, _)| tried.get(*index))
            .try_for_each(|(_, child)| self.entry(child, &Fact::Tried))
    }

    pub fn restart(&mut self, site: Site, restarts: bool) -> Result<(), S::Error> {
        if restarts {
            self.entry(site, &Fact::Restart)?;
        }
        Ok(())
    }

    pub fn verdict(&mut self, site: Site, verdict: Option<Status>) -> Result<(), S::Error> {
        match verdict {
            Some(Status::Success) => self.entry(site, &Fact::Verdict(Verdict::Success)),
            Some(Status::Failure) => self.entry(site, &Fact::Verdict(Verdict::Failure)),
            Some(Status::Running) | None => Ok(()),
        }
    }

    /// How far a `Parallel` has got. `successes` is its tally, unless all that finished succeeded.
    pub fn progress(
        &mut self,
        site: Site,
        verdict: Option<Status>,
        successes: Option<u32>,
        running: &[bool],
    ) -> Result<(), S::Error> {
        if verdict.is_some() {
            return self.verdict(site, verdict);
        }
        let running = running.iter();
        let finished = || running.fold(0, |n, running| n + u32::from(!running));
        self.entry(site, &Fact::Successes(successes.unwrap_or_else(finished)))
    }
}

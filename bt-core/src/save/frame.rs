//! A running node while it is loaded, and the rules that it and its children must keep.

use serde::de::Error;

use super::form::Verdict;
use super::shape::Rule;
use super::site::Site;

#[derive(Clone, Copy)]
pub struct Frame {
    pub(super) site: Site,
    is_aborted: bool,
    pub(super) is_paused: bool,
    /// The rounds that earlier runs of a loop with `resume` have finished.
    pub(super) finished_rounds: Option<u32>,
    /// Whether a patch has put it around the run, and otherwise the number that it had in a patched save.
    pub(super) is_new: bool,
    pub(super) saved: Option<u32>,
    /// Whether its kind and its facts say that it is aborting its children, if they tell.
    pub(super) interrupts: Option<bool>,
    /// The child that a selector is going back to, or 1 if it will start over.
    pub(super) plan: u32,
    pub(super) verdict: Option<Verdict>,
    pub(super) successes: u32,
    /// How many children so far are running or being aborted, and how many the latter.
    active: u32,
    aborting: u32,
    /// The last of them, and whether it is being aborted.
    last: Option<(u16, bool)>,
}

impl Frame {
    pub(super) fn new(site: Site, is_aborted: bool) -> Self {
        let interrupts = match site.node().rule {
            Rule::Interrupts | Rule::Restarts | Rule::Reactive | Rule::Composite => None,
            _ => Some(false),
        };
        Self {
            site,
            is_aborted,
            is_paused: false,
            finished_rounds: None,
            is_new: false,
            saved: None,
            interrupts,
            plan: 0,
            verdict: None,
            successes: 0,
            active: 0,
            aborting: 0,
            last: None,
        }
    }

    pub(super) fn is_aborted(&self) -> bool {
        self.is_aborted
    }

    /// Whether this child must be aborting, if that is known.
    pub(super) fn aborts(&self, child: Site) -> Option<bool> {
        let is_shielded = match self.site.node().rule {
            Rule::CleansUp => child.id != self.site.id + 1,
            rule => matches!(rule, Rule::Shields),
        };
        if self.is_aborted && !is_shielded {
            Some(true)
        } else {
            self.interrupts
        }
    }

    /// The last child that has been admitted.
    pub(super) fn last_child(&self) -> Option<u16> {
        self.last.map(|it| it.0)
    }

    /// Adds a child that is running.
    pub(super) fn admit<E: Error>(&mut self, child: Site, is_aborting: bool) -> Result<(), E> {
        match (self.aborts(child), is_aborting) {
            (Some(true), false) => return Err(child.impossible("must be `aborting`")),
            (Some(false), true) => {
                return Err(child.impossible("is `aborting`, but nothing above it is aborting it"));
            }
            _ => {}
        }
        self.active += 1;
        self.aborting += u32::from(is_aborting);
        self.last = Some((child.id, is_aborting));
        Ok(())
    }

    /// Checks the node once all its running children are known.
    pub(super) fn check<E: Error>(&self) -> Result<(), E> {
        let problem = self.problem();
        problem.map_or(Ok(()), |problem| Err(self.site.impossible(problem)))
    }

    fn problem(&self) -> Option<&'static str> {
        let rule = self.site.node().rule;
        if self.active == 0 {
            return match rule {
                Rule::Task => None,
                _ if self.is_aborted => Some("is `aborting`, but waits for no `Task`"),
                _ if self.interrupts == Some(true) => Some("is aborting no child"),
                _ if self.is_paused => Some("has paused no child"),
                Rule::Leaf | Rule::Pauses | Rule::Composite => None,
                _ => Some("is running, but none of its children is"),
            };
        }
        match rule {
            Rule::Reactive => self.reactive_problem(),
            Rule::CleansUp if self.active > 1 => Some("cleans up while its body is running"),
            Rule::Parallel { succeed, fail, .. } if !self.is_aborted => {
                self.parallel_problem(succeed.into(), fail.into())
            }
            _ => None,
        }
    }

    fn reactive_problem(&self) -> Option<&'static str> {
        let first = self.site.id + 1;
        match (self.active, self.aborting, self.last) {
            (1..=2, ..) if self.is_aborted => None,
            (1, _, Some((id, true))) if id == first => Some("cannot abort its first child"),
            (1, ..) | (2, 1, Some((_, true))) => None,
            _ => Some("can only run a second child while it aborts a later one"),
        }
    }

    fn parallel_problem(&self, succeed: u32, fail: u32) -> Option<&'static str> {
        let finished = self.finished();
        match self.verdict {
            Some(verdict) => {
                let needed = if verdict == Verdict::Success {
                    succeed
                } else {
                    fail
                };
                (finished < needed).then_some("has a verdict, but too few children have finished")
            }
            None if self.successes > finished => Some("has more successes than finished children"),
            None if self.successes >= succeed || self.failures() >= fail => {
                Some("has no verdict, though enough children have finished")
            }
            None => None,
        }
    }

    fn finished(&self) -> u32 {
        let children = self.site.children().fold(0, |n, _| n + 1);
        u32::saturating_sub(children, self.active)
    }

    /// The tally of a `Parallel`. Like that of successes, it is zero once it no longer matters.
    pub(super) fn failures(&self) -> u32 {
        if self.verdict.is_some() || self.is_aborted {
            return 0;
        }
        let others = self.finished().saturating_sub(self.successes);
        match self.site.node().rule {
            // The rest are children that a patch has added, which must not decide it.
            Rule::Parallel { succeed, fail, .. }
                if self.successes.saturating_add(1) == u32::from(succeed) =>
            {
                others.min(u32::from(fail).saturating_sub(1))
            }
            _ => others,
        }
    }

    /// For a `Parallel` of which so many children had finished before a patch. A new child counts as a success,
    /// unless that would decide it.
    pub(super) fn recount(&mut self, finished_before: u32) {
        if let Rule::Parallel { succeed, fail, .. } = self.site.node().rule {
            let failures = finished_before
                .saturating_sub(self.successes)
                .min(u32::from(fail).saturating_sub(1));
            self.successes = self
                .finished()
                .saturating_sub(failures)
                .min(u32::from(succeed).saturating_sub(1));
        }
    }

    /// The verdict of a `Parallel` with `wait_all`: 0 for none, 1 for success and 2 for failure.
    pub(super) fn held_verdict(&self) -> u32 {
        self.verdict.map_or(0, |verdict| 1 + verdict as u32)
    }

    /// If it is waiting for an abort that it began, which of its reasons it gave.
    pub(super) fn plan(&self) -> Option<u32> {
        let plan = match self.site.node().rule {
            // The child that won is still running, or has decided.
            Rule::Reactive => (self.active > self.aborting).into(),
            Rule::Parallel { .. } | Rule::Composite => self.verdict? as u32,
            _ => self.plan,
        };
        (!self.is_aborted && self.aborting > 0).then_some(plan)
    }
}

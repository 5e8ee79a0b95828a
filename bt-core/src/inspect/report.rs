//! Reads a tree's memory: which nodes are active, and their live values.

use core::fmt::Display;

use super::readings::Reading;
use super::{Node, Outline};
use crate::runtime::{Contents, Instant, Memory, Moment, Notes, PauseClock, TreeClock};

/// What the macro generates for this module: a table, and a walk over each kind of memory.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a behavior tree",
    label = "a subtree is a type declared with `behavior_tree!`"
)]
pub trait Inspect: Memory {
    const OUTLINE: &'static Outline;
    /// One whose nodes can tell only their ids.
    const BARE_OUTLINE: &'static Outline;

    /// `notes` are those that the parent holds of this tree.
    fn report_run(run: &Self::Run, notes: Self::Notes, report: &mut Report<'_, impl Observer>);

    /// For a tree that is not running, and whose parent watches its head.
    fn report_notes(_notes: Self::Notes, _report: &mut Report<'_, impl Observer>) {}

    fn report_kept(kept: &Self::Kept, report: &mut Report<'_, impl Observer>);

    fn report_params(_params: &Self::Params, _report: &mut Report<'_, impl Observer>) {}
}

/// Walks all the memory of a tree that runs on its own.
pub(super) fn observe<T: Inspect>(
    contents: &Contents<T>,
    outline: &'static Outline,
    observer: &mut impl Observer,
) {
    let report = &mut Report::new(observer, outline.root(), contents.clock.now());
    T::report_run(&contents.run, Notes::NONE, report);
    T::report_kept(&contents.kept, report);
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Activity {
    Running,
    Aborting,
}

/// Is told about the nodes in no particular order.
pub trait Observer {
    /// The thread whose top is at this position is suspended at `node`. So that is active, as is each
    /// node above it. Those from the position `aborting_from` on are being aborted.
    fn suspended(&mut self, node: Node, top: u16, aborting_from: u16) {
        for position in top..=node.position() {
            let above = node.at(position);
            if above.contains(node.position()) {
                let activity = if position >= aborting_from {
                    Activity::Aborting
                } else {
                    Activity::Running
                };
                self.active(above, activity);
            }
        }
    }

    /// May be told of a node more than once, and then the greatest activity holds.
    fn active(&mut self, node: Node, activity: Activity);

    /// A node may have several values, and one may turn out to be empty.
    fn value(&mut self, node: Node, value: impl Display);

    /// It is told of each timer and count that can still matter, and so of each live [`Reused`](crate::runtime::Reused).
    fn reading(&mut self, _: Reading) {}
}

/// A walk's position in the memory. Its methods take nodes by their position in their own table.
pub struct Report<'a, O> {
    observer: &'a mut O,
    /// The root of the tree or subtree.
    root: Node,
    /// The `Subtree` node that runs it, which shows its parameters.
    pub(super) caller: Node,
    /// The top of the thread that is being read.
    first: u16,
    /// The active nodes of that thread from this one on are being aborted.
    aborting_from: u16,
    /// The present, for the timers in run memory here.
    pub(super) run_time: Moment,
    pub(super) kept_time: Moment,
}

impl<'a, O: Observer> Report<'a, O> {
    pub(super) fn new(observer: &'a mut O, root: Node, now: Instant) -> Self {
        Self {
            observer,
            root,
            caller: root,
            first: 0,
            aborting_from: u16::MAX,
            run_time: now.into(),
            kept_time: now.into(),
        }
    }

    /// Goes into a thread. A pending abort reaches its nodes from `aborting_from` on.
    pub fn thread(
        &mut self,
        first: u16,
        leaf: u16,
        reason: u32,
        aborting_from: u16,
    ) -> Report<'_, O> {
        // Derives see the root's own.
        if first > 0 {
            self.number(leaf.into());
            self.number(reason);
        }
        Report {
            first,
            aborting_from,
            ..self.reborrow()
        }
    }

    /// Goes into the child of a `Pause`.
    pub fn below(&mut self, clock: PauseClock, is_paused: bool) -> Report<'_, O> {
        Report {
            run_time: clock.moment(self.run_time, is_paused),
            ..self.reborrow()
        }
    }

    pub fn subtree(&mut self, node: u16) -> Report<'_, O> {
        let caller = self.node(node);
        Report {
            caller,
            root: caller.subtree_root().unwrap_or(caller),
            ..self.reborrow()
        }
    }

    /// The thread is suspended at this node, unless that is `u16::MAX`. `plan` is what the node that began
    /// a pending abort will do, or nothing.
    pub fn suspended(&mut self, node: u16, plan: &str) {
        if node == u16::MAX {
            return;
        }
        if !plan.is_empty() {
            self.show(self.node(self.aborting_from.saturating_sub(1)), plan);
        }
        let node = self.node(node);
        self.observer
            .suspended(node, self.first, self.aborting_from);
    }

    #[must_use]
    pub fn is_aborting(&self, node: u16) -> bool {
        node >= self.aborting_from
    }

    pub(super) fn node(&self, position: u16) -> Node {
        self.root.at(position)
    }

    pub(super) fn show(&mut self, node: Node, value: impl Display) {
        self.observer.value(node, value);
    }

    /// Gives the nanoseconds back.
    pub(super) fn time(&mut self, nanos: u64) -> u64 {
        self.observer.reading(Reading::Nanos(nanos));
        nanos
    }

    /// The same for a number.
    pub(super) fn number(&mut self, number: u32) -> u32 {
        self.observer.reading(Reading::Number(number));
        number
    }

    fn reborrow(&mut self) -> Report<'_, O> {
        Report {
            observer: self.observer,
            ..*self
        }
    }
}

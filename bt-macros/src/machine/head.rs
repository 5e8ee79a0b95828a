//! The gates that selectors watch. The run time's module `head` has the plan.

use super::{NodeId, Op, SlotId, Value};

/// A child of a selector, or the root, whose chain has a watching gate or ends at a subtree that may.
#[derive(Clone, Default)]
pub struct Branch {
    pub top: NodeId,
    /// The outermost selector in whose heads it is, or the root if it is in the head of that.
    pub owner: NodeId,
    /// Among the branches with that owner.
    pub number: usize,
    pub watchers: Vec<Watcher>,
    /// The notes of the subtree at the end of its chain.
    pub notes: Option<SlotId>,
}

impl Branch {
    /// The number of the root. No other branch has it, whatever its owner.
    pub const ROOT: usize = 1;

    /// A constant of the subtree at the end of its chain, or false if there is none.
    pub fn of_subtree(&self, name: &'static str) -> Value {
        let constant = |slot| Op::Constant(slot, name).into();
        self.notes.map(constant).unwrap_or_default()
    }

    pub fn watcher(&self, gate: NodeId) -> Option<&Watcher> {
        self.watchers.iter().find(|it| it.gate == gate)
    }

    /// Its watchers that have hooks, each with its [flag](Watcher::is_watching).
    pub fn decorators(&self) -> impl Iterator<Item = (NodeId, SlotId)> {
        (self.watchers.iter()).filter_map(|it| Some((it.gate, it.is_watching?)))
    }
}

/// A gate with `abort = lower` or `both`.
#[derive(Clone, Copy)]
pub struct Watcher {
    pub gate: NodeId,
    /// Whether it also watches its own run.
    pub own: bool,
    /// Set if it, and each gate above it, was open when the selector last looked.
    pub was_open: Option<SlotId>,
    /// In its place, a bit of the parent's notes. It is for a gate that only a parent can find open.
    pub bit_in_parent: Option<usize>,
    /// Set while a decorator has had `watch_start` and awaits `watch_stop`.
    pub is_watching: Option<SlotId>,
}

/// The value of a parameter, while the tree is not running.
#[derive(Default)]
pub struct Argument {
    pub slot: SlotId,
    /// A constant: whether a look at the root's head reads it.
    pub is_read: Value,
    /// The same, if the chain at the root has a watching gate in the parent.
    pub is_read_in_chain: Value,
}

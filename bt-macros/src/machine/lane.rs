//! The shape of an async tree's futures: which of them can be alive together.

use super::{ExprId, NodeId, SlotId, Value};

/// A branch that has one job at a time, so that each may borrow all that the others do.
pub struct Lane {
    pub top: NodeId,
    /// In source order.
    pub jobs: Vec<Job>,
}

pub struct Job {
    pub node: NodeId,
    /// Whether that node is running, given that the one which holds the lane is.
    pub is_running: Value,
    pub work: Work,
}

pub enum Work {
    /// A future, its `then` and its `cancel`.
    Leaf(Site, Option<ExprId>, Option<ExprId>),
    /// The lane of a subtree. This expression has its `on`.
    Subtree(Site, ExprId),
    /// Two or more lanes side by side.
    Fork(Vec<Lane>),
}

/// How many ports and async subtrees come before a node. Its ticket is the number of those ports and of
/// all in those subtrees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Ticket {
    pub ports: usize,
    pub subtrees: usize,
}

/// What the run time's trait of this name says of a node that has a port.
#[derive(Clone, Copy)]
pub struct Site {
    pub port: SlotId,
    /// The future, or the `io` of the subtree.
    pub lent: ExprId,
    pub ticket: Ticket,
    pub cleans_up: bool,
    pub is_watched: bool,
}

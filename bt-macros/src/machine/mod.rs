//! The intermediate form: a state machine, with the user's expressions left opaque.
//!
//! A machine has [threads](Thread), each of which is in one [state](State) between ticks;
//! [slots](Slot) of memory; and [functions](Function) that tick and abort it. Nothing here says what
//! kind a node is, or where a slot is stored.
//!
//! A `Sequence` or a `Guard` has no state of its own, which is why depth costs nothing. *Run* slots last
//! while their node runs, and *kept* slots outlive a run. An async tree also has [lanes](Lane), which say
//! which futures can be alive together.

mod code;
mod expression;
mod head;
mod ids;
mod lane;
#[cfg(test)]
pub mod print;
mod saved;
mod slot;
mod value;

use std::collections::BTreeMap;
use std::iter;
use std::ops::Range;

use syn::Type;

pub use self::{code::*, expression::*, head::*, ids::*, lane::*, saved::*, slot::*, value::*};
use crate::tree::NodeId;

#[derive(Default)]
pub struct Machine<'t> {
    pub nodes: Vec<Node>,
    /// The root's is first.
    pub threads: Vec<Thread>,
    pub slots: Vec<Slot<'t>>,
    pub expressions: Vec<Expression<'t>>,
    pub functions: Vec<Function>,
    /// What the tree's first tick does before anything else.
    pub start: Start,
    /// Makes the kept memory of the subtrees that start locked, once the tree has made its own.
    pub subtree_starts: Vec<Statement>,
    /// The futures of an async tree.
    pub lane: Option<Lane>,
    /// The first after the tree's own.
    pub last_ticket: Ticket,
    /// Whether any task is pending, whoever aborted it.
    pub has_pending: Value,
    /// The first node that needs random numbers.
    pub first_draw: Option<NodeId>,
    pub assertions: Vec<Assertion>,
    /// Those of the run time's `Memory` that are false unless they are given.
    pub constants: BTreeMap<&'static str, Value>,
    /// In source order.
    pub branches: Vec<Branch>,
    /// One for each parameter.
    pub arguments: Vec<Argument>,
    /// Empty unless the tree can be saved.
    pub saved: Saved,
}

index!(Machine<'t>: NodeId => nodes: Node);
ids! { Machine<'t>:
    ThreadId => threads: Thread,
    SlotId => slots: Slot<'t>,
    ExprId => expressions: Expression<'t>,
    FunctionId => functions: Function,
}

impl ThreadId {
    pub const ROOT: Self = Self(0);
}

/// What the machine holds for one node of the tree.
#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub struct Node {
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    /// One past the last node of its branch.
    pub end: usize,
    pub thread: ThreadId,
    /// Whether it can return `Running`.
    pub can_run: bool,
    /// The states of that thread in which it does.
    pub states: Range<usize>,
    /// The one in which it is running and no child in its thread is.
    pub own_state: Option<usize>,
    /// Whether a task at or below it can answer `Pending`.
    pub can_pend: bool,
    /// The reasons that its thread has for the aborts that it begins.
    pub reasons: Range<usize>,
    /// Whether a child can be ticked while another is running.
    pub children_overlap: bool,
    /// Whether a tick of the tree may pass it over, or reach it twice, while it runs and is not aborted.
    pub is_ticked_irregularly: bool,
    /// The threads of its children, other than its own.
    pub threads: Vec<ThreadId>,
    /// Its run memory: the slots that it opens on entry.
    pub slots: Vec<SlotId>,
    /// Whether it is done with those before any child runs.
    pub closes_early: bool,
    /// The kept slots that it uses.
    pub kept: Vec<SlotId>,
    /// What is noted of the heads that it [owns](Branch::owner).
    pub notes: Vec<SlotId>,
    /// What gives the user's node its context, if not the tree.
    pub on: Option<ExprId>,
    pub rule: Rule,
}

/// A branch that is suspended in one place at a time. A tree is one thread, and has another for each
/// child that runs at the same time as a sibling.
#[derive(Default)]
pub struct Thread {
    pub top: NodeId,
    /// Holds the index of the state.
    pub tag: SlotId,
    /// In source order, so that a branch's states are a range.
    pub states: Vec<State>,
    /// Holds the index of the reason for the pending abort, if one can be pending.
    pub reason: Option<SlotId>,
    /// An outer abort replaces an inner one, so a thread has one reason at a time. They are in source
    /// order, so of two that are on the way to a state the outer is the lower.
    pub reasons: Vec<Reason>,
    /// Whether the tag says that an abort is pending, in place of the slot.
    pub reason_in_tag: bool,
    /// Aborts what runs below the node that gives the reason. Returns that reason if this is done,
    /// and otherwise [`Reason::NONE`].
    pub stop: FunctionId,
    /// If its parent can hold it still: set while no time passes for it.
    pub paused: Option<SlotId>,
    /// The clock of its run memory, if it can be paused and that can hold a timer.
    pub clock: Option<SlotId>,
}

#[derive(Clone, Default)]
pub struct State {
    /// `None` for [`State::IDLE`].
    pub node: Option<NodeId>,
    /// A constant that is false if the types of actions rule the state out between ticks.
    pub can_occur: Option<Value>,
    /// The block at which a tick goes on in the node, as lowered.
    pub resume: Option<Label>,
}

impl State {
    /// The state of a thread that is not running.
    pub const IDLE: usize = 0;
}

/// The range of one state or reason.
pub fn only(index: usize) -> Range<usize> {
    index..index + 1
}

/// Why a thread is being aborted, and so what happens when that ends.
#[derive(Clone, Default)]
pub struct Reason {
    /// The node that began it. `None` for [`Reason::NONE`] and [`Reason::ABOVE`].
    pub node: Option<NodeId>,
    /// What `describe` says of that node meanwhile, or nothing.
    pub plan: &'static str,
    /// A constant that is false if no abort for this reason is ever pending.
    pub can_occur: Value,
}

impl Reason {
    pub const NONE: usize = 0;
    /// The thread's parent, or the tree's caller, is aborting all of it.
    pub const ABOVE: usize = 1;
}

/// A tree that has anything here makes its kept memory on its first tick.
#[derive(Default)]
pub struct Start {
    pub values: Vec<(SlotId, Value)>,
    pub statements: Vec<Statement>,
    /// In a tree that can be saved, each lock is made only if its [trigger](Role::Trigger) is set.
    pub triggered: Vec<(SlotId, Statement)>,
}

impl Start {
    /// Statements that make those of the values which are missing.
    pub fn makes(&self) -> Vec<Statement> {
        let make = |(slot, new): &(SlotId, Value)| Statement::Do(apply!(Op::Make(*slot), new));
        self.values.iter().map(make).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.statements.is_empty() && self.triggered.is_empty()
    }
}

/// What a constant of a user's decorator, or of a subtree, must be.
pub struct Assertion {
    pub slot: SlotId,
    pub constant: &'static str,
    pub expected: bool,
    pub message: String,
    pub span: proc_macro2::Span,
}

impl Node {
    /// The states in which its run memory is live.
    pub fn scope(&self) -> Range<usize> {
        let own = self.own_state.filter(|_| self.closes_early);
        own.map_or(self.states.clone(), only)
    }

    /// The test for whether it is running. Its parent's memory must be live.
    pub fn is_running(&self) -> Value {
        Value::in_states(self.thread, self.states.clone())
    }
}

impl Thread {
    /// The slot of its reason, unless that is in the tag.
    pub fn stored_reason(&self) -> Option<SlotId> {
        self.reason.filter(|_| !self.reason_in_tag)
    }
}

impl<'t> Machine<'t> {
    pub fn node_ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        self.branch_ids(NodeId::ROOT)
    }

    pub fn thread_ids(&self) -> impl Iterator<Item = ThreadId> + use<> {
        (0..self.threads.len()).map(ThreadId)
    }

    pub fn slot_ids(&self) -> impl Iterator<Item = SlotId> + use<> {
        (0..self.slots.len()).map(SlotId)
    }

    /// The first function for this purpose.
    pub fn function_for(&self, purpose: Purpose) -> Option<FunctionId> {
        let mut functions = self.functions.iter();
        Some(FunctionId(functions.position(|it| it.purpose == purpose)?))
    }

    pub fn constant_named(&self, name: &str) -> Value {
        self.constants.get(name).cloned().unwrap_or_default()
    }

    /// Each `Subtree` node, with the slot of its run memory and its type as the user wrote it.
    pub fn subtrees(&self) -> impl Iterator<Item = (SlotId, &'t Type)> {
        self.slot_ids().filter_map(|slot| match self[slot].role {
            Role::SubtreeRun(ty) => Some((slot, ty)),
            _ => None,
        })
    }

    pub fn has_several_subtrees(&self) -> bool {
        self.subtrees().nth(1).is_some()
    }

    /// Whether this constant is true for any subtree.
    pub fn of_any_subtree(&self, name: &'static str) -> Value {
        Value::any(self.subtrees().map(|it| Op::Constant(it.0, name).into()))
    }

    /// A node and all below it.
    pub fn branch_ids(&self, top: NodeId) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (top.0..self[top].end).map(NodeId)
    }

    /// The nodes that can be running in a thread, in source order.
    pub fn nodes_in(&self, thread: ThreadId) -> impl DoubleEndedIterator<Item = NodeId> {
        let branch = self.branch_ids(self[thread].top);
        branch.filter(move |&id| self[id].thread == thread && self[id].can_run)
    }

    /// The node's slot in this role, in run memory or kept.
    pub fn slot(&self, id: NodeId, wanted: impl Fn(Role<'_>) -> bool) -> Option<SlotId> {
        let own = self[id].slots.iter().filter(|&&slot| self[slot].node == id);
        let mut slots = own.chain(&self[id].kept).copied();
        slots.find(|&slot| wanted(self[slot].role))
    }

    /// The node that a slot is for.
    pub fn node_of(&self, slot: SlotId) -> &Node {
        &self[self[slot].node]
    }

    /// For a cooldown, the one that holds its lock.
    pub fn lock_owner(&self, id: NodeId) -> Option<NodeId> {
        Some(self[self.slot(id, is!(Lock))?].node)
    }

    /// The slot that takes the time for this user's node, if its `elapse` cannot be called.
    pub fn backlog(&self, node: SlotId) -> Option<SlotId> {
        self.slot(self[node].node, is!(Backlog))
    }

    /// Whether it is a timer that its node [counts down](Statement::CountDown).
    pub fn is_countdown(&self, slot: SlotId) -> bool {
        is!(Timer | Interval | Since)(self[slot].role)
            && self[slot].lifetime == Lifetime::Run
            && !self.node_of(slot).is_ticked_irregularly
    }

    /// The bits of the pauses that can hold a node still, innermost first.
    pub fn pauses_above(&self, id: NodeId) -> impl Iterator<Item = SlotId> {
        let outer = |thread: &ThreadId| Some(self[self[self[*thread].top].parent?].thread);
        iter::successors(Some(self[id].thread), outer).filter_map(|thread| self[thread].paused)
    }
}

//! What generated code reports as it runs.

#![allow(
    clippy::inline_always,
    reason = "a plain tick must not pay for calls in debug builds"
)]
#![allow(missing_docs, reason = "not public API")]

use core::time::Duration;

use crate::Outcome;
use crate::inspect::NodeId;
use crate::runtime::futures::Ticket;
use crate::runtime::{Sleep, to_nanos};

/// Hears each step of a tick. Plain and traced ticks are the same code with different probes.
///
/// A node is its position in its own tree's source order, where a `Subtree` is one leaf.
#[allow(
    clippy::inline_always,
    reason = "a plain tick must not pay for calls in debug builds"
)]
pub trait Probe {
    /// What [`ascend`](Self::ascend) needs to get back out of a subtree.
    type Scope;

    /// The same probe, outside any abort that it [forces](Self::FORCES).
    type Unforced: Probe;

    /// If not, it ignores events. Generated code may then leave them out, with the tests that only they need.
    const LISTENS: bool = true;

    /// Whether an abort ends all that runs at once, without asking any task. It is here, in a type, so
    /// that only a tree with an `AbortLimit` has that code.
    const FORCES: bool = false;

    fn unforced(&mut self) -> &mut Self::Unforced;

    fn enter(&mut self, node: u16);

    fn exit(&mut self, node: u16, outcome: Outcome);

    // A tree has several of these for each node, so they are short.

    #[inline(always)]
    fn succeed(&mut self, node: u16) {
        self.exit(node, Outcome::Success);
    }

    #[inline(always)]
    fn fail(&mut self, node: u16) {
        self.exit(node, Outcome::Failure);
    }

    #[inline(always)]
    fn abort(&mut self, node: u16) {
        self.exit(node, Outcome::Aborted);
    }

    /// `node`, the top of a chain, is not entered because `gate` is closed.
    fn refuse(&mut self, node: u16, gate: u16);

    /// `node` begins to abort its running children because of `cause`: a gate, a child or itself.
    fn interrupt(&mut self, node: u16, cause: u32);

    /// The same for a gate that may be in a subtree.
    fn interrupt_for(&mut self, _node: u16, _cause: Option<Cause>) {}

    /// What a gate of the tree at hand is to the trees above it.
    fn locate(&mut self, cause: Cause) -> Cause {
        cause
    }

    /// An abort reached `node` and has not ended. Children come first, each time it is carried on.
    fn pending(&mut self, node: u16);

    /// A `Pause` stops ticking its running child.
    fn pause(&mut self, node: u16);

    fn unpause(&mut self, node: u16);

    /// What follows, until `ascend`, happens inside the `Subtree` node `subtree`.
    fn descend(&mut self, subtree: u16) -> Self::Scope;

    fn ascend(&mut self, scope: Self::Scope);

    // `idle_for` limits the sleep through these, so that a probe can tell which node does.

    /// If the next tick has work, it is for this node, unless another is suspected first.
    #[inline(always)]
    fn suspect(&mut self, _node: u16) {}

    /// The same for a gate that may be in a subtree.
    #[inline(always)]
    fn suspect_gate(&mut self, _gate: Option<Cause>) {}

    /// The next tick has work.
    #[inline(always)]
    fn wake(&mut self, sleep: &mut Sleep) {
        sleep.limit(0);
    }

    #[inline(always)]
    fn sleep_for(&mut self, sleep: &mut Sleep, _node: u16, nanos: u64) {
        sleep.limit(nanos);
    }

    #[inline(always)]
    fn sleep_at_most(&mut self, sleep: &mut Sleep, node: u16, duration: Duration) {
        self.sleep_for(sleep, node, to_nanos(duration));
    }

    /// Takes the time that a lock has left. One that is open has nothing more to come.
    #[inline(always)]
    fn sleep_while_locked(&mut self, sleep: &mut Sleep, node: u16, nanos: u64) {
        if nanos > 0 {
            self.sleep_for(sleep, node, nanos);
        }
    }

    // The rest is for the `run` of an async tree. Tickets count from the first of the tree at hand.

    /// Drops the future with this ticket, if there is one.
    #[inline(always)]
    fn release(&mut self, _ticket: Ticket) {}

    /// Whether the leaf whose watchers this tick goes past has one of these tickets.
    #[inline(always)]
    fn spares(&mut self, _first: Ticket, _end: Ticket) -> bool {
        false
    }

    /// Ends that for the rest of the tick.
    #[inline(always)]
    fn stop_sparing(&mut self) {}

    /// Goes into a subtree whose tickets begin here, or with the negative of that back out.
    #[inline(always)]
    fn count_tickets_from(&mut self, _first: Ticket) {}

    /// Goes into the async subtree whose node has this ticket. Counting from the answer comes out of it again.
    #[inline(always)]
    fn skip_tickets(&mut self, ticket: Ticket) -> Ticket {
        let first = ticket.wrapping_add(1);
        self.count_tickets_from(first);
        first.wrapping_neg()
    }

    /// Asks for the next tick at once.
    #[inline(always)]
    fn hurry(&mut self) {}

    /// Says that the next tick would make a test that may read something outside the tree.
    #[inline(always)]
    fn poll_regularly(&mut self) {}
}

/// A gate that has opened.
#[derive(Clone, Copy)]
pub enum Cause {
    Here(u16),
    InSubtree(NodeId),
}

/// The probe of a plain tick.
pub struct NoProbe;

#[allow(
    clippy::inline_always,
    reason = "a plain tick must not pay for calls in debug builds"
)]
impl Probe for NoProbe {
    type Scope = ();
    type Unforced = Self;

    const LISTENS: bool = false;

    #[inline(always)]
    fn unforced(&mut self) -> &mut Self {
        self
    }
    #[inline(always)]
    fn enter(&mut self, _: u16) {}
    #[inline(always)]
    fn exit(&mut self, _: u16, _: Outcome) {}
    #[inline(always)]
    fn refuse(&mut self, _: u16, _: u16) {}
    #[inline(always)]
    fn interrupt(&mut self, _: u16, _: u32) {}
    #[inline(always)]
    fn pending(&mut self, _: u16) {}
    #[inline(always)]
    fn pause(&mut self, _: u16) {}
    #[inline(always)]
    fn unpause(&mut self, _: u16) {}
    #[inline(always)]
    fn descend(&mut self, _: u16) {}
    #[inline(always)]
    fn ascend(&mut self, (): ()) {}
}

/// The events of a probe that wraps another.
macro_rules! pass_on {
    () => {
        pass_on! {
            enter(node: u16);
            exit(node: u16, outcome: Outcome);
            refuse(node: u16, gate: u16);
            interrupt(node: u16, cause: u32);
            interrupt_for(node: u16, cause: Option<$crate::probe::Cause>);
            locate(cause: $crate::probe::Cause) -> $crate::probe::Cause;
            pending(node: u16);
            pause(node: u16);
            unpause(node: u16);
            descend(subtree: u16) -> Self::Scope;
            ascend(scope: Self::Scope);
        }
    };
    ($($event:ident($($name:ident: $type:ty),*) $(-> $answer:ty)?;)+) => {$(
        #[inline(always)]
        fn $event(&mut self, $($name: $type),*) $(-> $answer)? {
            self.0.$event($($name),*)
        }
    )+};
}

pub(crate) use pass_on;

/// The probe of an abort that has run out of time.
pub struct Forced<'a, P>(pub &'a mut P);

impl<P: Probe> Probe for Forced<'_, P> {
    type Scope = P::Scope;
    type Unforced = P::Unforced;

    const LISTENS: bool = P::LISTENS;
    const FORCES: bool = true;

    pass_on!();
    pass_on! {
        unforced() -> &mut P::Unforced;
        release(ticket: Ticket);
        count_tickets_from(first: Ticket);
    }
}

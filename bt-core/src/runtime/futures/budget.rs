//! Tokio gives a task a budget for each poll. Once that is spent, its timers and channels all answer
//! `Pending`, ready or not.

pub(super) use kind::{Turns, unconstrained};

#[cfg(feature = "tokio")]
mod kind {
    use core::task::Poll;

    use tokio::task::coop::has_budget_remaining;
    pub use tokio::task::coop::unconstrained;

    use crate::runtime::futures::Ticket;
    use crate::runtime::futures::cell::Cell;

    /// Keeps a future that spends the whole budget from starving those after it.
    pub struct Turns {
        /// Futures before this one are passed over.
        first: Cell<Ticket>,
        /// The one after the last that spent it, or zero.
        starved: Cell<Ticket>,
    }

    impl Turns {
        #[inline]
        pub fn new() -> Self {
            Self {
                first: Cell::new(0),
                starved: Cell::new(0),
            }
        }

        /// Polls all futures, after those that found no budget in the last round.
        #[inline]
        pub fn round(&self, mut poll_all: impl FnMut()) {
            self.first.set(self.starved.take());
            if self.first.get() > 0 {
                poll_all();
                self.first.set(0);
            }
            poll_all();
        }

        #[inline]
        pub fn take<T>(&self, ticket: Ticket, poll: impl FnOnce() -> Poll<T>) -> Poll<T> {
            if ticket < self.first.get() {
                return Poll::Pending;
            }
            let had_budget = has_budget_remaining();
            let answer = poll();
            if had_budget && !has_budget_remaining() {
                self.starved.set(ticket.wrapping_add(1));
            }
            answer
        }
    }
}

#[cfg(not(feature = "tokio"))]
#[allow(clippy::unused_self, reason = "stands in for the above")]
mod kind {
    pub use core::convert::identity as unconstrained;
    use core::task::Poll;

    use crate::runtime::futures::Ticket;

    pub struct Turns;

    impl Turns {
        #[inline(always)]
        pub fn new() -> Self {
            Self
        }

        #[inline(always)]
        pub fn round(&self, mut poll_all: impl FnMut()) {
            poll_all();
        }

        #[inline(always)]
        pub fn take<T>(&self, _: Ticket, poll: impl FnOnce() -> Poll<T>) -> Poll<T> {
            poll()
        }
    }
}

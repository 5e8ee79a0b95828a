//! The probe of the calls that `run` makes.

use super::site::{FIRST_TICKET, NO_TICKET, Ticket};
use crate::Outcome;
use crate::probe::{Probe, pass_on};

/// What the driver and one call of the tree tell each other.
pub struct Exchange {
    /// That of the subtree whose code is running.
    first_ticket: Ticket,
    spared: Ticket,
    /// Whether a loop has asked to go on at once.
    pub(super) is_urgent: bool,
    /// Whether a test may read something outside the tree.
    pub(super) needs_polling: bool,
}

impl Exchange {
    #[inline]
    pub(super) fn sparing(spared: Ticket) -> Self {
        Self {
            first_ticket: FIRST_TICKET,
            spared,
            is_urgent: false,
            needs_polling: false,
        }
    }
}

/// Wraps the probe that traces. `F` drops the future that has a ticket.
pub(super) struct Awaiting<'a, P, F>(pub &'a mut P, pub &'a mut Exchange, pub F);

impl<P: Probe, F: FnMut(Ticket)> Probe for Awaiting<'_, P, F> {
    type Scope = P::Scope;
    type Unforced = Self;

    const LISTENS: bool = P::LISTENS;

    pass_on!();

    #[inline(always)]
    fn unforced(&mut self) -> &mut Self {
        self
    }

    // A tree has a call for each way in which a node can exit.
    #[inline(never)]
    fn release(&mut self, ticket: Ticket) {
        self.2(self.1.first_ticket.wrapping_add(ticket));
    }

    #[inline]
    fn spares(&mut self, first: Ticket, end: Ticket) -> bool {
        (first..end).contains(&self.1.spared.wrapping_sub(self.1.first_ticket))
    }

    #[inline]
    fn stop_sparing(&mut self) {
        self.1.spared = NO_TICKET;
    }

    #[inline]
    fn count_tickets_from(&mut self, first: Ticket) {
        self.1.first_ticket = self.1.first_ticket.wrapping_add(first);
    }

    #[inline]
    fn hurry(&mut self) {
        self.1.is_urgent = true;
    }

    #[inline]
    fn poll_regularly(&mut self) {
        self.1.needs_polling = true;
    }
}

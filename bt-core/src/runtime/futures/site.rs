//! What is known at compile time of a node that has a port.

use crate::runtime::Memory;

/// Numbers the ports of a tree in source order, with those of each subtree after its node's.
pub type Ticket = u16;

/// No port has this one.
pub(super) const NO_TICKET: Ticket = 0;
/// That of the root's first port.
pub(super) const FIRST_TICKET: Ticket = 1;

/// The first ticket after so many ports and async subtrees of `T`, counted from the first of `T`.
#[inline(always)]
pub const fn ticket<T: Memory, const PORTS: Ticket, const SUBTREES: usize>() -> Ticket {
    const { PORTS + T::TICKETS_OF_SUBTREES[SUBTREES] }
}

/// Each number with all before it added.
pub const fn running_totals<const N: usize>(mut tickets: [Ticket; N]) -> [Ticket; N] {
    let mut index = 1;
    while index < N {
        tickets[index] += tickets[index - 1];
        index += 1;
    }
    tickets
}

/// A node's place in its own tree. As a type, it takes no room in a future.
pub trait Site: Copy {
    /// Whether it has a `cancel`.
    const CANCELS: bool;
    /// Whether it is in the clean-up of a `Finally`.
    const CLEANS_UP: bool;
    /// Whether a node above it may abort or pause it for what is in the context.
    const IS_WATCHED: bool;

    fn ticket<T: Memory>() -> Ticket;
}

#[derive(Clone, Copy)]
pub struct At<
    const PORTS: Ticket,
    const SUBTREES: usize,
    const CANCELS: bool,
    const CLEANS_UP: bool,
    const IS_WATCHED: bool,
>;

impl<
    const PORTS: Ticket,
    const SUBTREES: usize,
    const CANCELS: bool,
    const CLEANS_UP: bool,
    const IS_WATCHED: bool,
> Site for At<PORTS, SUBTREES, CANCELS, CLEANS_UP, IS_WATCHED>
{
    const CANCELS: bool = CANCELS;
    const CLEANS_UP: bool = CLEANS_UP;
    const IS_WATCHED: bool = IS_WATCHED;

    #[inline(always)]
    fn ticket<T: Memory>() -> Ticket {
        ticket::<T, PORTS, SUBTREES>()
    }
}

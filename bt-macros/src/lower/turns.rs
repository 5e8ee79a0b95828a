//! Which children of a user's composite or a reactive one have been stepped in this tick.
//!
//! A node has that set only if it can pass over a child whose abort may be pending.

use super::prelude::*;

/// A tick has reached the node, and so far none of its children.
pub fn begin(cx: &mut Cx<'_>, id: NodeId) {
    if let Some(turns) = cx.slot(id, is!(Turns)) {
        cx.store(turns, Name("Turns::WAITING"));
    }
}

/// The same for an abort, unless this tick has been here already.
pub fn begin_abort(cx: &mut Cx<'_>, id: NodeId) {
    cx.unless(Local::Again, |cx| begin(cx, id));
}

/// A child is about to be stepped. Sets [`Local::Stepped`] if it has been before.
pub fn take(cx: &mut Cx<'_>, id: NodeId, index: usize) {
    let turns = cx.slot(id, is!(Turns));
    let take = turns.map(|turns| apply!("Turns::take", Borrow(turns), index));
    cx.set(Local::Stepped, take.unwrap_or_default());
}

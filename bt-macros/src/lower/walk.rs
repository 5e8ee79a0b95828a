//! Code that goes down to the states that a tree is in, and leaves it there.
//!
//! Like a tick it jumps past the nodes that have nothing to do. Each node that can be running gives
//! every one of its states a target, and each target ends in a jump.

use super::prelude::*;

/// Walks a thread if it is running, and then goes on. `body` is given where to end.
pub fn walk_thread<'t>(cx: &mut Cx<'t>, thread: ThreadId, body: impl FnOnce(&mut Cx<'t>, Label)) {
    labels!(cx => walked);
    let dispatch = cx.code.begin_dispatch(thread);
    cx.add_target(only(State::IDLE), walked);
    body(cx, walked);
    cx.code.end_dispatch(dispatch, None, walked);
    cx.place(walked);
}

/// In the node's own state the walk goes to `own`. This gives the children that can be running in its thread.
pub fn walk_below(cx: &mut Cx<'_>, id: NodeId, own: Label) -> Vec<NodeId> {
    if let Some(state) = cx[id].own_state {
        add_arm(&mut cx.code.targets, only(state), own);
    }
    let is_below = |&it: &NodeId| cx[it].can_run && cx[it].thread == cx[id].thread;
    cx.children(id).iter().copied().filter(is_below).collect()
}

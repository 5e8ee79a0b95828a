//! Code that goes down to the states that a tree is in, and leaves it there.
//!
//! Like a tick it jumps past the nodes that have nothing to do. Each node that can be running gives
//! every one of its states a target, and each target ends in a jump.

use super::Lowering;
use crate::machine::{Label, State, ThreadId};
use crate::tree::NodeId;

/// Walks a thread if it is running, and then goes on. `body` is given its top, and where to end.
pub fn through_thread<'t>(
    cx: &mut Lowering<'t>,
    thread: ThreadId,
    body: impl FnOnce(&mut Lowering<'t>, NodeId, Label),
) {
    let top = cx.machine[thread].top;
    let walked = cx.code.label("walked");
    let dispatch = cx.code.begin_dispatch(thread);
    cx.code.add_target(State::IDLE..State::IDLE + 1, walked);
    body(cx, top, walked);
    cx.code.end_dispatch(dispatch, None, walked);
    cx.code.place(walked);
}

/// Does `work` on the way to any of the node's states, whose targets `body` gives.
pub fn on_the_way<'t>(
    cx: &mut Lowering<'t>,
    id: NodeId,
    work: impl FnOnce(&mut Lowering<'t>),
    body: impl FnOnce(&mut Lowering<'t>),
) {
    let visit = cx.code.here("visit");
    work(cx);
    let dispatch = cx.code.begin_dispatch(cx.node(id).thread);
    body(cx);
    cx.code.end_dispatch(dispatch, None, visit);
    cx.code.add_target(cx.machine[id].states.clone(), visit);
}

/// In the node's own state, the walk goes on with the code that follows.
pub fn arrive(cx: &mut Lowering<'_>, id: NodeId) {
    let label = cx.code.here("arrive");
    skip_to(cx, id, label);
}

/// In the node's own state, if it has one, the walk goes straight to this label.
pub fn skip_to(cx: &mut Lowering<'_>, id: NodeId, label: Label) {
    if let Some(own) = cx.node(id).own_state {
        cx.code.extend_target(own..own + 1, label);
    }
}

/// The children that can be running in the node's own thread.
pub fn inline_children(cx: &Lowering<'_>, id: NodeId) -> Vec<NodeId> {
    let is_inline =
        |child: &NodeId| cx.node(*child).can_run() && cx.node(*child).thread == cx.node(id).thread;
    cx.children(id).iter().copied().filter(is_inline).collect()
}

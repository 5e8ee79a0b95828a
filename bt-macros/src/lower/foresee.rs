//! Keeps what an `Await`'s own `then` writes from aborting it.
//!
//! The run time calls the function written here before and after `then`, and compares the answers. If
//! it then [spares](is_spared) the leaf, the next tick goes past the leaf's watchers.

use super::prelude::*;

pub type Foresight<'t> = Rc<dyn Fn(&mut Cx<'t>, Label) + 't>;

/// For a node that looks at the context on each tick, and may abort or pause its branch for what it finds. The code
/// jumps to its label if it would.
pub fn add_watcher<'t>(cx: &mut Cx<'t>, id: NodeId, code: impl Fn(&mut Cx<'t>, Label) + 't) {
    cx.facts[id.0].foresight = cx[id].can_run.then(|| Rc::new(code) as Foresight<'t>);
}

pub fn lower_foresee(cx: &mut Cx<'_>) {
    let is_watcher = |id: NodeId| cx.facts[id.0].foresight.is_some();
    let can_abort = |id: NodeId| cx.kind(id).subtree().is_some() || is_watcher(id);
    let has_work = |&id: &NodeId| can_abort(id) && is_spared(cx, id).may_hold();
    let nodes: Vec<_> = cx.tree.ids().filter(has_work).collect();
    if !nodes.is_empty() {
        cx.status_function(Purpose::Foresee, NodeId::ROOT, |cx, exits| {
            for &id in &nodes {
                foresee(cx, id, exits.failure);
            }
            cx.branch(Local::MayAbort, exits.running, exits.success);
        });
    }
}

/// Jumps once an abort is certain. Code that leaves for [`Draft::busy`] says that there may be one.
fn foresee(cx: &mut Cx<'_>, id: NodeId, aborts: Label) {
    labels!(cx => unsure, next);
    cx.code.busy = unsure;
    cx.jump_if(!is_spared(cx, id), next);
    if let Some(code) = cx.facts[id.0].foresight.clone() {
        cx.unless(is_stopping(cx, id), |cx| code(cx, aborts));
    } else if let Some(subtree) = cx.kind(id).subtree() {
        let status = subtree::foresee(cx, id, subtree);
        let sure = [(Value::SUCCESS, next), (Value::FAILURE, aborts)];
        cx.switch(status, sure, unsure);
    }
    cx.jump(next);
    cx.between(unsure, next, |cx| cx.set(Local::MayAbort, true));
    cx.place(next);
}

/// Whether the leaf that is spared, or that is being asked about, is in this branch.
pub fn is_spared(cx: &Cx<'_>, top: NodeId) -> Value {
    is_spared_among(cx, top.0..cx[top].end)
}

/// The same for a range of nodes. Only a leaf with `then` can be, here or in an async subtree.
pub fn is_spared_among(cx: &Cx<'_>, nodes: Range<usize>) -> Value {
    let can_be = |id| match cx.kind(NodeId(id)) {
        Kind::Await(leaf) => leaf.then.is_some(),
        kind => kind.has_port(),
    };
    let [first, end] = [nodes.start, nodes.end].map(|it| lanes::ticket(cx, it));
    let spares = apply!(Op::Probe("spares"), Op::Ticket(first), Op::Ticket(end));
    spares & (first != end && nodes.into_iter().any(can_be))
}

pub fn if_spared(cx: &mut Cx<'_>, id: NodeId, target: Label) {
    cx.when(is_spared(cx, id), |cx| cx.jump(target));
}

/// Ticks a child that may have another tick in the same call, when its watchers must be heard.
pub fn tick_sparing_once(cx: &mut Cx<'_>, child: NodeId, exits: Exits) {
    let is_spared = is_spared(cx, child);
    if !is_spared.may_hold() {
        return tick_apart(cx, child, None, exits);
    }
    labels!(cx => success, failure, running);
    let ticked = exits.ending_at(success, failure);
    tick_apart(cx, child, None, Exits { running, ..ticked });
    let stop = |cx: &mut Cx<'_>| cx.when(&is_spared, |cx| cx.run(Op::Probe("stop_sparing")));
    cx.between(success, exits.success, stop);
    cx.between(failure, exits.failure, stop);
    cx.between(running, exits.running, stop);
}

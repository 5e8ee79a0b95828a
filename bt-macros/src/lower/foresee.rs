//! Keeps what an `Await`'s own `then` writes from aborting it.
//!
//! The run time calls the function written here before and after `then`, and compares the answers. If
//! it then [spares](is_spared) the leaf, the next tick goes past the leaf's watchers.

use std::ops::Range;

use super::builder::Builder;
use super::kinds::{foresee, is_watcher, subtree};
use super::lanes::{has_futures, ticket_before};
use super::thread::{return_status, status_exits};
use super::{Exits, Lowering};
use crate::machine::{Label, Local, Op, Purpose, Statement, Value};
use crate::tree::{Kind, Node, NodeId};

pub fn lower_function(cx: &mut Lowering<'_>) {
    let has_work = |id: NodeId| {
        let is_subtree = matches!(cx.tree[id].kind, Kind::Subtree(_));
        (is_subtree || is_watcher(cx, id)) && can_be_spared(cx, id)
    };
    if !cx.tree.ids().any(has_work) {
        return;
    }
    let function = cx.reserve_function();
    cx.code = Builder::new(Purpose::Foresee, NodeId::ROOT);
    let exits = status_exits(cx);
    visit(cx, NodeId::ROOT, exits);
    cx.code
        .branch(Local::MayAbort.into(), exits.running, exits.success);
    return_status(cx, exits);
    cx.finish(function);
    cx.machine.foresee = Some(function);
}

/// Jumps to `exits.failure` once an abort is certain.
fn visit(cx: &mut Lowering<'_>, id: NodeId, exits: Exits) {
    if !can_be_spared(cx, id) {
        return;
    }
    let subtree = match &cx.tree[id].kind {
        Kind::Subtree(subtree) => Some(subtree),
        _ => None,
    };
    if subtree.is_some() || is_watcher(cx, id) {
        let [unsure, next] = ["unsure", "next"].map(|name| cx.code.label(name));
        let answers = Exits {
            success: next,
            running: unsure,
            ..exits
        };
        cx.code.jump_if(!is_spared(cx, id), next);
        match subtree {
            Some(subtree) => subtree::foresee(cx, id, subtree, answers),
            None => foresee(cx, id, answers),
        }
        cx.code.jump(next);
        cx.code.place(unsure);
        cx.code.set(Local::MayAbort, true);
        cx.code.place(next);
    }
    for &child in cx.children(id) {
        visit(cx, child, exits);
    }
}

pub fn can_be_spared(cx: &Lowering<'_>, top: NodeId) -> bool {
    !is_spared(cx, top).is_constant()
}

/// Whether the leaf that is spared, or that is being asked about, is in this branch.
pub fn is_spared(cx: &Lowering<'_>, top: NodeId) -> Value {
    is_spared_among(cx, top.0..cx.node(top).end)
}

/// The same for a range of nodes. Only a leaf with `then` can be, here or in an async subtree.
pub fn is_spared_among(cx: &Lowering<'_>, nodes: Range<usize>) -> Value {
    let can_be = |node: &Node| match &node.kind {
        Kind::Await(leaf) => leaf.then.is_some(),
        kind => kind.has_port(),
    };
    if !has_futures(cx, NodeId::ROOT) || !cx.tree.nodes[nodes.clone()].iter().any(can_be) {
        return false.into();
    }
    Op::Probe("spares").of([nodes.start, nodes.end].map(|index| ticket_before(cx, index)))
}

pub fn if_spared(cx: &mut Lowering<'_>, id: NodeId, target: Label) {
    if can_be_spared(cx, id) {
        cx.code.jump_if(is_spared(cx, id), target);
    }
}

pub fn unless_spared<'t>(cx: &mut Lowering<'t>, id: NodeId, work: impl FnOnce(&mut Lowering<'t>)) {
    let spared = can_be_spared(cx, id).then(|| cx.code.label("spared"));
    if let Some(spared) = spared {
        if_spared(cx, id, spared);
    }
    work(cx);
    if let Some(spared) = spared {
        cx.code.place(spared);
    }
}

/// Wraps the tick of a branch that may have another in the same call, when its watchers must be heard.
pub fn sparing_once<'t>(
    cx: &mut Lowering<'t>,
    top: NodeId,
    exits: Exits,
    tick: impl FnOnce(&mut Lowering<'t>, Exits),
) {
    if !can_be_spared(cx, top) {
        return tick(cx, exits);
    }
    let ticked = status_exits(cx);
    tick(cx, ticked);
    for (label, exit) in [
        (ticked.success, exits.success),
        (ticked.failure, exits.failure),
        (ticked.running, exits.running),
    ] {
        cx.code.place(label);
        let stop = Statement::Do(Op::Probe("stop_sparing").of([]));
        cx.code.when(is_spared(cx, top), [stop]);
        cx.code.jump(exit);
    }
}

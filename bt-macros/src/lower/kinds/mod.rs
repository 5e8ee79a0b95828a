//! The code of each kind. Its row in the [table](crate::kinds) names one function here.
//!
//! That function gives the node its slots and its [`Rule`], writes its part of the tick and of the stop function,
//! and returns its [`Sleep`]. The helpers are in [`run`](super::run), [`abort`](super::abort) and [`clock`], and
//! in [`thread`](super::thread) for a node that holds back its child's ticks or aborts. One that may abort or
//! pause its branch for what it finds in the context says so with [`add_watcher`].
//!
//! All else has a default that is safe for any kind. [`dry_run`] lets a tree sleep through a run that only makes
//! tests, and an option that changes what a save means needs a word in [`shape`](super::shape). Later stages change
//! only for a new `Role`, `Op` or `Form`. If the kind refuses, interrupts or holds back its child, the debugger's
//! page can be given words for that, in `explain.js` and `obstacles.js`. A new sort of expression needs a name in
//! the debugger's `panics/origin.rs`.

pub mod abort_limit;
pub mod composite;
pub mod finally;
pub mod futures;
pub mod gate;
pub mod if_let;
pub mod leaves;
pub mod loops;
pub mod matching;
pub mod parallel;
pub mod pause;
pub mod picking;
pub mod reactive;
pub mod scope;
pub mod selector;
pub mod sequence;
pub mod service;
pub mod subtree;
pub mod take;
pub mod timers;
pub mod uninterruptible;
pub mod wrappers;

use super::prelude::*;

/// Gives the nodes the slots that code above them uses, which is written first.
pub fn declare(cx: &mut Cx<'_>) {
    for id in cx.tree.ids() {
        match cx.kind(id) {
            // A `Scope` declares its own gates, once the variables above it exist.
            Kind::Gate(gate) if cx.tree.scope_of(id).is_none() => gate::declare(cx, id, gate),
            Kind::Subtree(subtree) => subtree::declare(cx, id, subtree),
            _ => {}
        }
    }
}

/// Writes a node's code, which the code before it enters.
pub fn lower_node(cx: &mut Cx<'_>, id: NodeId, outer: Exits) {
    if let Some(gate) = cx.kind(id).gate() {
        heads::admit::admit(cx, id, gate, outer.failure);
    }
    service::start_search(cx, id);
    if cx.children(id).is_empty() {
        cx[id].rule = Rule::Leaf;
    }
    cx.trace("enter", id);
    refusal::enter(cx, id);
    labels!(cx => success, failure);
    labels!(cx.stop => stopped, pending);
    let exits = outer.ending_at(success, failure);
    let exits = exits.stopping_at(stopped, pending);
    cx.facts[id.0].sleep = cx.kind(id).lower(cx, id, exits);

    cx.between(failure, outer.failure, |cx| cx.trace("fail", id));
    cx.between(success, outer.success, |cx| cx.trace("succeed", id));
    cx.in_stop(|cx| {
        cx.between(stopped, outer.stopped, |cx| cx.trace("abort", id));
        cx.between(pending, outer.pending, |cx| cx.trace("pending", id));
    });
}

/// The same for the only child of a node, which adds nothing to `idle_for`.
pub fn lower_child<'t>(cx: &mut Cx<'t>, id: NodeId, exits: Exits) -> Sleep<'t> {
    lower_node(cx, cx.only_child(id), exits);
    Sleep::Below
}

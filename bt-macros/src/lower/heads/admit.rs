//! Tests a chain before any of it is entered.

use super::{branch_at, chain, chain_top, has_watch_hooks, watcher};
use crate::lower::prelude::*;

/// Comes before a gate's run. The top of a chain tests all of it.
pub fn admit<'t>(cx: &mut Cx<'t>, id: NodeId, gate: &'t Gate, refused: Label) {
    let is_open = match &gate.test {
        _ if chain_top(cx.tree, id) == id => return admit_chain(cx, id, refused),
        Test::IfLet(it) if binds_late(cx, id) => if_let::bind(cx, id, it),
        Test::Take(it) => take::bind(cx, id, it),
        _ => return,
    };
    cx.unless(is_open, |cx| {
        cx.trace_cause("refuse", id, id);
        cx.jump(refused);
    });
}

/// Whether it is an `IfLet` that reads its value only once the decorators above it have been entered.
pub fn binds_late(cx: &Cx<'_>, id: NodeId) -> bool {
    let mut above = chain(cx.tree, chain_top(cx.tree, id)).take_while(|it| it.0 != id);
    matches!(cx.kind(id).gate().map(|it| &it.test), Some(Test::IfLet(_)))
        && above.any(|it| matches!(it.1.test, Test::Decorator(_)))
}

/// Tests the gates from `top` to the end of their chain.
pub fn admit_chain(cx: &mut Cx<'_>, top: NodeId, refused: Label) {
    let gates: Vec<_> = chain(cx.tree, top).collect();
    let peeked = cx.peeked.len();
    for (index, &(id, gate)) in gates.iter().enumerate() {
        let is_open = match &gate.test {
            Test::IfLet(it) if !binds_late(cx, id) => if_let::bind(cx, id, it),
            Test::Take(it) if chain_top(cx.tree, id) == id => take::bind(cx, id, it),
            _ => gate::peek(cx, id, gate, index + 1 < gates.len()),
        };
        cx.unless(is_open, |cx| {
            cx.trace_cause("refuse", top, id);
            for &(above, gate) in gates[..index].iter().rev() {
                if matches!(gate.test, Test::IfLet(_)) && !binds_late(cx, above) {
                    close(cx, above);
                } else if cx.kind(above).endings().is_some_and(|it| it.refusal) {
                    gate::count(cx, above, gate);
                }
            }
            note_refusal(cx, id);
            cx.jump(refused);
        });
    }
    cx.peeked.truncate(peeked);
}

/// Saves the selector a second test of the gate as it moves past.
fn note_refusal(cx: &mut Cx<'_>, gate: NodeId) {
    // Hooks that run before the selector looks may open it: a watcher's, or any in a tree above.
    let branch = branch_at(cx, chain_top(cx.tree, gate));
    let is_noted = |it: &Watcher| it.gate >= gate && it.was_open.is_some();
    let is_noted = branch.top != NodeId::ROOT && branch.watchers.iter().any(is_noted);
    let is_certain = !has_watch_hooks(&[branch]) & is_noted;
    cx.when(is_certain, |cx| cx.set(Local::Closed, gate.0 + 1));
}

/// A watching gate that has aborted its child is noted as closed.
pub fn note_closed(cx: &mut Cx<'_>, gate: NodeId) {
    if watcher(cx, gate).is_some_and(|it| it.was_open.is_some()) {
        cx.set(Local::Closed, gate.0 + 1);
    }
}

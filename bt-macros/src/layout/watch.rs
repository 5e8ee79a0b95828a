//! Chains of gates, and the bits with which a selector watches them.
//!
//! The bits are run memory, but sit beside the kept memory so that a selector needs no place of its
//! own. A selector clears its bits when it ends, so those that cannot run together share them.

use std::iter;

use super::Layout;
use super::run::Housing;
use crate::tree::{Gate, Kind, Length, NodeId, Test, Time, Tree};

/// The gates from `top` down to the end of its chain: none if `top` is no gate.
pub fn chain(tree: &Tree, top: NodeId) -> impl Iterator<Item = (NodeId, &Gate)> {
    let gate_at = |id: NodeId| match &tree[id].kind {
        Kind::Gate(gate) => Some((id, gate)),
        _ => None,
    };
    iter::successors(gate_at(top), move |(id, gate)| match gate.test {
        Test::IfLet { .. } => None,
        _ => gate_at(*tree[*id].children.first()?),
    })
}

/// The index of the last child that the selector can go back to.
pub(super) fn last_watched_head(tree: &Tree, selector: NodeId) -> Option<usize> {
    let (_, passable) = tree[selector].children.split_last()?;
    passable
        .iter()
        .rposition(|&head| chain(tree, head).any(|(_, gate)| gate.watch.lower))
}

/// Whether a selector always finds a watching gate of this head closed as it moves past: either one
/// has turned the child away, or the child has run and locked a cooldown.
fn closes_behind_itself(tree: &Tree, head: NodeId) -> bool {
    let locks = |gate: &Gate| match &gate.test {
        Test::Cooldown(cooldown) => {
            let (Time::Fixed(least) | Time::Range { start: least, .. }) = &cooldown.time;
            cooldown.after.failure && cooldown.after.abort && matches!(least, Length::Literal(1..))
        }
        _ => false,
    };
    // A decorator's hooks run in between, and may open it.
    let stays_closed = |gate: &Gate| gate.watch.lower && !matches!(gate.test, Test::Decorator(_));
    let gates = || chain(tree, head).map(|(_, gate)| gate);
    gates().all(stays_closed) && gates().any(locks)
}

impl Layout<'_> {
    /// Numbers the bits of a branch from `next`, and returns the first that is still free.
    pub(super) fn assign_watch_bits(&mut self, tree: &Tree, id: NodeId, mut next: usize) -> usize {
        let node = &tree[id];
        if let Kind::Selector = node.kind {
            let (can_run, mut take) = (self[id].can_run, || {
                next += 1;
                next - 1
            });
            for &head in &node.children {
                let passable = Some(&head) != node.children.last();
                let last = chain(tree, head).last().map(|(gate, _)| gate);
                let never_noted = last.filter(|_| closes_behind_itself(tree, head));
                for (gate_id, gate) in chain(tree, head).filter(|(_, gate)| gate.watch.lower) {
                    let has_hooks = matches!(gate.test, Test::Decorator(_));
                    let layout = self.node_mut(gate_id);
                    layout.is_watched = passable && can_run;
                    layout.noted_bit =
                        (layout.is_watched && never_noted != Some(gate_id)).then(&mut take);
                    layout.watching_bit =
                        (has_hooks && (passable || gate.watch.own)).then(&mut take);
                }
            }
        }
        // Even a child that is never running can be ticked while a sibling is.
        let together =
            self.housing(tree, id) == Housing::Apart || matches!(node.kind, Kind::Reactive { .. });
        let mut free = next;
        for &child in &node.children {
            free =
                free.max(self.assign_watch_bits(tree, child, if together { free } else { next }));
        }
        free
    }
}

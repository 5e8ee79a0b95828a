//! Chains and heads: which gates belong together, and what is noted of them.

pub mod admit;
pub mod look;
pub mod root;
pub mod watch;

use super::prelude::*;

/// Whether a later branch can run while a node's head is watched.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Passed {
    Never,
    /// Only one in a tree above. So it is for the root.
    #[default]
    ByParent,
    /// One of this selector, which is the outermost that has any.
    Here(NodeId),
}

pub fn passed(cx: &Cx<'_>, id: NodeId, child: NodeId) -> Passed {
    let above = cx.facts[id.0].passed;
    let is_last = cx.children(id).last() == Some(&child);
    match cx.kind(id) {
        Kind::Selector if !is_last && !matches!(above, Passed::Here(_)) => Passed::Here(id),
        Kind::Selector => above,
        Kind::Gate(gate) if !gate.ends_chain() => above,
        _ => Passed::Never,
    }
}

/// The gates from `top` down to the end of its chain: none if `top` is no gate.
pub fn chain(tree: &Tree, top: NodeId) -> impl Iterator<Item = (NodeId, &Gate)> {
    let gate_at = |id: NodeId| Some((id, tree[id].kind.gate()?));
    iter::successors(gate_at(top), move |(id, gate)| {
        gate_at(*tree[*id].children.first().filter(|_| !gate.ends_chain())?)
    })
}

/// The node below the chain, unless a `Take` ends that.
pub fn chain_end(tree: &Tree, top: NodeId) -> Option<NodeId> {
    match chain(tree, top).last() {
        Some((id, gate)) => (!gate.ends_chain()).then(|| tree[id].children[0]),
        None => Some(top),
    }
}

/// The top of the chain that a node is in or ends.
pub fn chain_top(tree: &Tree, id: NodeId) -> NodeId {
    let goes_on = |&it: &NodeId| tree[it].kind.gate().is_some_and(|gate| !gate.ends_chain());
    tree.ancestors(id).take_while(goes_on).last().unwrap_or(id)
}

/// The branches of the selector at the end of the chain, if there is one.
pub fn inner_branches(tree: &Tree, top: NodeId) -> &[NodeId] {
    let selector = chain_end(tree, top).filter(|&end| matches!(tree[end].kind, Kind::Selector));
    selector.map_or(&[], |it| &tree[it].children)
}

/// The `Take` at the end of a chain, if it watches. Such a chain interrupts whenever it is open, so it has no notes.
pub fn watching_take(tree: &Tree, top: NodeId) -> Option<NodeId> {
    let (last, gate) = chain(tree, top).last()?;
    (gate.watch.lower && gate.ends_chain()).then_some(last)
}

/// Gives the machine its branches.
pub fn declare(cx: &mut Cx<'_>) {
    let is_selector = |id: NodeId| matches!(cx.tree[id].kind, Kind::Selector);
    let parent_of_chain = |id: NodeId| cx[chain_top(cx.tree, id)].parent;
    let is_owner = |&id: &NodeId| is_selector(id) && !parent_of_chain(id).is_none_or(is_selector);
    let owners: Vec<_> = cx.tree.ids().filter(is_owner).collect();
    declare_heads(cx, &[NodeId::ROOT], NodeId::ROOT, &mut { Branch::ROOT });
    for id in owners {
        declare_heads(cx, cx.children(id), id, &mut { Branch::ROOT });
    }
    cx.branches.sort_by_key(|branch| branch.top);
}

fn declare_heads(cx: &mut Cx<'_>, tops: &[NodeId], owner: NodeId, last_number: &mut usize) {
    let tree = cx.tree;
    for &top in tops {
        for id in chain(tree, top).map(|it| it.0).chain(chain_end(tree, top)) {
            cx.facts[id.0].is_in_root_head = owner == NodeId::ROOT;
        }
        let watchers = watchers(cx, top, owner);
        let notes = subtree_notes(cx, top, owner);
        if !watchers.is_empty() || notes.is_some() {
            *last_number += usize::from(top != NodeId::ROOT);
            cx.branches.push(Branch {
                top,
                owner,
                number: *last_number,
                watchers,
                notes,
            });
        }
        declare_heads(cx, inner_branches(tree, top), owner, last_number);
    }
}

/// A slot that is live for as long as the owner of its head runs.
fn owned_slot<'t>(cx: &mut Cx<'t>, id: NodeId, owner: NodeId, role: Role<'t>) -> SlotId {
    let slot = cx.add_slot(id, Lifetime::Always, role);
    cx[owner].notes.push(slot);
    slot
}

fn watchers(cx: &mut Cx<'_>, top: NodeId, owner: NodeId) -> Vec<Watcher> {
    let tree = cx.tree;
    let is_passed = cx.facts[top.0].passed != Passed::Never;
    let is_watched = is_passed && (owner == NodeId::ROOT || cx[owner].can_run);
    let gates: Vec<_> = chain(tree, top).filter(|it| it.1.watch.lower).collect();
    let last = gates.last().map(|it| it.0);
    // A gate above may turn a run away, and be open by the time that it is noted.
    let is_inside = owner == NodeId::ROOT || tree[top].parent != Some(owner);
    // A patch may put any gate above the branch that runs.
    let is_left_closed = tree.header.serde.is_none() && closes_behind_itself(cx, top);
    let bit_in_parent = (owner == NodeId::ROOT && is_left_closed).then(|| bit_in_parent(cx, top));
    let bit_in_parent = bit_in_parent.flatten();
    let needs_last_note = !is_left_closed || is_inside && bit_in_parent.is_none();
    let has_notes = is_watched && watching_take(tree, top).is_none();
    let watchers = gates.into_iter().map(|(id, gate)| {
        let is_last = last == Some(id);
        let has_hooks = gate.has_watch_hooks() && (is_passed || gate.watch.own);
        let mut flag = |role| owned_slot(cx, owner, owner, role);
        // If all its gates are open, a head is only left behind because its child has failed.
        let note = if is_last { Role::RareFlag } else { Role::Flag };
        Watcher {
            gate: id,
            own: gate.watch.own,
            was_open: (has_notes && (needs_last_note || !is_last)).then(|| flag(note)),
            bit_in_parent,
            is_watching: has_hooks.then(|| flag(Role::Flag)),
        }
    });
    watchers.collect()
}

/// For a lone cooldown in the root's head, which no selector of this tree but its own moves past.
fn bit_in_parent(cx: &Cx<'_>, top: NodeId) -> Option<usize> {
    let is_direct = match cx.facts[top.0].passed {
        Passed::Here(selector) => cx[top].parent == Some(selector),
        Passed::ByParent | Passed::Never => true,
    };
    // Nothing but a run closes it, so its note need not be kept up to date.
    let cooldown = cx.kind(top).cooldown()?;
    let is_lone =
        chain(cx.tree, top).count() == 1 && cooldown.tag.is_none() && cooldown.lock.is_none();
    let mut earlier = cx.branches.iter().rev().flat_map(|it| &it.watchers);
    let last = earlier.find_map(|it| it.bit_in_parent);
    let bit = last.map_or(0, |it| it + 1);
    (is_direct && is_lone && bit < u8::BITS as usize).then_some(bit)
}

fn subtree_notes(cx: &mut Cx<'_>, top: NodeId, owner: NodeId) -> Option<SlotId> {
    let end = chain_end(cx.tree, top).filter(|&it| cx.kind(it).subtree().is_some())?;
    let role = Role::SubtreeNotes;
    match cx.facts[top.0].passed {
        Passed::Never => None,
        Passed::ByParent => Some(cx.add_slot(end, Lifetime::InParent, role)),
        Passed::Here(_) => Some(owned_slot(cx, end, owner, role)),
    }
}

/// Whether a selector always finds a watching gate of this chain closed as it moves past: either one
/// has turned the child away, or the child has run and locked a cooldown.
fn closes_behind_itself(cx: &Cx<'_>, top: NodeId) -> bool {
    let locks = |id: NodeId| {
        cx.kind(id).cooldown().is_some_and(|it| {
            let counts_refusal = it.after.refusal || !refusal::can_be_refused(cx, id);
            it.after.failure && it.after.abort && counts_refusal && it.time.is_never_zero()
        })
    };
    // A decorator's hooks run in between, and may open it.
    chain(cx.tree, top).all(|it| it.1.watch.lower && !it.1.has_watch_hooks())
        && chain(cx.tree, top).any(|it| locks(it.0))
        && chain_end(cx.tree, top).is_none_or(|end| cx.kind(end).subtree().is_none())
}

/// The branch that begins at this node. If none does, it is empty and has the number zero.
pub fn branch_at(cx: &Cx<'_>, top: NodeId) -> Branch {
    let index = cx.branches.binary_search_by_key(&top, |it| it.top);
    index.map(|it| cx.branches[it].clone()).unwrap_or_default()
}

/// The branches in the head that begins at this node, in source order.
pub fn branches_in(cx: &Cx<'_>, top: NodeId) -> Vec<Branch> {
    let all = &cx.branches;
    let later = &all[all.partition_point(|it| it.top < top)..];
    let inside = later.iter().take_while(|it| it.top.0 < cx[top].end);
    let is_in_head = |it: &&Branch| it.owner < top || it.owner == NodeId::ROOT;
    inside.filter(is_in_head).cloned().collect()
}

/// How the gate is watched, if it is.
pub fn watcher(cx: &Cx<'_>, gate: NodeId) -> Option<Watcher> {
    let branch = branch_at(cx, chain_top(cx.tree, gate));
    branch.watcher(gate).copied()
}

/// Whether this constant is true for a subtree at the end of any of these.
pub fn of_any_subtree(branches: &[Branch], name: &'static str) -> Value {
    Value::any(branches.iter().map(|it| it.of_subtree(name)))
}

/// A constant: whether any of these has a watching gate, here or in a subtree.
pub fn watches(branches: &[Branch]) -> Value {
    of_any_subtree(branches, "WATCHES") | branches.iter().any(|it| !it.watchers.is_empty())
}

/// The same for a decorator that has hooks for its watch.
pub fn has_watch_hooks(branches: &[Branch]) -> Value {
    let mut watchers = branches.iter().flat_map(|it| &it.watchers);
    of_any_subtree(branches, "HAS_WATCH_HOOKS") | watchers.any(|it| it.is_watching.is_some())
}

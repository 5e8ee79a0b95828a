//! The constants that are asked of a tree as a subtree. The run time's `Memory` says what each means.

use super::prelude::*;

pub fn add(cx: &mut Cx<'_>) {
    let header = &cx.tree.header;
    let of_any = |name, is_own: bool| (name, cx.of_any_subtree(name) | is_own);
    let any_node = |test: &dyn Fn(NodeId) -> bool| cx.tree.ids().any(test);
    let only_if = |test: bool, (name, value): (_, Value)| (name, value & test);
    let is_stored = |it: &Slot<'_>| it.owner().is_none_or(|owner| cx[owner].can_run);
    let is_timer = |it: &Slot<'_>| it.role.is_on_clock() && is_stored(it);
    let is_kept_node = |it: &Slot<'_>| is!(Node)(it.role) && it.lifetime != Lifetime::Run;
    let can_pend = any_node(&|id| cx[id].rule == Rule::Task || cx[id].rule.shields());
    let has_cancel = any_node(&|id| cx.kind(id).cancel().is_some());
    let has_lock = any_node(&|id| cx.kind(id).lock().is_some());
    let unscoped = cx.tree.ids().filter(|&it| cx.tree.scope_of(it).is_none());
    let starts_locked =
        unscoped.map(|id| subtree::constant(cx, id, "STARTS_LOCKED") | cx.kind(id).starts_locked());
    let has_several = cx.has_several_subtrees();
    let needs_owner = header.io.is_none() && !header.advances_locks;
    let constants = [
        of_any("CAN_PEND", can_pend),
        of_any("HAS_TIMERS", cx.slots.iter().any(is_timer)),
        of_any("KEEPS_NODES", cx.slots.iter().any(is_kept_node)),
        of_any("HOLDS_EVENTS", any_node(&|id| holds_events(cx, id))),
        only_if(header.io.is_some(), of_any("HAS_CANCEL", has_cancel)),
        only_if(needs_owner, of_any("HAS_LOCK", has_lock)),
        ("STARTS_LOCKED", Value::any(starts_locked)),
        ("BEGINS_WITH_COMPOSITE", service::begins_with_composite(cx)),
        ("HAS_SEVERAL_SUBTREES", has_several.into()),
        ("CAN_SKIP_WORK", cx.facts[0].listeners.caller.into()),
    ];
    cx.constants.extend(constants);
}

/// Whether the node can have an event that is yet to be acted on when a call of the tree ends.
fn holds_events(cx: &Cx<'_>, id: NodeId) -> bool {
    let is_reactive = |it: NodeId| cx[it].rule == Rule::Reactive;
    cx.kind(id).gate().is_some_and(|gate| {
        matches!(&gate.test, Test::Take(take) if gate.watch.lower || take.restart || cx.tree.ancestors(id).any(is_reactive))
    })
}

//! The head at the root, which a tree above may watch.

use super::{branch_at, branches_in, look, watches};
use crate::lower::prelude::*;

const ROOT: NodeId = NodeId::ROOT;

/// Whether the parent will watch the head if the root fails.
pub fn is_watched() -> Value {
    apply!("is_some", Local::Notes.reborrow())
}

fn has_notes(cx: &Cx<'_>) -> bool {
    watches(&branches_in(cx, ROOT)).may_hold()
}

/// If the parent comes back to a branch, takes its notes and jumps to the label that this gives, for the entry.
pub fn if_coming_back(cx: &mut Cx<'_>, is_idle: Value) -> Option<Label> {
    let entry = has_notes(cx).then(|| cx.label("back"))?;
    let target = apply!("target_in", Local::Notes.reborrow());
    cx.when(is_idle & !target.clone().equals(0), |cx| {
        cx.set(Local::Target, target);
        swap_notes(cx, 0.into(), 0.into());
        cx.jump(entry);
    });
    Some(entry)
}

/// For a root that has failed.
pub fn leave_notes(cx: &mut Cx<'_>) {
    if has_notes(cx) {
        swap_notes(cx, Local::Target.into(), Local::Closed.into());
    }
}

fn swap_notes(cx: &mut Cx<'_>, target: Value, closed: Value) {
    cx.push(Statement::SwapNotes);
    cx.run(apply!("set_marks", Local::Notes.reborrow(), target, closed));
}

/// Lowers the top of the root's thread. The root's own chain has no selector to stop its watchers.
pub fn lower_top(cx: &mut Cx<'_>, top: NodeId, back: Option<Label>, exits: Exits) {
    if let Some(back) = back {
        // It is zero already, but the passes do not know that.
        cx.set(Local::Target, 0);
        cx.place(back);
    }
    let watchers = branch_at(cx, ROOT).watchers;
    if watchers.iter().all(|it| it.is_watching.is_none()) {
        return lower_node(cx, top, exits);
    }
    let run = Run::begin(cx, exits);
    lower_node(cx, top, run.exits);
    run.end(cx, |cx, outcome| {
        let is_left = outcome.equals(FAILED) & is_watched();
        gate::stop_watching(cx, &watchers, |_| !is_left.clone());
    });
}

/// Writes the function that the parent calls, and gives the tree the constants that it asks for.
pub fn lower_function(cx: &mut Cx<'_>) {
    for param in cx.params.clone() {
        let slot = cx.add_slot(ROOT, Lifetime::Argument, cx[param].role);
        let unread = Argument::default();
        cx.peeked.push((param, slot));
        cx.machine.arguments.push(Argument { slot, ..unread });
    }
    let branches = branches_in(cx, ROOT);
    let own = branch_at(cx, ROOT);
    let has_head = watches(&branches) | own.of_subtree("HAS_HEAD") | cx.kind(ROOT).gate().is_some();
    if has_head.may_hold() {
        look::write_function(cx, ROOT, Purpose::RootLook);
    }
    cx.peeked.clear();
    let takes = super::watching_take(cx.tree, ROOT).is_some();
    let hidden = branches.iter().map(|it| subtree::cannot_be_watched(cx, it));
    let constants = [
        ("HAS_HEAD", has_head),
        ("WATCHES", watches(&branches)),
        ("HAS_WATCH_HOOKS", super::has_watch_hooks(&branches)),
        ("ENDS_IN_TAKE", own.of_subtree("ENDS_IN_TAKE") | takes),
        ("CANNOT_BE_WATCHED", Value::any(hidden)),
    ];
    cx.constants.extend(constants);
}

/// Notes when the arguments in a value are read: see [`Argument`].
pub fn note_reads(cx: &mut Cx<'_>, value: &Value, is_read: &Value, is_read_in_chain: &Value) {
    let expressions = &cx.machine.expressions;
    for argument in &mut cx.machine.arguments {
        let reads = |it: &Op| matches!(it, Op::Evaluate(id) if expressions[id.0].variables.contains(&argument.slot));
        if value.parts().filter_map(Value::op).any(reads) {
            argument.is_read = argument.is_read.clone() | is_read;
            argument.is_read_in_chain = argument.is_read_in_chain.clone() | is_read_in_chain;
        }
    }
}

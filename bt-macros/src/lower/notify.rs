//! The code that gives what runs a notice from a `Pause` above it.

use super::prelude::*;

// These are the run time's `Notice`s.
pub const PAUSE: Value = Name("Notice::Pause");
pub const UNPAUSE: Value = Name("Notice::Unpause");
pub const ABORT: Value = Name("Notice::Abort");

/// For a thread that can be paused, here or by a tree above, once it has been lowered.
pub fn lower_function(cx: &mut Cx<'_>, thread: ThreadId) {
    let top = cx[thread].top;
    cx.facts[top.0].notify = has_listeners(cx, top).then(|| {
        cx.function(Purpose::Notify, top, |cx| {
            visit_thread(cx, thread, &Local::Notice.into());
            cx.end(End::Return(Value::RUNNING));
        })
    });
}

/// Notifies such a thread, but not those in it that are paused themselves.
pub fn give(cx: &mut Cx<'_>, thread: ThreadId, now: &Value, notice: &Value) {
    if let Some(function) = cx.facts[cx[thread].top.0].notify {
        cx.run(apply!(Op::Call(function), now, notice));
    }
}

fn has_listeners(cx: &Cx<'_>, top: NodeId) -> bool {
    let listens = |id| cx.slot(id, is!(Turns | Clock | SubtreeRun)).is_some();
    let is_task = |id| matches!(cx.kind(id), Kind::Task(_));
    cx.branch_ids(top).any(|id| listens(id) || is_task(id))
}

fn visit_thread(cx: &mut Cx<'_>, thread: ThreadId, notice: &Value) {
    let top = cx[thread].top;
    if has_listeners(cx, top) {
        walk_thread(cx, thread, |cx, done| visit(cx, top, done, notice));
    }
}

fn visit(cx: &mut Cx<'_>, id: NodeId, done: Label, notice: &Value) {
    let kind = cx.kind(id);
    let has_work = matches!(kind, Kind::Task(_) | Kind::Subtree(_)) || !cx[id].threads.is_empty();
    // A child that shares the node's thread comes before those that have their own.
    let next = if has_work { cx.label("notify") } else { done };
    for child in walk_below(cx, id, next) {
        visit(cx, child, next, notice);
    }
    if has_work {
        let task = cx.slot_of(id, is!(Node));
        cx.between(next, done, |cx| match kind {
            Kind::Task(_) => cx.run(apply!(Op::Hook(task, "__notify"), notice)),
            Kind::Subtree(it) => subtree::notify(cx, id, it, notice),
            _ => visit_other_threads(cx, id, notice),
        });
    }
}

fn visit_other_threads(cx: &mut Cx<'_>, id: NodeId, notice: &Value) {
    let is_pause = notice.equals(PAUSE);
    // The tick that a pause holds back counts as the turn of all below it.
    if let Some(turns) = cx.slot(id, is!(Turns)) {
        cx.when(&is_pause, |cx| cx.store(turns, Name("Turns::TAKEN")));
    }
    let shielded = (cx[id].rule.shields()).then(|| apply!(Op::If, &is_pause, PAUSE, UNPAUSE));
    let notice = shielded.as_ref().unwrap_or(notice);
    for thread in cx[id].threads.clone() {
        let Some(paused) = cx[thread].paused else {
            visit_thread(cx, thread, notice);
            continue;
        };
        // At its next visit the time before the pause would look like that of the tick.
        let mut now = cx.now();
        cx.when(&is_pause, |cx| {
            now = clock::advance(cx, thread, clock::NO_TIME, false);
        });
        cx.unless(Read(paused).equals(1), |cx| give(cx, thread, &now, notice));
    }
}

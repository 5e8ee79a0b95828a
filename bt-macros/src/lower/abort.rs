//! The aborts that nodes begin.
//!
//! A node calls its thread's stop function with one of its own reasons. If a task is pending, the
//! thread keeps that reason, and on later ticks the node finds it there and calls the function again.

use super::prelude::*;

/// Gives the node its rule and a reason for each of its plans, and returns the first. Its children must not have
/// been lowered yet.
pub fn add_reasons(cx: &mut Cx<'_>, id: NodeId, rule: Rule, plans: &[&'static str]) -> usize {
    let thread = cx[id].thread;
    let first = cx[thread].reasons.len();
    for &plan in if cx[id].can_run { plans } else { &[] } {
        let reason = Reason {
            node: Some(id),
            plan,
            can_occur: cx[id].can_pend.into(),
        };
        cx[thread].reasons.push(reason);
    }
    cx[id].rule = rule;
    cx[id].reasons = first..cx[thread].reasons.len();
    first
}

pub fn has_reason(cx: &Cx<'_>, thread: ThreadId, reasons: Range<usize>) -> Value {
    match cx[thread].reason {
        Some(_) if !reasons.is_empty() => Op::ReasonIn(thread, reasons).into(),
        _ => reasons.contains(&Reason::NONE).into(),
    }
}

/// Whether the thread's parent is waiting for it to stop.
pub fn is_aborted(cx: &Cx<'_>, thread: ThreadId) -> Value {
    has_reason(cx, thread, only(Reason::ABOVE))
}

pub fn set_reason(cx: &mut Cx<'_>, thread: ThreadId, reason: impl Into<Value>) {
    if cx[thread].reason.is_some() {
        cx.push(Statement::SetReason(thread, reason.into()));
    }
}

/// Jumps if the node is waiting for an abort that it began.
pub fn if_interrupting(cx: &mut Cx<'_>, id: NodeId, carry_on: Label) {
    let is_own = has_reason(cx, cx[id].thread, cx[id].reasons.clone());
    cx.jump_if(can_occur(cx, id, cx[id].reasons.clone()) & is_own, carry_on);
}

/// Goes on at such a label, with the reason of that abort as the [`Local::Plan`].
pub fn carry_on_at(cx: &mut Cx<'_>, id: NodeId, carry_on: Label) {
    cx.place(carry_on);
    cx.set(Local::Plan, Op::Reason(cx[id].thread));
}

/// A constant: whether an abort of the node's children has to know that they have had their tick. It
/// does if it counts time, ticks, or may find a task pending. The children must have been lowered.
pub fn minds_a_second_step(cx: &Cx<'_>, id: NodeId) -> Value {
    let minds = |&slot: &SlotId| is!(Since | Turns | SubtreeRun | Reason)(cx[slot].role);
    let inner = cx[id].reasons.end..cx[cx[id].thread].reasons.len();
    let is_involved = |it: NodeId| cx[it].slots.iter().any(minds) || cx[it].rule.shields();
    can_occur(cx, id, inner) | cx.branch_ids(id).any(is_involved)
}

/// A constant: whether an abort for any of these reasons of the node's thread can be pending.
fn can_occur(cx: &Cx<'_>, id: NodeId, reasons: Range<usize>) -> Value {
    let reasons = cx[cx[id].thread].reasons[reasons].iter();
    let mut tests: Vec<_> = reasons.map(|reason| reason.can_occur.clone()).collect();
    tests.dedup();
    Value::any(tests)
}

/// The call that aborts all of a thread, and says whether that is done.
pub fn stop_thread(cx: &Cx<'_>, thread: ThreadId, again: impl Into<Value>) -> Value {
    stop_for(cx, thread, Reason::ABOVE, again.into())
}

/// The same for what runs below the node that has this reason.
pub fn stop_for(cx: &Cx<'_>, thread: ThreadId, reason: impl Into<Value>, again: Value) -> Value {
    apply!(Op::Stop(cx[thread].stop), cx.now(), reason.into(), again)
}

/// Makes such a call, whose reason is the `lowest` or one that follows it, and goes on if that is done.
pub fn call_stop(cx: &mut Cx<'_>, thread: ThreadId, call: Value, lowest: usize, pending: Label) {
    let site = cx.code.block();
    cx.code.function[site].stops = Some((thread, lowest));
    labels!(cx => done);
    cx.branch(call, done, pending);
    cx.place(done);
}

/// Makes one, and clears [`Local::Done`] if it is pending.
pub fn stop_too(cx: &mut Cx<'_>, stop: Value) {
    cx.unless(stop, |cx| cx.set(Local::Done, false));
}

/// Begins or carries on the abort of the node's children, and goes on once that is done. For a selector,
/// that sets [`Local::Resumed`] if it can be pending.
pub fn interrupt(cx: &mut Cx<'_>, id: NodeId, reason: Value, again: Value, exits: Exits) {
    let thread = cx[id].thread;
    let stop = stop_for(cx, thread, &reason, again);
    if !cx[id].can_pend {
        return cx.run(stop);
    }
    call_stop(cx, thread, stop, cx[id].reasons.start, exits.running);
    if cx[id].rule == Rule::Selector {
        cx.set(Local::Resumed, Op::Reason(thread).equals(reason));
    }
    set_reason(cx, thread, Reason::NONE);
}

/// A watcher's work on a later tick, for its last reason. `test` jumps to one of two labels: if the children stay,
/// or are to be aborted. This goes on once they have stopped, and gives the first, which is yet to be placed.
pub fn interrupt_if<'t>(
    cx: &mut Cx<'t>,
    id: NodeId,
    exits: Exits,
    test: impl FnOnce(&mut Cx<'t>, Label, Label),
) -> Label {
    labels!(cx => stays, changes, abort);
    if_interrupting(cx, id, abort);
    if_spared(cx, id, stays);
    test(cx, stays, changes);
    cx.between(changes, abort, |cx| cx.trace_cause("interrupt", id, id));
    cx.place(abort);
    interrupt(cx, id, (cx[id].reasons.end - 1).into(), false.into(), exits);
    stays
}

/// The plans of a node that returns a verdict once its children have stopped.
pub const VERDICTS: &[&str] = &["will succeed", "will fail"];

/// For such a node, returns the verdict that is its [`Local::Plan`] if [`Local::Done`] is set, and
/// otherwise goes on waiting.
pub fn conclude(cx: &mut Cx<'_>, id: NodeId, exits: Exits) {
    let thread = cx[id].thread;
    if cx[id].can_pend {
        cx.unless(Local::Done, |cx| {
            set_reason(cx, thread, Local::Plan);
            cx.jump(exits.running);
        });
        let may_have_waited = can_occur(cx, id, cx[id].reasons.clone());
        cx.when(may_have_waited, |cx| set_reason(cx, thread, Reason::NONE));
    }
    let has_succeeded = Local::Plan.equals(cx[id].reasons.start);
    cx.branch(has_succeeded, exits.success, exits.failure);
}

pub fn any_child_runs(cx: &Cx<'_>, id: NodeId) -> Value {
    Value::any(cx.children(id).iter().map(|&it| cx[it].is_running()))
}

/// Reports to a tracer that the node begins an abort, if the test holds.
pub fn trace_interrupt(cx: &mut Cx<'_>, id: NodeId, cause: impl Into<Value>, test: Value) {
    let is_traced = Op::IsTraced.value() & test;
    cx.when(is_traced, |cx| cx.trace_cause("interrupt", id, cause));
}

/// Has the stop function return at this node if the abort is the node's own. `body` lowers the children.
pub fn limit_own_aborts<'t>(cx: &mut Cx<'t>, id: NodeId, exits: Exits, body: impl Body<'t>) {
    labels!(cx.stop => stopped, pending);
    body(cx, exits.stopping_at(stopped, pending));
    let is_from_above = Local::Why.less_than(cx[id].reasons.start) | cx[id].reasons.is_empty();
    let stop = &mut cx.stop;
    stop.place(stopped);
    stop.branch(&is_from_above, exits.stopped, stop.returns[0]);
    stop.place(pending);
    stop.branch(is_from_above, exits.pending, stop.returns[1]);
}

/// The same, for a node that also does `work` [on each later tick](on_each_tick).
pub fn watch<'t>(
    cx: &mut Cx<'t>,
    id: NodeId,
    exits: Exits,
    work: impl Writer<'t>,
    body: impl Body<'t>,
) {
    limit_own_aborts(cx, id, exits, |cx, exits| {
        on_each_tick(cx, id, work, |cx| body(cx, exits));
    });
}

/// Whether a task below a running node is pending, whoever aborted it.
pub fn has_pending(cx: &Cx<'_>, id: NodeId) -> Value {
    let thread = cx[id].thread;
    let in_thread = |&it: &NodeId| cx[it].thread == thread && cx[it].can_pend;
    let inside = cx.branch_ids(id).filter(in_thread).map(|below| {
        let subtree = cx.slot(below, is!(SubtreeRun));
        let subtree = subtree.map(|it| apply!(Op::Memory(it, "has_pending"), Borrow(it)));
        let threads = cx[below].threads.iter();
        let threads = threads.map(|&it| has_pending(cx, cx[it].top));
        cx[below].is_running() & subtree.unwrap_or_else(|| Value::any(threads))
    });
    !has_reason(cx, thread, only(Reason::NONE)) | Value::any(inside)
}

//! `ReactiveSequence`, `ReactiveSelector` and `Interrupter`.

use crate::lower::prelude::*;

pub fn lower<'t>(cx: &mut Cx<'t>, id: NodeId, goes_on: Verdict, exits: Exits) -> Sleep<'t> {
    let earlier = &cx.children(id)[..cx.children(id).len() - 1];
    // A child that would do more than test may or may not abort the one that runs.
    add_watcher(cx, id, move |cx, aborts| {
        labels!(cx => reached);
        for &child in earlier {
            cx.jump_if(is_spared(cx, child), reached);
            dry_run_past(cx, child, goes_on, aborts);
        }
        cx.place(reached);
    });
    if cx[id].own_state.is_some() {
        with_threads(cx, id, goes_on, exits);
        return Sleep::in_own_state(move |cx| look_at_children(cx, id, goes_on));
    }
    like_a_gate(cx, id, earlier, goes_on, exits);
    Sleep::unless_stopping(id, move |cx| {
        for &it in earlier {
            dry_run_past(cx, it, goes_on, cx.code.busy);
        }
    })
}

/// Only the last child can be running, so the others are like the test of a gate.
fn like_a_gate<'t>(cx: &mut Cx<'t>, id: NodeId, tests: &[NodeId], goes_on: Verdict, exits: Exits) {
    let reason = add_reasons(cx, id, Rule::Reactive, &[""]);
    let decided = exits.of(goes_on.opposite());
    labels!(cx => abort);
    let test = |cx: &mut Cx<'t>| {
        if_interrupting(cx, id, abort);
        for &child in tests {
            labels!(cx => next, ended);
            pass_over_if_spared(cx, id, child, next);
            lower_node(cx, child, exits.ending_at(ended, ended).with(goes_on, next));
            cx.place(ended);
            cx.jump_if(cx.just_entered(id).value() | !cx[id].can_run, decided);
            cx.trace_cause("interrupt", id, child);
            cx.jump(abort);
            cx.place(next);
        }
    };
    let last = cx.children(id)[tests.len()];
    limit_own_aborts(cx, id, exits, |cx, exits| {
        on_all_ticks(cx, id, test, |cx| lower_node(cx, last, exits));
    });
    cx.place(abort);
    interrupt(cx, id, reason.into(), false.into(), exits);
    cx.jump(decided);
}

/// Jumps if a leaf in a later child is spared.
fn pass_over_if_spared(cx: &mut Cx<'_>, id: NodeId, child: NodeId, next: Label) {
    let is_spared = is_spared_among(cx, cx[child].end..cx[id].end);
    cx.when(is_spared & !cx.just_entered(id).value(), |cx| cx.jump(next));
}

/// The child that wins is ticked before the one that loses is aborted. While that is pending, the
/// reason says what the winner returned, and the winner is passed over.
fn with_threads(cx: &mut Cx<'_>, id: NodeId, goes_on: Verdict, exits: Exits) {
    let thread = cx[id].thread;
    // Only a child before one that can be pending is ever passed over. That matters if it can be pending too.
    let pending = cx.children(id).iter().filter(|&&it| cx[it].can_pend);
    let turn = (pending.count() > 1).then(|| cx.run_slot(id, Role::Turns(1)));
    let plan = VERDICTS[usize::from(goes_on == Verdict::Success)];
    let finishes = add_reasons(cx, id, Rule::Reactive, &[plan, ""]);
    labels!(cx => abort, pending);
    let carry_on = cx.cold_label("carry_on");
    open_and_resume(cx, id);
    turns::begin(cx, id);
    if_interrupting(cx, id, carry_on);
    turns::take(cx, id, 0);
    if is_spared(cx, id).may_hold() {
        cx.set(cx.just_entered(id), !any_child_runs(cx, id));
    }
    for &child in cx.children(id) {
        labels!(cx => next, ended, running);
        let inner = exits.ending_at(ended, ended).with(goes_on, next);
        pass_over_if_spared(cx, id, child, next);
        tick_apart(cx, child, None, Exits { running, ..inner });
        for (label, plan) in [(ended, finishes), (running, finishes + 1)] {
            cx.place(label);
            cx.set(Local::Plan, plan);
            cx.set(Local::Decider, child);
            cx.jump(abort);
        }
        cx.place(next);
    }
    cx.jump(exits.of(goes_on));

    carry_on_at(cx, id, carry_on);
    cx.set(Local::Decider, cx[id].end);
    set_reason(cx, thread, Reason::NONE);
    cx.place(abort);
    for loser in cx[id].threads.clone() {
        let child = cx[loser].top;
        let loses = Local::Decider.less_than(child) & cx[child].is_running();
        let is_stopped = (loses | is_aborted(cx, loser)) & (child != cx.only_child(id));
        cx.when(is_stopped, |cx| {
            trace_interrupt(cx, id, Local::Decider, !is_aborted(cx, loser));
            cx.jump_if(!stop_thread(cx, loser, false), pending);
        });
    }
    let has_ended = Local::Plan.equals(finishes);
    cx.branch(has_ended, exits.of(goes_on.opposite()), exits.running);
    cx.place(pending);
    set_reason(cx, thread, Local::Plan);
    cx.jump(exits.running);

    on_stop(cx, id, |cx| {
        turns::begin_abort(cx, id);
        turns::take(cx, id, 0);
        cx.set(Local::Done, true);
        for thread in cx[id].threads.clone() {
            let stop = stop_thread(cx, thread, Local::Again);
            let passed_over = stop_thread(cx, thread, Local::Stepped);
            // A child that is being aborted has been stepped on every tick.
            let either = apply!(Op::If, is_aborted(cx, thread), &stop, passed_over);
            stop_too(cx, turn.map_or(stop, |_| either));
        }
        cx.branch(Local::Done, exits.stopped, exits.pending);
    });
}

/// For `idle_for`, the children before the one that runs must only make tests, and go on to it.
fn look_at_children(cx: &mut Cx<'_>, id: NodeId, goes_on: Verdict) {
    // While an abort is pending, a tick reaches only the children that are being aborted.
    let is_stopping = is_stopping(cx, id);
    labels!(cx => reached);
    for &child in cx.children(id) {
        labels!(cx => next);
        let thread = cx[child].thread;
        cx.when(cx[child].is_running(), |cx| {
            cx.jump_if(is_stopping.clone() & !is_aborted(cx, thread), next);
            look_at_thread(cx, thread);
            cx.branch(&is_stopping, next, reached);
        });
        if cx.children(id).last() != Some(&child) {
            cx.jump_if(&is_stopping, next);
            dry_run_past(cx, child, goes_on, cx.code.busy);
        }
        cx.place(next);
    }
    cx.place(reached);
}

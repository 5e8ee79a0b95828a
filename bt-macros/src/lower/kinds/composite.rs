//! `Composite`. It may step a child any number of times in a tick.

use crate::lower::prelude::*;

pub fn lower<'t>(cx: &mut Cx<'t>, id: NodeId, user: &'t UserNode, outer: Exits) -> Sleep<'t> {
    let run = Run::begin(cx, outer);
    let exits = run.exits;
    let node = enter_user_node(cx, id, user, Hooks::Composite);
    if cx[id].can_pend {
        cx.run_slot(id, Role::Turns(cx.children(id).len()));
    }
    let succeeds = add_reasons(cx, id, Rule::Composite, VERDICTS);
    labels!(cx => success, failure, abort);
    let carry_on = cx.cold_label("carry_on");
    turns::begin(cx, id);
    if_interrupting(cx, id, carry_on);

    let step = cx.status_function(Purpose::Step, id, |cx, exits| step_child(cx, id, exits));
    let running = cx.children(id).iter().map(|&it| cx[it].is_running());
    let status = Value::Apply(Op::Drive(node, step), running.collect());
    switch_on_status(cx, status, exits.ending_at(success, failure));
    for (label, plan) in [(success, succeeds), (failure, succeeds + 1)] {
        cx.place(label);
        cx.set(Local::Plan, plan);
        trace_interrupt(cx, id, id, any_child_runs(cx, id));
        cx.jump(abort);
    }
    carry_on_at(cx, id, carry_on);
    cx.place(abort);
    stop_children(cx, id);
    conclude(cx, id, exits);

    on_stop(cx, id, |cx| {
        turns::begin_abort(cx, id);
        stop_children(cx, id);
        cx.branch(Local::Done, exits.stopped, exits.pending);
    });
    run.exit(cx, node);
    Sleep::in_own_state(move |cx| {
        cx.unless(is_stopping(cx, id), |cx| ask(cx, node));
        look_at_threads(cx, id);
    })
}

/// Sets [`Local::Done`].
fn stop_children(cx: &mut Cx<'_>, id: NodeId) {
    cx.set(Local::Done, true);
    for (index, &child) in cx.children(id).iter().enumerate() {
        if let Some(thread) = own_thread(cx, child) {
            turns::take(cx, id, index);
            stop_too(cx, stop_thread(cx, thread, Local::Stepped));
        }
    }
}

/// The function behind `ChildNodes`.
fn step_child(cx: &mut Cx<'_>, id: NodeId, exits: Exits) {
    matching::by_index(cx, id, Local::Child.into(), |cx, index| {
        let child = cx.children(id)[index];
        labels!(cx => abort);
        turns::take(cx, id, index);
        let thread = own_thread(cx, child);
        let is_aborted = thread.map_or(false.into(), |thread| is_aborted(cx, thread));
        cx.jump_if(Local::Aborts.value() | &is_aborted, abort);
        tick_sparing_once(cx, child, exits);

        cx.place(abort);
        trace_interrupt(cx, id, id, cx[child].is_running() & !is_aborted);
        let is_done = thread.map_or(true.into(), |thread| stop_thread(cx, thread, false));
        cx.branch(is_done, exits.failure, exits.running);
    });
}

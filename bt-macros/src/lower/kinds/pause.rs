//! `Pause`. Its child has a thread of its own, which is idle if the pause began before its entry.

use crate::lower::prelude::*;

pub fn lower<'t>(cx: &mut Cx<'t>, id: NodeId, test: &'t Expr, exits: Exits) -> Sleep<'t> {
    cx[id].rule = Rule::Pauses;
    let child = cx.only_child(id);
    let test = condition(cx, id, test);
    let Some(thread) = own_thread(cx, child) else {
        open_and_resume(cx, id);
        stop_at(cx, id, exits.stopped);
        cx.jump_if(&test, exits.running);
        lower_child(cx, id, exits);
        return Sleep::in_own_state(move |cx| wake_if(cx, id, !test.clone()));
    };
    let bit = cx.run_slot(id, Role::Bit("paused"));
    let is_paused = Read(bit).equals(1);
    let is_still = is_paused.clone() | !cx[child].is_running();
    cx[thread].paused = Some(bit);
    cx[thread].clock = cx.facts[id.0].timed.then(|| cx.run_slot(id, Role::Clock));
    // The child comes first, since notifying its tasks needs their slots.
    let step = step_function(cx, id, child);
    notify::lower_function(cx, thread);

    labels!(cx => holds);
    cx.open(id, []);
    if let Some(slot) = cx[thread].clock {
        cx.store(slot, clock::started(cx, slot, "PauseClock::start", &[]));
    }
    set_state(cx, id);
    resume_here(cx, id);
    cx.jump_if(!(is_spared(cx, id) & cx[child].is_running()) & &test, holds);
    let now = clock::advance(cx, thread, Op::Dt, true);
    cx.when(&is_paused, |cx| {
        cx.trace("unpause", id);
        cx.store(bit, 0);
        notify::give(cx, thread, &now, &notify::UNPAUSE);
    });
    switch_on_status(cx, refusal::tick_child(cx, id, step, now.clone()), exits);

    cx.place(holds);
    clock::advance(cx, thread, Op::Dt, false);
    cx.jump_if(&is_still, exits.running);
    cx.trace("pause", id);
    cx.store(bit, 1);
    notify::give(cx, thread, &now, &notify::PAUSE);
    cx.jump(exits.running);

    on_stop(cx, id, |cx| {
        clock::advance(cx, thread, Op::Dt, true);
        cx.when(is_paused.clone() & !Op::IsForced.value(), |cx| {
            cx.store(bit, 0);
            notify::give(cx, thread, &now, &notify::ABORT);
        });
        let stopped = apply!(Op::Stop(cx[thread].stop), &now, Reason::ABOVE, Local::Again);
        cx.branch(stopped, exits.stopped, exits.pending);
    });
    let holds = !is_aborted(cx, thread) & (is_paused | &test);
    add_watcher(cx, id, move |cx, pauses| cx.jump_if(&holds, pauses));
    Sleep::in_own_state(move |cx| {
        labels!(cx => still, next);
        cx.jump_if(&is_still, still);
        cx.unless(is_aborted(cx, thread), |cx| wake_if(cx, id, test.clone()));
        look_at_thread(cx, thread);
        cx.jump(next);
        cx.between(still, next, |cx| wake_if(cx, id, !test.clone()));
        cx.place(next);
    })
}

//! `Wait`, `Delay` and `TimeLimit`. A timer starts without the time of the tick that starts it.

use crate::lower::prelude::*;

pub fn wait<'t>(cx: &mut Cx<'t>, id: NodeId, time: &'t Time, exits: Exits) -> Sleep<'t> {
    let timer = cx.run_slot(id, Role::Timer(time.longest()));
    if time.is_never_zero() {
        start(cx, timer, time);
    } else {
        let nanos = quantity::nanos(cx, id, time);
        let started = clock::started(cx, timer, "Timer::start_unless_zero", &[nanos]);
        cx.jump_if(!apply!(Op::TryOpen(timer), started), exits.success);
    }
    suspend(cx, id, exits);
    wait_here(cx, id, exits);
    clock::count_down(cx, timer);
    cx.branch(clock::is_due(cx, timer), exits.success, exits.running);
    Sleep::in_own_state(move |cx| until_due(cx, timer))
}

pub fn delay<'t>(cx: &mut Cx<'t>, id: NodeId, time: &'t Time, exits: Exits) -> Sleep<'t> {
    cx[id].rule = Rule::Pauses;
    cx[id].closes_early = true;
    labels!(cx => due);
    let sleep = wait(cx, id, time, exits.with(Verdict::Success, due));
    cx.place(due);
    lower_child(cx, id, exits);
    sleep
}

pub fn time_limit<'t>(cx: &mut Cx<'t>, id: NodeId, time: &'t Time, exits: Exits) -> Sleep<'t> {
    let timer = cx.run_slot(id, Role::Timer(time.longest()));
    start(cx, timer, time);
    let reason = add_reasons(cx, id, Rule::Interrupts, &[""]);
    labels!(cx => running, due, abort);
    let carry_on = cx.cold_label("carry_on");
    let resume = |cx: &mut Cx<'t>| {
        if_interrupting(cx, id, carry_on);
        clock::count_down(cx, timer);
    };
    watch(cx, id, exits, resume, |cx, inner| {
        lower_child(cx, id, Exits { running, ..inner });
    });

    cx.place(running);
    cx.push(Statement::FREE_REGISTERS);
    cx.rarely_jump_if(clock::is_due(cx, timer), due);
    cx.jump(exits.running);
    cx.place(due);
    cx.trace_cause("interrupt", id, id);
    cx.set(Local::Stepped, minds_a_second_step(cx, id));
    cx.jump(abort);
    cx.between(carry_on, abort, |cx| cx.set(Local::Stepped, false));
    cx.place(abort);
    interrupt(cx, id, reason.into(), Local::Stepped.into(), exits);
    cx.jump(exits.failure);
    Sleep::unless_stopping(id, move |cx| until_due(cx, timer))
}

fn start<'t>(cx: &mut Cx<'t>, timer: SlotId, time: &'t Time) {
    let id = cx[timer].node;
    let nanos = quantity::nanos(cx, id, time);
    let started = clock::started(cx, timer, "Timer::start", &[nanos]);
    cx.open(id, [(timer, started)]);
}

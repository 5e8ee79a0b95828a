//! `AbortLimit`. Its child has a thread of its own, whose reason says whether the abort has begun.

use crate::lower::prelude::*;

pub fn lower<'t>(cx: &mut Cx<'t>, id: NodeId, time: &'t Time, exits: Exits) -> Sleep<'t> {
    let child = cx.only_child(id);
    let limit = quantity::nanos(cx, id, time);
    let Some(thread) = own_thread(cx, child) else {
        return lower_child(cx, id, exits);
    };
    let timer = cx.run_slot(id, Role::Grace(time.longest()));
    open_and_resume(cx, id);
    tick_apart(cx, child, None, exits);

    on_stop(cx, id, |cx| {
        labels!(cx => carry_on, due);
        let stop = stop_thread(cx, thread, Local::Again);
        cx.jump_if(!Op::IsForced.value() & is_aborted(cx, thread), carry_on);
        cx.jump_if(&stop, exits.stopped);
        cx.store(timer, clock::started(cx, timer, "Timer::start", &[limit]));
        cx.branch(clock::is_due(cx, timer), due, exits.pending);

        cx.place(carry_on);
        cx.jump_if(clock::is_due(cx, timer), due);
        cx.branch(stop, exits.stopped, exits.pending);

        cx.place(due);
        cx.trace_cause("interrupt", id, id);
        let stop = apply!(Op::Call(cx[thread].stop), cx.now(), Reason::ABOVE, true);
        cx.run(apply!(Op::Forced, stop));
        cx.jump(exits.stopped);
    });
    Sleep::in_own_state(move |cx| {
        cx.when(is_aborted(cx, thread), |cx| until_due(cx, timer));
        look_at_thread(cx, thread);
    })
}

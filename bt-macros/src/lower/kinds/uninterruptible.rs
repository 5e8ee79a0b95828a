//! `Uninterruptible`. Its child has a thread of its own, which the stop function ticks too.

use crate::lower::prelude::*;

pub fn lower<'t>(cx: &mut Cx<'t>, id: NodeId, exits: Exits) -> Sleep<'t> {
    let Some(thread) = own_thread(cx, cx.only_child(id)) else {
        return lower_child(cx, id, exits);
    };
    cx[id].rule = Rule::Shields;
    let function = step_function(cx, id, cx.only_child(id));
    open_and_resume(cx, id);
    switch_on_status(cx, refusal::tick_child(cx, id, function, cx.now()), exits);

    on_stop(cx, id, |cx| {
        cx.unless(Op::IsForced, |cx| {
            cx.jump_if(Local::Again, exits.pending);
            let status = step(function, cx.now());
            cx.switch(status, [(Value::RUNNING, exits.pending)], exits.stopped);
        });
        cx.run(stop_thread(cx, thread, true));
        cx.jump(exits.stopped);
    });
    Sleep::in_own_state(move |cx| look_at_thread(cx, thread))
}

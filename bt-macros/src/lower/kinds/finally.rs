//! `Finally`. A child that cleans up has a thread of its own, which the stop function ticks too. The
//! node is in its own state while that runs.

use crate::lower::prelude::*;

pub fn finally<'t>(cx: &mut Cx<'t>, id: NodeId, expr: &'t Expr, exits: Exits) -> Sleep<'t> {
    let effect = evaluate(cx, id, "run", Form::Effect(expr, "FinishesAtOnce"));
    let run = Run::begin(cx, exits);
    lower_child(cx, id, run.exits);
    run.end(cx, |cx, end| after(cx, id, end, |cx| cx.run(&effect)));
    Sleep::Below
}

pub fn clean_up<'t>(cx: &mut Cx<'t>, id: NodeId, after: Endings, exits: Exits) -> Sleep<'t> {
    let (&[body, clean_up], Some(own)) = (cx.children(id), cx[id].own_state) else {
        return Sleep::Below;
    };
    cx[id].rule = Rule::CleansUp;
    let has_failed = cx.run_slot(id, Role::Bit("will fail"));
    labels!(cx => failed, failure, begin, resume, finished);
    labels!(cx.stop => stopped, carry_on, tick, unfinished);
    cx.add_target(only(own), resume);
    cx.stop.add_target(only(own), carry_on);

    cx.open(id, []);
    let mut inner = exits.ending_at(if after.success { begin } else { exits.success }, failed);
    inner.stopped = if after.abort { stopped } else { exits.stopped };
    lower_node(cx, body, inner);
    let function = step_function(cx, id, clean_up);

    let on = |is_chosen| if is_chosen { failure } else { exits.failure };
    cx.place(failed);
    let is_refused = refusal::is_refused(cx, id);
    cx.branch(is_refused, on(after.refusal), on(after.failure));
    cx.between(failure, begin, |cx| cx.store(has_failed, 1));
    cx.between(begin, resume, |cx| set_state(cx, id));
    cx.place(resume);
    let status = refusal::tick_child(cx, id, function, cx.now());
    cx.switch(status, [(Value::RUNNING, exits.running)], finished);
    cx.place(finished);
    cx.branch(Read(has_failed).equals(0), exits.success, exits.failure);

    let thread = own_thread(cx, clean_up);
    cx.in_stop(|cx| {
        cx.between(stopped, tick, |cx| set_state(cx, id));
        cx.place(carry_on);
        // Nothing waits for the result any more, so it must not make equal states differ.
        cx.store(has_failed, 0);
        cx.jump_if(Op::IsForced.value() | Local::Again, unfinished);

        cx.place(tick);
        let status = apply!(Op::Unforced, step(function, cx.now()));
        cx.switch(status, [(Value::RUNNING, unfinished)], exits.stopped);
        cx.place(unfinished);
        cx.jump_if(!Op::IsForced.value(), exits.pending);
        if let Some(thread) = thread {
            cx.run(stop_thread(cx, thread, true));
        }
        cx.jump(exits.stopped);
    });
    let sleep = thread.map(|it| Sleep::in_own_state(move |cx| look_at_thread(cx, it)));
    sleep.unwrap_or_default()
}

//! `Condition`, `Action`, `Task`, `WaitTicks`, `WaitUntil`, `Succeed`, `Fail` and `Idle`.

use crate::lower::prelude::*;

pub fn test<'t>(cx: &mut Cx<'t>, id: NodeId, test: &'t Expr, exits: Exits) -> Sleep<'t> {
    let test = condition(cx, id, test);
    cx.branch(test, exits.success, exits.failure);
    Sleep::Below
}

pub fn action<'t>(cx: &mut Cx<'t>, id: NodeId, expr: &'t Expr, exits: Exits) -> Sleep<'t> {
    let action = expression(cx, id, "action", Form::Action(expr));
    let thread = cx[id].thread;
    let state = cx[id].states.start;
    cx[thread].states[state].can_occur = Some(Op::MayRun(action).into());
    cx.when(Op::MayRun(action), |cx| set_state(cx, id));
    wait_here(cx, id, exits);
    switch_on_status(cx, Op::Evaluate(action).into(), exits);
    Sleep::Below
}

pub fn task<'t>(cx: &mut Cx<'t>, id: NodeId, user: &'t UserNode, outer: Exits) -> Sleep<'t> {
    cx[id].rule = Rule::Task;
    let run = Run::begin(cx, outer);
    let exits = run.exits;
    let task = enter_user_node(cx, id, user, Hooks::Task);
    switch_on_status(cx, apply!(Op::Hook(task, "tick"), Op::Dt), exits);

    on_stop(cx, id, |cx| {
        cx.jump_if(Op::IsForced, exits.stopped);
        let has_begun = !has_reason(cx, cx[id].thread, only(Reason::NONE));
        cx.set(Local::Resumed, has_begun);
        cx.jump_if(Local::Resumed.value() & Local::Again, exits.pending);
        let abort = apply!(Op::Hook(task, "__stop"), Op::Dt, Local::Resumed);
        cx.switch(abort, [(Name("Done"), exits.stopped)], exits.pending);
    });
    run.exit(cx, task);
    Sleep::in_own_state(move |cx| ask(cx, task))
}

pub fn wait_ticks<'t>(cx: &mut Cx<'t>, id: NodeId, count: &'t Count, exits: Exits) -> Sleep<'t> {
    let left = cx.run_slot(id, Role::TicksLeft(count.most()));
    let count = quantity::count(cx, id, count);
    cx.open(id, [(left, count)]);
    set_state(cx, id);
    wait_here(cx, id, exits);
    cx.jump_if(Read(left).equals(0), exits.success);
    cx.store(left, Read(left).minus(1));
    cx.jump(exits.running);
    Sleep::Below
}

pub fn wait_until<'t>(cx: &mut Cx<'t>, id: NodeId, test: &'t Expr, exits: Exits) -> Sleep<'t> {
    let test = condition(cx, id, test);
    wait_here(cx, id, exits);
    cx.jump_if(&test, exits.success);
    suspend(cx, id, exits);
    Sleep::in_own_state(move |cx| wake_if(cx, id, test.clone()))
}

pub fn constant<'t>(cx: &mut Cx<'t>, _: NodeId, verdict: Verdict, exits: Exits) -> Sleep<'t> {
    cx.jump(exits.of(verdict));
    Sleep::Below
}

pub fn idle<'t>(cx: &mut Cx<'t>, id: NodeId, exits: Exits) -> Sleep<'t> {
    set_state(cx, id);
    wait_here(cx, id, exits);
    cx.jump(exits.running);
    Sleep::in_own_state(|_| {})
}

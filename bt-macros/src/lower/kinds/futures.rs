//! `Await`. What makes and polls the futures of an async tree is in its [`lanes`].

use crate::lower::prelude::*;

pub fn await_<'t>(cx: &mut Cx<'t>, id: NodeId, leaf: &Await, outer: Exits) -> Sleep<'t> {
    let port = cx.run_slot(id, Role::Port);
    let run = Run::begin(cx, outer);
    let exits = run.exits;
    open_and_resume(cx, id);
    switch_on_status(cx, apply!("futures::Port::tick", Borrow(port)), exits);

    on_stop(cx, id, |cx| {
        if leaf.cancel.is_some() {
            cx[id].rule = Rule::Task;
            labels!(cx => done);
            cx.jump_if(Op::IsForced, done);
            let abort = apply!("futures::Port::abort", Borrow(port));
            cx.switch(abort, [(Name("Done"), done)], exits.pending);
            cx.place(done);
        }
        release(cx, id);
        cx.jump(exits.stopped);
    });
    run.end(cx, |cx, _| note_awaited(cx, port));
    Sleep::in_own_state(move |cx| busy_if(cx, id, apply!("futures::Port::has_ended", Read(port))))
}

/// Has the node's future dropped.
pub fn release(cx: &mut Cx<'_>, id: NodeId) {
    let ticket = Op::Ticket(lanes::ticket(cx, id.0));
    cx.run(apply!(Op::Probe("release"), ticket));
}

/// As a node with a port exits, notes for the loops above it whether their round has awaited.
pub fn note_awaited(cx: &mut Cx<'_>, port: SlotId) {
    let above = cx.tree.ancestors(cx[port].node);
    let bits: Vec<_> = above.filter_map(|it| loops::awaited_bit(cx, it)).collect();
    let has_started = apply!("futures::Port::has_started", Read(port));
    cx.when(has_started & !bits.is_empty(), |cx| {
        for &it in &bits {
            cx.store(it, 1);
        }
    });
}

pub fn poll<'t>(cx: &mut Cx<'t>, id: NodeId, leaf: &'t Poll, outer: Exits) -> Sleep<'t> {
    let future = cx.run_slot(id, Role::Future(&leaf.ty));
    let new = evaluate(cx, id, "new", Form::New(&leaf.future, &leaf.ty));
    let poll = Op::Evaluate(expression(cx, id, "poll", Form::Poll(leaf)));
    let run = Run::begin(cx, outer);
    labels!(cx => again);
    cx.open(id, [(future, new.clone())]);
    set_state(cx, id);
    wait_here(cx, id, run.exits);
    let arms = [
        (Name("futures::Polled::Success"), run.exits.success),
        (Name("futures::Polled::Failure"), run.exits.failure),
        (Name("futures::Polled::Again"), again),
    ];
    cx.switch(apply!(poll, Borrow(future)), arms, outer.running);
    cx.between(again, outer.running, |cx| cx.store(future, new));
    run.close(cx, id);
    Sleep::Below
}

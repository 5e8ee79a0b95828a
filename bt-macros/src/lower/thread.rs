//! The code at the top of a thread, and the functions for the root.

use super::prelude::*;

/// Gives each thread its tag, its reason and its stop function.
pub fn declare(cx: &mut Cx<'_>) {
    for thread in cx.thread_ids() {
        let top = cx[thread].top;
        let owner = cx[top].parent.unwrap_or(top);
        let lifetime = cx[top].parent.map_or(Lifetime::Always, |_| Lifetime::Run);
        cx[thread].tag = cx.add_slot(owner, lifetime, Role::Tag(thread));
        if cx[top].can_pend {
            cx[thread].reason = Some(cx.add_slot(owner, lifetime, Role::Reason(thread)));
        }
        cx[thread].stop = cx.function(Purpose::Stop, top, |_| {});
    }
}

/// The thread of a child that is not in its parent's.
pub fn own_thread(cx: &Cx<'_>, child: NodeId) -> Option<ThreadId> {
    Some(cx[child].thread).filter(|&it| cx[it].top == child)
}

/// Ticks a child that has a thread of its own, or that can never be running. One that is not running is entered,
/// but given a test and a label only if that holds, and the tick otherwise jumps.
pub fn tick_apart(cx: &mut Cx<'_>, child: NodeId, only_if: Option<(Value, Label)>, exits: Exits) {
    let Some(thread) = own_thread(cx, child) else {
        if let Some((test, skip)) = only_if {
            cx.jump_if(!test, skip);
        }
        return lower_node(cx, child, exits);
    };
    labels!(cx => enter);
    let idle = only_if.map_or(enter, |(test, skip)| {
        cx.jump_if(test, enter);
        skip
    });
    tick_thread(cx, thread, idle, exits, |cx, exits| {
        cx.place(enter);
        lower_node(cx, child, exits);
    });
}

/// Writes a thread's part of the tick, and its stop function. The root's goes to `exits.pending` while an
/// abort from above is.
fn tick_thread<'t>(cx: &mut Cx<'t>, id: ThreadId, idle: Label, exits: Exits, body: impl Body<'t>) {
    let stop = Draft::new(Purpose::Stop, cx[id].top);
    let outer_stop = mem::replace(&mut cx.stop, stop);
    labels!(cx.stop => done, pending, stopped);
    labels!(cx => success, failure);
    cx.stop.returns = [done, pending];
    let stop_dispatch = cx.stop.begin_dispatch(id);

    let shortcut = cx.code.reserve();
    let resume = cx.here("resume");
    cx.code.function[resume].dispatches = Some(id);
    if id == ThreadId::ROOT {
        cx.jump_if(is_idle(id), idle);
        cx.jump_if(is_aborted(cx, id), exits.pending);
    }
    let dispatch = cx.code.begin_dispatch(id);
    let inner = exits.ending_at(success, failure);
    body(cx, inner.stopping_at(stopped, pending));
    cx.code.end_dispatch(dispatch, Some(idle), idle);
    let leaves_idle = leaves_idle(cx, id);
    let shortcut = &mut cx.code.function[shortcut].end;
    if leaves_idle != true.into() {
        *shortcut = End::branch(!leaves_idle.clone(), idle, shortcut.targets()[0]);
    }
    let vacate = |cx: &mut Cx<'t>| cx.push(Statement::SetState(id, State::IDLE));
    cx.between(success, exits.success, |cx| cx.when(&leaves_idle, vacate));
    cx.between(failure, exits.failure, |cx| cx.when(&leaves_idle, vacate));

    cx.in_stop(|cx| {
        // Only a parent aborts a thread without asking whether it runs.
        let idle = (id != ThreadId::ROOT).then_some(stopped);
        cx.code.end_dispatch(stop_dispatch, idle, stopped);
        cx.place(stopped);
        vacate(cx);
        set_reason(cx, id, Reason::NONE);
        cx.place(done);
        cx.end(End::Return(Local::Why.into()));
        cx.place(pending);
        set_reason(cx, id, Local::Why);
        cx.end(End::Return(Reason::NONE.into()));
    });
    let function = cx[id].stop;
    cx[function] = mem::replace(&mut cx.stop, outer_stop).function;
}

fn is_idle(thread: ThreadId) -> Value {
    Value::in_states(thread, only(State::IDLE))
}

/// A constant: whether the thread is ever in another state. One of actions alone may never be.
fn leaves_idle(cx: &Cx<'_>, thread: ThreadId) -> Value {
    let opens_scope = |id: NodeId| cx[id].children_overlap || !cx[id].slots.is_empty();
    let states = cx[thread].states.iter().skip(1);
    let states = states.map(|state| state.can_occur.clone().unwrap_or(true.into()));
    Value::any(states) | cx.nodes_in(thread).any(opens_scope)
}

/// Writes the functions that tick and abort the root.
///
/// The services at the root have their turn whatever the state is, so they come before the dispatch
/// and stay out of the stop function. A program that never calls `abort` then has their code once.
pub fn lower_root(cx: &mut Cx<'_>) {
    let root = ThreadId::ROOT;
    let services = service::at_root(cx);
    let top = NodeId(services.len());
    let trace =
        |cx: &mut Cx<'_>, event| services.iter().rev().for_each(|it| cx.trace(event, it.id));
    let stop = |cx: &mut Cx<'_>, again: Value, exits: Exits| {
        labels!(cx => pending);
        let call = stop_thread(cx, root, again);
        call_stop(cx, root, call, Reason::ABOVE, pending);
        trace(cx, "abort");
        cx.jump(exits.failure);
        cx.between(pending, exits.running, |cx| trace(cx, "pending"));
    };

    cx.status_function(Purpose::Tick, NodeId::ROOT, |cx, exits| {
        for turn in &services {
            let begins = Op::IsTraced.value() & is_idle(root);
            cx.when(begins, |cx| cx.trace("enter", turn.id));
            turn.take(cx, &is_idle(root));
        }
        cx.push(Statement::FREE_REGISTERS);
        labels!(cx => enter, success, failure);
        let back = root::if_coming_back(cx, is_idle(root));
        let pending = cx.cold_label("aborted");
        let inner = exits.ending_at(success, failure);
        tick_thread(cx, root, enter, Exits { pending, ..inner }, |cx, exits| {
            cx.place(enter);
            root::lower_top(cx, top, back, exits);
        });
        cx.between(success, exits.success, |cx| trace(cx, "succeed"));
        cx.place(failure);
        root::leave_notes(cx);
        trace(cx, "fail");
        cx.jump(exits.failure);
        cx.place(pending);
        stop(cx, false.into(), exits);
    });
    cx.status_function(Purpose::Abort, top, |cx, exits| {
        cx.jump_if(is_idle(root), exits.failure);
        for it in &services {
            it.take_while_aborting(cx);
        }
        stop(cx, Local::Again.into(), exits);
    });
}

/// A function that ticks a child, for a node that does so from several places.
pub fn step_function(cx: &mut Cx<'_>, id: NodeId, child: NodeId) -> FunctionId {
    let tick = |cx: &mut Cx<'_>, exits| tick_apart(cx, child, None, exits);
    cx.status_function(Purpose::Step, id, tick)
}

/// A call of such a function.
pub fn step(function: FunctionId, now: Value) -> Value {
    apply!(Op::Call(function), now, 0, false, Value::NONE)
}

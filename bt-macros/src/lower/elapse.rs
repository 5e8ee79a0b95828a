//! The code that lets time pass in run memory. It goes by slots, whatever the kinds are.

use super::Lowering;
use super::builder::Builder;
use super::lag;
use super::walk::{arrive, inline_children, on_the_way, skip_to, through_thread};
use crate::machine::{End, FunctionId, Label, Local, Op, Purpose, Role, SlotId, ThreadId, Value};
use crate::tree::NodeId;

/// What time passes for.
#[derive(Clone)]
pub enum Passing {
    /// The run memory that is not paused: this time for its timers, which also get what they are
    /// [owed](lag), and that for users' nodes.
    Run([Value; 2]),
    /// The kept memory that `Scope`s hold.
    Scoped,
}

pub fn lower_functions(cx: &mut Lowering<'_>) {
    let run = Passing::Run([Local::Elapsed.into(), Value::Dt]);
    lower_function(cx, FunctionId::ELAPSE, Purpose::Elapse, &run);
    if (cx.machine.slot_ids()).any(|slot| step(cx, slot, &Passing::Scoped).is_some()) {
        let function = cx.reserve_function();
        lower_function(cx, function, Purpose::ElapseScopes, &Passing::Scoped);
        cx.machine.elapse_scopes = Some(function);
    }
}

fn lower_function(cx: &mut Lowering<'_>, id: FunctionId, purpose: Purpose, passing: &Passing) {
    cx.code = Builder::new(purpose, NodeId::ROOT);
    advance_thread(cx, ThreadId::ROOT, passing);
    cx.code.end(End::Return(Value::RUNNING));
    cx.finish(id);
}

pub fn advance_thread(cx: &mut Lowering<'_>, thread: ThreadId, passing: &Passing) {
    let advanced = cx.code.label("advanced");
    if let (Passing::Run(_), Some(paused)) = (passing, cx.machine[thread].paused) {
        cx.code.jump_if(Value::Read(paused).equals(1), advanced);
    }
    through_thread(cx, thread, |cx, top, done| advance(cx, top, done, passing));
    cx.code.place(advanced);
}

/// What there is to do for a slot of run memory.
fn step(cx: &Lowering<'_>, id: SlotId, passing: &Passing) -> Option<Value> {
    let slot = &cx.machine[id];
    let whole = [Local::Elapsed.into(), Value::Dt];
    let is_scoped = slot.holder()? != slot.node;
    match passing {
        _ if !cx.machine.minds_time(id) => None,
        Passing::Run(time) => (!is_scoped).then(|| Op::Elapse(id).of(time.clone())),
        Passing::Scoped if is_scoped => Some(Op::Elapse(id).of(whole)),
        Passing::Scoped => {
            matches!(slot.role, Role::SubtreeRun(_)).then(|| Op::ElapseScopes(id).of(whole))
        }
    }
}

/// For the node's other threads.
fn advance_beside(cx: &mut Lowering<'_>, id: NodeId, passing: &Passing) {
    let threads = cx.node(id).threads.clone();
    match passing {
        Passing::Run([time, dt]) => {
            for thread in threads {
                let unseen = lag::unseen(cx, id, thread, time.clone());
                let time = unseen.map_or_else(|| time.clone(), Value::from);
                advance_thread(cx, thread, &Passing::Run([time, dt.clone()]));
            }
            lag::settle(cx, id);
        }
        Passing::Scoped => {
            for thread in threads {
                advance_thread(cx, thread, passing);
            }
        }
    }
}

fn advance(cx: &mut Lowering<'_>, id: NodeId, done: Label, passing: &Passing) {
    let slots = cx.node(id).slots.iter();
    let steps: Vec<_> = slots.filter_map(|&it| step(cx, it, passing)).collect();
    let work = |cx: &mut Lowering<'_>| {
        for step in &steps {
            cx.code.run(step.clone());
        }
        advance_beside(cx, id, passing);
    };
    let children = |cx: &mut Lowering<'_>| {
        for child in inline_children(cx, id) {
            advance(cx, child, done, passing);
        }
    };
    let states = |cx: &mut Lowering<'_>| {
        skip_to(cx, id, done);
        children(cx);
    };
    if !cx.node(id).can_run() || steps.is_empty() && cx.node(id).threads.is_empty() {
        states(cx);
    } else if cx.node(id).closes_early {
        arrive(cx, id);
        work(cx);
        cx.code.jump(done);
        children(cx);
    } else {
        on_the_way(cx, id, work, states);
    }
}

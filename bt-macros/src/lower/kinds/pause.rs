//! `Pause`. Its child has a thread of its own, which is idle if the pause began before its entry.
//!
//! A tick's time passes for the child if that tick reaches it. Time that a parent has held back from
//! earlier ticks passes if the child was not paused then.

use crate::lower::abort::{is_aborted, stop_thread};
use crate::lower::elapse::{Passing, advance_thread};
use crate::lower::foresee::is_spared;
use crate::lower::lag::can_lag;
use crate::lower::run::{on_stop, open_and_resume, stop_at, switch_on_status};
use crate::lower::sleep::{beside, wake_if};
use crate::lower::tell::{ABORT, PAUSE, UNPAUSE, tell};
use crate::lower::thread::{WhenIdle, own_thread, step_function, tick_apart};
use crate::lower::walk::arrive;
use crate::lower::{Exits, Lowering};
use crate::machine::{Local, Op, Role, Rule, SlotId, ThreadId, Value};
use crate::tree::{Expr, NodeId};

pub fn pause<'t>(cx: &mut Lowering<'t>, id: NodeId, test: &'t Expr, exits: Exits) {
    cx.machine[id].rule = Rule::Pauses;
    let child = cx.only_child(id);
    let test = cx.test(id, test);
    let Some(thread) = own_thread(cx, child) else {
        open_and_resume(cx, id);
        stop_at(cx, id, exits.stopped);
        cx.code.jump_if(test, exits.running);
        return tick_apart(cx, child, WhenIdle::Enter, exits);
    };
    let paused = cx.run_slot(id, Role::Bit { set: "paused" });
    cx.machine[thread].paused = Some(paused);
    // The child comes first, since telling its tasks needs their slots.
    let step = step_function(cx, id, |cx, exits| {
        tick_apart(cx, child, WhenIdle::Enter, exits);
    });
    let is_paused = Value::Read(paused).equals(1);
    let elapsed = Local::Owed(cx.facts[id.0].depth);
    let [holds, tick] = ["holds", "tick"].map(|name| cx.code.label(name));
    open_and_resume(cx, id);
    cx.code.set(elapsed, cx.elapsed);
    let is_spared = Value::all([is_spared(cx, id), cx.node(child).is_running()]);
    cx.code.jump_if(Value::all([!is_spared, test]), holds);
    cx.code.jump_if(!is_paused.clone(), tick);
    cx.code.trace("unpause", id, []);
    end_pause(cx, thread, paused, elapsed, &UNPAUSE);
    cx.code.place(tick);
    switch_on_status(
        cx,
        Op::Call(step).of([elapsed.into(), 0.into(), false.into()]),
        exits,
    );

    cx.code.place(holds);
    let has_nothing_to_tell = Value::any([is_paused.clone(), !cx.node(child).is_running()]);
    cx.code.jump_if(has_nothing_to_tell, exits.running);
    catch_up(cx, id, thread);
    cx.code.trace("pause", id, []);
    cx.store(paused, 1);
    tell(cx, thread, &PAUSE);
    cx.code.jump(exits.running);

    on_stop(cx, id, |cx| {
        let abort = cx.code.label("abort");
        cx.code.set(elapsed, cx.elapsed);
        cx.code.jump_if(!is_paused, abort);
        cx.code.jump_if(Op::IsForced.of([]), abort);
        end_pause(cx, thread, paused, elapsed, &ABORT);
        cx.code.place(abort);
        cx.elapsed = elapsed;
        cx.code.branch(
            stop_thread(cx, thread, Local::Again),
            exits.stopped,
            exits.pending,
        );
    });
}

/// Gives the child's timers the time that any parent has held back, before they stand still. Nothing
/// below is then behind, so an abort in a tick that the pause holds makes up for no step.
fn catch_up(cx: &mut Lowering<'_>, id: NodeId, thread: ThreadId) {
    let held_back = Value::runtime("Elapsed::before", [cx.elapsed.into(), Value::Dt]);
    let has_any = Value::runtime("Elapsed::is_some", [held_back.clone()]);
    let caught_up = cx.code.label("caught_up");
    let is_owed = Value::all([cx.facts[id.0].timed.into(), has_any]);
    cx.code
        .jump_if(!Value::any([can_lag(cx, id).into(), is_owed]), caught_up);
    advance_thread(
        cx,
        thread,
        &Passing::Run([held_back, Value::Name("Duration::ZERO")]),
    );
    cx.code.place(caught_up);
}

fn end_pause(
    cx: &mut Lowering<'_>,
    thread: ThreadId,
    paused: SlotId,
    elapsed: Local,
    notice: &Value,
) {
    cx.store(paused, 0);
    cx.code.set(
        elapsed,
        Value::runtime("Elapsed::during", [elapsed.into(), Value::Dt]),
    );
    tell(cx, thread, notice);
}

pub fn idle_for<'t>(cx: &mut Lowering<'t>, id: NodeId, test: &'t Expr, exits: Exits) {
    let child = cx.only_child(id);
    let test = cx.test(id, test);
    let [still, below] = ["still", "below"].map(|name| cx.code.label(name));
    arrive(cx, id);
    if let Some(thread) = own_thread(cx, child) {
        let paused = cx.machine[thread].paused.unwrap_or_default();
        let is_still = Value::any([Value::Read(paused).equals(1), !cx.node(child).is_running()]);
        cx.code.jump_if(is_still, still);
        cx.code.jump_if(is_aborted(cx, thread), below);
        wake_if(cx, test.clone());
        cx.code.place(below);
        beside(cx, id, thread, exits);
        cx.code.jump(exits.running);
    }
    cx.code.place(still);
    wake_if(cx, !test);
    cx.code.jump(exits.running);
}

pub fn foresee<'t>(cx: &mut Lowering<'t>, id: NodeId, test: &'t Expr, exits: Exits) {
    let thread = cx.node(cx.only_child(id)).thread;
    let paused = cx.machine[thread].paused.unwrap_or_default();
    let holds = Value::any([Value::Read(paused).equals(1), cx.test(id, test)]);
    cx.code
        .jump_if(Value::all([!is_aborted(cx, thread), holds]), exits.failure);
}

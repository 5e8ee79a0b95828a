//! Starts timers, and reads them against the clock.

use super::prelude::*;

pub const NO_TIME: Value = Name("Duration::ZERO");

/// What the slot's clock reads and, for an interval, its longest period.
fn setting(cx: &Cx<'_>, slot: SlotId) -> Vec<Value> {
    let instant = apply!(Op::Instant(slot), cx.now());
    match cx[slot].role {
        Role::Interval(longest) => vec![instant, Value::Int(longest)],
        _ => vec![instant],
    }
}

/// A value for the slot, from a constructor of the run time.
pub fn started(cx: &Cx<'_>, slot: SlotId, start: &'static str, more: &[Value]) -> Value {
    Value::Apply(start.into(), [&setting(cx, slot), more].concat())
}

/// A call of a method that is given the timer.
pub fn call(cx: &Cx<'_>, slot: SlotId, method: impl Into<Op>, more: &[Value]) -> Value {
    let operands = [&[Borrow(slot)], &*setting(cx, slot), more];
    Value::Apply(method.into(), operands.concat())
}

pub fn is_due(cx: &Cx<'_>, slot: SlotId) -> Value {
    Value::Apply(Op::IsDue(slot), setting(cx, slot))
}

/// Comes once in each later tick of the timer's run, before it is read.
pub fn count_down(cx: &mut Cx<'_>, slot: SlotId) {
    if cx.is_countdown(slot) {
        cx.push(Statement::CountDown(slot));
    }
}

/// In nanoseconds.
pub fn time_left(cx: &Cx<'_>, slot: SlotId) -> Value {
    match cx[slot].role {
        Role::Interval(_) => call(cx, slot, "Interval::left", &[]),
        _ => call(cx, slot, "Timer::left", &[]),
    }
}

/// Advances a thread's own clock, if it has one, and gives what the thread then reads the time from. `dt` is
/// the time of this tick, which counts if the tick `goes_on` to the thread.
pub fn advance(cx: &mut Cx<'_>, thread: ThreadId, dt: impl Into<Value>, goes_on: bool) -> Value {
    if cx[thread].clock.is_none() {
        return cx.now();
    }
    let below = Local::Below(cx.facts[cx[thread].top.0].depth);
    let reading = apply!(Op::Advance(thread), cx.now(), dt.into(), goes_on);
    cx.set(below, reading);
    apply!("Now::below", Local::Now, below)
}

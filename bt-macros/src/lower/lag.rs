//! The time that user composites and reactive ones owe to the children that a tick passes over.

use super::Lowering;
use super::abort::is_aborted;
use crate::machine::{Local, Op, Role, SlotId, ThreadId, Value};
use crate::tree::NodeId;

/// A tick has reached the node, and so far none of its children.
pub fn fall_behind(cx: &mut Lowering<'_>, lags: SlotId) {
    let operands = [Value::Borrow(lags), cx.elapsed.into()];
    cx.code.run(Value::runtime("Lags::fall_behind", operands));
}

/// A child is about to be stepped. Sets [`Local::Stepped`], and gives the local with the child's time.
pub fn catch_up(cx: &mut Lowering<'_>, id: NodeId, lags: SlotId, index: usize) -> Local {
    let owed = Local::Owed(cx.facts[id.0].depth);
    let lags = Value::Borrow(lags);
    let time = [lags.clone(), index.into(), cx.elapsed.into()];
    cx.code.set(owed, Value::runtime("Lags::take_time", time));
    let stepped = Value::runtime("Lags::step", [lags, index.into()]);
    cx.code.set(Local::Stepped, stepped);
    owed
}

/// If the node can pass over this thread of its own, gives a local with the time that the thread has
/// not seen: what it is owed, and `above`.
pub fn unseen(cx: &mut Lowering<'_>, id: NodeId, thread: ThreadId, above: Value) -> Option<Local> {
    let lag = cx.machine[thread].lag?;
    let owed = Local::Owed(cx.facts[id.0].depth);
    let operands = [Value::Borrow(lag.slot), lag.index.into(), above.clone()];
    let has_seen = Value::all([lag.unless_aborting.into(), is_aborted(cx, thread)]);
    let with_lag = Value::runtime("Lags::unseen", operands);
    cx.code.set(owed, Op::If.of([has_seen, above, with_lag]));
    Some(owed)
}

/// All of the node's children have been given their time.
pub fn settle(cx: &mut Lowering<'_>, id: NodeId) {
    if let Some(lags) = cx
        .machine
        .slot(id, |role| matches!(role, Role::Lags { .. }))
    {
        cx.store(lags, Value::Name("Lags::NONE"));
    }
}

/// Whether anything in the branch may be behind.
pub fn can_lag(cx: &Lowering<'_>, top: NodeId) -> bool {
    let mut slots = cx.machine.branch(top).flat_map(|id| &cx.node(id).slots);
    slots.any(|&it| matches!(cx.machine[it].role, Role::Lags { .. } | Role::SubtreeRun(_)))
}

//! The code that gives running tasks a notice from a `Pause` above them.

use super::Lowering;
use super::builder::Builder;
use super::kinds::subtree;
use super::quantity::hook;
use super::walk::{arrive, inline_children, skip_to, through_thread};
use crate::machine::{End, Label, Local, Op, Purpose, Statement, ThreadId, Value};
use crate::tree::{Kind, NodeId};

pub const PAUSE: Value = Value::Int(0);
pub const UNPAUSE: Value = Value::Int(1);
/// The paused branch is being aborted. That unpauses only the tasks that will go on being ticked.
pub const ABORT: Value = Value::Int(2);

pub fn lower_function(cx: &mut Lowering<'_>) {
    if !has_listeners(cx, NodeId::ROOT) {
        return;
    }
    let function = cx.reserve_function();
    cx.code = Builder::new(Purpose::Tell, NodeId::ROOT);
    tell(cx, ThreadId::ROOT, &Local::Notice.into());
    cx.code.end(End::Return(Value::RUNNING));
    cx.finish(function);
    cx.machine.tell = Some(function);
}

fn has_listeners(cx: &Lowering<'_>, top: NodeId) -> bool {
    let mut kinds = cx.machine.branch(top).map(|id| &cx.tree[id].kind);
    kinds.any(|kind| matches!(kind, Kind::Task(_) | Kind::Subtree(_)))
}

/// Tells the tasks of a thread, but not those that another `Pause` in it has told.
pub fn tell(cx: &mut Lowering<'_>, thread: ThreadId, notice: &Value) {
    if has_listeners(cx, cx.machine[thread].top) {
        through_thread(cx, thread, |cx, top, done| visit(cx, top, done, notice));
    }
}

fn visit(cx: &mut Lowering<'_>, id: NodeId, done: Label, notice: &Value) {
    let threads = cx.node(id).threads.clone();
    let states = |cx: &mut Lowering<'_>, done| {
        skip_to(cx, id, done);
        for child in inline_children(cx, id) {
            visit(cx, child, done, notice);
        }
    };
    match &cx.tree[id].kind {
        Kind::Task(_) => {
            arrive(cx, id);
            for (wanted, name) in [(PAUSE, "pause"), (UNPAUSE, "unpause")] {
                let call = hook(cx.user_node(id), name, []);
                cx.code
                    .when(notice.clone().equals(wanted), [Statement::Do(call)]);
            }
            cx.code.jump(done);
        }
        Kind::Subtree(it) => {
            arrive(cx, id);
            subtree::tell(cx, id, it, notice.clone());
            cx.code.jump(done);
        }
        _ if threads.is_empty() => states(cx, done),
        // A child that shares the node's thread comes before those that have their own.
        _ => {
            let beside = cx.code.label("beside");
            states(cx, beside);
            cx.code.place(beside);
            tell_threads(cx, id, &threads, notice);
            cx.code.jump(done);
        }
    }
}

fn tell_threads(cx: &mut Lowering<'_>, id: NodeId, threads: &[ThreadId], notice: &Value) {
    let notice = match (cx.node(id).rule.shields(), notice.clone().equals(PAUSE)) {
        (true, Value::Bool(false)) => UNPAUSE,
        (true, is_pause) if !is_pause.is_constant() => Op::If.of([is_pause, PAUSE, UNPAUSE]),
        _ => notice.clone(),
    };
    for &thread in threads {
        let told = cx.code.label("told");
        if let Some(paused) = cx.machine[thread].paused {
            cx.code.jump_if(Value::Read(paused).equals(1), told);
        }
        tell(cx, thread, &notice);
        cx.code.place(told);
    }
}

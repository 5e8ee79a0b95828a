//! Gives a task that has just been entered a call of its `tick` of its own, in a small tree where flash is not scarce.
//!
//! The optimizer then knows the task's value, and works much of that first tick out.

use super::prelude::*;

pub fn run(machine: &mut Machine<'_>) {
    if machine[ThreadId::ROOT].states.len() > MOST_LEAVES {
        return;
    }
    for function in &mut machine.functions {
        for label in mem::take(&mut function.order) {
            let copy = copy_tick(function, label).into_iter().flatten();
            function.order.extend([label].into_iter().chain(copy));
        }
    }
}

/// If the block opens a task's scope and goes on to tick it, adds the copy and returns its blocks.
fn copy_tick(function: &mut Function, entry: Label) -> Option<[Label; 2]> {
    (function[entry].statements.iter()).find(|it| matches!(it, Statement::Open(..)))?;
    let End::Jump(resume) = function[entry].end else {
        return None;
    };
    let block = function[resume].clone();
    let End::Switch(tick @ Value::Apply(Op::Hook(..), _), arms, running) = block.end else {
        return None;
    };
    // Without the fence the optimizer joins the ends of both calls, at the cost of a jump.
    let apart = function.add("apart", [Statement::READ_AGAIN], End::Jump(running));
    let first = function.add("first", block.statements, End::Switch(tick, arms, apart));
    function[entry].end = End::branch(Op::IsSmallTarget, resume, first);
    Some([first, apart])
}

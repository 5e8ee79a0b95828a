//! Takes a jump past the tests whose answers it already knows.
//!
//! Lowering joins the ways out of a node and parts them again by a local, such as how a run
//! ended or which gate was closed. A block that has just set that local can go straight on.

use super::prelude::*;

/// The most statements that are copied to get past one test.
const MOST_COPIED: usize = 4;

pub fn run(machine: &mut Machine<'_>) {
    for function in &mut machine.functions {
        // From the bottom up, so that the blocks ahead have been through this.
        for label in function.reachable().into_iter().rev() {
            function.retarget(label, |code, to| match code[to].end {
                End::Jump(next) if code[to].statements.is_empty() && !is_fixed(code, to) => next,
                _ => to,
            });
            if let End::Dispatch(.., arms, otherwise) = &mut function[label].end {
                arms.retain(|arm| arm.1 != *otherwise);
            }
            shortcut(function, label);
        }
    }
}

/// A loop's head and the start of a dispatch stay where they are, as does a mark of coldness.
fn is_fixed(function: &Function, label: Label) -> bool {
    let block = &function[label];
    block.is_loop || block.is_cold || block.dispatches.is_some()
}

fn shortcut(function: &mut Function, from: Label) -> Option<()> {
    let mut known = Known::default();
    known.run(&function[from].statements);
    let mut at = known.follow(&function[from].end)?;
    function[from].end = End::Jump(at);
    (function[from].statements.iter()).find(|it| matches!(it, Statement::Set(..)))?;

    let mut copied = Vec::new();
    while !is_fixed(function, at) && function[at].statements.iter().all(is_cheap) {
        copied.extend(function[at].statements.iter().cloned());
        known.run(&function[at].statements);
        let next = (known.follow(&function[at].end)).filter(|_| copied.len() <= MOST_COPIED)?;
        if !matches!(function[at].end, End::Jump(_)) {
            function[from].statements.append(&mut copied);
            function[from].end = End::Jump(next);
        }
        at = next;
    }
    None
}

/// Whether it takes an instruction or two at most.
fn is_cheap(statement: &Statement) -> bool {
    match statement {
        Statement::Set(_, value) | Statement::SetFlags(_, value) => value.is_constant(),
        _ => matches!(statement, Statement::Trace(_) | Statement::Close(_)),
    }
}

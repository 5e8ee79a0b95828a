//! Saves the byte for the reason in a thread whose tasks are only ever aborted from above.
//!
//! That reason is one bit, so the tag can have a second value for each task or subtree instead. The
//! dispatch that finds a running task then rules out an abort for free.

use crate::machine::Machine;

/// For more, the second values would cost a build more than the byte is worth.
const MOST_STATES: usize = 128;

pub fn run(machine: &mut Machine<'_>) {
    for thread in machine.thread_ids() {
        let is_simple = (machine.nodes_in(thread).map(|id| &machine[id]))
            .all(|node| !node.can_pend || node.reasons.is_empty() && !node.children_overlap);
        machine[thread].reason_in_tag = is_simple
            && machine[thread].states.len() <= MOST_STATES
            && machine[thread].reason.is_some();
    }
}

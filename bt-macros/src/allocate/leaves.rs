//! Plain fields of different types never overlap, nor does one overlap a subtree's memory. Variants do, so
//! the timers and counters of a few leaves go in their states' variants if that saves bytes.

use super::prelude::*;

/// Each use of a field in a variant takes a pattern, so one that more leaves share stays plain.
const MOST_LEAVES: usize = 8;

/// `layout` has them all in plain fields.
pub fn worth_moving(machine: &Machine<'_>, layout: &Layout) -> Option<BTreeSet<SlotId>> {
    let is_of_leaf = |&slot: &SlotId| {
        let node = machine.node_of(slot);
        let is_alone = node.children.is_empty() || node.closes_early;
        is!(Timer | TicksLeft)(machine[slot].role) && is_alone && node.thread == ThreadId::ROOT
    };
    let fields = layout.plain_fields.iter().map(|&it| &layout[it].slots);
    let fields = fields.filter(|slots| slots.len() <= MOST_LEAVES && slots.iter().all(is_of_leaf));
    let saves_bytes = fields.clone().count() + machine.subtrees().take(1).count() > 1;
    saves_bytes.then(|| fields.flatten().copied().collect())
}

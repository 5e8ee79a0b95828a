//! Gives out plain fields and flags as a stack is given out: a node takes the next free ones of each
//! type, and siblings that never overlap start from the same.

use super::prelude::*;

/// How many of each type are in use.
type Used = BTreeMap<Storage, usize>;

/// Gives a slot the next of its type.
type Take<'a> = dyn FnMut(SlotId, &mut Used) + 'a;

pub fn allocate(machine: &Machine<'_>, layout: &mut Layout) {
    let storage =
        |slot: SlotId| Storage::of(machine, slot).filter(|_| layout[slot] == Place::Local);
    let mut taken = Vec::new();
    let mut take = |slot, used: &mut Used| {
        if let Some(storage) = storage(slot) {
            let count = used.entry(storage).or_default();
            taken.push((slot, storage, *count));
            *count += 1;
        }
    };
    let mut used = Used::new();
    if let Some(reason) = machine[ThreadId::ROOT].reason {
        take(reason, &mut used);
    }
    let used = take_in_branch(machine, NodeId::ROOT, &used, &mut take);

    // One test finds the rare flags clear, so no other flag may share their bits.
    let count = |flag| used.get(&flag).copied().unwrap_or(0);
    layout.flags = count(Storage::RareFlag) + count(Storage::Flag);
    let mut fields = BTreeMap::new();
    for (slot, storage, index) in taken {
        match storage {
            Storage::RareFlag => layout[slot] = Place::Flag(index),
            Storage::Flag => layout[slot] = Place::Flag(index + count(Storage::RareFlag)),
            _ => {
                let field = fields.entry((storage, index));
                let field = *field.or_insert_with(|| layout.add_field(None));
                layout.put(slot, field);
            }
        }
    }
    // A Cortex-M0 reaches a byte in one instruction only among the first 32, so the enum comes before the words.
    // The root's reason stays first, next to the flags.
    let ranks = fields.iter().map(|(key, field)| (field, key.0.alignment()));
    let ranks: BTreeMap<_, _> = ranks.collect();
    (layout.plain_fields).sort_by_key(|it| *ranks.get(it).unwrap_or(&3));
}

/// Returns the most that is ever in use while the branch runs.
fn take_in_branch(machine: &Machine<'_>, id: NodeId, above: &Used, take: &mut Take<'_>) -> Used {
    let node = &machine[id];
    let mut most = above.clone();
    let slots = node.slots.iter().filter(|_| node.can_run);
    slots.chain(&node.notes).for_each(|&it| take(it, &mut most));
    let base = if node.closes_early { above } else { &most }.clone();
    for &child in &node.children {
        let from = if node.children_overlap { &most } else { &base };
        for (storage, count) in take_in_branch(machine, child, from, take) {
            let so_far = most.entry(storage).or_default();
            *so_far = count.max(*so_far);
        }
    }
    most
}

//! Gives out plain fields and flags as a stack is given out: a node takes the next free ones of each
//! type, and siblings that never overlap start from the same.

use std::collections::BTreeMap;

use super::{Layout, Place, Storage};
use crate::machine::{Lifetime, Machine, SlotId, ThreadId};
use crate::tree::NodeId;

/// How many of each type are in use.
type Used = BTreeMap<Storage, usize>;

pub fn allocate(machine: &Machine<'_>, layout: &mut Layout) {
    let mut taken = Vec::new();
    let mut used = Used::new();
    let reason = machine[ThreadId::ROOT].reason.into_iter();
    take(machine, layout, reason, &mut used, &mut taken);
    let used = take_in_branch(machine, layout, NodeId::ROOT, used, &mut taken);

    // One test finds the rare flags clear, so no other flag may share their bits.
    let count = |rare| used.get(&Storage::Flag { rare }).copied().unwrap_or(0);
    layout.flags = count(true) + count(false);
    // The root's reason comes last, next to the flags.
    taken.reverse();
    let mut fields = BTreeMap::new();
    for (slot, storage, index) in taken {
        if let Storage::Flag { rare } = storage {
            layout.places[slot.0] = Place::Flag(index + if rare { 0 } else { count(true) });
        } else {
            let field = fields.entry((storage, index));
            let field = *field.or_insert_with(|| layout.add_field(None));
            layout.put(slot, field);
        }
    }
}

/// Returns the most that is ever in use while the branch runs.
fn take_in_branch(
    machine: &Machine<'_>,
    layout: &Layout,
    id: NodeId,
    above: Used,
    taken: &mut Vec<(SlotId, Storage, usize)>,
) -> Used {
    let node = &machine[id];
    let mut most = above.clone();
    let slots = node.slots.iter().filter(|_| node.can_run());
    take(
        machine,
        layout,
        slots.chain(&node.flags).copied(),
        &mut most,
        taken,
    );
    let base = if node.closes_early {
        above
    } else {
        most.clone()
    };
    for &child in &node.children {
        let from = if node.children_overlap { &most } else { &base };
        for (storage, count) in take_in_branch(machine, layout, child, from.clone(), taken) {
            let so_far = most.entry(storage).or_default();
            *so_far = count.max(*so_far);
        }
    }
    most
}

fn take(
    machine: &Machine<'_>,
    layout: &Layout,
    slots: impl Iterator<Item = SlotId>,
    used: &mut Used,
    taken: &mut Vec<(SlotId, Storage, usize)>,
) {
    for slot in slots.filter(|&slot| layout[slot] == Place::Local) {
        if let Some(storage) = Storage::of(machine, slot) {
            let count = used.entry(storage).or_default();
            taken.push((slot, storage, *count));
            *count += 1;
        }
    }
}

/// Whether the plain fields take more bytes than their slots would in variants.
pub fn wastes_bytes(machine: &Machine<'_>, layout: &Layout) -> bool {
    let bytes = |&slot: &SlotId| match (layout[slot], machine[slot].lifetime) {
        (Place::Field(field), Lifetime::Run | Lifetime::Scoped(_))
            if layout[field].variant.is_none() =>
        {
            Storage::of(machine, slot).map_or(0, Storage::bytes)
        }
        _ => 0,
    };
    let mut nested = vec![0; machine.nodes.len()];
    for id in machine.node_ids().rev() {
        let node = &machine[id];
        let own: usize = node.slots.iter().map(bytes).sum();
        let below = node.children.iter().map(|child| nested[child.0]);
        let inner_tag = usize::from(own > 0 && node.states.len() > 1);
        nested[id.0] = match (node.children_overlap, node.closes_early) {
            (true, _) => own + below.sum::<usize>(),
            (_, true) => below.fold(own, usize::max),
            _ => own + inner_tag + below.max().unwrap_or(0),
        };
    }
    let fields = layout.plain_fields().map(|field| &layout[field].slots[0]);
    fields.map(bytes).sum::<usize>() > nested[NodeId::ROOT.0]
}

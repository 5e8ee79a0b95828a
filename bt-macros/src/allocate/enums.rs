//! Makes the enums: one variant for each state, and one for each scope that holds a user's value.
//!
//! A scope with several states has another enum inside it, so scopes nest as their nodes do.

use super::prelude::*;

struct Allocator<'a> {
    machine: &'a Machine<'a>,
    layout: &'a mut Layout,
    moved: &'a BTreeSet<SlotId>,
    /// For each node, whether its run memory is in a variant.
    nests: Vec<bool>,
    /// For each thread, whether its tag is an enum.
    is_enum: Vec<bool>,
}

pub fn allocate(machine: &Machine<'_>, layout: &mut Layout, moved: &BTreeSet<SlotId>) {
    let mut is_enum: Vec<_> = machine.threads.iter().map(|it| it.reason_in_tag).collect();
    let mut nests = vec![false; machine.nodes.len()];
    for id in machine.node_ids().rev().filter(|&id| machine[id].can_run) {
        let node = &machine[id];
        let needs_variant = |&slot: &SlotId| machine[slot].role.is_users() || moved.contains(&slot);
        nests[id.0] = node.slots.iter().any(needs_variant)
            || node.threads.iter().any(|thread| is_enum[thread.0]);
        is_enum[node.thread.0] |= nests[id.0];
    }

    let field = layout.add_field(None);
    layout.put(machine[ThreadId::ROOT].tag, field);
    let mut allocator = Allocator {
        machine,
        layout,
        moved,
        nests,
        is_enum,
    };
    allocator.add_thread(ThreadId::ROOT, field);
}

impl Allocator<'_> {
    fn add_thread(&mut self, thread: ThreadId, field: FieldId) {
        let tag = self.add_enum(thread, field);
        self.layout.tags[thread.0] = Some(tag);
        self.add_node(self.machine[thread].top, tag);
    }

    fn add_enum(&mut self, thread: ThreadId, field: FieldId) -> EnumId {
        let id = EnumId(push(&mut self.layout.enums, Enum::default()));
        self.layout[field].holds = Some(id);
        self.layout[id].field = field;
        self.layout[id].thread = thread;
        id
    }

    fn add_node(&mut self, id: NodeId, mut to: EnumId) {
        let node = &self.machine[id];
        if node.thread != self.layout[to].thread || !node.can_run {
            return;
        }
        let mut own_state = node.own_state;
        if self.nests[id.0] {
            let scope = self.add_scope(id, to);
            let below = self.machine.branch_ids(id).skip(1);
            let mut below = below.filter(|&it| self.machine[it].thread == node.thread);
            if node.closes_early {
                own_state = None;
            } else if node.states.len() == 1 && !below.any(|it| self.nests[it.0]) {
                return;
            } else {
                let field = self.layout.add_field(Some(scope));
                to = self.add_enum(node.thread, field);
                self.layout[scope].inner = Some(to);
                self.layout[scope].can_stop = false;
            }
        }
        if let Some(state) = own_state {
            self.add_variant(id, to, only(state));
        }
        for &child in &node.children {
            self.add_node(child, to);
        }
    }

    fn add_scope(&mut self, id: NodeId, to: EnumId) -> VariantId {
        let variant = self.add_variant(id, to, self.machine[id].scope());
        self.layout.scopes[id.0] = Some(variant);
        for &slot in &self.machine[id].slots {
            let thread = match self.machine[slot].role {
                Role::Tag(thread) if self.is_enum[thread.0] => Some(thread),
                _ if self.moved.contains(&slot) => None,
                _ if Storage::of(self.machine, slot).is_some() => continue,
                _ => None,
            };
            let field = self.layout.add_field(Some(variant));
            self.layout.put(slot, field);
            if let Some(thread) = thread {
                self.add_thread(thread, field);
            }
        }
        variant
    }

    fn add_variant(&mut self, node: NodeId, to: EnumId, states: Range<usize>) -> VariantId {
        let thread = &self.machine[self.layout[to].thread];
        let leaf = thread.states[states.start].node.map(|id| &self.machine[id]);
        let is_task = leaf.is_some_and(|leaf| leaf.can_pend && leaf.children.is_empty());
        let id = VariantId(self.layout.variants.len());
        self.layout.variants.push(Variant {
            of: to,
            node,
            states,
            can_stop: thread.reason_in_tag && is_task,
            ..Variant::default()
        });
        self.layout[to].variants.push(id);
        id
    }
}

//! Decides where a machine's slots are stored, and which of them share bytes.
//!
//! Run memory is one struct. Timers, counters and flags are [plain fields](plain) of it, which nodes
//! share if they are never running together. A value of the user's has to be made and dropped on
//! time, so it is in a variant of an [enum](enums), which is also its thread's tag.

mod enums;
mod groups;
mod leaves;
mod plain;
mod storage;

/// The words that all of allocation uses.
mod prelude {
    pub use std::collections::{BTreeMap, BTreeSet};
    pub use std::ops::Range;

    pub use super::{Enum, EnumId, FieldId, Layout, Place, Storage, Variant, VariantId};
    pub use crate::{machine::*, tree::NodeId};
}

use prelude::*;
pub use storage::{Clock, Storage};

#[derive(Default)]
pub struct Layout {
    /// One for each slot.
    places: Vec<Place>,
    /// The first is the root thread's enum.
    pub fields: Vec<Field>,
    pub enums: Vec<Enum>,
    pub variants: Vec<Variant>,
    /// For each node, the variant that holds its run memory, if one does.
    pub scopes: Vec<Option<VariantId>>,
    /// For each thread, its enum, unless its tag is an integer.
    pub tags: Vec<Option<EnumId>>,
    pub flags: usize,
    /// Those of the struct itself, in order.
    pub plain_fields: Vec<FieldId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Field(FieldId),
    /// This bit of the flags.
    Flag(usize),
    /// A variable of the function, since its node is never running between ticks.
    Local,
    /// Not in run memory, but where its lifetime says. A reason that the tag stands for is nowhere.
    Outside,
}

/// A field of the struct or of a variant.
#[derive(Default)]
pub struct Field {
    pub variant: Option<VariantId>,
    /// The slots that take turns in it. None if it is the enum inside a variant.
    pub slots: Vec<SlotId>,
    /// The enum that it holds, if it does.
    pub holds: Option<EnumId>,
}

/// Besides its variants it has `Idle`.
#[derive(Default)]
pub struct Enum {
    pub field: FieldId,
    pub thread: ThreadId,
    /// In the order of their states.
    pub variants: Vec<VariantId>,
}

/// A state, or the scope of a node with the states in it.
#[derive(Default)]
pub struct Variant {
    pub of: EnumId,
    pub node: NodeId,
    pub states: Range<usize>,
    pub fields: Vec<FieldId>,
    /// Its fields again, parted into those that are in [tuples](groups) and the rest.
    pub groups: Vec<Vec<FieldId>>,
    pub loose: Vec<FieldId>,
    /// The enum that tells its states apart, which is among its fields.
    pub inner: Option<EnumId>,
    /// Whether a second variant with the same fields says that its abort is pending.
    pub can_stop: bool,
}

index!(Layout: SlotId => places: Place);
ids! { Layout:
    FieldId => fields: Field,
    EnumId => enums: Enum,
    VariantId => variants: Variant,
}

pub fn allocate(machine: &Machine<'_>) -> Layout {
    let layout = arrange(machine, &BTreeSet::new());
    let moved = leaves::worth_moving(machine, &layout);
    moved.map_or(layout, |moved| arrange(machine, &moved))
}

/// The `moved` slots go in variants, though they are not the user's.
fn arrange(machine: &Machine<'_>, moved: &BTreeSet<SlotId>) -> Layout {
    let is_in_tag = |role| matches!(role, Role::Reason(it) if machine[it].reason_in_tag);
    let places = machine.slots.iter().map(|slot| match slot.lifetime {
        _ if is_in_tag(slot.role) => Place::Outside,
        // Until they are given another.
        Lifetime::Run | Lifetime::Always | Lifetime::Scoped(_) | Lifetime::Peeked => Place::Local,
        _ => Place::Outside,
    });
    let mut layout = Layout {
        places: places.collect(),
        scopes: vec![None; machine.nodes.len()],
        tags: vec![None; machine.threads.len()],
        ..Layout::default()
    };
    enums::allocate(machine, &mut layout, moved);
    plain::allocate(machine, &mut layout);
    groups::allocate(machine, &mut layout);
    layout
}

impl Layout {
    fn add_field(&mut self, variant: Option<VariantId>) -> FieldId {
        let field = FieldId(push(&mut self.fields, Field::default()));
        self[field].variant = variant;
        match variant {
            Some(variant) => self[variant].fields.push(field),
            None => self.plain_fields.push(field),
        }
        field
    }

    fn put(&mut self, slot: SlotId, field: FieldId) {
        self[slot] = Place::Field(field);
        self[field].slots.push(slot);
    }

    pub fn field_of(&self, slot: SlotId) -> Option<FieldId> {
        match self[slot] {
            Place::Field(field) => Some(field),
            _ => None,
        }
    }

    /// Whether run memory needs no struct around the root's enum. Each type that is nested counts
    /// against rustc's recursion limit.
    pub fn is_one_enum(&self) -> bool {
        self.plain_fields.len() == 1 && self.flags == 0
    }

    /// Whether the variant's fields are reached through a function. rustc takes as long over a pattern as its
    /// enum has variants, so a wide enum must have few.
    pub fn has_accessor(&self, id: VariantId) -> bool {
        // CI also runs the random trees with tiny limits.
        const WIDE: usize = if cfg!(bt_tiny_functions) { 2 } else { 64 };
        const FEW_FIELDS: usize = 4;

        let variant = &self[id];
        self[variant.of].variants.len() > WIDE
            && (1..=FEW_FIELDS).contains(&variant.fields.len())
            && variant.groups.is_empty()
    }

    /// The variants of an enum that have any of these states.
    pub fn overlapping(&self, of: EnumId, states: &Range<usize>) -> &[VariantId] {
        let variants = &self[of].variants;
        let start = variants.partition_point(|&it| self[it].states.end <= states.start);
        let end = variants.partition_point(|&it| self[it].states.start < states.end);
        &variants[start..end]
    }

    /// The innermost variant for a state.
    pub fn variant_of(&self, of: EnumId, state: usize) -> Option<VariantId> {
        let &variant = self.overlapping(of, &(state..state + 1)).first()?;
        (self[variant].inner).map_or(Some(variant), |inner| self.variant_of(inner, state))
    }
}

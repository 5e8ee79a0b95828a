//! A pattern costs rustc as much as its variant has fields, named or not. So that the cost of a wide
//! `Parallel` stays linear, a variant that holds many threads has them in tuples.

use super::prelude::*;

// CI also runs the random trees with tiny limits.
const MOST_LOOSE: usize = if cfg!(bt_tiny_functions) { 0 } else { 32 };
/// Derives work on tuples of up to 12.
const GROUP_SIZE: usize = if cfg!(bt_tiny_functions) { 2 } else { 12 };

pub fn allocate(machine: &Machine<'_>, layout: &mut Layout) {
    let is_tag = |&it: &SlotId| is!(Tag)(machine[it].role);
    let holds_thread = |it: &FieldId| layout.fields[it.0].slots.iter().any(is_tag);
    for variant in &mut layout.variants {
        let (threads, others): (Vec<_>, _) = variant.fields.iter().copied().partition(holds_thread);
        variant.loose.clone_from(&variant.fields);
        if threads.len() > MOST_LOOSE {
            variant.groups = threads.chunks(GROUP_SIZE).map(Vec::from).collect();
            variant.loose = others;
        }
    }
}

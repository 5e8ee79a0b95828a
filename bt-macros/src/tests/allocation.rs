//! Which slots share a field.

use super::valid;
use crate::allocate::{Place, Storage, allocate};
use crate::lower::lower;

/// For each field that holds timers, their nodes.
fn timer_fields(body: &str) -> Vec<Vec<usize>> {
    let tree = valid(body);
    let machine = lower(&tree);
    let is_timer = |slot| matches!(Storage::of(&machine, slot), Some(Storage::Timer(_)));
    let mut fields: Vec<_> = (allocate(&machine).fields.iter())
        .filter(|field| field.slots.iter().copied().any(is_timer))
        .map(|field| {
            let mut nodes: Vec<_> = field.slots.iter().map(|&it| machine[it].node.0).collect();
            nodes.sort_unstable();
            nodes
        })
        .collect();
    fields.sort();
    fields
}

#[test]
fn timers_that_run_in_turn_share_a_field() {
    let fields = timer_fields("Sequence { Wait(1s), Delay(2s) { Wait(3s) } }");
    assert_eq!(fields, [[1, 2, 3]]);
}

#[test]
fn timers_that_run_together_have_a_field_each() {
    for body in [
        "Parallel { Wait(1s), Wait(2s) }",
        "Invert { TimeLimit(1s) { Wait(2s) } }",
    ] {
        assert_eq!(timer_fields(body), [[1], [2]], "{body}");
    }
}

#[test]
fn timers_of_different_widths_share_no_field() {
    let body = "Sequence { Wait(4294967295ns), Wait(4294967296ns), Wait(npc.pause) }";
    assert_eq!(timer_fields(body), [[1], [2], [3]]);
}

/// Where the user's values are, in the order of their nodes.
fn places_of_values(body: &str) -> Vec<&'static str> {
    let tree = valid(body);
    let machine = lower(&tree);
    let layout = allocate(&machine);
    let ids = (0..machine.slots.len()).map(crate::machine::SlotId);
    let mut values: Vec<_> = ids
        .filter(|&id| machine[id].role.user_type().is_some())
        .collect();
    values.sort_by_key(|&id| machine[id].node.0);
    let place = |id| match layout[id] {
        Place::Field(field) if layout[field].variant.is_some() => "variant",
        Place::Kept => "kept",
        Place::Local => "local",
        other => panic!("a value is in {other:?}"),
    };
    values.into_iter().map(place).collect()
}

#[test]
fn a_value_is_stored_for_as_long_as_it_lives() {
    let body = "Sequence { Task(Walk), Task(Walk, keep), Let(n: u8 = 1) { Condition(*n > 0) } }";
    assert_eq!(places_of_values(body), ["variant", "kept", "local"]);
}

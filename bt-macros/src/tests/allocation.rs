//! Which slots share a field.

use super::valid;
use crate::allocate::{Place, Storage, allocate};
use crate::lower::lower;

/// For each field that holds timers, their type and their nodes.
fn timer_fields(body: &str) -> Vec<(&'static str, Vec<usize>)> {
    let tree = valid(body);
    let machine = lower(&tree);
    let layout = allocate(&machine);
    let mut fields: Vec<_> = (layout.fields.iter())
        .filter_map(|field| {
            let Storage::OnClock(ty, _) = Storage::of(&machine, *field.slots.first()?)? else {
                return None;
            };
            let mut nodes: Vec<_> = field.slots.iter().map(|&it| machine[it].node.0).collect();
            nodes.sort_unstable();
            Some((ty, nodes))
        })
        .collect();
    fields.sort();
    fields
}

#[test]
fn timers_that_run_in_turn_share_a_field() {
    let fields = timer_fields("Sequence { Wait(1s), Delay(2s) { Wait(3s) } }");
    assert_eq!(fields, [("ShortTimer", vec![1, 2, 3])]);
}

#[test]
fn a_few_leaves_have_their_timers_in_variants_if_that_saves_bytes() {
    let apart = [("ShortTimer", vec![1]), ("ShortTimer", vec![2])];
    assert_eq!(
        timer_fields("Sequence { Wait(1s), Wait(2s), Subtree(Patrol) }"),
        apart
    );
    let many = format!("Sequence {{ {} Subtree(Patrol) }}", "Wait(1s),".repeat(9));
    assert_eq!(timer_fields(&many), [("ShortTimer", (1..=9).collect())]);
}

#[test]
fn timers_that_run_together_have_a_field_each() {
    for body in [
        "Parallel { Wait(1s), Wait(2s) }",
        "Invert { TimeLimit(1s) { Wait(2s) } }",
    ] {
        let apart = [("ShortTimer", vec![1]), ("ShortTimer", vec![2])];
        assert_eq!(timer_fields(body), apart, "{body}");
    }
}

#[test]
fn a_timer_is_short_while_its_latest_deadline_fits() {
    let fields =
        timer_fields("Sequence { Wait(3221225472ns), Wait(3221225473ns), Wait(npc.pause) }");
    let types = [("MediumTimer", 2), ("OpenTimer", 3), ("ShortTimer", 1)];
    assert_eq!(fields, types.map(|(ty, node)| (ty, vec![node])));
}

#[test]
fn timers_on_different_clocks_share_no_field() {
    let fields = timer_fields("Sequence { Wait(1s), Pause(npc.dazed) { Wait(1s) } }");
    let types = [("PauseClock", 2), ("ShortTimer", 1), ("ShortTimer", 3)];
    assert_eq!(fields, types.map(|(ty, node)| (ty, vec![node])));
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
        Place::Outside => "kept",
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

//! The trace and the link proofs mean little unless the trees and the script leave nothing out.

use std::collections::BTreeSet;

use bt_core::BehaviorTree;
use bt_core::inspect::{Event, Node};
use every_kind::{Call, Floats, Integers, Opaque, Sleeper, World};

#[test]
fn the_float_free_tree_uses_every_kind_that_the_macro_knows() {
    let known: BTreeSet<&str> = include_str!("../../../bt-macros/src/kinds.rs")
        .split("Spec::new(")
        .filter_map(|row| row.trim_start().strip_prefix('"')?.split('"').next())
        .collect();
    let used: BTreeSet<&str> = Integers::<Opaque>::outline()
        .nodes()
        .map(Node::kind)
        .collect();
    assert_eq!(used, known);
}

macro_rules! nodes_never_entered {
    ($tree:ty) => {{
        let mut entered = BTreeSet::new();
        let mut tracer = |event: Event| {
            if let Event::Enter { node, .. } = event {
                entered.insert(node.id());
            }
        };
        let mut tree = <$tree>::new();
        World::new(Opaque).play(|call, world, dt| match call {
            Call::Tick => _ = tree.tick_traced(world, dt, &mut tracer),
            Call::Sleep => tree.elapse(dt),
            Call::Abort => _ = tree.abort_traced(world, dt, &mut tracer),
        });
        let missed = <$tree>::outline()
            .nodes()
            .filter(|node| !entered.contains(&node.id()));
        missed
            .map(|node| format!("{node} on line {}", node.line()))
            .collect::<Vec<_>>()
    }};
}

#[test]
fn the_script_enters_every_node() {
    assert_eq!(nodes_never_entered!(Integers<Opaque>), [""; 0]);
    assert_eq!(nodes_never_entered!(Sleeper<Opaque>), [""; 0]);
    assert_eq!(nodes_never_entered!(Floats<Opaque>), [""; 0]);
}

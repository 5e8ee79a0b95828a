//! A node that never runs would flatter the tree and escape the checksum.

use std::collections::BTreeSet;

use bt_core::inspect::Event;
use bt_core::prelude::*;
use workloads::priority::Priority;
use workloads::subtree::InPlace;
use workloads::timed::Timed;
use workloads::waiting::Waiting;
use workloads::wide::Wide;
use world::{Agent, Brain};

macro_rules! assert_enters_all {
    ($tree:ty, $nodes:literal) => {
        let mut entered = BTreeSet::new();
        let mut tracer = |event: Event| {
            if let Event::Enter { node, .. } = event {
                entered.insert(node.id());
            }
        };
        for index in 0..50 {
            let (mut agent, mut tree) = (<$tree as Brain>::Agent::spawn(index), <$tree>::new());
            for _ in 0..1000 {
                agent.sense();
                let _ = tree.tick_traced(&mut agent, Duration::from_millis(16), &mut tracer);
            }
        }
        assert_eq!(<$tree>::outline().nodes().count(), $nodes);
        assert_eq!(entered.len(), $nodes);
    };
}

#[test]
fn every_node_runs() {
    assert_enters_all!(Priority, 15);
    assert_enters_all!(Wide, 33);
    assert_enters_all!(Timed, 43);
    assert_enters_all!(Waiting, 13);
    assert_enters_all!(InPlace, 16);
}

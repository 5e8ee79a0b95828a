//! Attributes on a tree, and its visibility.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use crate::support::prelude::*;

mod library {
    use crate::support::prelude::*;

    #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
    struct Private(u32);

    impl Task<World> for Private {
        fn tick(&mut self, _: &mut World, _: Duration) -> Status {
            self.0 += 1;
            Status::Running
        }
    }

    impl Decorator<World> for Private {}

    behavior_tree! {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        struct Hidden(w: &mut World) {
            param start: Private;
            Task(Private(start.0))
        }

        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub struct Public(w: &mut World) {
            Decorator(Private(0)) {
                Parallel(succeed = any) { Wait(30ms), Subtree(Hidden { start: Private(41) }) }
            }
        }
    }
}

use library::Public;

#[test]
fn a_public_tree_may_hold_private_nodes_and_be_a_subtree_elsewhere() {
    let tree = tree! { Subtree(Public) };
    tree.given("dt=30").traces("R; S");
}

#[test]
fn a_copy_goes_on_from_the_same_state_by_itself() {
    let (mut tree, mut world) = (Public::new(), World::default());
    tree.tick(&mut world, ms(0));
    let mut copy = tree;
    assert_eq!(tree.tick(&mut world, ms(30)), Status::Success);
    assert_eq!(copy.tick(&mut world, ms(29)), Status::Running);
    assert_eq!(copy.tick(&mut world, ms(1)), Status::Success);
}

#[test]
fn trees_are_equal_when_their_states_are() {
    let after = |dts: &[u64]| {
        let mut tree = Public::new();
        for &dt in dts {
            tree.tick(&mut World::default(), ms(dt));
        }
        tree
    };
    assert_eq!(after(&[]), Public::default());
    assert_eq!(after(&[0, 5, 10]), after(&[0, 10, 5]));
    assert_ne!(after(&[0, 5]), after(&[0, 6]));
    assert_eq!(
        HashSet::from([after(&[]), after(&[0]), after(&[0])]).len(),
        2
    );
}

/// After one tick, each tree differs in one field from itself after so many with `p` set. Once both have been aborted,
/// what is left in that field does not matter.
macro_rules! each_field_counts_while_it_is_live {
    ($w:ident; $($name:ident after $ticks:literal: { $($body:tt)* })*) => {$(
        #[test]
        fn $name() {
            behavior_tree! {
                #[derive(Debug, PartialEq, Hash)]
                struct Tree($w: &mut World) {
                    $($body)*
                }
            }
            let mut trees = [(false, 1), (true, $ticks)].map(|(p, ticks)| {
                let (mut tree, mut world) = (Tree::new(), World::default());
                world.p = p;
                for _ in 0..ticks {
                    assert_eq!(tree.tick(&mut world, ms(0)), Status::Running);
                }
                tree
            });
            let hasher = RandomState::new();
            let views = |tree: &Tree| (hasher.hash_one(tree), format!("{tree:?}"));
            let [first, second] = trees.each_ref().map(views);
            assert_ne!(trees[0], trees[1]);
            assert!(first.0 != second.0 && first.1 != second.1);

            for tree in &mut trees {
                while tree.abort(&mut World::default(), ms(0)) == Abort::Pending {}
                assert_eq!(*tree, Tree::new());
                assert_eq!(views(tree), views(&Tree::new()));
            }
        }
    )*};
}

each_field_counts_while_it_is_live! { w;
    ticks_left_count after 2: { WaitTicks(9) }
    rounds_left_count after 2: { Repeat(9) { Succeed } }
    rounds_left_of_an_expression_count after 2: { Repeat(w.v + 9) { Succeed } }
    the_position_in_a_list_counts after 2: { ForEach(_item: u32 in [7, 7, 7]) { Succeed } }
    the_state_of_a_parallel_child_counts after 1: { Parallel { Idle, Sequence { WaitUntil(w.p), Idle } } }
    the_children_tried_count after 1: { PrioritySelector { 2 * u8::from(w.p) => Fail, 1 => Idle } }
    a_tally_counts after 1: { Parallel(succeed = 2, fail = all) { Idle, Idle, Condition(w.p) } }
    a_verdict_that_is_held_back_counts after 1: { Parallel(succeed = any, fail = any, wait_all) { Idle, Condition(w.p) } }
    the_result_before_a_clean_up_counts after 1: { Finally { Condition(w.p), WaitTicks(3) } }
    the_runs_in_a_scope_count after 1: { Scope { Sequence { AlwaysSucceed { Guard(w.p) { RunLimit(9) { Succeed } } }, Idle } } }
}

#[test]
fn debug_shows_the_users_values() {
    let mut tree = Public::new();
    tree.tick(&mut World::default(), ms(0));
    let text = format!("{tree:?}");
    assert!(
        text.starts_with("Public") && text.contains("Private(42)"),
        "{text}"
    );
}

#[test]
fn derives_follow_the_type_parameters() {
    behavior_tree! {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        struct Holds<T: Default>(_context: &mut ()) {
            Let(value: T = T::default()) { Idle }
        }
    }
    static_assertions::assert_impl_all!(Holds<u8>: Copy, Eq, std::hash::Hash);
    static_assertions::assert_impl_all!(Holds<f32>: Copy, PartialEq);
    static_assertions::assert_not_impl_any!(Holds<f32>: Eq);
    static_assertions::assert_impl_all!(Holds<String>: Clone);
    static_assertions::assert_not_impl_any!(Holds<String>: Copy);
}

#[test]
fn derives_may_be_spelled_as_paths_or_under_cfg_attr() {
    behavior_tree! {
        #[derive(core::fmt::Debug)]
        #[cfg_attr(test, derive(::std::clone::Clone, PartialEq))]
        struct Spelled(_context: &mut ()) {
            TimeLimit(1s) { Wait(2s) }
        }
    }
    assert_eq!(Spelled::new().clone(), Spelled::new());
}

#[test]
fn other_attributes_go_to_the_struct() {
    behavior_tree! {
        #[repr(align(64))]
        struct Aligned(_context: &mut ()) {
            Wait(1s)
        }
    }
    assert_eq!(align_of::<Aligned>(), 64);
}

#[test]
fn cfg_covers_all_that_is_generated() {
    behavior_tree! {
        #[cfg(not(test))]
        struct Either(missing: &mut NoSuchType) {
            TimeLimit(1s) { Task(NoSuchTask) }
        }
        #[cfg(test)]
        struct Either(w: &mut World) {
            Task(A)
        }
    }
    let tree = tree! { Subtree(Either) };
    tree.given("a=S").traces("a+S S");
}

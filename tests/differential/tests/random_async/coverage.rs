//! The async trees of `.ci/run random-trees` use every option of futures, below every kind that matters to them.

use bt_differential::tree::{self, Kind, Node};

const SEEDS: std::ops::Range<u64> = 0..60;

fn is_await(kind: &Kind) -> bool {
    matches!(kind, Kind::Await(_))
}

/// Some line must have all the texts of the first list, and none of the second.
const LINES: &[(&[&str], &[&str])] = &[
    (&["Await("], &["then =", "cancel ="]),
    (&["Await(", "then ="], &["cancel ="]),
    (&["Await(", "cancel ="], &["then ="]),
    (&["Await(", "then =", "cancel ="], &[]),
    (&["Await(", "w.inputs"], &["then =", "cancel ="]),
    (&["Await(", "dt, *"], &["then =", "cancel ="]),
    (&["Await(", "w.write"], &[]),
    (&["Await::<"], &[]),
    (&["Subtree(", "io = io"], &[]),
    (&["Subtree(", "io = &mut"], &[]),
    (&["Subtree(", "io =", "on ="], &[]),
    (&["Subtree(", "io =", ": w."], &[]),
    (&["Subtree("], &["io ="]),
    (&["Finally {"], &[]),
    (&["Finally(after ="], &[]),
    (&["Finally({", "after ="], &[]),
    (&["#[bt(", "pure"], &[]),
    (&["#[bt("], &["pure"]),
    (&["Task("], &[]),
    (&["Action("], &[]),
];

#[test]
fn every_option_is_written() {
    let sources: Vec<_> = SEEDS
        .map(|seed| tree::async_source(&tree::generate_async(seed), false))
        .collect();
    let is_written = |(with, without): &&(&[&str], &[&str])| {
        sources.iter().flat_map(|it| it.lines()).any(|line| {
            with.iter().all(|it| line.contains(it)) && !without.iter().any(|it| line.contains(it))
        })
    };
    let missing: Vec<_> = LINES.iter().filter(|line| !is_written(line)).collect();
    assert!(missing.is_empty(), "no tree has {missing:?}");
}

/// Text in the `Debug` of each kind.
const PARENTS: &[&str] = &[
    "Parallel",
    "Composite",
    "ReactiveSequence",
    "ReactiveSelector",
    "PrioritySelector",
    "Match",
    "Uninterruptible",
    "AbortLimit",
    "Scope",
    "TimeLimit",
    "Repeat(",
    "Service",
    "Finally(",
    "FinallyBranch",
    "Guard",
    "Cooldown",
    "IfLet",
    "Take",
    "Decorator",
    "lower: true",
    "io: Some(All",
    "io: Some(Lease",
];

#[test]
fn futures_are_below_every_kind_that_can_end_or_hold_them() {
    let roots: Vec<_> = SEEDS.map(tree::generate_async).collect();
    let cancels = |kind: &Kind| matches!(kind, Kind::Await(leaf) if leaf.cancel.is_some());
    let nodes = roots.iter().flat_map(Node::walk);
    let kinds: Vec<_> = nodes
        .filter(|node| node.has(cancels))
        .map(|node| format!("{:?}", node.kind))
        .collect();
    let is_missing = |parent: &&&str| !kinds.iter().any(|kind| kind.contains(**parent));
    let missing: Vec<_> = PARENTS.iter().filter(is_missing).collect();
    assert!(missing.is_empty(), "no `cancel` is below {missing:?}");
}

/// Whether some tree has a node like this.
fn some_node(is_wanted: impl Fn(&Node) -> bool) -> bool {
    (SEEDS.map(tree::generate_async)).any(|root| root.walk().into_iter().any(&is_wanted))
}

fn awaits_in_clean_up(node: &Node) -> bool {
    matches!(node.kind, Kind::FinallyBranch(_)) && node.children[1].has(is_await)
}

#[test]
fn futures_clean_up_and_are_paused() {
    assert!(some_node(
        |node| awaits_in_clean_up(node) && node.children[0].has(is_await)
    ));
    for above in [
        "Pause",
        "AbortLimit",
        "Uninterruptible",
        "FinallyBranch",
        "Subtree",
    ] {
        let is_above = |node: &Node| {
            format!("{:?}", node.kind).starts_with(above)
                && node.walk().into_iter().skip(1).any(awaits_in_clean_up)
        };
        assert!(some_node(is_above), "no clean-up awaits below {above}");
    }
}

#[test]
fn futures_are_below_every_loop() {
    let has_no_period = |kind: &Kind| match kind {
        Kind::Repeat(rounds) | Kind::Retry(rounds) => rounds.every.is_none(),
        _ => true,
    };
    for name in ["Repeat(", "Retry", "ForEach", "Repeater"] {
        let is_loop = |node: &Node| {
            format!("{:?}", node.kind).starts_with(name)
                && has_no_period(&node.kind)
                && node.has(is_await)
        };
        assert!(some_node(is_loop), "no future is below {name}");
    }
}

#[test]
fn futures_run_side_by_side() {
    let has_two = |root: Node| {
        root.walk().into_iter().any(|node| {
            let awaiting = node.children.iter().filter(|child| child.has(is_await));
            matches!(node.kind, Kind::Parallel { .. }) && awaiting.count() > 1
        })
    };
    assert!(SEEDS.map(tree::generate_async).any(has_two));
}

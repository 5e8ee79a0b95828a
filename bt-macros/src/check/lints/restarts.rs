//! Finds a child of a reactive node that an earlier one aborts before it can ever finish.

use crate::diagnostics::{Diagnostics, Lint};
use crate::tree::{Count, Kind, Loop, NodeId, Tree, Verdict};

pub fn check(tree: &Tree, diagnostics: &mut Diagnostics) {
    for node in &tree.nodes {
        let Kind::Reactive(goes_on) = node.kind else {
            continue;
        };
        let mut slow = (node.children.iter()).filter(|&&child| takes_time(tree, child));
        let Some((&earlier, &later)) = slow.next().zip(slow.next()) else {
            continue;
        };
        let (earlier, later) = (&tree[earlier].source, &tree[later].source);
        let plain = match goes_on {
            Verdict::Success => "Sequence",
            Verdict::Failure => "Selector",
        };
        let message = format!(
            "this `{}` can never finish: the `{}` before it starts again on the next tick, and aborts it",
            later.kind, earlier.kind
        );
        diagnostics
            .lint(Lint::EndlessRestart, later.span, message)
            .help(format!(
                "to run them one after the other, put both in a `{plain}`"
            ));
    }
}

/// Whether the node is running after the tick that enters it, whatever the context, and may then finish.
fn takes_time(tree: &Tree, id: NodeId) -> bool {
    let node = &tree[id];
    let child_does = || {
        node.children
            .first()
            .is_some_and(|&it| takes_time(tree, it))
    };
    match &node.kind {
        Kind::WaitTicks(count) => matches!(count, Count::Literal(1..)),
        Kind::Wait(time) | Kind::Delay(time) => time.is_never_zero(),
        Kind::Await(_) => true,
        Kind::TimeLimit(time) if !time.is_never_zero() => false,
        Kind::Sequence(false)
        | Kind::Selector
        | Kind::Reactive(_)
        | Kind::Invert
        | Kind::Always(_)
        | Kind::Finally(..)
        | Kind::CleanUp(_)
        | Kind::TimeLimit(_)
        | Kind::Loop(
            Loop {
                count: Some(Count::Literal(1..)),
                resume: false,
                ..
            }
            | Loop {
                goes_on: Verdict::Failure,
                count: None,
                ..
            },
        ) => child_does(),
        Kind::Match(_) | Kind::Uninterruptible => false,
        kind => kind.traits().passes_on && child_does(),
    }
}

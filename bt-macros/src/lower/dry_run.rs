//! The tests of a run that makes nothing else, for a node that the next tick would enter.
//!
//! The code ends at the exit for the run's result, or at [`Draft::busy`].

use super::prelude::*;

pub fn dry_run(cx: &mut Cx<'_>, id: NodeId, exits: Exits) {
    let busy = cx.code.busy;
    if let Kind::WaitUntil(_) | Kind::Constant(_) = cx.kind(id) {
        refusal::enter(cx, id);
    }
    suspect(cx, id);
    let children = cx.children(id);
    let child = |cx: &mut Cx<'_>, yes, no| dry_run(cx, children[0], exits.ending_at(yes, no));
    match cx.kind(id) {
        Kind::Condition(test) => dry_test(cx, id, test, exits.success, exits.failure),
        Kind::WaitUntil(test) => dry_test(cx, id, test, exits.success, busy),
        Kind::Constant(verdict) => cx.jump(exits.of(*verdict)),
        Kind::Subtree(it) => subtree::dry_run(cx, id, it, exits),
        Kind::Sequence(_) => in_order(cx, id, Verdict::Success, exits),
        Kind::Selector => in_order(cx, id, Verdict::Failure, exits),
        Kind::Reactive(goes_on) => in_order(cx, id, *goes_on, exits),
        Kind::Match(choice) => {
            let arm = evaluate(cx, id, "arm", Form::Arm(choice));
            wake_if_changing(cx, id, &arm);
            matching::by_index(cx, id, arm, |cx, at| dry_run(cx, children[at], exits));
        }
        Kind::Gate(_) => chain(cx, id, exits),
        Kind::Invert => child(cx, exits.failure, exits.success),
        Kind::Always(verdict) => child(cx, exits.of(*verdict), exits.of(*verdict)),
        // To need a tick is never wrong.
        _ => cx.jump(busy),
    }
}

/// Goes on if the child's result is `goes_on`, and for the other to `otherwise`.
pub fn dry_run_past(cx: &mut Cx<'_>, child: NodeId, goes_on: Verdict, otherwise: Label) {
    labels!(cx => next);
    let exits = Exits::default().ending_at(otherwise, otherwise);
    dry_run(cx, child, exits.with(goes_on, next));
    cx.place(next);
}

pub fn dry_test<'t>(cx: &mut Cx<'t>, id: NodeId, test: &'t Expr, then: Label, otherwise: Label) {
    let test = condition(cx, id, test);
    wake_if_changing(cx, id, &test);
    cx.branch(test, then, otherwise);
}

/// For a composite that takes its children in order for as long as they return `goes_on`.
fn in_order(cx: &mut Cx<'_>, id: NodeId, goes_on: Verdict, exits: Exits) {
    let children = cx.children(id);
    let position = cx.slot(id, is!(ResumeAt));
    // A run that would leave `resume` at another child changes something.
    let end = |cx: &mut Cx<'_>, index: usize, verdict: Verdict| {
        let stays = position.map_or(true.into(), |it| Read(it).equals(index));
        cx.branch(stays, exits.of(verdict), cx.code.busy);
    };
    matching::by_index(cx, id, position.map_or(0.into(), Read), |cx, index| {
        let child = children[index];
        labels!(cx => next, decided);
        let ends = exits.ending_at(decided, decided);
        dry_run(cx, child, ends.with(goes_on, next));
        cx.place(decided);
        end(cx, index, goes_on.opposite());
        cx.place(next);
        // To move on from a head with a decorator in it is more than a test.
        if matches!(cx.kind(id), Kind::Selector) && index + 1 < children.len() {
            let has_hooks = heads::has_watch_hooks(&heads::branches_in(cx, child));
            busy_if(cx, child, has_hooks);
        }
    });
    end(cx, 0, goes_on);
}

fn chain(cx: &mut Cx<'_>, top: NodeId, exits: Exits) {
    let gates: Vec<_> = heads::chain(cx.tree, top).collect();
    // A selector starts such a decorator watching, whichever gate is closed.
    cx.jump_if(gates.iter().any(|it| it.1.has_watch_hooks()), cx.code.busy);
    let peeked = cx.peeked.len();
    let mut closed = exits.failure;
    for (index, &(id, gate)) in gates.iter().enumerate() {
        let is_open = gate::peek(cx, id, gate, index + 1 < gates.len());
        gate::limit_sleep_if(cx, true.into(), id, gate, &is_open);
        if id != top {
            suspect(cx, id);
        }
        cx.jump_if(!is_open, closed);
        if cx.kind(id).endings().is_some_and(|it| it.refusal) {
            closed = cx.code.busy;
        }
    }
    cx.peeked.truncate(peeked);
    below_gates(cx, top, gates.len(), exits);
}

/// For so many gates that have been found open.
fn below_gates(cx: &mut Cx<'_>, id: NodeId, gates: usize, exits: Exits) {
    let Some(gate) = cx.kind(id).gate().filter(|_| gates > 0) else {
        return dry_run(cx, id, exits);
    };
    let busy = cx.code.busy;
    let Some(after) = cx.kind(id).endings() else {
        return match gate.test {
            Test::Guard(_) => below_gates(cx, cx.only_child(id), gates - 1, exits),
            _ => cx.jump(busy),
        };
    };
    labels!(cx => failed);
    let unless = |counts: bool, exit| if counts { busy } else { exit };
    let inner = exits.ending_at(unless(after.success, exits.success), failed);
    refusal::enter(cx, id);
    below_gates(cx, cx.only_child(id), gates - 1, inner);
    let [refusal, failure] = [after.refusal, after.failure].map(|it| unless(it, exits.failure));
    cx.place(failed);
    cx.branch(refusal::is_refused(cx, id), refusal, failure);
}

//! `Match`.

use crate::lower::prelude::*;

pub fn lower<'t>(cx: &mut Cx<'t>, id: NodeId, choice: &'t Match, exits: Exits) -> Sleep<'t> {
    let arm = Op::Evaluate(expression(cx, id, "arm", Form::Arm(choice)));
    if !choice.reactive {
        return one_child(cx, id, arm, exits);
    }
    add_reasons(cx, id, Rule::Interrupts, &[""]);
    labels!(cx => choose);
    // Goes on if the arm is the one that runs.
    let if_changed = move |cx: &mut Cx<'t>, changes| {
        labels!(cx => stays);
        let arm = evaluate(cx, id, "arm", Form::Arm(choice));
        for (child, entry) in by_index(cx, id, arm) {
            cx.place(entry);
            cx.branch(cx[child].is_running(), stays, changes);
        }
        cx.place(stays);
    };
    let rematch = |cx: &mut Cx<'t>| {
        let stays = interrupt_if(cx, id, exits, |cx, stays, changes| {
            if_changed(cx, changes);
            cx.jump(stays);
        });
        cx.jump(choose);
        cx.place(stays);
    };
    watch(cx, id, exits, rematch, |cx, exits| {
        cx.place(choose);
        one_child(cx, id, arm.clone(), exits);
    });
    let wake = move |cx: &mut Cx<'t>| {
        wake_if_changing(cx, id, &arm.clone().into());
        suspect(cx, id);
        if_changed(cx, cx.code.busy);
    };
    Sleep::watching(id, wake, if_changed)
}

/// Enters the child at an index, and ends with whichever child finishes.
pub fn one_child<'t>(cx: &mut Cx<'t>, id: NodeId, index: impl Operand, exits: Exits) -> Sleep<'t> {
    for (child, entry) in by_index(cx, id, index.into()) {
        cx.place(entry);
        lower_node(cx, child, exits);
    }
    Sleep::Below
}

/// Jumps to the label of the child at an index, and gives each child with its label.
pub fn by_index(cx: &mut Cx<'_>, id: NodeId, index: Value) -> Vec<(NodeId, Label)> {
    let entries = cx.switch_on_index(index, cx.children(id).len());
    cx.children(id).iter().copied().zip(entries).collect()
}

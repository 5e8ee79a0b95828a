//! `Match`.

use crate::lower::prelude::*;

pub fn lower<'t>(cx: &mut Cx<'t>, id: NodeId, choice: &'t Match, exits: Exits) -> Sleep<'t> {
    let arm = Op::Evaluate(expression(cx, id, "arm", Form::Arm(choice)));
    if !choice.reactive {
        return one_child(cx, id, arm, exits);
    }
    add_reasons(cx, id, Rule::Interrupts, &[""]);
    labels!(cx => choose);
    let children = cx.children(id);
    // Goes on if the arm is the one that runs.
    let if_changed = move |cx: &mut Cx<'t>, changes| {
        labels!(cx => stays);
        let arm = evaluate(cx, id, "arm", Form::Arm(choice));
        by_index(cx, id, arm, |cx, at| {
            cx.branch(cx[children[at]].is_running(), stays, changes);
        });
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
    add_watcher(cx, id, if_changed);
    Sleep::unless_stopping(id, move |cx| {
        wake_if_changing(cx, id, &arm.clone().into());
        suspect(cx, id);
        if_changed(cx, cx.code.busy);
    })
}

/// Enters the child at an index, and ends with whichever child finishes.
pub fn one_child<'t>(cx: &mut Cx<'t>, id: NodeId, index: impl Operand, exits: Exits) -> Sleep<'t> {
    let enter = |cx: &mut Cx<'t>, at: usize| lower_node(cx, cx.children(id)[at], exits);
    by_index(cx, id, index.into(), enter);
    Sleep::Below
}

/// Jumps to what `arm` writes for the child at an index. The last takes whatever is left, so none needs a panic.
pub fn by_index<'t>(cx: &mut Cx<'t>, id: NodeId, index: Value, arm: impl Fn(&mut Cx<'t>, usize)) {
    let entries: Vec<_> = cx.children(id).iter().map(|_| cx.label("arm")).collect();
    let mut arms: Vec<_> = (0..).map(Value::Int).zip(entries.clone()).collect();
    // A stand-in for a node with an error may have no children.
    if let Some((_, last)) = arms.pop() {
        cx.switch(index, arms, last);
    }
    for (position, entry) in entries.into_iter().enumerate() {
        cx.place(entry);
        arm(cx, position);
    }
}

//! `Take`, the gate whose test has side effects. What that gives is kept until the gate is entered.

use crate::lower::prelude::*;

pub fn option<'t>(cx: &mut Cx<'t>, id: NodeId, it: &'t Binding) -> Value {
    evaluate(cx, id, "option", Form::Event(&it.option, &it.variable.ty))
}

/// The test that moves a value into the variable, if there is one.
pub fn bind<'t>(cx: &mut Cx<'t>, id: NodeId, it: &'t Binding) -> Value {
    let variable = cx.run_slot(id, Role::Variable(&it.variable));
    let next = apply!(Op::TakeOut(gate::kept(cx, id)), option(cx, id, it));
    apply!(Op::TryOpen(variable), next)
}

/// `idle_for` takes no event once its answer is known.
pub fn limit_sleep(cx: &mut Cx<'_>) {
    cx.jump_if(apply!("Sleep::is_zero", Local::Sleep), cx.code.busy);
}

/// For `restart`.
pub fn watch_child<'t>(cx: &mut Cx<'t>, id: NodeId, it: &'t Binding, exits: Exits) -> Sleep<'t> {
    // The rule has a reason for failing too, which is never given.
    add_reasons(cx, id, Rule::Restarts, &["", "will restart"]);
    let held = gate::kept(cx, id);
    let is_open = move |cx: &mut Cx<'t>| apply!(Op::Fill(held), option(cx, id, it));
    labels!(cx => enter);
    let test = |cx: &mut Cx<'t>| {
        let stays = interrupt_if(cx, id, exits, |cx, stays, arrived| {
            let is_open = is_open(cx);
            cx.branch_usually(Some(false), is_open, arrived, stays);
        });
        let next = apply!(Op::TakeOut(held), option(cx, id, it));
        let stored = apply!(Op::TryStore(cx[id].slots[0]), next);
        cx.branch(stored, enter, exits.failure);
        cx.place(stays);
    };
    watch(cx, id, exits, test, |cx, exits| {
        cx.place(enter);
        lower_child(cx, id, exits);
    });
    Sleep::until(id, limit_sleep, is_open)
}

//! `Take`, the gate whose test has side effects. What that gives is kept until the gate is entered.

use crate::lower::prelude::*;

fn option<'t>(cx: &mut Cx<'t>, id: NodeId, it: &'t Binding) -> Value {
    evaluate(cx, id, "option", Form::Event(&it.option, &it.variable.ty))
}

/// Whether it holds a value, once it has been given the option's if it held none.
pub fn is_open<'t>(cx: &mut Cx<'t>, id: NodeId, it: &'t Binding) -> Value {
    let held = Borrow(gate::kept(cx, id));
    apply!("Option::is_some", &held) | apply!("hold", option(cx, id, it), held)
}

/// The option that it holds, which leaves it empty, or if that is `None` a new one.
fn next<'t>(cx: &mut Cx<'t>, id: NodeId, it: &'t Binding) -> Value {
    let held = |method: &'static str| apply!(method, Borrow(gate::kept(cx, id)));
    let [holds, taken] = ["Option::is_some", "Option::take"].map(held);
    apply!(Op::If, holds, taken, option(cx, id, it))
}

/// The test that moves a value into the variable, if there is one.
pub fn bind<'t>(cx: &mut Cx<'t>, id: NodeId, it: &'t Binding) -> Value {
    let variable = cx.run_slot(id, Role::Variable(&it.variable));
    apply!(Op::TryOpen(variable), next(cx, id, it))
}

/// `idle_for` takes no event once its answer is known.
pub fn limit_sleep(cx: &mut Cx<'_>) {
    cx.jump_if(apply!("Sleep::is_zero", Local::Sleep), cx.code.busy);
}

/// For `restart`.
pub fn restart<'t>(cx: &mut Cx<'t>, id: NodeId, it: &'t Binding, exits: Exits) -> Sleep<'t> {
    // The rule has a reason for failing too, which is never given.
    add_reasons(cx, id, Rule::Restarts, &["", "will restart"]);
    labels!(cx => enter);
    let test = |cx: &mut Cx<'t>| {
        let stays = interrupt_if(cx, id, exits, |cx, stays, arrived| {
            let is_open = is_open(cx, id, it);
            cx.branch_usually(Some(false), is_open, arrived, stays);
        });
        let is_stored = apply!("try_store", next(cx, id, it), Borrow(cx[id].slots[0]));
        cx.branch(is_stored, enter, exits.failure);
        cx.place(stays);
    };
    watch(cx, id, exits, test, |cx, exits| {
        cx.place(enter);
        lower_child(cx, id, exits);
    });
    Sleep::until(cx, id, limit_sleep, move |cx| is_open(cx, id, it))
}

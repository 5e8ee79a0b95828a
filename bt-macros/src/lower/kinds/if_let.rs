//! `IfLet`, the one gate with run memory.

use crate::lower::heads::admit::{admit_chain, note_closed};
use crate::lower::prelude::*;

pub fn option<'t>(cx: &mut Cx<'t>, id: NodeId, it: &'t Binding) -> Value {
    evaluate(cx, id, "option", Form::Option(&it.option, &it.variable.ty))
}

/// The test that binds the variable if the option is `Some`.
pub fn bind<'t>(cx: &mut Cx<'t>, id: NodeId, it: &'t Binding) -> Value {
    let variable = cx.slot_of(id, is!(Variable));
    apply!(Op::TryOpen(variable), option(cx, id, it))
}

/// The same without entering it. The expressions that follow see that value, until it is taken off [`Cx::peeked`].
pub fn peek<'t>(cx: &mut Cx<'t>, id: NodeId, it: &'t Binding) -> Value {
    let option = option(cx, id, it);
    let role = Role::Variable(&it.variable);
    let slot = (cx.facts[id.0].peek).unwrap_or_else(|| cx.add_slot(id, Lifetime::Peeked, role));
    cx.facts[id.0].peek = Some(slot);
    cx.peeked.push((cx.slot_of(id, is!(Variable)), slot));
    apply!(Op::Peek(slot), option)
}

/// For `restart`. Its two reasons, to fail and to start over, are in the order of [`Op::Compare`]'s answers.
pub fn restart<'t>(cx: &mut Cx<'t>, id: NodeId, it: &'t Binding, exits: Exits) -> Sleep<'t> {
    let fails = add_reasons(cx, id, Rule::Restarts, &["", "will restart"]);
    let variable = cx.slot_of(id, is!(Variable));
    let compare = move |cx: &mut Cx<'t>| apply!(Op::Compare(variable), option(cx, id, it));
    labels!(cx => enter, stays, changed, abort, gone);
    let carry_on = cx.cold_label("carry_on");
    let test = |cx: &mut Cx<'t>| {
        if_interrupting(cx, id, carry_on);
        if_spared(cx, id, stays);
        let plan = compare(cx).plus(fails);
        cx.set(Local::Plan, plan);
        let has_changed = Local::Plan.less_than(fails + 2);
        cx.branch_usually(Some(false), has_changed, changed, stays);
        cx.between(changed, abort, |cx| cx.trace_cause("interrupt", id, id));
        carry_on_at(cx, id, carry_on);
        cx.place(abort);
        interrupt(cx, id, Local::Plan.into(), false.into(), exits);
        cx.jump_if(Local::Plan.equals(fails), gone);
        let is_stored = apply!("try_store", option(cx, id, it), Borrow(variable));
        cx.jump_if(!is_stored, gone);
        admit_chain(cx, cx.only_child(id), exits.failure);
        cx.jump(enter);
        cx.between(gone, exits.failure, |cx| note_closed(cx, id));
        cx.place(stays);
    };
    watch(cx, id, exits, test, |cx, exits| {
        cx.place(enter);
        lower_child(cx, id, exits);
    });
    Sleep::until(cx, id, |_| {}, move |cx| !compare(cx).equals(2))
}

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
    let slot = cx.facts[id.0].peek;
    let slot =
        slot.unwrap_or_else(|| cx.add_slot(id, Lifetime::Peeked, Role::Variable(&it.variable)));
    cx.facts[id.0].peek = Some(slot);
    cx.peeked.push((cx.slot_of(id, is!(Variable)), slot));
    apply!(Op::Peek(slot), option)
}

/// For `abort = self`. Its two reasons, to fail and to start over, are in the order of [`Op::Compare`]'s answers.
pub fn watch_child<'t>(cx: &mut Cx<'t>, id: NodeId, it: &'t Binding, exits: Exits) -> Sleep<'t> {
    let fails = if it.restart {
        add_reasons(cx, id, Rule::Restarts, &["", "will restart"])
    } else {
        add_reasons(cx, id, Rule::Interrupts, &[""])
    };
    let variable = cx.slot_of(id, is!(Variable));
    let new = option(cx, id, it);
    labels!(cx => enter, stays, changed, abort, gone);
    let carry_on = cx.cold_label("carry_on");
    let test = |cx: &mut Cx<'t>| {
        if_interrupting(cx, id, carry_on);
        if_spared(cx, id, stays);
        if it.restart {
            cx.set(Local::Plan, apply!(Op::Compare(variable), &new).plus(fails));
            cx.branch_usually(
                Some(false),
                Local::Plan.less_than(fails + 2),
                changed,
                stays,
            );
        } else {
            cx.set(Local::Plan, fails);
            cx.branch_usually(Some(true), apply!("is_some", &new), stays, changed);
        }
        cx.between(changed, abort, |cx| cx.trace_cause("interrupt", id, id));
        carry_on_at(cx, id, carry_on);
        cx.place(abort);
        interrupt(cx, id, Local::Plan.into(), false.into(), exits);
        if it.restart {
            cx.jump_if(Local::Plan.equals(fails), gone);
            cx.jump_if(!apply!(Op::TryStore(variable), &new), gone);
            admit_chain(cx, cx.only_child(id), exits.failure);
            cx.jump(enter);
        }
        cx.between(gone, exits.failure, |cx| note_closed(cx, id));
        cx.place(stays);
    };
    watch(cx, id, exits, test, |cx, exits| {
        cx.place(enter);
        lower_child(cx, id, exits);
    });
    let would_abort = move |cx: &mut Cx<'t>| match option(cx, id, it) {
        new if it.restart => !apply!(Op::Compare(variable), new).equals(2),
        new => !apply!("is_some", new),
    };
    Sleep::until(id, |_| {}, would_abort)
}

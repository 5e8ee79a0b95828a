//! `Take`, the gate whose test has side effects. What that gives is kept until the gate is entered.

use super::gate::kept;
use super::lower_node;
use crate::lower::abort::{add_reasons, if_interrupting, interrupt, limit_own_aborts};
use crate::lower::foresee::if_spared;
use crate::lower::run::{close, on_each_tick, on_exit};
use crate::lower::{Exits, Lowering};
use crate::machine::{Form, Op, Role, Rule, Value};
use crate::tree::{NodeId, Take};

fn option<'t>(cx: &mut Lowering<'t>, id: NodeId, take: &'t Take) -> Value {
    cx.evaluate(id, "option", Form::Event(&take.option, &take.variable.ty))
}

pub fn is_open<'t>(cx: &mut Lowering<'t>, id: NodeId, take: &'t Take) -> Value {
    Op::Fill(kept(cx, id)).of([option(cx, id, take)])
}

fn next_value<'t>(cx: &mut Lowering<'t>, id: NodeId, take: &'t Take) -> Value {
    Op::TakeOut(kept(cx, id)).of([option(cx, id, take)])
}

/// The test that moves a value into the variable, if there is one.
pub fn open<'t>(cx: &mut Lowering<'t>, id: NodeId, take: &'t Take) -> Value {
    let variable = cx.run_slot(id, Role::Variable(&take.variable));
    Op::TryOpen(variable).of([next_value(cx, id, take)])
}

pub fn take<'t>(cx: &mut Lowering<'t>, id: NodeId, take: &'t Take, exits: Exits) {
    on_exit(
        cx,
        exits,
        |cx, _| close(cx, id),
        |cx, exits, _| {
            if take.restart {
                restart(cx, id, take, exits);
            } else {
                lower_node(cx, cx.only_child(id), exits);
            }
        },
    );
}

fn restart<'t>(cx: &mut Lowering<'t>, id: NodeId, take: &'t Take, exits: Exits) {
    cx.machine[id].rule = Rule::Restarts;
    // The rule has a reason for failing too, which is never given.
    let reason = add_reasons(cx, id, &["", "will restart"]) + 1;
    let variable = cx.node(id).slots[0];
    let enter = cx.code.label("enter");
    let test = |cx: &mut Lowering<'t>| {
        let [stays, arrived, abort] = ["stays", "arrived", "abort"].map(|it| cx.code.label(it));
        if_interrupting(cx, id, abort);
        if_spared(cx, id, stays);
        let is_open = is_open(cx, id, take);
        cx.code.expect(is_open, false, arrived);
        cx.code.jump(stays);
        cx.code.place(arrived);
        cx.code.trace("interrupt", id, [id.0.into()]);
        cx.code.place(abort);
        interrupt(cx, id, reason.into(), false, exits);
        let stored = Op::TryStore(variable).of([next_value(cx, id, take)]);
        cx.code.branch(stored, enter, exits.failure);
        cx.code.place(stays);
    };
    limit_own_aborts(cx, id, exits, |cx, exits| {
        on_each_tick(cx, id, exits, test, |cx| {
            cx.code.place(enter);
            lower_node(cx, cx.only_child(id), exits);
        });
    });
}

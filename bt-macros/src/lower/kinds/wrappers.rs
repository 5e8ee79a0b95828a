//! `Invert`, `AlwaysSucceed`, `AlwaysFail`, `Chance` and `Let`.

use crate::lower::prelude::*;

pub fn invert<'t>(cx: &mut Cx<'t>, id: NodeId, exits: Exits) -> Sleep<'t> {
    lower_child(cx, id, exits.ending_at(exits.failure, exits.success))
}

pub fn always<'t>(cx: &mut Cx<'t>, id: NodeId, verdict: Verdict, exits: Exits) -> Sleep<'t> {
    lower_child(cx, id, exits.with(verdict.opposite(), exits.of(verdict)))
}

#[expect(clippy::cast_possible_truncation, reason = "0 to 2³²")]
#[expect(clippy::cast_sign_loss, reason = "likewise")]
pub fn chance<'t>(cx: &mut Cx<'t>, id: NodeId, odds: &'t Probability, exits: Exits) -> Sleep<'t> {
    let hits = match odds {
        // Worked out here, so that the tree needs no floating point.
        Probability::Literal(probability) => Value::Int((probability * 4_294_967_296.0) as u64),
        Probability::Expr(expr) => evaluate(cx, id, "chance", Form::Probability(expr)),
    };
    let is_hit = apply!("is_hit", hits, quantity::draw(cx, id));
    cx.jump_if(!is_hit, exits.failure);
    lower_child(cx, id, exits)
}

pub fn let_<'t>(cx: &mut Cx<'t>, id: NodeId, it: &'t Let, exits: Exits) -> Sleep<'t> {
    let slot = cx.run_slot(id, Role::Variable(&it.variable));
    let value = evaluate(cx, id, "new", Form::New(&it.value, &it.variable.ty));
    cx.open(id, [(slot, value)]);
    let run = Run::begin(cx, exits);
    lower_child(cx, id, run.exits);
    run.close(cx, id);
    Sleep::Below
}

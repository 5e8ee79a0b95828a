//! `Invert`, `AlwaysSucceed`, `AlwaysFail`, `Chance` and `Let`.

use super::lower_node;
use crate::lower::quantity::draw;
use crate::lower::run::{close, on_exit};
use crate::lower::{Exits, Lowering};
use crate::machine::{Form, Role, Value};
use crate::tree::{Expr, NodeId, Probability, Variable, Verdict};

pub fn invert(cx: &mut Lowering<'_>, id: NodeId, exits: Exits) {
    lower_node(cx, cx.only_child(id), exits.swapped());
}

pub fn always(cx: &mut Lowering<'_>, id: NodeId, verdict: Verdict, exits: Exits) {
    lower_node(cx, cx.only_child(id), exits.finishing_at(exits.of(verdict)));
}

pub fn chance<'t>(cx: &mut Lowering<'t>, id: NodeId, probability: &'t Probability, exits: Exits) {
    let hits = match probability {
        // Worked out here, so that the tree needs no floating point.
        #[allow(
            clippy::cast_possible_truncation,
            clippy::cast_sign_loss,
            reason = "0 to 2³²"
        )]
        Probability::Literal(probability) => Value::Int((probability * 4_294_967_296.0) as u64),
        Probability::Expr(expr) => cx.evaluate(id, "chance", Form::Probability(expr)),
    };
    let is_hit = Value::runtime("is_hit", [hits, draw(cx, id)]);
    cx.code.jump_if(!is_hit, exits.failure);
    lower_node(cx, cx.only_child(id), exits);
}

pub fn let_<'t>(
    cx: &mut Lowering<'t>,
    id: NodeId,
    variable: &'t Variable,
    expr: &'t Expr,
    exits: Exits,
) {
    let slot = cx.run_slot(id, Role::Variable(variable));
    let value = cx.evaluate(id, "new", Form::New(expr, &variable.ty));
    cx.open(id, [(slot, value)]);
    let exit = |cx: &mut Lowering<'t>, _| close(cx, id);
    on_exit(cx, exits, exit, |cx, exits, _| {
        lower_node(cx, cx.only_child(id), exits);
    });
}

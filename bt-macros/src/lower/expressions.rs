//! Gives the machine the user's expressions, each with the variables that it sees.

use super::prelude::*;

pub fn evaluate<'t>(cx: &mut Cx<'t>, id: NodeId, name: &'static str, form: Form<'t>) -> Value {
    Op::Evaluate(expression(cx, id, name, form)).into()
}

pub fn condition<'t>(cx: &mut Cx<'t>, id: NodeId, test: &'t Expr) -> Value {
    evaluate(cx, id, "test", Form::Plain(test, "bool"))
}

/// Evaluates one that sees only the variables that exist at [its start](Cx::start_of).
pub fn at_start<'t>(cx: &mut Cx<'t>, id: NodeId, name: &'static str, form: Form<'t>) -> Value {
    let variables = cx.tree.scope_of(id).map(|it| variables(cx, it));
    let original = original(cx, id, name, form);
    cx[original].variables = variables.unwrap_or_default();
    Op::Evaluate(original).into()
}

/// One of the node's expressions, which sees the variables above it.
pub fn expression<'t>(cx: &mut Cx<'t>, id: NodeId, name: &'static str, form: Form<'t>) -> ExprId {
    // Past this it is given only those that it names, so that the code stays linear. An error about a
    // name can then suggest no other.
    const FEW_VARIABLES: usize = 8;

    let mut variables = variables(cx, id);
    let many = Some(form).filter(|_| variables.len() > FEW_VARIABLES);
    let many = many.and_then(Form::words);
    // These may be evaluated while a variable that they do not name has no value.
    let lends_context = matches!(form, Form::Step(_));
    let is_looked_at = cx.facts[id.0].is_in_root_head && !form.stands_in_lane();
    let free = (lends_context || is_looked_at).then(|| form.free_names());
    variables.retain(|&slot| {
        let is_in = |names: &HashSet<String>| matches!(cx[slot].role, Role::Variable(it) if names.contains(&name_of(&it.name)));
        let may_be_absent = lends_context || cx[slot].lifetime == Lifetime::Param;
        many.as_ref().is_none_or(is_in) && (!may_be_absent || free.as_ref().is_none_or(is_in))
    });
    let original = original(cx, id, name, form);
    cx[original].variables = variables;
    let mut copy = cx[original].clone();
    copy.is_copy = true;
    for slot in &mut copy.variables {
        let stand_in = cx.peeked.iter().find(|it| it.0 == *slot);
        *slot = stand_in.map_or(*slot, |it| it.1);
    }
    find_or_add(cx, copy)
}

/// The variables above a node, outermost first.
fn variables(cx: &Cx<'_>, id: NodeId) -> Vec<SlotId> {
    let slot = |it| cx.slot(it, is!(Variable));
    let mut above: Vec<_> = cx.tree.ancestors(id).filter_map(slot).collect();
    above.reverse();
    [cx.params.clone(), above].concat()
}

fn original<'t>(cx: &mut Cx<'t>, node: NodeId, name: &'static str, form: Form<'t>) -> ExprId {
    let original = Expression {
        node,
        name,
        form,
        variables: Vec::new(),
        is_copy: false,
    };
    find_or_add(cx, original)
}

fn find_or_add<'t>(cx: &mut Cx<'t>, new: Expression<'t>) -> ExprId {
    let all = &mut cx.machine.expressions;
    let own = &mut cx.facts[new.node.0].expressions;
    let mut named = own.iter().copied().filter(|it| all[it.0].name == new.name);
    let found = named.find(|it| !new.is_copy || all[it.0].variables == new.variables);
    found.unwrap_or_else(|| {
        own.push(ExprId(all.len()));
        ExprId(push(all, new))
    })
}

/// The names of the variables above a node that are declared below another, or with none of all that it sees.
pub fn names_above(cx: &Cx<'_>, id: NodeId, below: Option<NodeId>) -> Vec<String> {
    let above = cx.tree.ancestors(id).take_while(|&it| Some(it) != below);
    let variables = above.filter_map(|it| cx.kind(it).variable());
    let variables = variables.chain(cx.tree.params.iter().filter(|_| below.is_none()));
    variables.map(|it| name_of(&it.name)).collect()
}

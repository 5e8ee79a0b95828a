//! Durations, counts, and the values of users' nodes.

use super::prelude::*;

/// Evaluates a duration, or draws one from a range, as nanoseconds.
pub fn nanos<'t>(cx: &mut Cx<'t>, id: NodeId, time: &'t Time) -> Value {
    nanos_at(cx, id, time, false)
}

/// The same, or if it `is_at_start` when the node's kept memory is made.
pub fn nanos_at<'t>(cx: &mut Cx<'t>, id: NodeId, time: &'t Time, is_at_start: bool) -> Value {
    let evaluate = if is_at_start { at_start } else { evaluate };
    let mut length = |name, length: &'t Length| match length {
        Length::Literal(nanos) => Value::Int(*nanos),
        Length::Expr(it) => {
            let duration = evaluate(cx, id, name, Form::Plain(it, "Duration"));
            apply!("to_nanos", duration)
        }
    };
    let [start, end] = time.ends();
    let Time::Range { inclusive, .. } = time else {
        return length("duration", start);
    };
    let start = length("shortest", start);
    let end = length("longest", end);
    apply!("between", start, end, *inclusive, draw(cx, id))
}

pub fn count<'t>(cx: &mut Cx<'t>, id: NodeId, count: &'t Count) -> Value {
    match count {
        Count::Literal(count) => Value::Int((*count).into()),
        Count::Expr(expr) => evaluate(cx, id, "count", Form::Plain(expr, "u32")),
    }
}

/// How many children the node has.
pub fn children(cx: &Cx<'_>, id: NodeId) -> u32 {
    u32::try_from(cx.children(id).len()).unwrap_or(u32::MAX)
}

pub fn draw(cx: &mut Cx<'_>, id: NodeId) -> Value {
    let first = &mut cx.first_draw;
    *first = Some(first.map_or(id, |first| first.min(id)));
    Op::Draw.into()
}

/// Gives a user's node its slot, and opens its scope. A decorator has none, since it is only ever kept.
pub fn user_node<'t>(cx: &mut Cx<'t>, id: NodeId, user: &'t UserNode, hooks: Hooks) -> SlotId {
    let form = Form::New(&user.constructor, &user.ty);
    cx[id].on = (user.on.as_ref()).map(|on| expression(cx, id, "on", Form::On(on, &user.ty)));
    let kept = user.keep.then(|| cx.kept_lifetime(id));
    let lifetime = kept.unwrap_or(Lifetime::Run);
    let slot = cx.add_slot(id, lifetime, Role::Node(&user.ty, hooks));
    // Its `elapse` cannot be named without a type for the context.
    if cx.tree.header.context_bounds.is_some() {
        cx.add_slot(id, lifetime, Role::Backlog);
    }
    let at_start = user.keep.then(|| (slot, at_start(cx, id, "new", form)));
    cx.start_of(id).values.extend(at_start);
    let on_entry = (!user.keep).then(|| (slot, evaluate(cx, id, "new", form)));
    if hooks != Hooks::Decorator {
        cx.open(id, on_entry.as_slice());
    }
    slot
}

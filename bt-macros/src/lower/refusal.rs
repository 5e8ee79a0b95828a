//! Parts a run that is refused from one that fails.
//!
//! A run is refused if it fails in its first tick without *work*: it has reached no leaf but conditions, no
//! `Chance` and no `Composite`. A node that minds the difference puts itself in [`Local::Refusing`] on entry,
//! and the first work below it clears that. Most branches cannot fail without work, and have no such code.

use super::prelude::*;

/// Who must hear of work in a node, since there may have been none since their entry.
#[derive(Clone, Copy, Default)]
pub struct Listeners {
    /// A node above, in the same function.
    node: bool,
    /// The function's caller.
    pub caller: bool,
}

/// Gives each node its [`Facts::workless`] and its [`Listeners`].
pub fn analyze(cx: &mut Cx<'_>) {
    for id in cx.tree.ids().rev() {
        cx.facts[id.0].workless = workless(cx, id);
    }
    cx.facts[0].listeners.caller = cx.facts[0].workless != Statuses::NOTHING;
    for id in cx.tree.ids() {
        let Listeners { node, caller } = cx.facts[id.0].listeners;
        for child in reached_without_work(cx, id) {
            let is_stepped = cx.kind(id).traits().steps && own_thread(cx, child).is_some();
            let is_called = is_stepped || cx.tree.is_clean_up(child);
            cx.facts[child.0].listeners = Listeners {
                node: !is_called && (node || minds(cx, id)),
                caller: caller || is_called && node,
            };
        }
    }
}

/// The children that a first tick may get to before any work.
fn reached_without_work(cx: &Cx<'_>, id: NodeId) -> Vec<NodeId> {
    let kind = cx.kind(id);
    let goes_on = |child: Statuses| match kind {
        Kind::Sequence(false) | Kind::Repeater => child.success,
        Kind::Selector => child.failure,
        Kind::Reactive(goes_on) => child.has(*goes_on),
        Kind::Parallel(_) => child != Statuses::NOTHING,
        Kind::CleanUp(_) => child.finishes(),
        _ => true,
    };
    // The tree may come back to any branch of a selector in a head.
    let is_in_head = matches!(kind, Kind::Selector) && cx.facts[id.0].passed != Passed::Never;
    let may_be_target = |child: NodeId| {
        let end = heads::chain_end(cx.tree, child).map(|end| cx.kind(end));
        heads::chain(cx.tree, child).any(|it| it.1.watch.lower)
            || matches!(end, Some(Kind::Selector | Kind::Subtree(_)))
    };
    if kind.traits().works || matches!(kind, Kind::Delay(time) if time.is_never_zero()) {
        return Vec::new();
    }
    let mut reached = Vec::new();
    let mut is_reached = true;
    for &child in cx.children(id) {
        is_reached |= is_in_head && may_be_target(child);
        reached.extend(is_reached.then_some(child));
        is_reached &= goes_on(cx.facts[child.0].workless);
    }
    reached
}

fn workless(cx: &Cx<'_>, id: NodeId) -> Statuses {
    use Verdict::{Failure, Success};

    let reached = reached_without_work(cx, id);
    let of = |child: &NodeId| cx.facts[child.0].workless;
    let any = reached.iter().map(of).fold(Statuses::NOTHING, Statuses::or);
    let last = cx.children(id).last().filter(|it| reached.contains(it));
    let in_order = |goes_on| any.with(goes_on, last.is_some_and(|it| of(it).has(goes_on)));
    match cx.kind(id) {
        Kind::Condition(_) => Statuses::only(Success).with(Failure, true),
        Kind::Subtree(_) => Statuses::ANYTHING,
        Kind::Sequence(_) => in_order(Success),
        Kind::Selector => in_order(Failure),
        Kind::Reactive(goes_on) => in_order(*goes_on),
        Kind::Picking(it) if matches!(it.order, Order::Weights { .. }) => {
            any.with(it.goes_on, true)
        }
        Kind::Parallel(_) | Kind::Repeater if any == Statuses::NOTHING => any,
        Kind::Gate(_) => any.with(Failure, true),
        Kind::Invert => any.inverted(),
        Kind::Always(verdict) => any.always(*verdict),
        Kind::Loop(it) => {
            let may_be_zero = matches!(it.count, Some(Count::Expr(_) | Count::Literal(0)));
            let goes_on = any.has(it.goes_on);
            let may_be_over = goes_on || it.resume || may_be_zero;
            any.or_running(goes_on).with(it.goes_on, may_be_over)
        }
        Kind::ForEach(_) => any.with(Success, true).or_running(any.success),
        Kind::TimeLimit(it) if any.running && !it.is_never_zero() => any.with(Failure, true),
        Kind::Delay(_) => any.or_running(true),
        Kind::Picking(_) | Kind::TimeLimit(_) | Kind::Finally(..) | Kind::CleanUp(_) => any,
        kind if kind.traits().passes_on || reached.is_empty() => any,
        kind if kind.traits().holds => any.or_running(true),
        _ => Statuses::ANYTHING,
    }
}

/// Whether the run of the node's first child can be refused, once its chain has been found open.
pub fn can_be_refused(cx: &Cx<'_>, id: NodeId) -> bool {
    let mut rest = heads::chain(cx.tree, id).skip(1);
    let last = heads::chain(cx.tree, id).last().map_or(id, |it| it.0);
    rest.any(|it| heads::admit::binds_late(cx, it.0))
        || cx.facts[cx.only_child(last).0].workless.failure
}

/// Whether the node does something else for a refusal than for a failure, and can get both.
pub fn minds(cx: &Cx<'_>, id: NodeId) -> bool {
    let endings = cx.kind(id).endings();
    endings.is_some_and(|it| it.failure != it.refusal) && can_be_refused(cx, id)
}

/// Whether the node [minds], was entered in this tick, and has had no work since.
pub fn is_refused(cx: &Cx<'_>, id: NodeId) -> Value {
    (Local::Refusing.equals(id.0 + 1) | is_refusing_above(cx, id)) & minds(cx, id)
}

fn is_refusing_above(cx: &Cx<'_>, id: NodeId) -> Value {
    let is_heard = cx.facts[id.0].listeners.node;
    let above = (cx.tree.ancestors(id)).filter(|&it| is_heard && minds(cx, it));
    Value::any(above.map(|it| Local::Refusing.equals(it.0 + 1)))
}

/// Comes at the entry of every node.
pub fn enter(cx: &mut Cx<'_>, id: NodeId) {
    if minds(cx, id) {
        let is_outermost = !is_refusing_above(cx, id);
        cx.when(is_outermost, |cx| cx.set(Local::Refusing, id.0 + 1));
    }
    let is_work = match cx.kind(id) {
        Kind::Condition(_) | Kind::Subtree(_) => false,
        kind => kind.traits().works || cx.children(id).is_empty(),
    };
    let Listeners { node, caller } = cx.facts[id.0].listeners;
    if is_work && node {
        cx.set(Local::Refusing, 0);
    }
    if is_work && caller {
        cx.run(apply!("note_work", Local::Work.lend()));
    }
}

/// The run time's `Link` for a call that this node makes, with the option of a subtree's `notes`.
pub fn link(cx: &Cx<'_>, id: NodeId, notes: Option<Value>) -> Value {
    let Listeners { node, caller } = cx.facts[id.0].listeners;
    let refusing = node.then(|| apply!("Some", Local::Refusing.lend()));
    let parts = [notes, refusing, caller.then(|| Local::Work.reborrow())];
    if parts.iter().all(Option::is_none) {
        return Name("Link::NONE");
    }
    let [notes, refusing, work] = parts.map(|it| it.unwrap_or(Value::NONE));
    apply!("Link::new", notes, refusing, work)
}

/// The call of the node's [step function](step_function) in a tick.
pub fn tick_child(cx: &Cx<'_>, id: NodeId, function: FunctionId, now: Value) -> Value {
    match link(cx, id, None) {
        Name(_) => step(function, now),
        link => apply!(Op::Linked(function), now, link),
    }
}

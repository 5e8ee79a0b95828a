//! `Scope`. The kept slots below it are [among its own](Lifetime::Scoped).

use crate::lower::prelude::*;

pub fn lower<'t>(cx: &mut Cx<'t>, id: NodeId, exits: Exits) -> Sleep<'t> {
    let tree = cx.tree;
    // A save from before a patch may not have a node of the user's that it keeps.
    let mut may_lack_nodes = false;
    let is_held = |it: &NodeId| tree.scope_of(*it) == Some(id);
    for below in cx.branch_ids(id).filter(is_held) {
        let is_kept = cx.kind(below).user_node().is_some_and(|user| user.keep);
        may_lack_nodes |= is_kept && tree.header.serde.is_some();
        if let Some(gate) = cx.kind(below).gate() {
            gate::declare(cx, below, gate);
        }
    }
    // What there is to make is known only once the nodes below are lowered.
    let entry = cx.code.reserve();
    let mut resume = None;
    let run = Run::begin(cx, exits);
    let child = |cx: &mut Cx<'t>| _ = lower_child(cx, id, run.exits);
    if may_lack_nodes {
        on_each_tick(cx, id, |cx| resume = Some(cx.code.reserve()), child);
    } else {
        child(cx);
    }
    run.close(cx, id);

    let mut start = mem::take(&mut cx.facts[id.0].start);
    start.values.sort_by_key(|(slot, _)| cx[*slot].node);
    let lacks_one = Value::any(start.values.iter().map(|it| Op::IsMissing(it.0).into()));
    if let Some(resume) = resume {
        cx.code.function[resume].statements.extend(start.makes());
    }
    let entry = &mut cx.code.function[entry].statements;
    entry.push(Statement::Open(id, start.values));
    entry.extend(start.statements);
    let wake = move |cx: &mut Cx<'t>| busy_if(cx, id, lacks_one.clone());
    resume.map_or(Sleep::Below, |_| Sleep::unless_stopping(id, wake))
}

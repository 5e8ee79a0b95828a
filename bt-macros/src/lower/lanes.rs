//! Sorts the futures of an async tree into lanes.
//!
//! Futures in different lanes cannot borrow the same thing, so a node forks only if two of its children
//! can have a future at the same time.

use super::prelude::*;
use crate::machine::Job;

/// The first from the node with this index on.
pub fn ticket(cx: &Cx<'_>, index: usize) -> Ticket {
    let facts = cx.facts.get(index);
    facts.map_or(cx.last_ticket, |it| it.ticket)
}

pub fn has_futures(cx: &Cx<'_>, top: NodeId) -> bool {
    ticket(cx, top.0) != ticket(cx, cx[top].end)
}

pub fn lane(cx: &mut Cx<'_>, top: NodeId) -> Lane {
    let mut jobs = Vec::new();
    add_jobs(cx, top, &true.into(), &mut jobs);
    Lane { top, jobs }
}

/// `is_live` says whether the tag of the node's thread means anything.
fn add_jobs(cx: &mut Cx<'_>, node: NodeId, is_live: &Value, jobs: &mut Vec<Job>) {
    let is_running = is_live.clone() & cx[node].is_running();
    let mut children = cx.children(node).to_vec();
    children.retain(|&it| has_futures(cx, it));
    let is_fork = children.len() > 1 && forks(cx, node, &children[1..]);
    let work = match cx.kind(node) {
        Kind::Await(leaf) => Work::Leaf(
            site(cx, node, "future", &leaf.future),
            (leaf.then.as_ref()).map(|it| expression(cx, node, "then", Form::Then(it))),
            (leaf.cancel.as_ref()).map(|it| expression(cx, node, "cancel", Form::Lent(it))),
        ),
        Kind::Subtree(subtree @ Subtree { io: Some(io), .. }) => {
            let step = expression(cx, node, "subtree", Form::Step(subtree));
            Work::Subtree(site(cx, node, "io", io), step)
        }
        _ if is_fork => Work::Fork(children.iter().map(|&child| lane(cx, child)).collect()),
        _ => {
            for child in children {
                let is_apart = cx[child].thread != cx[node].thread;
                let is_live = if is_apart { &is_running } else { is_live };
                add_jobs(cx, child, is_live, jobs);
            }
            return;
        }
    };
    jobs.push(Job {
        node,
        is_running,
        work,
    });
}

fn site<'t>(cx: &mut Cx<'t>, id: NodeId, name: &'static str, lent: &'t Expr) -> Site {
    let tree = cx.tree;
    Site {
        port: cx.slot_of(id, is!(Port)),
        lent: expression(cx, id, name, Form::Lent(lent)),
        ticket: ticket(cx, id.0),
        cleans_up: tree.is_clean_up(id) || tree.ancestors(id).any(|it| tree.is_clean_up(it)),
        is_watched: (tree.ancestors(id)).any(|it| cx.facts[it.0].foresight.is_some()),
    }
}

/// `later` are the children that have futures, but for the first.
fn forks(cx: &Cx<'_>, id: NodeId, later: &[NodeId]) -> bool {
    match cx[id].rule {
        // It aborts a later child in the very tick in which an earlier one begins to run.
        Rule::Reactive => later.iter().any(|&child| outlives_abort(cx, child)),
        Rule::CleansUp => false,
        _ => cx[id].children_overlap,
    }
}

/// Whether the branch may still have a future after the tick that begins to abort it.
fn outlives_abort(cx: &Cx<'_>, top: NodeId) -> bool {
    cx.branch_ids(top).any(|id| match cx.kind(id) {
        _ if cx.tree.is_clean_up(id) || cx[id].rule == Rule::Shields => has_futures(cx, id),
        Kind::Await(leaf) => leaf.cancel.is_some(),
        kind => kind.has_port(),
    })
}

//! Sorts the futures of an async tree into lanes.
//!
//! Futures in different lanes cannot borrow the same thing, so a node forks only if two of its children
//! can have a future at the same time.

use super::Lowering;
use super::kinds::futures::port;
use super::kinds::is_watcher;
use crate::machine::{Form, Job, Lane, Op, Site, Ticket, Value, Work};
use crate::tree::{Await, Kind, NodeId, Subtree, Tree};

/// That of each node, and then the first after the tree's.
pub fn tickets(tree: &Tree) -> Vec<Ticket> {
    let mut next = Ticket::default();
    let mut tickets = vec![next];
    for node in &tree.nodes {
        if node.kind.has_port() {
            next.ports += 1;
            next.subtrees += usize::from(matches!(node.kind, Kind::Subtree(_)));
        }
        tickets.push(next);
    }
    tickets
}

/// The first ticket from the node with this index on.
pub fn ticket_before(cx: &Lowering<'_>, index: usize) -> Value {
    Op::Ticket(cx.tickets[index]).of([])
}

fn site(cx: &Lowering<'_>, id: NodeId) -> Site {
    let mut way_up = [id].into_iter().chain(cx.ancestors(id));
    Site {
        port: port(cx, id),
        ticket: cx.tickets[id.0],
        cleans_up: way_up.any(|it| cx.tree.is_clean_up(it)),
        is_watched: cx.ancestors(id).any(|above| is_watcher(cx, above)),
    }
}

pub fn lane(cx: &mut Lowering<'_>, top: NodeId) -> Lane {
    let mut jobs = Vec::new();
    add_jobs(cx, top, &Value::Bool(true), &mut jobs);
    Lane { top, jobs }
}

/// `is_live` says whether the tag of the node's thread means anything.
fn add_jobs(cx: &mut Lowering<'_>, id: NodeId, is_live: &Value, jobs: &mut Vec<Job>) {
    let is_running = Value::all([is_live.clone(), cx.node(id).is_running()]);
    let children = cx.children(id).iter().copied();
    let children: Vec<_> = children.filter(|&it| has_futures(cx, it)).collect();
    let work = match &cx.tree[id].kind {
        Kind::Await(leaf) => Work::Leaf {
            site: site(cx, id),
            future: cx.expression(id, "future", Form::Lent(&leaf.future)),
            then: (leaf.then.as_ref()).map(|it| cx.expression(id, "then", Form::Then(it))),
            cancel: (leaf.cancel.as_ref()).map(|it| cx.expression(id, "cancel", Form::Lent(it))),
        },
        Kind::Subtree(Subtree { io: Some(io), .. }) => Work::Subtree {
            site: site(cx, id),
            io: cx.expression(id, "io", Form::Lent(io)),
        },
        _ if forks(cx, id, &children) => {
            Work::Fork(children.iter().map(|&child| lane(cx, child)).collect())
        }
        _ => {
            for child in children {
                let is_apart = cx.node(child).thread != cx.node(id).thread;
                let is_live = if is_apart { &is_running } else { is_live };
                add_jobs(cx, child, is_live, jobs);
            }
            return;
        }
    };
    jobs.push(Job {
        node: id,
        is_running,
        work,
    });
}

/// `children` are those that have futures.
fn forks(cx: &Lowering<'_>, id: NodeId, children: &[NodeId]) -> bool {
    let [_, later @ ..] = children else {
        return false;
    };
    match cx.tree[id].kind {
        // It aborts a later child in the very tick in which an earlier one begins to run.
        Kind::Reactive { .. } => later.iter().any(|&child| outlives_abort(cx, child)),
        Kind::Finally(_) => false,
        _ => cx.node(id).children_overlap && !later.is_empty(),
    }
}

/// Whether the branch may still have a future after the tick that begins to abort it.
fn outlives_abort(cx: &Lowering<'_>, top: NodeId) -> bool {
    cx.machine.branch(top).any(|id| match &cx.tree[id].kind {
        _ if cx.tree.is_clean_up(id) => has_futures(cx, id),
        Kind::Await(Await { cancel, .. }) => cancel.is_some(),
        Kind::Uninterruptible => has_futures(cx, id),
        kind => kind.has_port(),
    })
}

pub fn has_futures(cx: &Lowering<'_>, top: NodeId) -> bool {
    cx.tickets[top.0] != cx.tickets[cx.node(top).end]
}

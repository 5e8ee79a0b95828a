//! Sorts the nodes into threads and numbers their states, before any code is written.

use super::prelude::*;
use crate::machine::Node;

pub fn number(cx: &mut Cx<'_>) {
    let tree = cx.tree;
    cx.nodes = tree.ids().map(|_| Node::default()).collect();
    for id in tree.ids().rev() {
        let own = cx.kind(id).traits();
        let children = cx.children(id);
        let can_run = own.suspends || children.iter().any(|&it| cx[it].can_run);
        let timed = own.timed || children.iter().any(|it| cx.facts[it.0].timed);
        cx.facts[id.0].timed = can_run && timed;
        cx[id] = Node {
            parent: tree[id].parent,
            children: children.to_vec(),
            can_run,
            end: children.last().map_or(id.0 + 1, |&last| cx[last].end),
            can_pend: own.pends && can_run || children.iter().any(|&it| cx[it].can_pend),
            children_overlap: own.sharing != Sharing::All,
            ..Node::default()
        };
    }
    add_thread(cx, NodeId::ROOT);
}

fn add_thread(cx: &mut Cx<'_>, top: NodeId) -> ThreadId {
    let thread = Thread {
        top,
        states: vec![State::default()],
        reasons: vec![Reason::default(); Reason::ABOVE + 1],
        ..Thread::default()
    };
    let thread = ThreadId(push(&mut cx.threads, thread));
    add_states(cx, top, thread);
    thread
}

fn add_states(cx: &mut Cx<'_>, id: NodeId, thread: ThreadId) {
    let kind = cx.kind(id);
    let own = kind.traits();
    let children = cx.children(id);
    let first_to_run = children.iter().find(|&&it| cx[it].can_run);
    let is_lone = own.sharing == Sharing::LoneLast && first_to_run == children.last();
    let shares_all = own.sharing == Sharing::All || is_lone;

    cx.facts[id.0].ticket = cx.last_ticket;
    cx.last_ticket.ports += usize::from(kind.has_port());
    cx.last_ticket.subtrees += usize::from(kind.has_port() && kind.subtree().is_some());

    let first = cx[thread].states.len();
    if own.suspends || !shares_all && cx[id].can_run {
        cx[id].own_state = Some(push(&mut cx[thread].states, State::default()));
        cx[thread].states[first].node = Some(id);
    }
    for child in children {
        let shares = match own.sharing {
            Sharing::First => Some(child) == first_to_run,
            Sharing::Body => Some(child) == children.first(),
            _ => shares_all,
        };
        let is_apart = !shares && cx[*child].can_run;
        cx.facts[child.0].depth = cx.facts[id.0].depth + 1;
        cx.facts[child.0].passed = heads::passed(cx, id, *child);
        cx[*child].is_ticked_irregularly =
            cx[id].is_ticked_irregularly || is_apart && !own.ticks_all;
        if is_apart {
            let own_thread = add_thread(cx, *child);
            cx[id].threads.push(own_thread);
        } else {
            add_states(cx, *child, thread);
        }
    }
    cx[id].thread = thread;
    cx[id].states = first..cx[thread].states.len();
}

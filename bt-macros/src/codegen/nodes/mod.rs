//! The code of each kind. These two functions are the index.

mod composite;
mod gate;
mod if_let;
mod leaves;
mod loops;
mod matching;
mod parallel;
mod picking;
mod reactive;
mod selector;
mod sequence;
mod service;
mod subtree;
mod timers;
mod watching;
mod wrappers;

use proc_macro2::TokenStream;
use quote::quote;

use super::Generator;
use super::flow::Flow;
use crate::tree::{Kind, NodeId};

impl Generator<'_> {
    /// Adds what comes between a node's entry and the end of its run.
    pub(super) fn tick_kind(&self, flow: &mut Flow, id: NodeId) {
        match &self.tree[id].kind {
            Kind::Condition(test) => self.tick_condition(flow, id, test),
            Kind::Action(expr) => self.tick_action(flow, id, expr),
            Kind::Task(_) => self.tick_task(flow, id),
            Kind::Wait(time) => self.tick_wait(flow, id, time),
            Kind::WaitTicks(count) => self.tick_wait_ticks(flow, id, count),
            Kind::WaitUntil(test) => self.tick_wait_until(flow, id, test),
            Kind::Constant(verdict) => flow.code(quote!(status = #verdict;)),
            Kind::Idle => self.tick_with_memory(flow, id, &[], &quote!(__bt::Running)),
            Kind::Subtree(subtree) => self.tick_subtree(flow, id, subtree),

            Kind::Sequence { resume: true } => self.tick_resuming_sequence(flow, id),
            Kind::Sequence { resume: false } | Kind::Invalid => self.tick_sequence(flow, id),
            Kind::Selector => self.tick_selector(flow, id),
            Kind::Reactive { goes_on } => self.tick_reactive(flow, id, *goes_on),
            Kind::Picking(picking) => self.tick_picking(flow, id, picking),
            Kind::Parallel(parallel) => self.tick_parallel(flow, id, parallel),
            Kind::Match(choice) => self.tick_match(flow, id, choice),
            Kind::Repeater => self.tick_repeater(flow, id),
            Kind::Composite(_) => self.tick_composite(flow, id),

            Kind::Gate(gate) => self.tick_gate(flow, id, gate),
            Kind::Service(service) => self.tick_service(flow, id, service),
            Kind::Invert => self.tick_invert(flow, id),
            Kind::Always(verdict) => self.tick_always(flow, id, *verdict),
            Kind::Loop {
                goes_on,
                count: None,
            } => self.tick_endless_loop(flow, id, *goes_on),
            Kind::Loop {
                goes_on,
                count: Some(count),
            } => self.tick_counted_loop(flow, id, *goes_on, count),
            Kind::Delay(time) => self.tick_delay(flow, id, time),
            Kind::TimeLimit(time) => self.tick_time_limit(flow, id, time),
            Kind::Finally(expr) => self.tick_finally(flow, id, expr),
            Kind::Chance(probability) => self.tick_chance(flow, id, probability),
            Kind::Let(variable, expr) => self.tick_let(flow, id, variable, expr),
            Kind::ForEach(variable, list) => self.tick_for_each(flow, id, variable, list),
        }
    }

    /// Statements that end in the node's `Abort`.
    pub(super) fn abort_kind(&self, id: NodeId) -> TokenStream {
        let holds_children = self.held_regions(id).next().is_some();
        match &self.tree[id].kind {
            Kind::Task(_) => self.abort_task(id),
            Kind::Subtree(subtree) => self.abort_subtree(id, subtree),
            Kind::Selector => self.abort_selector(id),
            Kind::Reactive { .. } if holds_children => self.abort_reactive(id),
            Kind::Reactive { .. } => self.call_abort_below(id),
            Kind::Match(choice) if choice.reactive => self.call_abort_below(id),
            Kind::Composite(_) => self.abort_composite(id),
            Kind::Gate(gate) if !holds_children => self.abort_gate(id, gate),
            Kind::Service(service) => self.abort_service(id, service),
            Kind::Finally(expr) => self.abort_finally(id, expr),
            _ if holds_children => self.abort_holder(id),
            _ => self.abort_running_child(id),
        }
    }
}

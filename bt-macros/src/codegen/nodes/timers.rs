//! `Wait`, `Delay` and `TimeLimit`.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::Generator;
use crate::codegen::flow::{Flow, Point, label};
use crate::codegen::tick::Entry;
use crate::layout::Role;
use crate::tree::{NodeId, Time};

impl Generator<'_> {
    /// Lets the tick's time pass, unless the timer has only just started: whether it is due.
    fn runs_out(&self, id: NodeId) -> TokenStream {
        let timer = self.field(id, Role::Timer);
        quote!((if fresh { #timer.is_due() } else { #timer.runs_out(elapsed) }))
    }

    pub(super) fn tick_wait(&self, flow: &mut Flow, id: NodeId, time: &Time) {
        let runs_out = self.runs_out(id);
        let body = quote!(if #runs_out { __bt::Success } else { __bt::Running });
        self.tick_with_memory(
            flow,
            id,
            &[(Role::Timer, self.start_timer(id, time))],
            &body,
        );
    }

    /// The timer and the child never run together, so they are places of one region.
    pub(super) fn tick_delay(&self, flow: &mut Flow, id: NodeId, time: &Time) {
        let suspend = self.suspend(id, &[(Role::Timer, self.start_timer(id, time))]);
        flow.code(quote!(fresh = true; #suspend));
        flow.land(id, Point::Resume);
        let (waiting, runs_out, vacate) =
            (self.own_pattern(id), self.runs_out(id), self.vacate(id));
        let leave = flow.leave(&quote!(__bt::Running));
        flow.code(quote!(if let #waiting = state { if !#runs_out { #leave } } #vacate));
        self.tick(flow, self.only_child(id));
    }

    pub(super) fn tick_time_limit(&self, flow: &mut Flow, id: NodeId, time: &Time) {
        let (child, timer) = (self.only_child(id), self.field(id, Role::Timer));
        let (limit, finish) = (label(self.tree, id, "limit"), label(self.tree, id, "body"));
        let tick = self.tick_child_or(child, Entry::WithParent, Some(quote!(break #limit false)));
        let abort = self.abort_held(child);
        let body = quote! {
            let again = #limit: {
                let passed = elapsed.unless(fresh);
                match #tick {
                    __bt::Running if #timer.runs_out(passed) => probe.interrupt(#id, #id),
                    status => break #finish status,
                }
                true
            };
            __bt::status_of(#abort)
        };
        self.tick_with_memory(
            flow,
            id,
            &[(Role::Timer, self.start_timer(id, time))],
            &body,
        );
    }
}

//! `Service`.

use proc_macro2::TokenStream;
use quote::quote;

use crate::codegen::flow::{Flow, Point};
use crate::codegen::tick::Entry;
use crate::codegen::{Generator, number};
use crate::layout::{Intent, Role};
use crate::tree::{Job, Kind, NodeId, Service};

impl Generator<'_> {
    pub(super) fn tick_service(&self, flow: &mut Flow, id: NodeId, service: &Service) {
        let (child, run) = (
            self.only_child(id),
            self.run_if_due(id, service, service.on_enter, None),
        );
        if let Some(since) = self.optional_field(id, Role::Since) {
            let tick = self.tick_child(child, Entry::WithParent);
            let body = quote!(if !fresh { #since.advance(elapsed); } #run #tick);
            return self.tick_user_node(flow, id, &body);
        }
        flow.code(quote!(fresh = true;));
        flow.land(id, Point::Resume);
        flow.code(run);
        if self.is_active(id) {
            let enter = flow.goto(child, Point::Enter);
            flow.code(quote!(if fresh { #enter }));
            self.dispatch(flow, id);
        }
        self.tick(flow, child);
    }

    /// The `Service(run = ..)` nodes that can be running from `top` down, and the node below them.
    pub(in crate::codegen) fn top_services(
        &self,
        mut top: NodeId,
    ) -> (Vec<(NodeId, &Service)>, NodeId) {
        let mut services = Vec::new();
        while let (Kind::Service(service), true) = (&self.tree[top].kind, self.is_active(top)) {
            services.push((top, service));
            top = self.only_child(top);
        }
        (services, top)
    }

    /// At the top of a region, such a service has its turn wherever the region is suspended. So it
    /// goes before the dispatch, and even a tick on which it is due can take the steady way.
    /// With `yields` it does not run while an abort from above the region is pending.
    pub(in crate::codegen) fn serve_before_dispatch(
        &self,
        id: NodeId,
        service: &Service,
        yields: bool,
    ) -> TokenStream {
        let above = number(Intent::ABOVE);
        let unless = yields.then(|| quote!(state.intent() == #above));
        let run = self.run_if_due(id, service, service.on_enter, unless);
        quote!({
            let fresh = !state.is_running();
            if fresh { probe.enter(#id); }
            #run
        })
    }

    /// A service goes on running for as long as a task below it is pending.
    pub(super) fn abort_service(&self, id: NodeId, service: &Service) -> TokenStream {
        let child = self.only_child(id);
        let state = self
            .held_region(child)
            .map_or(quote!(state), |(state, _)| state);
        let run = self.layout[child].can_pend.then(|| {
            let run = self.run_if_due(id, service, false, None);
            quote!(if !again && #state.has_pending() { __bt::cold(); #run })
        });
        let Some(since) = self.optional_field(id, Role::Since) else {
            let abort = self.abort_running_child(id);
            return quote!(#run #abort);
        };
        let abort = self.abort_held(child);
        self.abort_user_node(
            id,
            &quote!(if !again { #since.advance(elapsed); } #run #abort),
        )
    }

    fn run_if_due(
        &self,
        id: NodeId,
        service: &Service,
        on_enter: bool,
        unless: Option<TokenStream>,
    ) -> TokenStream {
        let run = match &service.job {
            Job::Run(expr) => self.effect(id, expr),
            Job::User(_) => {
                let since = self.field(id, Role::Since);
                self.hook(id, "tick", &quote!(__bt::to_duration(#since.lap())))
            }
        };
        let allowed = unless.map(|unless| quote!(&& !(#unless)));
        let Some(every) = &service.every else {
            return quote!(if true #allowed { #run; });
        };
        let (is_due, every) = (self.is_timer_due(id), self.nanos(id, every));
        let (is_due, schedule) = if on_enter {
            let schedule = quote!(if fresh {
                timer.restart(every)
            } else {
                timer.reschedule(every)
            });
            (quote!((fresh || #is_due)), schedule)
        } else {
            (is_due, quote!(timer.reschedule(every)))
        };
        let schedule = self.change_timer(id, &schedule);
        quote!(if #is_due #allowed { #run; let every = #every; #schedule })
    }
}

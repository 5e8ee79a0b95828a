//! What ticking a node has in common across kinds.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::Generator;
use super::dispatch::{Start, WhenIdle};
use super::flow::{Flow, Point, label};
use super::functions::{Purpose, StepFunction};
use crate::layout::Role;
use crate::tree::{Kind, NodeId, Verdict};

impl ToTokens for Verdict {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Success => quote!(__bt::Success),
            Self::Failure => quote!(__bt::Failure),
        });
    }
}

/// How a parent that holds a child's region knows whether to enter the child.
pub enum Entry {
    /// When the parent's `fresh` is true. Otherwise the child is known to be running.
    WithParent,
    /// Whenever it is not running.
    WhenIdle,
    /// When the parent's `fresh` is true. If it has finished since, this jump is made.
    Once(TokenStream),
}

impl<'a> Generator<'a> {
    pub(super) fn new_flow(&self, first: NodeId) -> Flow<'a> {
        Flow::new(self.tree, label(self.tree, first, "tick"))
    }

    /// An expression that ticks a child in the region that its parent holds for it, if any.
    pub(super) fn tick_child(&self, child: NodeId, entry: Entry) -> TokenStream {
        self.tick_child_or(child, entry, None)
    }

    /// The same, but if the parent's own abort of the child is pending it makes the jump `instead`.
    pub(super) fn tick_child_or(
        &self,
        child: NodeId,
        entry: Entry,
        instead: Option<TokenStream>,
    ) -> TokenStream {
        let flow = self.tick_top(self.new_flow(child), child, entry, instead);
        let region = self
            .held_region(child)
            .map(|(region, _)| region)
            .into_iter();
        quote!({ #(let state = &mut *#region;)* #flow })
    }

    fn tick_top(
        &self,
        mut flow: Flow,
        top: NodeId,
        entry: Entry,
        instead: Option<TokenStream>,
    ) -> TokenStream {
        let aborted = instead.filter(|_| self.layout[top].can_pend);
        let fresh = if let Entry::WhenIdle = entry {
            quote!(false)
        } else {
            quote!(fresh)
        };
        let (services, top) = match entry {
            Entry::Once(_) => (Vec::new(), top),
            _ => self.top_services(top),
        };
        // A holder that carries on its abort runs the services as a part of that.
        let yields = aborted.is_some() && flow.branch.is_none();
        for &(id, service) in &services {
            flow.code(self.serve_before_dispatch(id, service, yields));
        }
        if self.layout[top].can_run {
            if flow.branch == Some(NodeId::ROOT) {
                flow.code(quote!(__bt::free_registers();));
            }
            let enter = flow.goto(top, Point::Enter);
            if !matches!(entry, Entry::WhenIdle) {
                flow.code(quote!(if fresh { #enter }));
            }
            let idle = match entry {
                Entry::WithParent => WhenIdle::Never,
                Entry::WhenIdle => WhenIdle::Enter(enter),
                Entry::Once(skip) => WhenIdle::Skip(skip),
            };
            self.dispatch_from(&mut flow, &[top], Start { idle, aborted });
        } else if let Entry::Once(skip) = entry {
            flow.code(quote!(if !fresh { #skip }));
        }
        self.tick(&mut flow, top);
        for (service, _) in services.into_iter().rev() {
            flow.code(quote!(probe.ticked(#service, status);));
        }
        flow.finish(&fresh)
    }

    /// Calls the function for the root, or for a branch that is split off.
    pub(super) fn call_tick(&self, node: NodeId, state: &TokenStream) -> TokenStream {
        let is_kept = |id: &NodeId| {
            self.tree[*id]
                .kind
                .user_node()
                .is_some_and(|user| user.keep)
        };
        let services = self
            .searching_services(node)
            .into_iter()
            .filter(|id| !is_kept(id));
        let function = StepFunction {
            name: self.function_name(node, "tick"),
            node,
            region: self.layout[node]
                .places
                .as_ref()
                .map(|places| places.region),
            values: services
                .filter_map(|service| self.user_value(service))
                .collect(),
            purpose: Purpose::Tick,
        };
        self.call_step(function, state, || {
            let mut flow = self.new_flow(node);
            flow.branch = Some(node);
            let carry_on = (node == NodeId::ROOT && self.layout[node].can_pend)
                .then(|| flow.leave(&self.carry_on_outside_abort()));
            self.tick_top(flow, node, Entry::WhenIdle, carry_on)
        })
    }

    /// Adds a node's code. It is entered from the code before it, and if it finishes goes on to the
    /// code after it with `status` set.
    pub(super) fn tick(&self, flow: &mut Flow, id: NodeId) {
        flow.land(id, Point::Enter);
        if self.is_call(flow, id) {
            return self.tick_split_off(flow, id);
        }
        if let Kind::Gate(gate) = &self.tree[id].kind {
            self.admit(flow, id, gate);
            flow.land(id, Point::Admitted);
        }
        if self.tree[id].kind.is_composite() {
            for service in self.searching_services(id) {
                let call = self.hook(service, "search_start", &quote!());
                flow.code(quote!(#call;));
            }
        }
        flow.code(quote!(probe.enter(#id);));
        self.tick_kind(flow, id);
        flow.land(id, Point::Done);
        flow.code(quote!(probe.ticked(#id, status);));
        flow.land(id, Point::Refused);
    }

    /// Whether the flow has only a call of this node's branch.
    pub(super) fn is_call(&self, flow: &Flow, id: NodeId) -> bool {
        self.layout[id].split_off && flow.branch != Some(id)
    }

    fn tick_split_off(&self, flow: &mut Flow, id: NodeId) {
        let branch = self.field(id, Role::Branch);
        let call = self.call_tick(id, &quote!(#branch));
        let Some(seen) = &self.layout[id].seen else {
            return flow.code(quote!(status = #call;));
        };
        let (region, idle) = (&self.layout[seen.region], self.idle(seen.region));
        let place = &region.places[seen.range.start];
        flow.code(self.occupy(region, place, &[]));
        flow.land(id, Point::Resume);
        let (region, place) = (&region.name, &place.name);
        flow.code(quote! {
            status = if let #region::#place { #branch, .. } = state { #call } else { __bt::Running };
        });
        flow.unless_running(quote!(*state = #idle;));
    }
}

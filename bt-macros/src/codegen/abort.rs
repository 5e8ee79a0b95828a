//! What aborting a node has in common across kinds.
//!
//! Abort code runs only for a running node. When it gives `Pending`, whoever began the abort, or
//! holds the region, marks `state` with its intent, and calls the same code on later ticks.

use proc_macro2::TokenStream;
use quote::quote;

use super::dispatch::place_pattern;
use super::flow::Flow;
use super::functions::{Purpose, StepFunction};
use super::{Generator, number};
use crate::layout::{Intent, RegionId, Role};
use crate::tree::NodeId;

impl Generator<'_> {
    /// Aborts a child whose places are in `state`.
    fn abort(&self, id: NodeId) -> TokenStream {
        // The node below the root's services has a function, which a tick calls as well.
        if !self.layout[id].can_pend || id != self.top_services(NodeId::ROOT).1 {
            return self.abort_inline(id);
        }
        let function = StepFunction {
            name: self.function_name(id, "abort_top"),
            node: id,
            region: Some(RegionId::ROOT),
            values: Vec::new(),
            purpose: Purpose::Abort,
        };
        self.call_step(function, &quote!(state), || self.abort_inline(id))
    }

    /// The status of a tick that carries on an abort from outside. The services at the root have had
    /// their turn, and the state has its mark, so a program that never calls `abort` links neither.
    pub(super) fn carry_on_outside_abort(&self) -> TokenStream {
        let (services, top) = self.top_services(NodeId::ROOT);
        let services = services.into_iter().rev().map(|(id, _)| id);
        let (abort, idle) = (self.abort(top), self.idle(RegionId::ROOT));
        quote!({
            let again = false;
            let abort = #abort;
            #(probe.aborted(#services, abort);)*
            if let __bt::Done = abort { *state = #idle; }
            __bt::status_of(abort)
        })
    }

    fn abort_inline(&self, id: NodeId) -> TokenStream {
        let layout = &self.layout[id];
        let (true, Some(seen), Some(own)) = (layout.split_off, &layout.seen, &layout.places) else {
            return self.abort_node(id);
        };
        let (region, branch) = (&self.layout[seen.region], self.field(id, Role::Branch));
        let pattern = place_pattern(region, &region.places[seen.range.start], &quote!(#branch,));
        let (call, idle) = (
            self.call_abort_region(own.region, &quote!(#branch)),
            self.idle(seen.region),
        );
        quote!({
            let abort = if let #pattern = state { #call } else { __bt::Done };
            if let __bt::Done = abort { *state = #idle; }
            abort
        })
    }

    fn abort_node(&self, id: NodeId) -> TokenStream {
        let code = self.abort_kind(id);
        quote!({
            let abort = { #code };
            probe.aborted(#id, abort);
            abort
        })
    }

    /// Aborts the running child of a node whose children's places are in `state`, or if none runs
    /// leaves the node's own place.
    pub(super) fn abort_running_child(&self, id: NodeId) -> TokenStream {
        let mut runners = self.tree[id]
            .children
            .iter()
            .filter(|&&child| self.layout[child].can_run);
        let only = runners.next().filter(|_| runners.next().is_none());
        let rests_here = self.layout[id].place.is_some() && self.held_regions(id).next().is_none();
        match only {
            Some(&only) if !rests_here => self.abort(only),
            _ => {
                let vacate = self.vacate(id).filter(|_| rests_here);
                let (children, pages) = (&self.tree[id].children, &self.layout[id].pages);
                let otherwise = quote!({ #vacate __bt::Done });
                if pages.is_empty() {
                    return self.abort_one_of(id, children, &otherwise);
                }
                let pages: Vec<_> = pages.iter().map(|page| &children[page.clone()]).collect();
                self.on_running(
                    id,
                    &pages,
                    |page| self.call_abort_page(id, pages[page]),
                    &otherwise,
                )
            }
        }
    }

    fn abort_one_of(
        &self,
        id: NodeId,
        children: &[NodeId],
        otherwise: &TokenStream,
    ) -> TokenStream {
        let each: Vec<_> = children.chunks(1).collect();
        self.on_running(id, &each, |index| self.abort(children[index]), otherwise)
    }

    fn call_abort_page(&self, node: NodeId, page: &[NodeId]) -> TokenStream {
        let function = StepFunction {
            name: self.function_name(page[0], "abort_page"),
            node,
            region: self.span_of(page).map(|places| places.region),
            values: Vec::new(),
            purpose: Purpose::AbortPage,
        };
        self.call_step(function, &quote!(state), || {
            self.abort_one_of(node, page, &quote!(__bt::Done))
        })
    }

    /// [`abort_running_child`](Self::abort_running_child) as a call, for a node that also begins aborts itself.
    pub(super) fn call_abort_below(&self, node: NodeId) -> TokenStream {
        let function = StepFunction {
            name: self.function_name(node, "abort_below"),
            node,
            region: self.layout[node]
                .places
                .as_ref()
                .map(|places| places.region),
            values: Vec::new(),
            purpose: Purpose::Abort,
        };
        self.call_step(function, &quote!(state), || self.abort_running_child(node))
    }

    /// Such a node begins its abort or carries it on, before the child's tick. While it is pending,
    /// the region is running. `offset` tells a selector's aborts apart.
    pub(super) fn interrupt(
        &self,
        flow: &Flow,
        id: NodeId,
        offset: Option<&TokenStream>,
    ) -> TokenStream {
        let call = self.call_abort_below(id);
        let Some(intent) = self.layout[id].intent.map(number) else {
            return quote!({ let again = false; #call; });
        };
        let leave = flow.leave(&quote!(__bt::Running));
        let intent = offset.map_or(
            quote!(#intent),
            |offset| quote!((#offset.wrapping_add(#intent)) as _),
        );
        quote!({
            let again = false;
            if let __bt::Pending = #call { __bt::cold(); state.mark(#intent); #leave }
        })
    }

    /// Whether such a node is waiting for the abort that it began.
    pub(super) fn is_interrupting(&self, id: NodeId) -> TokenStream {
        let intent = self.layout[id].intent.map(number);
        intent.map_or(
            quote!(false),
            |intent| quote!(__bt::unlikely(state.intent() == #intent)),
        )
    }

    /// Aborts whatever runs in a region, if anything does, on behalf of its holder.
    pub(super) fn call_abort_region(&self, id: RegionId, state: &TokenStream) -> TokenStream {
        let region = &self.layout[id];
        let node = region.roots[0];
        let function = StepFunction {
            name: self.function_name(
                node,
                if region.is_branch {
                    "abort_branch"
                } else {
                    "abort"
                },
            ),
            node,
            region: Some(id),
            values: Vec::new(),
            purpose: Purpose::Abort,
        };
        self.call_step(function, state, || {
            if region.places.is_empty() {
                return quote!(__bt::Done);
            }
            let code = match self.tree[node].parent {
                _ if region.is_branch => self.abort_node(node),
                Some(parent) if region.roots.len() > 1 => self.abort_running_child(parent),
                _ => self.abort(node),
            };
            let (above, idle) = (number(Intent::ABOVE), self.idle(id));
            let mark = region
                .can_pend()
                .then(|| quote!(__bt::cold(); state.mark(#above);));
            // Leaving it idle either way spares a branch where the abort has nothing else to do.
            quote! {
                let abort = if state.is_running() { #code } else { __bt::Done };
                if let __bt::Done = abort { *state = #idle; } else { #mark }
                abort
            }
        })
    }

    /// Aborts a child, if it is running, in the region that its parent holds for it.
    pub(super) fn abort_held(&self, child: NodeId) -> TokenStream {
        let region = self.held_region(child);
        region.map_or(quote!(__bt::Done), |(state, region)| {
            self.call_abort_region(region, &state)
        })
    }

    /// Aborts each region that a node holds, left to right, after `prepare` for its first node.
    pub(super) fn abort_all_held(
        &self,
        id: NodeId,
        prepare: impl Fn(NodeId) -> TokenStream,
    ) -> TokenStream {
        let aborts = self.held_regions(id).map(|(state, region)| {
            let prepare = prepare(self.layout[region].roots[0]);
            let call = self.call_abort_region(region, &state);
            quote!(if let __bt::Pending = { #prepare #call } { all = __bt::Pending; })
        });
        quote!({ let mut all = __bt::Done; #(#aborts)* all })
    }

    /// The abort code of a node that holds its children's regions and has no hooks.
    pub(super) fn abort_holder(&self, id: NodeId) -> TokenStream {
        self.abort_in_place(id, &self.abort_all_held(id, |_| quote!()), None)
    }
}

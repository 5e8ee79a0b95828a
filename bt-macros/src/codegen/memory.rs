//! Makes, reaches and drops the run memory of a node.

use proc_macro2::TokenStream;
use quote::quote;

use super::dispatch::place_pattern;
use super::flow::{Flow, Point, label};
use super::{Generator, number};
use crate::layout::{Field, FieldType, Intent, Place, Region, RegionId, Role};
use crate::tree::{Gate, Kind, NodeId, Test};

impl<'a> Generator<'a> {
    pub(super) fn own_place(&self, id: NodeId) -> Option<(&'a Region<'a>, &'a Place<'a>)> {
        let layout = &self.layout[id];
        let region = &self.layout[layout.places.as_ref()?.region];
        Some((region, &region.places[layout.place?]))
    }

    /// The variant of the node's own place.
    pub(super) fn variant(&self, id: NodeId) -> Option<TokenStream> {
        let (region, place) = self.own_place(id)?;
        let (region, name) = (&region.name, &place.name);
        Some(quote!(#region::#name))
    }

    /// Matches the node's own place, and binds its fields.
    pub(super) fn own_pattern(&self, id: NodeId) -> TokenStream {
        let (variant, names) = (
            self.variant(id),
            self.layout[id].fields.iter().map(|field| &field.name),
        );
        quote!(#variant { #(#names,)* .. })
    }

    /// Suspends the node in its own place. Fields that are not `given` start blank.
    pub(super) fn suspend(&self, id: NodeId, given: &[(Role, TokenStream)]) -> Option<TokenStream> {
        let (region, place) = self.own_place(id)?;
        Some(self.occupy(region, place, given))
    }

    pub(super) fn occupy(
        &self,
        region: &Region<'_>,
        place: &Place<'_>,
        given: &[(Role, TokenStream)],
    ) -> TokenStream {
        let (region, variant) = (&region.name, &place.name);
        let names = place.fields.iter().map(|field| &field.name);
        let values = place
            .fields
            .iter()
            .map(|field| self.first_value(field, given));
        quote!(*state = #region::#variant { #(#names: #values),* };)
    }

    fn first_value(&self, field: &Field<'_>, given: &[(Role, TokenStream)]) -> Option<TokenStream> {
        let given = given.iter().find(|(role, _)| *role == field.role);
        given
            .map(|(_, value)| value.clone())
            .or_else(|| self.blank(field.ty))
    }

    /// Leaves `state` idle, which drops whatever it held.
    pub(super) fn vacate(&self, id: NodeId) -> Option<TokenStream> {
        let idle = self.idle(self.layout[id].places.as_ref()?.region);
        Some(quote!(*state = #idle;))
    }

    /// Ticks a node that is one place: makes its memory on entry, evaluates `body` with a variable
    /// for each field, and drops the memory unless that gives `Running`.
    pub(super) fn tick_with_memory(
        &self,
        flow: &mut Flow,
        id: NodeId,
        given: &[(Role, TokenStream)],
        body: &TokenStream,
    ) {
        let label = label(self.tree, id, "body");
        flow.code(quote!(fresh = true;));
        if !self.layout[id].can_run {
            let locals = self.layout[id].fields.iter().map(|field| {
                let (name, ty) = (&field.name, self.field_type(field.ty));
                let value = self.first_value(field, given);
                quote!(let #name: &mut #ty = &mut { #value };)
            });
            return flow.code(quote!(status = #label: { #(#locals)* #body };));
        }
        flow.code(self.suspend(id, given));
        flow.land(id, Point::Resume);
        self.tick_in_place(flow, id, body);
    }

    /// The same, for a node that has made its memory itself.
    pub(super) fn tick_in_place(&self, flow: &mut Flow, id: NodeId, body: &TokenStream) {
        let (pattern, label) = (self.own_pattern(id), label(self.tree, id, "body"));
        if self.layout[id].fields.is_empty() {
            flow.code(quote!(status = #label: { #body };));
        } else {
            // The pattern always matches. Where the optimizer cannot tell, `Running` adds no code.
            flow.code(quote! {
                status = if let #pattern = state { #label: { #body } } else { __bt::Running };
            });
        }
        flow.unless_running(self.vacate(id));
    }

    /// Aborts a node that is one place: evaluates `body`, and once that is done `exit`, with a
    /// variable for each field.
    pub(super) fn abort_in_place(
        &self,
        id: NodeId,
        body: &TokenStream,
        exit: Option<&TokenStream>,
    ) -> TokenStream {
        let Some((region, place)) = self.own_place(id) else {
            return quote!(__bt::Done);
        };
        let names = place.fields.iter().map(|field| &field.name);
        let (pattern, vacate) = (
            place_pattern(region, place, &quote!(#(#names,)*)),
            self.vacate(id),
        );
        quote! {
            if let #pattern = state {
                if let __bt::Pending = { #body } { __bt::Pending } else { #exit #vacate __bt::Done }
            } else {
                __bt::Done
            }
        }
    }

    /// The variable for the region that a node holds for this child, and that region.
    pub(super) fn held_region(&self, child: NodeId) -> Option<(TokenStream, RegionId)> {
        let (parent, region) = (
            self.tree[child].parent?,
            self.layout[child].seen.as_ref()?.region,
        );
        let is_own = self.layout[parent]
            .places
            .as_ref()
            .is_some_and(|own| own.region == region);
        let name = self.field(parent, Role::Child(*self.layout[region].roots.first()?));
        (!is_own).then(|| (quote!(#name), region))
    }

    /// Every region that a node holds, with the variable for it.
    pub(super) fn held_regions(&self, id: NodeId) -> impl Iterator<Item = (TokenStream, RegionId)> {
        self.layout[id]
            .fields
            .iter()
            .filter_map(|field| match (field.ty, &field.name) {
                (FieldType::Region(region), name) => Some((quote!(#name), region)),
                _ => None,
            })
    }

    /// Whether a child that has a region to itself is running.
    pub(super) fn is_running(&self, child: NodeId) -> TokenStream {
        self.held_region(child)
            .map_or(quote!(false), |(state, _)| quote!(#state.is_running()))
    }

    /// Whether its parent, or a node above that, is waiting for such a child to stop.
    pub(super) fn is_aborting(&self, child: NodeId) -> TokenStream {
        match self.held_region(child) {
            Some((state, _)) if self.layout[child].can_pend => {
                let above = number(Intent::ABOVE);
                quote!((#state.intent() == #above))
            }
            _ => quote!(false),
        }
    }

    /// The hooks of a user's node, which take its [`value`](Self::value) first.
    pub(super) fn hooks(&self, id: NodeId) -> TokenStream {
        let (kind, context) = (&self.tree[id].kind, &self.context);
        let ty = kind.user_node().map(|user| &user.ty);
        let access = match kind {
            Kind::Gate(Gate {
                test: Test::Decorator(_),
                ..
            }) => "decorator",
            Kind::Service(_) => "service",
            Kind::Composite(_) => "composite",
            _ => "task",
        };
        // The call spans what the type does, so that both are the same error.
        let (first, last) = ty.map_or(
            (self.at_kind(id), self.at_kind(id)),
            crate::codegen::blame::ends,
        );
        let (access, call) = (
            proc_macro2::Ident::new(access, first),
            quote::quote_spanned!(last=> ()),
        );
        quote::quote_spanned!(first=> __bt::#access::<#context, #ty> #call)
    }

    /// A `&mut` to a user's node, wherever it is stored.
    pub(super) fn value(&self, id: NodeId) -> TokenStream {
        if self.tree[id].kind.user_node().is_some_and(|user| user.keep) {
            let place = self.kept(id, Role::Value);
            quote!(&mut #place)
        } else {
            let name = self.field(id, Role::Value);
            quote!(#name)
        }
    }

    /// Calls a hook that takes the context, and then `more`.
    pub(super) fn hook(&self, id: NodeId, name: &str, more: &TokenStream) -> TokenStream {
        let (hooks, name, value) = (
            self.hooks(id),
            quote::format_ident!("{name}"),
            self.value(id),
        );
        quote!(#hooks.#name(#value, ctx, #more))
    }

    /// Ticks a node that holds a value of the user's: `enter`, then `body`, then `exit`.
    pub(super) fn tick_user_node(&self, flow: &mut Flow, id: NodeId, body: &TokenStream) {
        let user = self.tree[id].kind.user_node().filter(|user| !user.keep);
        let given: Vec<_> = user
            .iter()
            .map(|user| (Role::Value, self.construct(id, user)))
            .collect();
        let (enter, exit) = (
            self.hook(id, "enter", &quote!()),
            self.hook(id, "exit", &quote!(outcome)),
        );
        let body = quote! {
            let status = { #body };
            if let __bt::Some(outcome) = __bt::outcome(status) { #exit; }
            status
        };
        if !self.layout[id].can_run {
            return self.tick_with_memory(flow, id, &given, &quote!(#enter; #body));
        }
        let (suspend, pattern) = (self.suspend(id, &given), self.own_pattern(id));
        flow.code(quote!(fresh = true; #suspend if let #pattern = state { #enter; }));
        flow.land(id, Point::Resume);
        self.tick_in_place(flow, id, &body);
    }

    pub(super) fn abort_user_node(&self, id: NodeId, body: &TokenStream) -> TokenStream {
        let exit = self.hook(id, "exit", &quote!(__bt::Outcome::Aborted));
        self.abort_in_place(id, body, Some(&quote!(#exit;)))
    }
}

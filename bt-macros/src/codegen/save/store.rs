//! Saves run memory.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{codec, region_function, saver, subtree};
use crate::codegen::dispatch::place_pattern;
use crate::codegen::{Generator, number};
use crate::layout::{FieldType, Place, RegionId, Role, Threshold, thresholds};
use crate::tree::{Kind, NodeId, Parallel};

impl Generator<'_> {
    pub(super) fn save_region(&self, id: RegionId) -> TokenStream {
        let (region, arguments) = (&self.layout[id], &self.arguments);
        let (ty, top, intents) = (self.region_type(id), region.roots[0], self.intent_table(id));
        let intent = if region.can_pend() {
            quote!(state.intent() as _)
        } else {
            quote!(0)
        };
        let watch = self.watch_bits();
        let arms = region.places.iter().map(|place| {
            let names = place.fields.iter().map(|field| &field.name);
            let pattern = place_pattern(region, place, &quote!(#(#names,)*));
            let statements = self.save_place(place);
            quote!(#pattern => { #statements })
        });
        let name = &region.name;
        saver(
            &region_function("save", id),
            &quote!(kept: &__Kept #arguments, state: &#ty, owed: __save::Owed),
            &quote! {
                let (path, watch) = (__save::Path::new(root.at(#top), #intent, #intents), &#watch);
                match state { #name::Idle { .. } => {} #(#arms)* }
            },
        )
    }

    fn save_place(&self, place: &Place<'_>) -> TokenStream {
        let id = place.node;
        let regions = place.fields.iter().filter_map(|field| {
            let FieldType::Region(region) = field.ty else {
                return None;
            };
            let (save, state) = (region_function("save", region), &field.name);
            let owed = self.owed_to(id, field.role);
            Some(quote!(Self::#save(output, root, kept, #state, #owed)?;))
        });
        if place.fields.iter().any(|field| field.role == Role::Branch) {
            return quote!(output.ancestors(path, #id, watch)?; #(#regions)*);
        }
        let value = place.fields.iter().filter_map(|field| match field.ty {
            FieldType::User(ty) => {
                let (codec, name) = (codec(ty), &field.name);
                Some(quote!(#codec.save(output, site, #name)?;))
            }
            _ => None,
        });
        let (facts, plan) = (self.save_facts(id), self.save_plan(id).into_iter());
        quote! {
            let site = output.reach(path, #id, watch)?;
            #(#value)*
            #facts
            #(if !path.is_aborting(#id) { #plan?; })*
            #(#regions)*
        }
    }

    /// What a node has for as long as its run lasts, besides a value of the user's.
    fn save_facts(&self, id: NodeId) -> Option<TokenStream> {
        let field = |role: Role| self.field(id, role);
        let (call, role) = match &self.tree[id].kind {
            Kind::Subtree(node) => {
                let (subtree, kept) = (subtree(&node.ty), self.kept(id, Role::Kept));
                let (params, run) = (field(Role::Params), field(Role::Run));
                return Some(quote! {
                    #subtree::save_params(output, site, #params)?;
                    #subtree::save_run(output, site.inside(), &#kept, #run, owed)?;
                });
            }
            Kind::Service(_) => (quote!(since), Role::Since),
            Kind::WaitTicks(_) | Kind::Loop { count: Some(_), .. } => (quote!(left), Role::Left),
            Kind::ForEach(..) => (quote!(index), Role::Index),
            Kind::Picking(_) => (quote!(tried), Role::Tried),
            _ => return None,
        };
        let (name, owed) = (field(role), (role == Role::Since).then(|| quote!(owed)));
        Some(quote!(output.#call(site, *#name, #owed)?;))
    }

    /// What a node is going to do, and when, which an abort from above makes it forget.
    fn save_plan(&self, id: NodeId) -> Option<TokenStream> {
        let verdict = self.optional_field(id, Role::Verdict);
        match &self.tree[id].kind {
            Kind::Wait(_) | Kind::Delay(_) | Kind::TimeLimit(_) => {
                let timer = self.field(id, Role::Timer);
                Some(quote!(output.timer(site, *#timer, owed)))
            }
            Kind::Parallel(parallel) => {
                let verdict = verdict.map_or(quote!(__bt::None), |verdict| quote!(*#verdict));
                let children = self.tree[id].children.iter();
                let running = children.map(|&child| self.is_running(child));
                let successes = self.successes(id, parallel);
                Some(quote!(output.progress(site, #verdict, #successes, &[#(#running),*])))
            }
            Kind::Composite(_) => verdict.map(|verdict| quote!(output.verdict(site, *#verdict))),
            _ => (self.optional_field(id, Role::Restarting))
                .map(|restarting| quote!(output.restart(site, *#restarting))),
        }
    }

    /// The fields behind [`Self::save_plan`], and their blank values. A tree that can be saved
    /// clears them when the place is aborted, so that it equals the tree that is loaded.
    pub(in crate::codegen) fn unsaved_while_aborting<'p>(
        &self,
        place: &'p Place<'_>,
    ) -> (Vec<&'p Ident>, Vec<TokenStream>) {
        use Role::{Failures, Restarting, Successes, Timer, Verdict};

        (place.fields.iter())
            .filter(|_| self.tree.header.serde.is_some())
            .filter(|it| matches!(it.role, Timer | Verdict | Restarting | Successes | Failures))
            .filter_map(|field| Some((&field.name, self.blank(field.ty)?)))
            .unzip()
    }

    /// Those of an undecided `Parallel`, which needs no tally to know them if one success decides
    /// it, or if one failure does.
    fn successes(&self, id: NodeId, parallel: &Parallel) -> TokenStream {
        match thresholds(parallel, self.tree[id].children.len())[0] {
            Threshold::First => quote!(__bt::Some(0)),
            Threshold::All => quote!(__bt::None),
            Threshold::Counted(_) => {
                let tally = self.field(id, Role::Successes);
                quote!(__bt::Some(*#tally as __bt::u32))
            }
        }
    }

    fn owed_to(&self, parent: NodeId, region: Role) -> TokenStream {
        let (node, lag) = (&self.tree[parent], self.optional_field(parent, Role::Lag));
        let (Role::Child(child), Some(lag)) = (region, lag) else {
            return quote!(owed);
        };
        if let Kind::Composite(_) = node.kind {
            let index = number(node.children.binary_search(&child).unwrap_or_default());
            return quote!(owed.and(&#lag[#index]));
        }
        // A reactive composite skips only the child that won.
        let is_aborting = self.is_aborting(child);
        quote!(if #is_aborting { owed } else { owed.and(#lag) })
    }
}

//! Loads run memory.

use proc_macro2::TokenStream;
use quote::quote;

use super::{codec, limits, loader, region_function, subtree};
use crate::codegen::Generator;
use crate::layout::{Field, FieldType, Place, Region, RegionId, Role};
use crate::tree::{Gate, Kind, NodeId, Test};

impl Generator<'_> {
    /// Follows the running nodes down from `frame` until one has a place in the region.
    pub(super) fn load_region(&self, id: RegionId) -> TokenStream {
        let (region, arguments) = (&self.layout[id], &self.arguments);
        let (ty, intents) = (self.region_type(id), self.intent_table(id));
        let places = region.places.iter();
        let places = places.map(|place| self.load_place(region, place));
        let passes = self.nodes_in(id).filter_map(|node| {
            let call = self.load_in_passing(node)?;
            Some(quote!(#node => { #call?; __bt::None }))
        });
        let mark = region.can_pend().then(|| {
            quote!(if let __bt::Some(intent) = frame.intent(#intents) { state.mark(intent as _); })
        });
        loader(
            &region_function("load", id),
            &quote!(mut frame: __save::Frame, kept: &mut __Kept #arguments),
            &ty,
            &quote! {
                loop {
                    let place: __bt::Option<#ty> = match frame.id() {
                        #(#places)*
                        #(#passes)*
                        _ => __bt::None,
                    };
                    if let __bt::Some(mut state) = place {
                        #mark
                        return __save::Ok(state);
                    }
                    frame = input.descend(frame)?;
                }
            },
        )
    }

    /// The nodes whose places are in a region.
    fn nodes_in(&self, id: RegionId) -> impl Iterator<Item = NodeId> {
        let roots = self.layout[id].roots.iter();
        let nodes = roots.flat_map(|&root| (root.0..self.layout[root].end).map(NodeId));
        nodes.filter(move |&node| {
            let places = self.layout[node].places.as_ref();
            places.is_some_and(|places| places.region == id)
        })
    }

    /// For a running node that has no place, but has something in kept memory.
    fn load_in_passing(&self, id: NodeId) -> Option<TokenStream> {
        let kind = &self.tree[id].kind;
        match kind {
            Kind::Selector if self.watchers(id).next().is_some() => {
                let watch = self.watch_bits();
                Some(quote!(input.watch(&mut frame, &mut #watch)))
            }
            Kind::Sequence { resume: true } => {
                let index = self.kept(id, Role::Index);
                Some(quote!(input.resumes(&frame, #index)))
            }
            _ if limits::cooldown(kind).is_some() && self.lock_users(id).count() == 1 => {
                let lock = self.kept(id, Role::Timer);
                Some(quote!(input.unlocked(&frame, #lock)))
            }
            _ => None,
        }
    }

    fn load_place(&self, region: &Region<'_>, place: &Place<'_>) -> TokenStream {
        let (id, region, variant) = (place.node, &region.name, &place.name);
        let is_branch = place.fields.iter().any(|field| field.role == Role::Branch);
        let guard = match &self.tree[id].kind {
            _ if is_branch => None,
            Kind::Action(_) => Some(self.may_run(id)),
            Kind::Repeater | Kind::Loop { count: None, .. } | Kind::Delay(_) => {
                Some(quote!(input.is_pausing(&frame)?))
            }
            _ => None,
        };
        let (mut values, mut regions) = (TokenStream::new(), TokenStream::new());
        for field in &place.fields {
            let name = &field.name;
            match field.ty {
                FieldType::User(ty) => {
                    let codec = codec(ty);
                    values.extend(quote!(let #name = #codec.load(input, frame.site)?;));
                }
                FieldType::Region(inner) => {
                    let load = self.load_held(inner);
                    regions.extend(quote!(let #name = #load;));
                }
                _ => {}
            }
        }
        let (facts, close) = if is_branch {
            (None, None)
        } else {
            (self.load_facts(id), Some(quote!(input.close(&frame)?;)))
        };
        let names = place.fields.iter().map(|field| &field.name);
        let fields = place.fields.iter().map(|field| self.loaded(id, field));
        let guard = guard.into_iter();
        quote! {
            #id #(if #guard)* => {
                #values #facts #regions #close
                __bt::Some(#region::#variant { #(#names: #fields),* })
            }
        }
    }

    fn load_held(&self, id: RegionId) -> TokenStream {
        let (region, load, idle) = (&self.layout[id], region_function("load", id), self.idle(id));
        let child = match region.roots[..] {
            _ if region.is_branch => return quote!(Self::#load(input, frame, kept)?),
            [child] => quote!(input.child(&mut frame, #child)),
            _ => quote!(input.any_child(&mut frame)),
        };
        quote! {
            match #child? {
                __bt::Some(child) => Self::#load(input, child, kept)?,
                __bt::None => #idle,
            }
        }
    }

    /// Reads a node's facts, besides a value of the user's, into variables or into `frame`.
    fn load_facts(&self, id: NodeId) -> Option<TokenStream> {
        let (role, read) = match &self.tree[id].kind {
            Kind::Subtree(node) => {
                let (subtree, kept) = (subtree(&node.ty), self.kept(id, Role::Kept));
                let (params, run) = (self.field(id, Role::Params), self.field(id, Role::Run));
                return Some(quote! {
                    let #params = #subtree::load_params(input, frame.site)?;
                    let root = input.subtree_root(&mut frame)?;
                    let #run = #subtree::load_run(input, root, &mut #kept)?;
                });
            }
            Kind::Parallel(_) => return Some(quote!(input.progress(&mut frame)?;)),
            Kind::Composite(_) => return Some(quote!(input.verdict(&mut frame)?;)),
            Kind::Wait(time) | Kind::Delay(time) | Kind::TimeLimit(time) => {
                let limit = limits::of_time(time);
                (Role::Timer, quote!(timer(&mut frame, #limit)))
            }
            Kind::WaitTicks(count) => {
                let limit = limits::of_count(count);
                (Role::Left, quote!(ticks_left(&frame, #limit)))
            }
            Kind::Loop {
                count: Some(count), ..
            } => {
                let limit = limits::of_count(count);
                (Role::Left, quote!(rounds_left(&frame, #limit)))
            }
            Kind::ForEach(..) => (Role::Index, quote!(index(&frame))),
            Kind::Picking(_) => (Role::Tried, quote!(tried(&frame))),
            Kind::Service(_) => (Role::Since, quote!(since(&frame))),
            Kind::Gate(Gate {
                test: Test::IfLet { restart: true, .. },
                ..
            }) => (Role::Restarting, quote!(restart(&mut frame))),
            _ => return None,
        };
        let name = self.field(id, role);
        Some(quote!(let #name = input.#read?;))
    }

    /// The value of a field, once its node and the node's children have been read.
    fn loaded(&self, id: NodeId, field: &Field<'_>) -> Option<TokenStream> {
        let name = &field.name;
        Some(match (field.role, &self.tree[id].kind) {
            (Role::Verdict, Kind::Reactive { goes_on }) => {
                let decides = goes_on.opposite();
                quote!(frame.winner(#decides))
            }
            (Role::Verdict, _) => quote!(frame.verdict()),
            (Role::Successes, _) => quote!(frame.successes() as _),
            (Role::Failures, _) => quote!(frame.failures() as _),
            (Role::Left | Role::Index, _) => quote!(#name as _),
            // Timers were saved with all their time, and the region is marked once it is made.
            (Role::Lag | Role::Intent, _) => return self.blank(field.ty),
            _ => quote!(#name),
        })
    }
}

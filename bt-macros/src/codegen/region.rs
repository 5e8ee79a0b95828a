//! The enums of run memory.

use proc_macro2::TokenStream;
use quote::quote;

use super::functions::shared_on_bare_metal;
use super::{Generator, number};
use crate::layout::{Field, FieldType, Intent, Place, RegionId};

const FEW_PLACES: usize = 32;

impl Generator<'_> {
    pub(super) fn region_items(&self, id: RegionId) -> TokenStream {
        let (header, region) = (&self.tree.header, &self.layout[id]);
        let (derives, name, ty) = (&header.memory_derives, &region.name, self.region_type(id));
        let (generics, _, where_clause) = header.generics.split_for_impl();
        let marker = self.marker().map(|marker| quote!((#marker)));
        let variants = self.variants(id);
        let tag = if region.variants() <= 1 << u8::BITS {
            quote!(u8)
        } else {
            quote!(u16)
        };
        let repr = region.has_plain_tag().then(|| quote!(#[repr(#tag)]));
        let abort_methods = region.can_pend().then(|| self.abort_methods(id));
        quote! {
            #derives
            #repr
            pub enum #name #generics #where_clause {
                #variants
                Idle #marker,
            }

            impl #generics #ty #where_clause {
                #[inline(always)]
                fn is_running(&self) -> __bt::bool {
                    if let Self::Idle { .. } = self { false } else { true }
                }

                #abort_methods
            }
        }
    }

    /// With a plain tag the compiler keeps this order, so it is the one that needs least padding.
    fn declare_fields(&self, place: &Place<'_>) -> TokenStream {
        let mut fields: Vec<_> = place.fields.iter().collect();
        fields.sort_by_key(|field| field.ty.alignment_rank());
        let names = fields.iter().map(|field| &field.name);
        let types = fields.iter().map(|field| self.field_type(field.ty));
        quote!(#(#names: #types,)*)
    }

    /// The twins come after the rest, so that one comparison tells them apart. `Idle` follows them:
    /// if it were zero, firmware would link `memset` just to make a tree.
    fn variants(&self, id: RegionId) -> TokenStream {
        let (region, ty) = (&self.layout[id], self.intent_type(id));
        let intent = (!region.intents.is_empty()).then(|| quote!(intent: #ty,));
        let places = region.places.iter().map(|place| {
            let (name, fields) = (&place.name, self.declare_fields(place));
            quote!(#name { #fields },)
        });
        let twins = region.places.iter().filter_map(|place| {
            let (twin, fields) = (place.twin.as_ref()?, self.declare_fields(place));
            Some(quote!(#twin { #intent #fields },))
        });
        places.chain(twins).collect()
    }

    /// `intent` says who began the pending abort, if any; `mark` sets it; and `has_pending` also
    /// looks into the regions inside this one.
    fn abort_methods(&self, id: RegionId) -> TokenStream {
        let (region, ty, idle) = (&self.layout[id], self.intent_type(id), self.idle(id));
        let above = number(Intent::ABOVE);
        let (stored, read) = if region.intents.is_empty() {
            (None, quote!(#above))
        } else {
            (Some(quote!(intent,)), quote!(*intent))
        };
        let slot: Vec<_> = stored.iter().map(|_| quote!(slot)).collect();
        let (mut reads, mut marks) = (TokenStream::new(), TokenStream::new());
        for place in &region.places {
            let name = &place.name;
            if let Some(twin) = &place.twin {
                let fields: Vec<_> = place.fields.iter().map(|field| &field.name).collect();
                reads.extend(quote!(Self::#twin { #stored .. } => { __bt::cold(); #read }));
                marks.extend(quote! {
                    Self::#name { .. } => {
                        if let Self::#name { #(#fields,)* } = __bt::replace(self, #idle) {
                            *self = Self::#twin { #(#fields,)* #stored };
                        }
                    }
                    #(Self::#twin { intent: #slot, .. } => *#slot = intent,)*
                });
            } else if let Some(Field { name: slot, .. }) = place.intent() {
                reads.extend(quote!(Self::#name { #slot, .. } => __bt::IntentSlot::get(*#slot),));
                let (unsaved, blanks) = self.unsaved_while_aborting(place);
                marks.extend(quote! {
                    Self::#name { #slot, #(#unsaved,)* .. } => {
                        __bt::IntentSlot::set(#slot, intent);
                        #(*#unsaved = #blanks;)*
                    }
                });
            }
        }
        // Copying it to each use would make the code grow with the square of the places.
        let inline = if region.places.len() > FEW_PLACES {
            quote!(#[inline])
        } else {
            quote!(#[inline(always)])
        };
        let mark_inline = if region.intents.is_empty() {
            quote!(#[inline])
        } else {
            shared_on_bare_metal()
        };
        let inside = region
            .places
            .iter()
            .filter_map(|place| self.pending_inside(place));
        quote! {
            #inline
            fn intent(&self) -> #ty {
                match self { #reads _ => 0 }
            }

            #mark_inline
            fn mark(&mut self, intent: #ty) {
                match self { #marks _ => {} }
            }

            #[inline]
            fn has_pending(&self) -> __bt::bool {
                match self { #(#inside)* _ => self.intent() != 0 }
            }
        }
    }

    fn pending_inside(&self, place: &Place<'_>) -> Option<TokenStream> {
        let (names, tests): (Vec<_>, Vec<_>) = (place.fields.iter())
            .filter_map(|field| {
                let name = &field.name;
                let test = match field.ty {
                    FieldType::Region(inner) if self.layout[inner].can_pend() => {
                        quote!(#name.has_pending())
                    }
                    FieldType::SubtreeRun(ty) => quote!(<#ty as __bt::Memory>::has_pending(#name)),
                    _ => return None,
                };
                Some((name, test))
            })
            .unzip();
        let (variant, any) = (&place.name, super::dispatch::any(tests));
        (!names.is_empty()).then(|| quote!(Self::#variant { #(#names,)* .. } => #any,))
    }
}

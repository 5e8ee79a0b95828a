//! The struct of kept memory: how it is made, reached and advanced.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::access::{Access, slot_name};
use super::value::{self, Printer};
use super::{Program, carried, types};
use crate::allocate::Place;
use crate::machine::SlotId;
use crate::tree::NodeId;

/// Those of the tree itself, in source order.
pub fn slots<'a>(program: &Program<'a>) -> impl Iterator<Item = SlotId> + use<'a> {
    let machine = program.machine;
    let own =
        move |id: NodeId| (machine[id].kept.iter()).filter(move |&&slot| machine[slot].node == id);
    let slots = machine.node_ids().flat_map(own).copied();
    slots.filter(move |&slot| machine[slot].holder().is_none())
}

/// One of the two structs of kept memory. A slot is reached in the same way in both.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    All,
    /// See [`carried`].
    Carried,
}

fn slots_at(program: &Program<'_>, part: Part, place: Place) -> Vec<SlotId> {
    let slots = slots(program).filter(|&it| program.layout[it] == place);
    let is_in_part = |&it: &SlotId| part == Part::All || program.machine[it].role.can_be_carried();
    slots.filter(is_in_part).collect()
}

fn declare(program: &Program<'_>, slots: &[SlotId]) -> TokenStream {
    let names = (slots.iter()).map(|&it| types::at_type(program, Some(it), slot_name(program, it)));
    let types = slots.iter().map(|&slot| types::stored_type(program, slot));
    quote!(#(#names: #types,)*)
}

pub fn items(program: &Program<'_>) -> TokenStream {
    let header = &program.tree.header;
    let derives = &header.memory_derives;
    let (generics, _, where_clause) = header.generics.split_for_impl();
    let timers = timers_item(program);
    let marker = types::marker(program);
    let deferred = timers
        .as_ref()
        .map(|_| quote!(timers: __bt::Deferred<__Timers>,));
    let item = |name: TokenStream, part: Part, more: TokenStream| {
        let fields = declare(program, &slots_at(program, part, Place::Kept));
        let marker = marker.iter();
        quote! {
            #derives
            pub struct #name #generics #where_clause { #fields #deferred #more #(marker: #marker,)* }
        }
    };
    let kept = item(quote!(__Kept), Part::All, quote!());
    let carried = carried::is_apart(program).then(|| {
        item(
            quote!(__Carried),
            Part::Carried,
            carried::own_field(program),
        )
    });
    quote!(#kept #carried #timers)
}

/// The struct of the deferred timers.
fn timers_item(program: &Program<'_>) -> Option<TokenStream> {
    let timers = slots_at(program, Part::All, Place::Deferred);
    let headroom = timers.iter().map(|&it| program.machine[it].role.headroom());
    let headroom = Literal::u64_unsuffixed(headroom.min()?.min(u64::from(u32::MAX) - 1));
    let fields = declare(program, &timers);
    let names = timers.iter().map(|&it| slot_name(program, it));
    Some(quote! {
        #[derive(__bt::Clone, __bt::Copy, __bt::Debug, __bt::PartialEq, __bt::Eq, __bt::Hash)]
        pub struct __Timers { #fields }

        impl __bt::Timers for __Timers {
            const HEADROOM: __bt::u64 = #headroom;

            #[inline]
            fn advance(&mut self, elapsed: __bt::Elapsed) { #(self.#names.advance(elapsed);)* }
        }
    })
}

/// A value of `__Kept`. `is_given` says which slots are in variables of their names.
pub fn new(program: &Program<'_>, is_given: impl Fn(SlotId) -> bool) -> TokenStream {
    let fields = fields(program, Part::All, is_given);
    quote!(__Kept { #fields })
}

pub fn fields(program: &Program<'_>, part: Part, is_given: impl Fn(SlotId) -> bool) -> TokenStream {
    let fields = |place| -> TokenStream {
        let fields = slots_at(program, part, place).into_iter().map(|slot| {
            let name = slot_name(program, slot);
            let value = types::stored(program, slot, is_given(slot).then(|| quote!(#name)));
            quote!(#name: #value,)
        });
        fields.collect()
    };
    let timers = fields(Place::Deferred);
    let fields = fields(Place::Kept);
    let timers =
        (!timers.is_empty()).then(|| quote!(timers: __bt::Deferred::new(__Timers { #timers }),));
    let marker = program
        .is_generic()
        .then(|| quote!(marker: __bt::PhantomData,));
    quote!(#fields #timers #marker)
}

/// `Memory::Kept` and `Memory::UNUSED`.
pub fn unused(program: &Program<'_>) -> (TokenStream, TokenStream) {
    let arguments = &program.arguments;
    if program.machine.start.is_empty() {
        (quote!(__Kept #arguments), new(program, |_| false))
    } else if carried::is_apart(program) {
        (
            quote!(__bt::Lazy<__Kept #arguments, __Carried #arguments>),
            quote!(__bt::Lazy::Unstarted),
        )
    } else {
        (quote!(__bt::Option<__Kept #arguments>), quote!(__bt::None))
    }
}

/// The variant that holds `__Kept`, in a tree that makes it on its first tick.
pub fn started(program: &Program<'_>) -> TokenStream {
    if carried::is_apart(program) {
        quote!(__bt::Lazy::Started)
    } else {
        quote!(__bt::Some)
    }
}

/// Turns `kept` from a reference to `Memory::Kept` into one to `__Kept`, or does `otherwise` if the
/// tree has never been ticked.
pub fn open(program: &Program<'_>, otherwise: &TokenStream) -> Option<TokenStream> {
    let started = started(program);
    (!program.machine.start.is_empty())
        .then(|| quote!(let #started(kept) = kept else { #otherwise };))
}

/// Makes the kept memory if this is the tree's first tick.
pub fn start(program: &Program<'_>) -> Option<TokenStream> {
    let started = started(program);
    (!program.machine.start.is_empty())
        .then(|| quote!(if let #started(_) = kept {} else { Self::__start(kept, ctx, dt); }))
}

pub fn start_function(program: &Program<'_>) -> Option<TokenStream> {
    let start = &program.machine.start;
    let context = &program.context.anonymous;
    let mut printer = Printer::new(Access::exclusive(program, quote!(return)));
    let values = start.values.iter().map(|(slot, value)| {
        let name = slot_name(program, *slot);
        let value = printer.value(value);
        quote!(let #name = #value;)
    });
    let (values, statements): (TokenStream, _) =
        (values.collect(), printer.statements(&start.statements));
    let new = new(program, |slot| {
        program.machine[slot].role.user_type().is_some()
    });
    let take_over = carried::take_over(program);
    let started = started(program);
    (!start.is_empty()).then(|| {
        quote! {
            #[cold]
            #[inline]
            fn __start(unused: &mut <Self as __bt::Memory>::Kept, ctx: &mut #context, dt: __bt::Duration) {
                #values
                let mut kept = #new;
                #statements
                #take_over
                *unused = #started(kept);
            }
        }
    })
}

/// The body of `Memory::elapse`, unless it has nothing to do.
pub fn elapse(program: &Program<'_>) -> Option<TokenStream> {
    let steps = elapse_part(program, Part::All);
    let carried = carried::is_apart(program).then(|| {
        let steps = elapse_part(program, Part::Carried);
        quote!(if let __bt::Lazy::Carried(kept) = kept { #steps })
    });
    let open = open(program, &quote!(#carried return));
    (!steps.is_empty()).then(|| quote!(#open #steps))
}

fn elapse_part(program: &Program<'_>, part: Part) -> TokenStream {
    let access = Access::exclusive(program, quote!({}));
    let slots = slots_at(program, part, Place::Kept).into_iter();
    let steps = slots
        .filter(|&slot| program.machine.minds_time(slot))
        .map(|slot| {
            access.with_slots(
                &[slot],
                value::elapse(&access, slot, &[quote!(elapsed), quote!(dt)]),
            )
        });
    let has_deferred = !slots_at(program, part, Place::Deferred).is_empty();
    let deferred = has_deferred.then(|| quote!(kept.timers.advance(elapsed)));
    let steps = deferred.into_iter().chain(steps);
    quote!(#(#steps;)*)
}

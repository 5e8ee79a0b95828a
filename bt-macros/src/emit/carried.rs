//! Where timers and counts that were carried over from a save wait for the tree's first tick.
//!
//! Kept memory with a user's value in it cannot be made without a context. Until there is one, such a
//! tree holds a `__Carried`: the rest of `__Kept`, and the set of locks that have been `given` a time.
//! Any other lock may yet have to start locked.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::access::Access;
use super::kept::{self, Part};
use super::{Program, number};
use crate::machine::{Role, SlotId};

pub fn slots<'a>(program: &Program<'a>) -> impl Iterator<Item = SlotId> + use<'a> {
    let machine = program.machine;
    kept::slots(program).filter(|&slot| machine[slot].role.can_be_carried())
}

/// Whether the tree has a `__Carried`.
pub fn is_apart(program: &Program<'_>) -> bool {
    program.tree.header.serde.is_some()
        && !program.machine.start.is_empty()
        && slots(program).next().is_some()
}

fn locks<'a>(program: &Program<'a>) -> impl Iterator<Item = SlotId> + use<'a> {
    let machine = program.machine;
    slots(program).filter(|&slot| matches!(machine[slot].role, Role::Lock { .. }))
}

/// A lock's bit in `given`.
pub fn bit(program: &Program<'_>, slot: SlotId) -> Option<Literal> {
    locks(program).position(|lock| lock == slot).map(number)
}

pub fn own_field(program: &Program<'_>) -> TokenStream {
    let bytes = number(locks(program).count().div_ceil(8));
    quote!(given: __bt::Bits<#bytes>,)
}

/// A value of `Memory::Kept` to which nothing has been carried yet.
pub fn blank(program: &Program<'_>) -> TokenStream {
    let fields = kept::fields(program, Part::Carried, |_| false);
    quote!(__bt::Lazy::Carried(__Carried { #fields given: __bt::Bits::EMPTY }))
}

/// Moves what waits in `unused` to the new `kept`.
pub fn take_over(program: &Program<'_>) -> Option<TokenStream> {
    if !is_apart(program) {
        return None;
    }
    let access = Access::exclusive(program, quote!({}));
    let moves = slots(program).map(|slot| {
        let place = access.place(slot);
        let old = access.read(slot);
        if let Role::SubtreeKept(_) = program.machine[slot].role {
            return quote!(__bt::swap(&mut #place, { let kept = &mut *carried; &mut #place }););
        }
        let copy = access.write(slot, &quote!({ let kept = &*carried; #old }));
        if let Some(bit) = bit(program, slot) {
            quote!(if carried.given.get(#bit) { #copy; })
        } else {
            quote!(#copy;)
        }
    });
    Some(quote!(if let __bt::Lazy::Carried(carried) = unused { #(#moves)* }))
}

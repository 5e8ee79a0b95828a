//! Reads and writes flags.
//!
//! They are bits of one array. A small processor takes four instructions to change a bit and two to
//! store a byte, so there a few flags are spread out to a byte each.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use quote::quote;

use super::{Program, number};
use crate::allocate::Place;
use crate::machine::SlotId;

fn can_spread(program: &Program<'_>) -> bool {
    (2..=4).contains(&program.layout.flags)
}

pub fn ty(program: &Program<'_>) -> TokenStream {
    let count = program.layout.flags;
    let bytes = number(count.div_ceil(8));
    let more = number(count.saturating_sub(1));
    if can_spread(program) {
        quote!(__bt::Bits<{ 1 + #more * __bt::SPREAD }>)
    } else {
        quote!(__bt::Bits<#bytes>)
    }
}

fn index(program: &Program<'_>, flag: SlotId) -> Option<usize> {
    match program.layout[flag] {
        Place::Flag(index) => Some(index),
        _ => None,
    }
}

/// A constant: the number of a flag's bit.
pub fn bit(program: &Program<'_>, flag: SlotId) -> Option<TokenStream> {
    let index = number(index(program, flag)?);
    let stride = can_spread(program).then(|| quote!(*(1 + 7 * __bt::SPREAD as __bt::u16)));
    Some(quote!(#index #stride))
}

/// Some bits of one byte.
struct Mask {
    byte: TokenStream,
    bits: usize,
    /// The other bits of that byte that are in use.
    others: usize,
}

/// The code that `write` makes of the flags' masks, in whichever way the target stores them.
fn with_masks(
    program: &Program<'_>,
    flags: &[SlotId],
    write: impl Fn(Vec<Mask>) -> TokenStream,
) -> TokenStream {
    let mut packed = BTreeMap::new();
    let mut spread = BTreeMap::new();
    for index in flags.iter().filter_map(|&flag| index(program, flag)) {
        *packed.entry(index / 8).or_insert(0) |= 1 << (index % 8);
        spread.insert(index, number(index));
    }
    let packed = packed.into_iter().map(|(byte, bits)| {
        let in_use = (1 << (program.layout.flags - 8 * byte).min(8)) - 1;
        let byte = number(byte);
        Mask {
            byte: quote!(run.flags.0[#byte]),
            bits,
            others: in_use ^ bits,
        }
    });
    let spread = spread.values().map(|index| Mask {
        byte: quote!(run.flags.0[#index * __bt::SPREAD]),
        bits: 1,
        others: 0,
    });
    let packed = write(packed.collect());
    if can_spread(program) {
        let spread = write(spread.collect());
        quote!((if __bt::SMALL_TARGET { #spread } else { #packed }))
    } else {
        quote!(({ #packed }))
    }
}

/// A `u8` that is zero if the flags are all clear.
pub fn read(program: &Program<'_>, flags: &[SlotId]) -> TokenStream {
    with_masks(program, flags, |masks| {
        let bytes = masks.into_iter().map(|Mask { byte, bits, others }| {
            let bits = (others != 0).then(|| number(bits)).into_iter();
            quote!((#byte #(& #bits)*))
        });
        let bytes: Vec<_> = bytes.collect();
        if bytes.is_empty() {
            quote!(0_u8)
        } else {
            quote!(#(#bytes)|*)
        }
    })
}

/// Puts all the flags above the reason that is declared before them, so that one load reads both.
pub fn shift(program: &Program<'_>, flags: &[SlotId]) -> Option<TokenStream> {
    let bits: BTreeSet<_> = flags.iter().map(|&flag| index(program, flag)).collect();
    (bits.len() == program.layout.flags).then(|| quote!(<< (8 - 8 * __bt::SPREAD)))
}

/// A statement that gives the flags a value, which is a `bool` if it is known.
pub fn write(
    program: &Program<'_>,
    flags: &[SlotId],
    value: &Result<bool, TokenStream>,
) -> TokenStream {
    let stores = with_masks(program, flags, |masks| {
        let stores = masks.into_iter().map(|Mask { byte, bits, others }| {
            let rest = number(0xFF ^ bits);
            let bits = number(bits);
            match (value, others) {
                (Ok(true), 0) => quote!(#byte = #bits;),
                (Ok(false), 0) => quote!(#byte = 0;),
                (Ok(true), _) => quote!(#byte |= #bits;),
                (Ok(false), _) => quote!(#byte &= #rest;),
                (Err(value), 0) => quote!(#byte = if #value { #bits } else { 0 };),
                // It seldom changes, and a test is quicker than working the byte out.
                (Err(value), _) => quote! {
                    if #value {
                        if #byte & #bits == 0 { __bt::cold(); #byte |= #bits; }
                    } else if #byte & #bits != 0 {
                        __bt::cold();
                        #byte &= #rest;
                    }
                },
            }
        });
        stores.collect()
    });
    quote!(#stores;)
}

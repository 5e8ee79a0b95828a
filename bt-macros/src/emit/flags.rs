//! Reads and writes flags.
//!
//! They are bits of one array. A small processor takes four instructions to change a bit and two to
//! store a byte, so there a few flags are spread out to a byte each.

use super::prelude::*;

fn can_spread(program: &Program<'_>) -> bool {
    (2..=8).contains(&program.layout.flags)
}

pub fn ty(program: &Program<'_>) -> Code {
    match program.layout.flags {
        count if can_spread(program) => {
            let more = number(count - 1);
            quote!(__bt::Bits<{ 1 + #more * __bt::SPREAD }>)
        }
        count => types::set(count.div_ceil(8)),
    }
}

/// In order, each once.
fn indices(program: &Program<'_>, flags: &[SlotId]) -> Vec<usize> {
    let indices = flags.iter().filter_map(|&it| match program.layout[it] {
        Place::Flag(index) => Some(index),
        _ => None,
    });
    indices.collect::<BTreeSet<_>>().into_iter().collect()
}

/// A constant: the number of a flag's bit.
pub fn bit(program: &Program<'_>, flag: SlotId) -> Option<Code> {
    let index = number(*indices(program, &[flag]).first()?);
    let stride = can_spread(program).then(|| quote!(*(1 + 7 * __bt::SPREAD as __bt::u16)));
    Some(quote!(#index #stride))
}

/// A byte, some of its bits, and whether it has no other that is in use. The bits' literal has a type, which
/// rustc is slow to infer for an operator.
type Mask = (Code, u8, bool);

/// The code that `write` makes of the flags' masks, in whichever way the target stores them.
fn with_masks(program: &Program<'_>, flags: &[usize], write: impl Fn(Vec<Mask>) -> Code) -> Code {
    let packed = flags.chunk_by(|a, b| a / 8 == b / 8).map(|together| {
        let byte = together[0] / 8;
        let bits = together.iter().fold(0, |bits, it| bits | 1 << (it % 8));
        let in_use = u8::MAX >> (8 * byte + 8).saturating_sub(program.layout.flags);
        (quote!(run.flags.0[#byte]), bits, bits == in_use)
    });
    let packed = write(packed.collect());
    if !can_spread(program) {
        return packed;
    }
    let spread = flags.iter().copied().map(number);
    let spread = spread.map(|it| (quote!(run.flags.0[#it * __bt::SPREAD]), 1, true));
    let spread = write(spread.collect());
    quote!(if __SMALL_TARGET { #spread } else { #packed })
}

/// A `u8` that is zero if the flags are all clear.
fn read(program: &Program<'_>, flags: &[usize]) -> Code {
    let byte = with_masks(program, flags, |masks| {
        let bytes = masks.into_iter().map(|mask| match mask {
            (byte, _, true) => byte,
            (byte, bits, false) => quote!(#byte & #bits),
        });
        if_any(quote!(#(#bytes)|*)).unwrap_or(quote!(0_u8))
    });
    quote!((#byte))
}

pub fn is_set(program: &Program<'_>, flag: SlotId) -> Code {
    let bits = read(program, &indices(program, &[flag]));
    quote!((#bits != 0))
}

/// Whether the flags are all clear, and the `reason` is zero if there is one.
pub fn all_clear(program: &Program<'_>, flags: &[SlotId], reason: &[Code]) -> Code {
    let bits = indices(program, flags);
    // It is declared after the flags, so this lets one load read both.
    let shift = (bits.len() == program.layout.flags).then(|| quote!(<< (8 - 8 * __bt::SPREAD)));
    let any = read(program, &bits);
    let mut any = quote!(#any as __u32);
    if let ([0, 1, 2, 3, rest @ ..], true) = (&bits[..], can_spread(program)) {
        let rest = read(program, rest);
        any = quote!((if __SMALL_TARGET { run.flags.first_word() | #rest as __u32 } else { #any }));
    }
    quote!((#((#reason) #shift |)* #any == 0))
}

/// A statement that gives the flags a value.
pub fn write(access: &Access<'_>, flags: &[SlotId], value: &Value) -> Code {
    let store = |(byte, bits, is_alone): Mask| {
        let rest = !bits;
        match (value, value::print(access, value)) {
            (Value::Bool(true), _) if is_alone => quote!(#byte = #bits;),
            (Value::Bool(false), _) if is_alone => quote!(#byte = 0;),
            (Value::Bool(true), _) => quote!(#byte |= #bits;),
            (Value::Bool(false), _) => quote!(#byte &= #rest;),
            (_, value) => quote!(__bt::store_flags(#value, &mut #byte, #bits, #is_alone);),
        }
    };
    let store_all = |masks: Vec<Mask>| masks.into_iter().map(store).collect();
    with_masks(access, &indices(access, flags), store_all)
}

//! The types that hold what is noted of subtrees' heads, and the calls that a parent makes for the root's.

use super::prelude::*;

fn root_branches<'a>(program: &'a Program<'a>) -> impl Iterator<Item = &'a Branch> {
    (program.branches.iter()).filter(|it| it.owner == NodeId::ROOT)
}

/// The notes of the subtrees in the root's head.
pub fn below_root(program: &Program<'_>) -> Vec<SlotId> {
    root_branches(program).filter_map(|it| it.notes).collect()
}

pub fn has_own_watchers(program: &Program<'_>) -> bool {
    root_branches(program).any(|it| !it.watchers.is_empty())
}

/// Nests slots in halves, so that many stay within the compiler's limits. It gives a value, or else a type.
fn nest(program: &Program<'_>, slots: &[SlotId], is_value: bool) -> Code {
    let (left, right) = match slots {
        [] => return quote!(()),
        [slot] if is_value => return place(program, *slot),
        [slot] => return types::of_memory(program, *slot, "Notes"),
        _ => slots.split_at(slots.len() / 2),
    };
    let at = program[right[0]].node;
    match [left, right].map(|it| nest(program, it, is_value)) {
        [left, right] if is_value => quote!(__bt::Halves::<#at, _, _>(#left, #right)),
        [left, right] => quote!(__bt::Halves<#at, #left, #right>),
    }
}

/// Those of a subtree, in `run` if the tree holds them itself, and otherwise in its own `notes`.
pub fn place(program: &Program<'_>, slot: SlotId) -> Code {
    if program[slot].lifetime == Lifetime::InParent {
        return in_notes(program, slot);
    }
    let noted = Access::shared(program, quote!()).place(slot);
    quote!(#noted.0)
}

/// An option of a borrow of them.
pub fn borrow(access: &Access<'_>, slot: SlotId) -> Code {
    let place = place(access, slot);
    if access[slot].lifetime != Lifetime::InParent {
        return quote!(__Some(&mut #place));
    }
    let notes = value::print(access, &Local::Notes.reborrow());
    quote!(#notes.map(|notes| &mut #place))
}

/// One value for all that the tree holds itself. It can be assigned to.
pub fn of_all_subtrees(program: &Program<'_>) -> Code {
    let slots = program.branches.iter().filter_map(|it| it.notes);
    let own = slots.filter(|&it| program[it].lifetime == Lifetime::Always);
    nest(program, &own.collect::<Vec<_>>(), true)
}

/// Those of a subtree in the root's head, in the root's `notes`.
pub fn in_notes(program: &Program<'_>, slot: SlotId) -> Code {
    let mut slots = &below_root(program)[..];
    let mut path = quote!(notes.below);
    while slots.len() > 1 {
        let (left, right) = slots.split_at(slots.len() / 2);
        let is_left = program[slot].node < program[right[0]].node;
        slots = if is_left { left } else { right };
        path.extend(if is_left { quote!(.0) } else { quote!(.1) });
    }
    path
}

/// `Memory::Notes`, and the function that exchanges those with what `run` holds of the root's head.
pub fn memory_items(program: &Program<'_>) -> Code {
    borrow!(program => arguments);
    let flags = flags::ty(program);
    let mut below = below_root(program);
    let ty = match below[..] {
        [] if has_own_watchers(program) => quote!(__bt::OwnNotes<#flags>),
        [] => quote!(()),
        _ => quote!(__Notes #arguments),
    };
    let has_flags = has_own_watchers(program) && program.layout.flags > 0;
    let flags = has_flags.then(|| quote!(__bt::swap(&mut run.flags, &mut notes.flags);));
    below.retain(|&it| program[it].lifetime == Lifetime::Always);
    let here = below.iter().map(|&it| place(program, it));
    let there = below.iter().map(|&it| in_notes(program, it));
    let swaps = if_any(quote!(#flags #(__bt::swap(&mut #here, &mut #there);)*)).into_iter();
    quote!(type Notes = #ty; #(#[inline(always)] fn swap_notes(run: &mut Self::Run, notes: &mut Self::Notes) { #swaps })*)
}

/// The struct for a tree that has subtrees in the root's head.
pub fn item(program: &Program<'_>) -> Option<Code> {
    let slots = Some(below_root(program)).filter(|it| !it.is_empty())?;
    // A type cannot depend on a constant of a generic parameter.
    let watches = program.constant(&(program.constant_named("WATCHES") | program.is_generic));
    let flags = has_own_watchers(program).then(|| flags::ty(program));
    let flags = flags.unwrap_or(types::set(0));
    let below = nest(program, &slots, false);
    let marker = types::marker(program).unwrap_or(quote!(__bt::PhantomData<()>));
    let name = program.declare(&ident("__Notes"));
    let traits = ["Clone", "Copy", "TreeNotes"].map(runtime);
    let [clone, copy, notes] = traits.map(|it| program.impl_for(it, &ident("__Notes")));
    Some(quote! {
        const __MARKS: __bt::usize = #watches as __bt::usize;
        pub struct #name { marks: [__bt::Marks; __MARKS], flags: #flags, below: #below, marker: #marker, }
        #clone { fn clone(&self) -> Self { *self } }
        #copy {}
        #notes {
            const BLANK: Self = Self {
                marks: [__bt::Marks::NONE; __MARKS], flags: __bt::Bits::EMPTY, below: __bt::Notes::NONE, marker: __bt::PhantomData,
            };
            #[inline(always)]
            fn parts(&mut self) -> (&mut [__bt::Marks], &mut [__bt::u8], &mut impl __bt::Notes) {
                (&mut self.marks, &mut self.flags.0, &mut self.below)
            }
        }
    })
}

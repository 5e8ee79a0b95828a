//! The struct of kept memory: how it is made and reached.

use super::prelude::*;

/// In source order, without those of `Scope`s.
pub fn slots(program: &Program<'_>) -> Vec<SlotId> {
    let mut slots: Vec<_> = program.slot_ids().collect();
    slots.retain(|&it| program[it].lifetime == Lifetime::Kept);
    slots.sort_by_key(|&it| program[it].node);
    slots
}

pub fn items(program: &Program<'_>) -> Code {
    let derives = &program.header.memory_derives;
    let name = program.declare(&ident("__Kept"));
    let slots = slots(program);
    let field = |&it: &SlotId| types::at_type(program, Some(it), slot_name(program, it));
    let names = slots.iter().map(field);
    let types = slots.iter().map(|&slot| types::stored_type(program, slot));
    let start = has_start_field(program).then(|| quote!(start: __bt::Start,));
    let marker = types::marker(program).into_iter();
    quote!(#derives pub struct #name { #(#names: #types,)* #start #(marker: #marker,)* })
}

/// A load may give a tree only part of what its first tick makes. So one that can be saved always has a
/// `__Kept`, and that says how complete it is. Any other has an `Option` of it.
pub fn has_start_field(program: &Program<'_>) -> bool {
    program.is_saved && !program.start.is_empty()
}

fn is_optional(program: &Program<'_>) -> bool {
    !program.is_saved && !program.start.is_empty()
}

/// Whether a new tree has anything to do on its first tick.
pub fn is_unstarted_at_first(program: &Program<'_>) -> bool {
    let start = &program.start;
    let mut triggers = start.triggered.iter().map(|it| program[it.0].role);
    !start.values.is_empty() || triggers.any(|it| matches!(it, Role::Trigger(true)))
}

/// A value of `__Kept`. If it `is_made`, the user's nodes are in variables of their names.
fn new(program: &Program<'_>, is_made: bool) -> Code {
    let fields = slots(program).into_iter().map(|slot| {
        let name = slot_name(program, slot);
        let given = program[slot].role.user_type().filter(|_| is_made);
        let value = types::stored(program, slot, given.map(|_| quote!(#name)));
        quote!(#name: #value,)
    });
    let start = ident(["Started", "Unstarted"][usize::from(is_unstarted_at_first(program))]);
    let start = has_start_field(program).then(|| quote!(start: __bt::Start::#start,));
    let marker = (program.is_generic).then(|| quote!(marker: __bt::PhantomData,));
    quote!(__Kept { #(#fields)* #start #marker })
}

/// `Memory::Kept` and `Memory::UNUSED`.
pub fn unused(program: &Program<'_>) -> [Code; 2] {
    let arguments = &program.arguments;
    if is_optional(program) {
        return [quote!(__bt::Option<__Kept #arguments>), quote!(__bt::None)];
    }
    [quote!(__Kept #arguments), new(program, false)]
}

/// Turns `kept` from a reference to `Memory::Kept` into one to `__Kept`, or does `otherwise` if the tree has none of it.
pub fn open(program: &Program<'_>, otherwise: &Code) -> Option<Code> {
    if has_start_field(program) {
        return Some(quote!(if let __bt::Start::Unstarted = kept.start { #otherwise }));
    }
    open_whole(program, otherwise)
}

/// The same, for code that needs all of it.
pub fn open_whole(program: &Program<'_>, otherwise: &Code) -> Option<Code> {
    let is_started = is_started(program, &quote!(kept))?;
    Some(quote!(let #is_started else { #otherwise };))
}

/// What follows `let`, unless the tree has nothing to start.
fn is_started(program: &Program<'_>, binding: &Code) -> Option<Code> {
    let field = has_start_field(program).then(|| quote!(__bt::Start::Started = kept.start));
    field.or(is_optional(program).then(|| quote!(__Some(#binding) = kept)))
}

/// Makes the kept memory if this is the tree's first tick.
pub fn start(program: &Program<'_>) -> Option<Code> {
    let is_started = is_started(program, &quote!(_))?;
    Some(quote!(if let #is_started {} else { Self::__start(kept, ctx, dt, now); }))
}

/// The method of `Branch` that does so, and then the same for the subtrees that start locked.
pub fn start_branch(program: &Program<'_>) -> Option<Code> {
    let context = &program.context;
    let own = [start(program), open(program, &quote!(return))];
    let access = Access::exclusive(program, quote!(return));
    let subtrees = value::statements(&access, &program.subtree_starts);
    let body = if_any(quote!(#(#own)* #subtrees))?;
    Some(quote! {
        #[inline(always)]
        fn start_branch(kept: &mut Self::Kept, ctx: &mut #context, dt: __Duration, probe: &mut impl __Probe, now: __Now) { #body }
    })
}

pub fn start_function(program: &Program<'_>) -> Option<Code> {
    let start = Some(&program.start).filter(|it| !it.is_empty())?;
    let context = &program.context.anonymous;
    let access = &Access::exclusive(program, quote!(return));
    let body = if program.is_saved {
        // It makes only what no load has given.
        let makes = value::statements(access, &start.makes());
        let triggers = start.triggered.iter().map(|it| access.place(it.0));
        let triggers: Vec<_> = triggers.collect();
        let locks = (start.triggered.iter()).map(|it| value::statements(access, [&it.1]));
        quote!(#makes #(if #triggers != 0 { #triggers = 0; #locks })* kept.start = __bt::Start::Started;)
    } else {
        let names = start.values.iter().map(|it| slot_name(program, it.0));
        let values = start.values.iter().map(|it| value::print(access, &it.1));
        let statements = value::statements(access, &start.statements);
        let new = new(program, true);
        quote!(#(let #names = #values;)* *kept = { let mut kept = #new; #statements __Some(kept) };)
    };
    Some(quote! {
        #[cold] #[inline]
        fn __start(kept: &mut <Self as __bt::Memory>::Kept, ctx: &mut #context, dt: __bt::Duration, now: __bt::Now) { #body }
    })
}

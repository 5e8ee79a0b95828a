//! The Rust types of slots, and their first values.

use super::prelude::*;

/// A type that uses the tree's parameters, if it has any, without owning one.
pub fn marker(program: &Program<'_>) -> Option<Code> {
    let generics = Some(&program.header.generics).filter(|_| program.is_generic)?;
    let lifetimes = generics.lifetimes().map(|it| &it.lifetime);
    let types = generics.type_params().map(|it| &it.ident);
    let theirs = memory_of_parameters(program).into_iter();
    let uses = quote!(#(fn() -> &#lifetimes (),)* #(fn() -> __bt::PhantomData<#types>,)* #(fn() -> #theirs,)*);
    Some(quote!(__bt::PhantomData<(#uses)>))
}

/// A type that names the memory of each subtree that is a type parameter, and each stored type such as
/// `T::Name`. A derive on any type that holds it then asks the same trait of those.
pub fn memory_of_parameters(program: &Program<'_>) -> Option<Code> {
    let header = Some(program.header).filter(|it| program.is_generic && !it.derived.is_empty())?;
    let trees = (header.tree_parameters.iter()).filter_map(|it| header.type_parameter(it));
    let mut seen = HashSet::new();
    let stored = program.slots.iter().filter_map(|it| it.role.written_type());
    let is_new = |it: &Code| header.has_projection(it.clone()) && seen.insert(it.to_string());
    let stored = stored.map(ToTokens::to_token_stream).filter(is_new);
    let named = if_any(quote!(#(#trees::__Run, #trees::__Kept, #trees::__Params,)* #(#stored,)*))?;
    Some(quote!((#named)))
}

pub fn set(bytes: usize) -> Code {
    let bytes = number(bytes);
    quote!(__bt::Bits::<#bytes>)
}

/// The subtree that has this slot, if one does, as an implementor of the run time's trait of this name.
pub fn subtree_as(program: &Program<'_>, slot: SlotId, name: &str) -> Option<Code> {
    let ty = blame::subtree_type(program, program[slot].node)?;
    let name = runtime(name);
    Some(quote!(<#ty as #name>))
}

/// An item of that subtree's `Memory`.
pub fn of_memory(program: &Program<'_>, slot: SlotId, item: &str) -> Code {
    let subtree = subtree_as(program, slot, "Memory");
    let item = ident(item);
    quote!(#subtree::#item)
}

/// Whether the slot is read and written as a `u32`.
pub fn is_number(program: &Program<'_>, slot: SlotId) -> bool {
    program[slot].role.most().is_some() || is!(Reason)(program[slot].role)
}

/// The type of a slot's value. A tag that is an enum has that type instead.
pub fn slot_type(program: &Program<'_>, slot: SlotId) -> Code {
    let role = program[slot].role;
    let subtree = subtree_as(program, slot, "Memory");
    let stored = || role.written_type().map(|ty| blame::stored(program, ty));
    match (role, Storage::of(program.machine, slot)) {
        (Role::SubtreeParams, _) => quote!(#subtree::Params),
        (Role::SubtreeRun(_), _) => quote!(#subtree::Run),
        (Role::SubtreeKept, _) => quote!(#subtree::Kept),
        (Role::Held(_), _) => generic("Option", &stored()),
        (Role::Backlog, _) => quote!(__bt::Backlog),
        (_, None) => stored().unwrap_or_default(),
        _ if is_optional_reason(program, slot) => {
            let can_pend = program.constant(&program.constant_named("CAN_PEND"));
            quote!(__bt::Reason<{ #can_pend as __bt::usize }>)
        }
        (_, Some(Storage::Notes(_))) => quote!(__bt::Noted<#subtree::Notes>),
        (_, Some(Storage::Integer(bits) | Storage::Reason(bits))) => runtime(&format!("u{bits}")),
        (_, Some(Storage::Flag | Storage::RareFlag)) => quote!(__bt::bool),
        (_, Some(Storage::Set(bytes))) => set(bytes),
        (_, Some(Storage::OnClock(ty, _))) => runtime(ty),
        (_, Some(Storage::Port)) => quote!(__bt::futures::Port),
        (_, Some(Storage::Turns(count))) => quote!(__bt::Turns<#count>),
    }
}

/// The run time's type of this name, with one argument.
pub fn generic(name: &str, argument: &impl ToTokens) -> Code {
    let name = runtime(name);
    quote!(#name<#argument>)
}

/// The name of a field, placed so that a derive which its type lacks is reported on that type.
pub fn at_type(program: &Program<'_>, slot: Option<SlotId>, mut name: Ident) -> Ident {
    let role = slot.map(|it| program[it].role);
    if let Some(ty) = (role.filter(|&it| !is!(SubtreeRun)(it))).and_then(Role::written_type) {
        name.set_span(located(blame::ends(ty).0));
    }
    name
}

/// Whether the slot is stored in an `Option`: a local before its scope opens, a composite so that it
/// can be taken out while its children borrow the rest, and a kept node that a save may lack.
pub fn is_optional(program: &Program<'_>, slot: SlotId) -> bool {
    program.layout[slot] == Place::Local
        || program[slot].lifetime == Lifetime::Argument
        || matches!(program[slot].role, Role::Node(_, Hooks::Composite))
        || may_be_missing(program, slot)
}

fn may_be_missing(program: &Program<'_>, slot: SlotId) -> bool {
    program.is_saved && is!(Node)(program[slot].role) && program[slot].lifetime != Lifetime::Run
}

pub fn stored_type(program: &Program<'_>, slot: SlotId) -> Code {
    match slot_type(program, slot) {
        ty if is_optional(program, slot) => generic("Option", &ty),
        ty => ty,
    }
}

/// What to store for a value, or without one for what the slot starts as.
pub fn stored(program: &Program<'_>, slot: SlotId, value: Option<Code>) -> Code {
    match value.or_else(|| (!may_be_missing(program, slot)).then(|| blank(program, slot))) {
        Some(value) if !is_optional(program, slot) => value,
        value => optional(value),
    }
}

fn blank(program: &Program<'_>, slot: SlotId) -> Code {
    let subtree = subtree_as(program, slot, "Memory");
    match program[slot].role {
        Role::SubtreeRun(_) => quote!(#subtree::idle()),
        Role::SubtreeKept => quote!(#subtree::UNUSED),
        Role::Reason(_) if is_optional_reason(program, slot) => quote!(__bt::Reason::NONE),
        Role::SubtreeNotes => quote!(__bt::Noted(__bt::Notes::NONE)),
        Role::Held(_) => quote!(__bt::None),
        Role::Trigger(true) => quote!(1),
        Role::Timer(_) | Role::Grace(_) | Role::Lock(..) => quote!(__bt::Timer::DUE),
        Role::Interval(_) => quote!(__bt::Interval::FIRST),
        Role::Since => quote!(__bt::Stopwatch::start(__bt::Instant::ZERO, 0)),
        Role::Clock => quote!(__bt::PauseClock::start(__bt::Instant::ZERO)),
        Role::Backlog => quote!(__bt::Backlog::NONE),
        Role::Port => quote!(__bt::futures::Port::ASKED),
        Role::Turns(_) => quote!(__bt::Turns::TAKEN),
        Role::Tried(_) => quote!(__bt::Bits::EMPTY),
        _ => quote!(0),
    }
}

/// Whether the slot is a reason that takes no byte unless a subtree can be pending, which only its
/// type knows. The size of an array cannot depend on generic parameters.
pub fn is_optional_reason(program: &Program<'_>, slot: SlotId) -> bool {
    Storage::of(program.machine, slot) == Some(Storage::Reason(8))
        && !program.is_generic
        && program.constants["CAN_PEND"] != true.into()
}

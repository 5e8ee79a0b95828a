//! The types of run memory.

use super::prelude::*;

pub fn field_name(program: &Program<'_>, id: FieldId) -> Ident {
    let field = &program.layout[id];
    let Some(&Slot { node, role, .. }) = field.slots.first().map(|&it| &program[it]) else {
        let scope = &program.layout[field.variant.unwrap_or_default()];
        return program.name(scope.node, "below");
    };
    match role {
        // A node can hold several threads.
        Role::Tag(thread) | Role::Reason(thread) => program.name(program[thread].top, role.name()),
        _ => program.name(node, role.name()),
    }
}

/// Each group as a field, with a type, a value or a pattern for each of its members. A pattern leaves out those with `None`.
pub fn group_fields(it: &Variant, mut member: impl FnMut(FieldId) -> Option<Code>) -> Code {
    let groups = it.groups.iter().enumerate().filter_map(|(index, group)| {
        let members: Vec<_> = group.iter().map(|&field| member(field)).collect();
        members.iter().find(|it| it.is_some())?;
        let name = format_ident!("threads_{index}");
        let members = members.into_iter().map(|it| it.unwrap_or(quote!(_)));
        Some(quote!(#name: (#(#members,)*),))
    });
    groups.collect()
}

pub fn enum_name(id: EnumId) -> Ident {
    match id.0 {
        0 => ident("__State"),
        number => format_ident!("__State{number}"),
    }
}

/// Such as `Wait7`, or `ForEachPatrol7` under a label.
fn variant_name(program: &Program<'_>, id: VariantId, is_stopping: bool) -> Ident {
    let node = program.layout[id].node;
    let source = &program.tree[node].source;
    let label = source.label_in_camel_case().unwrap_or_default();
    let prefix = if is_stopping { "Stopping" } else { "" };
    let ends_in_digit = label.ends_with(|last: char| last.is_ascii_digit());
    let gap = if ends_in_digit { "N" } else { "" };
    format_ident!("{prefix}{}{label}{gap}{}", source.kind, node.0)
}

pub fn variant_path(program: &Program<'_>, id: VariantId, is_stopping: bool) -> Code {
    let of = enum_name(program.layout[id].of);
    let name = variant_name(program, id, is_stopping);
    quote!(#of::#name)
}

/// Matches a variant, whether or not it is stopping. `fields` ends in a comma.
pub fn variant_pattern(program: &Program<'_>, id: VariantId, fields: &Code) -> Code {
    let phases = &[false, true][..=usize::from(program.layout[id].can_stop)];
    let paths = phases.iter().map(|&it| variant_path(program, id, it));
    quote!(#(#paths { #fields .. })|*)
}

pub fn accessor_name(program: &Program<'_>, id: VariantId) -> Ident {
    format_ident!("__in_{}", program.layout[id].node.0)
}

fn accessor(program: &Program<'_>, id: VariantId) -> Code {
    let fields = &program.layout[id].fields;
    let names: Vec<_> = fields.iter().map(|&it| field_name(program, it)).collect();
    let types = fields.iter().map(|&it| field_type(program, it));
    let pattern = variant_pattern(program, id, &quote!(#(#names,)*));
    let name = accessor_name(program, id);
    quote! {
        #[inline]
        fn #name(&mut self) -> __bt::Option<(#(&mut #types),*)> { match self { #pattern => __Some((#(#names),*)), _ => __bt::None } }
    }
}

/// The value of an enum in which nothing runs.
pub fn idle(program: &Program<'_>, id: EnumId) -> Code {
    let name = enum_name(id);
    let marker = program.is_generic.then(|| quote!((__bt::PhantomData)));
    quote!(#name::Idle #marker)
}

fn field_type(program: &Program<'_>, id: FieldId) -> Code {
    let arguments = &program.arguments;
    let stored = || types::stored_type(program, program.layout[id].slots[0]);
    match program.layout[id].holds.map(enum_name) {
        Some(name) => quote!(#name #arguments),
        None if is_wrapped(program, id) => types::generic("Reused", &stored()),
        None => stored(),
    }
}

/// What to store in a field for a value, or without one for what it starts as.
pub fn first_value(program: &Program<'_>, id: FieldId, value: Option<Code>) -> Code {
    let stored = |value| types::stored(program, program.layout[id].slots[0], value);
    match program.layout[id].holds {
        Some(inner) => idle(program, inner),
        None if is_wrapped(program, id) => invoke(quote!(__bt::Reused), &[stored(value)]),
        None => stored(value),
    }
}

/// Whether the field may hold what a node has left behind, and so is in a `Reused`. A timer shows nothing by itself.
pub fn is_wrapped(program: &Program<'_>, id: FieldId) -> bool {
    let field = &program.layout[id];
    let is_left = |it: &Slot<'_>| it.owner().is_some() && !it.role.is_on_clock();
    field.variant.is_none() && field.slots.iter().any(|&it| is_left(&program[it]))
}

/// The run memory of a tree that is not running.
pub fn idle_run(program: &Program<'_>) -> Code {
    if program.layout.is_one_enum() {
        return idle(program, EnumId(0));
    }
    let flags = (program.layout.flags > 0).then(|| quote!(flags: __bt::Bits::EMPTY,));
    let plain = program.layout.plain_fields.iter();
    let names = plain.clone().map(|&it| field_name(program, it));
    let values = plain.map(|&it| first_value(program, it, None));
    let marker = (program.is_generic).then(|| quote!(marker: __bt::PhantomData));
    quote!(__Run { #flags #(#names: #values,)* #marker })
}

pub fn items(program: &Program<'_>) -> Code {
    let enums = (0..program.layout.enums.len()).map(|id| enum_item(program, EnumId(id)));
    if program.layout.is_one_enum() {
        return quote!(use __State as __Run; #(#enums)*);
    }
    let derives = &program.header.memory_derives;
    let name = program.declare(&ident("__Run"));
    let flags = flags::ty(program);
    let flags = (program.layout.flags > 0).then(|| quote!(flags: #flags,));
    let plain = program.layout.plain_fields.iter();
    let names = plain.clone().map(|&it| field_name(program, it));
    let types = plain.map(|&it| field_type(program, it));
    let marker = types::marker(program).into_iter();
    let fields = quote!(#flags #(#names: #types,)* #(marker: #marker)*);
    // Left to itself, rustc puts the bytes last, where a small processor is slow to reach them.
    quote!(#derives #[cfg_attr(target_os = "none", repr(C))] pub struct #name { #fields } #(#enums)*)
}

fn enum_item(program: &Program<'_>, id: EnumId) -> Code {
    let layout = program.layout;
    let all = || layout[id].variants.iter().copied();
    // Those that are stopping come after the rest, so that one comparison parts them.
    let stopping = all().filter(|&it| layout[it].can_stop).map(|it| (it, true));
    let variants = (all().map(|it| (it, false)).chain(stopping)).map(|(variant, is_stopping)| {
        let mut fields = layout[variant].loose.clone();
        fields.sort_by_key(|&field| alignment_rank(program, field));
        let slot = |it: FieldId| layout[it].slots.first().copied();
        let name = |&it: &FieldId| types::at_type(program, slot(it), field_name(program, it));
        let names = fields.iter().map(name);
        let types = fields.iter().map(|&field| field_type(program, field));
        let name = variant_name(program, variant, is_stopping);
        let groups = group_fields(&layout[variant], |field| Some(field_type(program, field)));
        quote!(#name { #(#names: #types,)* #groups },)
    });
    let variants: Vec<_> = variants.collect();
    // Left alone, the compiler may hide the tag in a field to save a byte. With several variants it
    // then takes each tick a few instructions to decode.
    let repr = match all().count() {
        0..3 => None,
        _ if variants.len() < 1 << u8::BITS => Some(quote!(#[repr(u8)])),
        _ => Some(quote!(#[repr(u16)])),
    };
    // Firmware makes a small tree with a few instructions, unless that is all zeros: then it links `memset`.
    // For a larger one it links that or `memcpy`, which is four times the size.
    let marker = types::marker(program).into_iter();
    let idle = quote!(Idle #((#marker))*,);
    let is_large = id.0 == 0 && program.subtrees().next().is_some();
    let variants = if is_large {
        quote!(#[cfg(target_os = "none")] #idle #(#variants)* #[cfg(not(target_os = "none"))] #idle)
    } else {
        quote!(#(#variants)* #idle)
    };
    let accessors = all().filter(|&it| layout.has_accessor(it));
    let accessors = if_any(accessors.map(|it| accessor(program, it)).collect()).into_iter();
    let header = program.impl_for(quote!(), &enum_name(id));
    let derives = &program.header.memory_derives;
    let name = program.declare(&enum_name(id));
    quote!(#derives #repr pub enum #name { #variants } #(#header { #accessors })*)
}

/// With a `repr` the compiler keeps the fields' order, so those that are likely the least aligned come first.
fn alignment_rank(program: &Program<'_>, id: FieldId) -> u8 {
    let layout = program.layout;
    let Some(inner) = layout[id].holds else {
        return 1 + u8::from(is!(SubtreeRun)(program[layout[id].slots[0]].role));
    };
    let mut fields = (layout[inner].variants.iter()).flat_map(|&it| &layout[it].fields);
    2 * u8::from(fields.any(|&it| alignment_rank(program, it) == 2))
}

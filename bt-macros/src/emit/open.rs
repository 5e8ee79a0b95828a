//! Makes a node's run memory.

use super::prelude::*;

/// Statements for slots that are `given` as tokens. The others start blank.
pub fn statements(access: &Access<'_>, node: NodeId, given: &[(SlotId, Code)]) -> Code {
    let layout = access.layout;
    let value = |&slot: &SlotId| {
        let (_, value) = given.iter().find(|it| it.0 == slot)?;
        let cast = types::is_number(access, slot).then(|| quote!(as _));
        Some(quote!(#value #cast))
    };
    let scope = layout.scopes[node.0].map(|variant| {
        let given = |it: FieldId| layout[it].slots.first().and_then(value);
        let first = |it: FieldId| memory::first_value(access, it, given(it));
        let loose = &layout[variant].loose;
        let names = loose.iter().map(|&it| memory::field_name(access, it));
        let values = loose.iter().map(|&it| first(it));
        let grouped = memory::group_fields(&layout[variant], |it| Some(first(it)));
        let path = memory::variant_path(access, variant, false);
        let scope = quote!(#path { #(#names: #values,)* #grouped });
        access.assign(layout[layout[variant].of].field, &scope)
    });
    let plain = access[node].slots.iter().filter(|&&it| match layout[it] {
        Place::Field(field) => layout[field].variant.is_none(),
        place => place == Place::Local,
    });
    let places = plain.clone().map(|&it| access.stored(it));
    let values = plain.map(|it| types::stored(access, *it, value(it)));
    quote!(#scope #(#places = #values;)*)
}

/// An expression that says whether it did open the scope: not if it `tries` an option that is `None`.
pub fn expression(from: &Access<'_>, node: NodeId, of: &[(SlotId, Value)], tries: bool) -> Code {
    let mut access = from.clone();
    access.otherwise = quote!(break 'open false);
    let mut lets = Code::new();
    let mut given = Vec::new();
    for (slot, value) in of {
        let name = format_ident!("new_{}", given.len());
        lets.extend(match value::print(&access, value) {
            it if tries => quote!(let __Some(#name) = #it else { break 'open false };),
            it => quote!(let #name = #it;),
        });
        given.push((*slot, name.into_token_stream()));
    }
    let open = statements(&access, node, &given);
    // In a debug build a value and its enum take stack for as long as their function runs.
    let apart = access.layout.scopes[node.0].map(|_| quote!(__bt::evaluate));
    let closure = apart.as_ref().map(|_| quote!(||));
    quote!(#apart(#closure 'open: { #lets #open true }))
}

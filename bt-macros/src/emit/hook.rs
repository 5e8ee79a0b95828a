//! Calls the hooks of users' nodes. Each call is within [`Access::with_slots`] of [`slots`].

use super::prelude::*;

/// A user's node as an implementor of its trait. If it is none, each use gives the same error.
pub fn implementor(program: &Program<'_>, slot: SlotId) -> Option<Code> {
    let Role::Node(ty, hooks) = program[slot].role else {
        return None;
    };
    let name = ident(&format!("{hooks:?}"));
    let krate = &program.header.krate;
    let context = &program.context;
    Some(quote!(<#ty as #krate::#name<#context>>))
}

/// The slots that a call with a context needs.
pub fn slots(program: &Program<'_>, node: SlotId) -> Vec<SlotId> {
    let on = program.node_of(node).on.into_iter();
    let variables = on.flat_map(|it| program[it].variables.clone());
    (variables.chain(program.backlog(node)).chain([node])).collect()
}

/// A hook that takes the context, and then the `operands`.
pub fn with_context(access: &Access<'_>, node: SlotId, name: &str, operands: &[Code]) -> Code {
    let place = access.place(node);
    let arguments = |ctx| quote!(&mut #place, #ctx #(#operands),*);
    let call = call(access, node, name, arguments);
    match catch_up(access, node, &place) {
        Some(catch_up) => quote!(({ #catch_up #call })),
        None => call,
    }
}

/// A statement that gives the node at `place` its backlog of time.
pub fn catch_up(access: &Access<'_>, node: SlotId, place: &Code) -> Option<Code> {
    let backlog = access.place(access.backlog(node)?);
    let call = call(access, node, "elapse", |_| quote!(&mut #place, __backlog));
    Some(quote!(if let __Some(__backlog) = __bt::Backlog::take(&mut #backlog) { #call; }))
}

/// `arguments` is given the tree's context, or nothing for a node with an `on`.
fn call(access: &Access<'_>, node: SlotId, name: &str, arguments: impl Fn(Code) -> Code) -> Code {
    let name = ident(name);
    let on = access.node_of(node).on;
    let arguments = arguments(on.map_or(quote!(ctx,), |_| quote!()));
    let implementor = implementor(access, node);
    let Some(on) = on else {
        return quote!(#implementor::#name(#arguments));
    };
    expression::call(access, on, &[quote!(__bt::task_call::#name(#arguments))])
}

/// `elapse` or `describe`. It needs only the node's own slot, and cannot be called if the context is an `impl Trait`.
pub fn without_context(program: &Program<'_>, node: SlotId, name: &str, operands: &Code) -> Code {
    let name = ident(name);
    let implementor = implementor(program, node);
    let Some(on) = (program.node_of(node).on).map(|on| expression::name(program, on)) else {
        return quote!(#implementor::#name(#operands));
    };
    quote!(Self::#on(__bt::task_call::#name(#operands), __bt::None).__answer())
}

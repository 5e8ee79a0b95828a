//! Calls the hooks of users' nodes. Each call is within [`Access::with_slots`] of [`slots`].

use super::prelude::*;

/// A user's node as an implementor of its trait. If it is none, each use gives the same error.
pub fn implementor(program: &Program<'_>, slot: SlotId) -> Option<TokenStream> {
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
    let on = program.machine.node_of(node).on;
    let mut slots = on
        .map(|it| program[it].variables.clone())
        .unwrap_or_default();
    slots.extend(program.machine.backlog(node).into_iter().chain([node]));
    slots
}

/// A hook that takes the context, and then the `operands`.
pub fn with_context(
    access: &Access<'_>,
    node: SlotId,
    name: &str,
    operands: &[TokenStream],
) -> TokenStream {
    let place = access.place(node);
    let arguments = |ctx| quote!(&mut #place, #ctx #(#operands),*);
    let call = call(
        access,
        node,
        name,
        [arguments(quote!(ctx,)), arguments(quote!())],
    );
    catch_up(access, node, &place).map_or(call.clone(), |it| quote!(({ #it #call })))
}

/// A statement that gives the node at `place` its backlog of time.
pub fn catch_up(access: &Access<'_>, node: SlotId, place: &TokenStream) -> Option<TokenStream> {
    let backlog = access.place(access.program.machine.backlog(node)?);
    let call = call(
        access,
        node,
        "elapse",
        [(); 2].map(|()| quote!(&mut #place, __backlog)),
    );
    Some(quote!(if let __Some(__backlog) = __bt::Backlog::take(&mut #backlog) { #call; }))
}

/// The arguments are for a node with the tree's context, and for one with an `on`.
fn call(
    access: &Access<'_>,
    node: SlotId,
    name: &str,
    [plain, lent]: [TokenStream; 2],
) -> TokenStream {
    let name = ident(name);
    let implementor = implementor(access.program, node);
    if let Some(on) = access.program.machine.node_of(node).on {
        expression::call(access, on, &[quote!(__bt::task_call::#name(#lent))])
    } else {
        quote!(#implementor::#name(#plain))
    }
}

/// `elapse` or `describe`. It needs only the node's own slot, and cannot be called if the context is an `impl Trait`.
pub fn without_context(
    program: &Program<'_>,
    node: SlotId,
    name: &str,
    operands: &TokenStream,
) -> TokenStream {
    let name = ident(name);
    let implementor = implementor(program, node);
    if let Some(on) = (program.machine.node_of(node).on).map(|on| expression::name(program, on)) {
        quote!(Self::#on(__bt::task_call::#name(#operands), __bt::None).__answer())
    } else {
        quote!(#implementor::#name(#operands))
    }
}

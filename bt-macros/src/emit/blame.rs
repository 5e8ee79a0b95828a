//! Makes a type error in the user's code one error, on the user's tokens.
//!
//! rustc reports generated tokens at the whole invocation, and shows a missing trait once for each
//! span that needs it.

use std::ptr;

use super::prelude::*;

/// The spans of a type's first and last tokens.
pub fn ends(ty: &impl ToTokens) -> (Span, Span) {
    crate::tokens::ends(ty.to_token_stream())
}

/// Where an expression starts and where it ends.
pub fn at_ends(expr: &Expr) -> [Span; 2] {
    <[Span; 2]>::from(expr.ends()).map(located)
}

pub fn at_kind(program: &Program<'_>, id: NodeId) -> Span {
    located(program.tree[id].source.span)
}

/// Errors list the implementors of a trait, so the braces of an `impl` of one that they name are placed here too.
pub fn at_name(program: &Program<'_>) -> Span {
    located(program.header.name.span())
}

/// A type of the user's, for the places where rustc would ask for its lifetimes in ways that a tree cannot follow.
pub fn stored(program: &Program<'_>, ty: &Type) -> Code {
    let number = program.stored_types.get(&ptr::from_ref(ty));
    alias(program, ty, &format!("__Stored{}", number.unwrap_or(&0)))
}

/// An alias checks its type in a constant, which cannot depend on generic parameters.
fn alias(program: &Program<'_>, ty: &Type, name: &str) -> Code {
    if program.header.is_generic(ty) {
        return ty.to_token_stream();
    }
    Ident::new(name, located(ends(ty).0)).into_token_stream()
}

fn user_types<'t>(machine: &Machine<'t>) -> impl Iterator<Item = (usize, &'t Type)> {
    (machine.slots.iter().filter_map(|it| it.role.user_type())).enumerate()
}

pub fn number_types(machine: &Machine<'_>) -> HashMap<*const Type, usize> {
    let mut first_uses = HashMap::new();
    let numbered = user_types(machine).map(|(index, ty)| {
        let text = ty.to_token_stream().to_string();
        // Each `$crate` may be another.
        let key = (text.contains('$').then_some(index), text);
        (ptr::from_ref(ty), *first_uses.entry(key).or_insert(index))
    });
    numbered.collect()
}

/// A subtree's type is named all over the expansion, so that is done through an alias. If it is no tree or lacks
/// a derive, the alias has the one error, and rustc says nothing more about a type that failed to resolve.
pub fn subtree_type(program: &Program<'_>, id: NodeId) -> Option<Code> {
    let ty = &program.tree[id].kind.subtree()?.ty;
    if program.header.is_any_tree(ty) {
        return Some(quote!(<#ty as __bt::AnyTree>::__Itself));
    }
    Some(alias(program, ty, &format!("__Subtree{}", id.0)))
}

/// Those of subtrees, and those of stored types. If one of these borrows, its alias has the one error.
pub fn aliases(program: &Program<'_>) -> Code {
    let mut code = Code::new();
    let is_plain = |ty| !program.header.is_generic(ty);
    for (slot, ty) in program.subtrees().filter(|it| is_plain(it.1)) {
        let alias = subtree_type(program, program[slot].node);
        let (cfgs, markers): (Vec<_>, Vec<_>) = program.header.derived.iter().map(marker).unzip();
        let fits = has_right_mode(program, program[slot].node, ty);
        code.extend(quote!(type #alias = __bt::Checked<#ty, { #(#cfgs let () = <#ty as #markers>::DERIVED;)* #fits }>;));
    }
    let is_first = |index, ty| program.stored_types[&ptr::from_ref(ty)] == index && is_plain(ty);
    for (_, ty) in user_types(program.machine).filter(|it| is_first(it.0, it.1)) {
        let alias = stored(program, ty);
        let storable = quote_spanned!(ends(ty).0=> <_ as __bt::Storable>::ANSWER);
        code.extend(quote! {
            type #alias = __bt::Checked<__bt::Returned<fn(&'static ()) -> #ty>, {
                use __bt::LeftOut as _;
                let _ = [__bt::Lifetimes::<fn(&()) -> #ty>::ANSWER, #storable];
                true
            }>;
        });
    }
    code
}

/// A constant that only compiles if `ty` is a tree, which is async just if its node has an `io`.
pub fn has_right_mode(program: &Program<'_>, id: NodeId, ty: &impl ToTokens) -> Code {
    let port = program.slot(id, is!(Port));
    let wanted = port.map_or(quote!(WithoutIo), |_| quote!(WithIo));
    let open = quote_spanned!(ends(ty).0=> <);
    let mode = quote_spanned!(ends(ty).1=> >::Mode);
    quote!(<#open #ty as __bt::Memory #mode as __bt::futures::#wanted<#ty>>::FITS)
}

/// The traits that say what the tree derives.
pub fn derive_markers(program: &Program<'_>) -> Code {
    let (cfgs, markers): (Vec<_>, Vec<_>) = program.header.derived.iter().map(marker).unzip();
    let headers = markers.into_iter().map(|it| program.impl_for_tree(it));
    quote_spanned!(at_name(program)=> #(#cfgs #headers {})*)
}

fn marker(Derive { name, conditions }: &Derive) -> (Code, Code) {
    let name = format_ident!("Derives{name}");
    (quote!(#[cfg(all(#(#conditions),*))]), quote!(__bt::#name))
}

/// Code that fails the build unless the constants of decorators and subtrees are as expected: statements for the
/// tick, statements for the constant that declares the subtrees' aliases, and items.
///
/// Only the first can depend on generic parameters, but `cargo check` evaluates only the others.
pub fn assertions(program: &Program<'_>) -> [Code; 3] {
    let [mut in_tick, mut of_subtrees, mut items] = [(); 3].map(|()| Code::new());
    let cfgs = &program.header.cfgs;
    for it in &program.assertions {
        let subtree = types::subtree_as(program, it.slot, "Memory");
        let owner = subtree.clone().or(hook::implementor(program, it.slot));
        let constant = ident(it.constant);
        let not = (!it.expected).then(|| quote!(!));
        let message = it.message.replace('{', "{{").replace('}', "}}");
        let assert = quote_spanned!(it.span=> ::core::assert!(#not #owner::#constant, #message));
        if program.is_generic || program.context.is_open() {
            in_tick.extend(quote_spanned!(located(it.span)=> const { #assert };));
        } else if subtree.is_some() {
            of_subtrees.extend(quote!(#assert;));
        } else {
            items.extend(quote!(#cfgs const _: () = #assert;));
        }
    }
    [in_tick, of_subtrees, items]
}

/// Fails the build where an expression uses the binding of an enclosing arm, which is spelled like a
/// name further out. Both idents are as the user wrote them, so hygiene decides.
pub fn uses_of_bindings(program: &Program<'_>) -> Code {
    let cfgs = &program.header.cfgs;
    let parts = (program.expressions.iter()).flat_map(|it| it.form.parts());
    let checks = parts.flat_map(|it| &it.hidden).filter_map(|it| {
        borrow!(it => binding, message);
        let used = it.used.as_ref()?;
        let assert = quote_spanned!(used.span()=> ::core::assert!(#used, #message));
        Some(quote!(#cfgs const _: () = { let #used = true; let _ = #used; let #binding = false; let _ = #binding; #assert };))
    });
    checks.collect()
}

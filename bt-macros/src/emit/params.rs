//! The struct of a tree's parameters.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;

use super::{Program, blame, types};

/// Errors about a subtree's parameters quote this name.
pub fn name(program: &Program<'_>) -> Ident {
    let mut name = format!("ParametersOf{}", program.tree.header.name.unraw());
    while program.type_words.contains(&name) {
        name.push('_');
    }
    format_ident!("{name}")
}

pub fn item(program: &Program<'_>) -> TokenStream {
    let header = &program.tree.header;
    let params = &program.tree.params;
    let name = name(program);
    let derives = &header.memory_derives;
    let (generics, _, where_clause) = header.generics.split_for_impl();
    let fields = params.iter().map(|param| {
        let name = &param.name;
        let ty = blame::stored(program, &param.ty);
        quote_spanned!(name.span()=> pub #name: #ty,)
    });
    let marker = types::marker(program).unwrap_or_else(|| quote!(__bt::PhantomData<()>));
    quote! {
        #derives
        #[allow(missing_docs)]
        pub struct #name #generics #where_clause { #(#fields)* #[doc(hidden)] pub __marker: #marker }
    }
}

/// A tree with parameters cannot be made. This `new` cannot be called, and its error shows them.
/// With `for`, a bound that never holds is no error in itself.
pub fn refusal(program: &Program<'_>) -> Option<TokenStream> {
    let header = &program.tree.header;
    let params = &program.tree.params;
    let first = params.first()?.name.span();
    let last = blame::ends(&params.last()?.ty).1;
    let cfgs = &header.cfgs;
    let inherent = program.impl_for_tree(None);
    let krate = header.krate.clone().into_iter().map(|mut token| {
        token.set_span(token.span().located_at(first));
        token
    });
    let bound =
        quote_spanned!(proc_macro2::Span::call_site().located_at(last)=> ::BehaviorTree<()>);
    Some(quote_spanned! {blame::at_name(program)=>
        #cfgs
        #[allow(dead_code, deprecated, clippy::all, clippy::pedantic, clippy::nursery, clippy::restriction)]
        #inherent {
            #[doc(hidden)]
            pub fn new() -> Self where for<'__any> Self: #(#krate)* #bound { loop {} }
        }
    })
}

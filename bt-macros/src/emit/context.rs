//! The context's type. For an `impl Trait` that is a parameter of each function that takes it.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{GenericParam, Generics, Type, TypeParamBound, WherePredicate};

use crate::tree::Header;

/// As tokens it is the type, fit to follow a `&`.
pub struct Context {
    ty: TokenStream,
    /// The same for a function that declares no parameter for it.
    pub anonymous: TokenStream,
    /// For an `impl Trait`, the parameter with its bounds.
    pub parameter: Option<TokenStream>,
    /// What must hold of that parameter.
    predicates: Vec<TokenStream>,
}

impl Context {
    /// `taken` are the names that the user's types use.
    pub fn new(header: &Header, taken: &HashSet<String>) -> Self {
        let Some(bounds) = &header.context_bounds else {
            let ty = with_lifetime(&header.context_type);
            return Self {
                anonymous: ty.clone(),
                ty,
                parameter: None,
                predicates: Vec::new(),
            };
        };
        // Errors quote this name.
        let mut name = "Context".to_owned();
        while taken.contains(&name) {
            name.push('_');
        }
        let name = format_ident!("{name}");
        let krate = &header.krate;
        let takers = header.takers_of_context.iter();
        Self {
            ty: name.to_token_stream(),
            anonymous: quote!((impl #bounds)),
            parameter: Some(quote!(#name: #bounds)),
            predicates: takers
                .map(|it| quote!(#it: #krate::BehaviorTree<#name>))
                .collect(),
        }
    }

    pub fn is_open(&self) -> bool {
        self.parameter.is_some()
    }

    /// The `where` clause of a function that has the parameter.
    pub fn clause(&self) -> Option<TokenStream> {
        let predicates = &self.predicates;
        (!predicates.is_empty()).then(|| quote!(where #(#predicates),*))
    }

    pub fn added_to(&self, generics: &Generics) -> Generics {
        let mut generics = generics.clone();
        let parameter = self.parameter.iter().cloned();
        generics
            .params
            .extend(parameter.flat_map(syn::parse2::<GenericParam>));
        let predicates = self.predicates.iter().cloned();
        let predicates = predicates.flat_map(syn::parse2::<WherePredicate>);
        generics.make_where_clause().predicates.extend(predicates);
        generics
    }
}

impl ToTokens for Context {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.ty.to_tokens(tokens);
    }
}

/// Spells out the lifetime of a trait object, which would otherwise default one way behind a
/// reference and another in `Task<dyn Trait>`.
fn with_lifetime(ty: &Type) -> TokenStream {
    match ty {
        Type::Group(group) => with_lifetime(&group.elem),
        Type::Paren(paren) => with_lifetime(&paren.elem),
        Type::TraitObject(object) => {
            let is_lifetime = |bound: &TypeParamBound| matches!(bound, TypeParamBound::Lifetime(_));
            let lifetime = (!object.bounds.iter().any(is_lifetime)).then(|| quote!(+ 'static));
            quote!((#object #lifetime))
        }
        _ => ty.to_token_stream(),
    }
}

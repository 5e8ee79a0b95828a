//! The context's type. For an `impl Trait` that is a parameter of each function that takes it.

use syn::TypeParamBound;

use super::prelude::*;

/// As tokens it is the type, fit to follow a `&`.
#[derive(Default)]
pub struct Context {
    ty: TokenStream,
    /// The same for a function that declares no parameter for it.
    pub anonymous: TokenStream,
    /// For an `impl Trait`, the parameter with its bounds, and the `where` clause of a function that has it.
    pub parameter: Option<TokenStream>,
    pub clause: Option<TokenStream>,
    /// The same for an `impl`.
    pub bounds: Bounds,
}

impl Context {
    pub fn new(header: &Header, name: &Ident) -> Self {
        let Some(bounds) = &header.context_bounds else {
            return Self {
                ty: with_lifetime(&header.context_type),
                anonymous: with_lifetime(&header.context_type),
                ..Self::default()
            };
        };
        borrow!(header => krate, takers_of_context);
        let takers = takers_of_context.iter();
        let takers = takers
            .map(|it| quote!(#it: #krate::BehaviorTree<#name>))
            .collect::<Vec<_>>();
        Self {
            ty: quote!(#name),
            anonymous: quote!((impl #bounds)),
            parameter: Some(quote!(#name: #bounds)),
            clause: (!takers.is_empty()).then(|| quote!(where #(#takers),*)),
            bounds: (syn::parse2(quote!(#name: #bounds)).ok(), takers),
        }
    }

    pub fn is_open(&self) -> bool {
        self.parameter.is_some()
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

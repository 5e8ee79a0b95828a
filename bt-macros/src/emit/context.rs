//! The context's type. For an `impl Trait` that is a parameter of each function that takes it.

use syn::TypeParamBound;

use super::prelude::*;

/// As tokens it is the type, fit to follow a `&`.
#[derive(Default)]
pub struct Context {
    ty: Code,
    /// The same for a function that declares no parameter for it.
    pub anonymous: Code,
    /// For an `impl Trait`, the parameter with its bounds, and the `where` clause of a function that has it.
    pub parameter: Option<Code>,
    pub clause: Option<Code>,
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
        let takers = takers.map(|it| quote!(#it: #krate::BehaviorTree<#name>));
        let takers: Vec<_> = takers.collect();
        Self {
            ty: quote!(#name),
            anonymous: quote!((impl #bounds)),
            parameter: Some(quote!(#name: #bounds)),
            clause: (!takers.is_empty()).then(|| quote!(where #(#takers),*)),
            bounds: (syn::parse2(quote!(#name: #bounds)).ok(), takers),
        }
    }

    /// Those two, for a function that `needs` them.
    pub fn generics_if(&self, needs: bool) -> [Option<&Code>; 2] {
        [&self.parameter, &self.clause].map(|it| it.as_ref().filter(|_| needs))
    }

    pub fn is_open(&self) -> bool {
        self.parameter.is_some()
    }
}

impl ToTokens for Context {
    fn to_tokens(&self, tokens: &mut Code) {
        self.ty.to_tokens(tokens);
    }
}

/// Spells out the lifetime of a trait object, which would otherwise default one way behind a
/// reference and another in `Task<dyn Trait>`.
fn with_lifetime(ty: &Type) -> Code {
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

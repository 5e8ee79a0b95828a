//! `#[bt(labels = Name)]`: the enum of a tree's labels, and `is_in`.

use super::prelude::*;

/// Each labelled node, with its label and its variant.
fn variants(program: &Program<'_>) -> impl Iterator<Item = (NodeId, String, Ident)> {
    program.tree.ids().filter_map(|id| {
        let source = &program.tree[id].source;
        let label = source.label.as_ref()?;
        let variant = Ident::new(&source.label_in_camel_case()?, located(label.span()));
        Some((id, name_of(label), variant))
    })
}

pub fn item(program: &Program<'_>) -> Option<Code> {
    borrow!(program.header => cfgs, visibility, name);
    let tree = name_of(name);
    let doc = format!("The labelled nodes of `{tree}`, for its `is_in`.");
    let mut name = program.header.labels.clone()?;
    name.set_span(located(name.span()));
    let variants = variants(program).map(|(_, label, variant)| {
        let doc = format!("The node `{label}`.");
        quote!(#[doc = #doc] #variant,)
    });
    Some(quote! {
        #cfgs
        #[doc = #doc]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery, clippy::exhaustive_enums)]
        #[derive(
            ::core::fmt::Debug, ::core::clone::Clone, ::core::marker::Copy,
            ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::hash::Hash,
        )]
        #visibility enum #name { #(#variants)* }
    })
}

pub fn is_in(program: &Program<'_>) -> Option<Code> {
    let name = program.header.labels.as_ref()?;
    let arms = variants(program).map(|(id, _, variant)| {
        let leaf = states::leaf(program[id].thread);
        let last = number(program[id].end - 1);
        quote!(#name::#variant => match #leaf { #id..=#last => true, _ => false },)
    });
    Some(quote! {
        /// Whether the node with this label is running or being aborted.
        #[inline] #[must_use]
        pub fn is_in(&self, label: #name) -> __bt::bool { let run = &self.contents.run; match label { #(#arms)* } }
    })
}

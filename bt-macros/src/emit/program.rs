//! All that there is to print, and the names and headers that are made of it.

use std::ops::Deref;

use syn::GenericParam;

use super::context::Context;
use super::prelude::*;
use crate::tokens::collect_words;

pub struct Program<'a> {
    pub tree: &'a Tree,
    pub header: &'a Header,
    pub machine: &'a Machine<'a>,
    pub layout: &'a Layout,
    pub context: Context,
    /// The tree's generic arguments, such as `<T, N>`.
    pub arguments: Code,
    /// A number for the type of each variable, parameter and node of the user's, the same for those written alike.
    pub stored_types: HashMap<*const Type, usize>,
    /// The identifiers in the header and in the stored types, which generated items must not shadow.
    pub type_words: HashSet<String>,
    pub is_saved: bool,
    pub is_generic: bool,
}

impl<'a> Program<'a> {
    pub fn new(tree: &'a Tree, machine: &'a Machine<'a>, layout: &'a Layout) -> Self {
        let header = &tree.header;
        borrow!(header => name, context_type, generics);
        let clause = &generics.where_clause;
        let dt = header.dt.as_ref().map(|it| &it.1);
        let io = header.io.as_ref().map(|it| &it.ty);
        let stored = machine.slots.iter().filter_map(|it| it.role.written_type());
        let types = quote!(#name #context_type #io #dt #generics #clause #(#stored)*);
        let mut type_words = HashSet::new();
        collect_words(types, &mut type_words);
        Self {
            tree,
            header,
            machine,
            layout,
            context: Context::new(header, &unused_name("Context", &type_words)),
            arguments: generics.split_for_impl().1.to_token_stream(),
            stored_types: blame::number_types(machine),
            type_words,
            is_saved: header.serde.is_some(),
            is_generic: !generics.params.is_empty(),
        }
    }

    /// A name that is unique in the tree, such as `timer_7`, or `patrol_timer_7` under a label.
    pub fn name(&self, id: NodeId, what: &str) -> Ident {
        match &self.tree[id].source.label {
            Some(label) => format_ident!("{}_{what}_{}", name_of(label), id.0),
            None => format_ident!("{what}_{}", id.0),
        }
    }

    /// The same for a function of the tree, which must not collide with the user's.
    pub fn function_name(&self, id: NodeId, what: &str) -> Ident {
        format_ident!("__{}", self.name(id, what))
    }

    /// A value that is a constant, or that reads run memory alone.
    pub fn constant(&self, constant: &Value) -> Code {
        value::print(&Access::shared(self, quote!(false)), constant)
    }

    /// What follows `struct` or `enum`, for a type that has the tree's generic parameters.
    pub fn declare(&self, name: &Ident) -> Code {
        let (generics, _, where_clause) = self.header.generics.split_for_impl();
        quote!(#name #generics #where_clause)
    }

    /// `impl Trait for Type` up to the braces, or an inherent `impl` if the trait is empty. The type has the tree's
    /// generic parameters, and the `impl` may have one more, and more bounds.
    pub fn impl_with(&self, of: Code, name: &Ident, more: &Bounds) -> Code {
        let mut generics = self.header.generics.clone();
        generics.params.extend(more.0.clone());
        let (generics, _, where_clause) = generics.split_for_impl();
        let given = where_clause.iter().flat_map(|it| &it.predicates);
        let bounds = &more.1;
        let clause = if_any(quote!(#(#given,)* #(#bounds,)*)).into_iter();
        let of = if_any(of).into_iter();
        borrow!(self => arguments);
        quote_spanned!(blame::at_name(self)=> impl #generics #(#of for)* #name #arguments #(where #clause)*)
    }

    pub fn impl_for(&self, of: Code, name: &Ident) -> Code {
        self.impl_with(of, name, &Bounds::default())
    }

    pub fn impl_for_tree(&self, of: Code) -> Code {
        self.impl_for(of, &self.header.name)
    }

    /// The same for a trait of the run time whose argument is the context.
    pub fn impl_for_context(&self, of: &str) -> Code {
        borrow!(self => context);
        let of = runtime(of);
        let of = quote_spanned!(blame::at_name(self)=> #of<#context>);
        self.impl_with(of, &self.header.name, &context.bounds)
    }
}

/// A generic parameter, and what must hold.
pub type Bounds = (Option<GenericParam>, Vec<Code>);

/// For a name that errors quote, and that none of these may have.
pub fn unused_name(name: &str, taken: &HashSet<String>) -> Ident {
    if taken.contains(name) {
        return unused_name(&format!("{name}_"), taken);
    }
    ident(name)
}

impl<'a> Deref for Program<'a> {
    type Target = Machine<'a>;

    fn deref(&self) -> &Machine<'a> {
        self.machine
    }
}

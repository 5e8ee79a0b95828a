//! The tree's private functions, each generated when it is first called, and what they are passed.

use std::collections::HashSet;
use std::iter;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Type;

use super::Generator;
use crate::layout::{self, RegionId, Role};
use crate::tree::{Job, Kind, NodeId, Service, Variable};

/// The most nodes in a branch whose abort is left to the optimizer to inline.
const SMALL_ABORT: usize = 16;

/// The same on bare metal.
const TINY_ABORT: usize = 3;

#[derive(Default)]
pub struct Functions {
    names: HashSet<String>,
    /// Those that hold the user's code.
    pub expressions: Vec<TokenStream>,
    /// Those that tick and abort.
    pub steps: Vec<TokenStream>,
    /// Constants that fail the build.
    pub checks: Vec<TokenStream>,
}

/// The variable that refers to a parameter of the tree.
pub fn param_name(index: usize) -> Ident {
    format_ident!("param_{index}")
}

/// Attributes that leave inlining to the optimizer, except where flash is scarce.
pub fn shared_on_bare_metal() -> TokenStream {
    quote! {
        #[cfg_attr(target_os = "none", inline(never))]
        #[cfg_attr(not(target_os = "none"), inline)]
    }
}

/// A function that steps a part of the tree.
pub struct StepFunction<'t> {
    pub name: Ident,
    /// The top of that part.
    pub node: NodeId,
    pub region: Option<RegionId>,
    /// What it needs besides the variables in scope at `node`.
    pub values: Vec<(Ident, &'t Type)>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Tick,
    /// A tick of some of the node's children.
    Page,
    Abort,
    AbortPage,
}

impl<'a> Generator<'a> {
    /// Whether this is the first call with that name.
    pub(super) fn is_new(&self, name: &Ident) -> bool {
        self.functions.borrow_mut().names.insert(name.to_string())
    }

    pub(super) fn function_name(&self, id: NodeId, what: &str) -> Ident {
        format_ident!("__{}", layout::name(self.tree, id, what))
    }

    pub(super) fn add_function(&self, function: TokenStream) {
        self.functions.borrow_mut().steps.push(function);
    }

    /// A call of `function` on `state`. `body` is only asked for once.
    pub(super) fn call_step(
        &self,
        function: StepFunction<'a>,
        state: &TokenStream,
        body: impl FnOnce() -> TokenStream,
    ) -> TokenStream {
        let StepFunction {
            name,
            node,
            region,
            mut values,
            purpose,
        } = function;
        values.extend(
            self.variables(node)
                .into_iter()
                .map(|(name, variable)| (name, &variable.ty)),
        );
        values.extend(self.kept_composites_in(node, region));
        let (names, types): (Vec<_>, Vec<_>) = values.into_iter().unzip();
        let (parameters, more, answer) = match purpose {
            Purpose::Tick => (quote!(), quote!(), quote!(__bt::Status)),
            Purpose::Page => (
                quote!(fresh: __bt::bool, first: __bt::usize,),
                quote!(fresh, index,),
                quote!(__bt::Status),
            ),
            Purpose::Abort | Purpose::AbortPage => (
                quote!(again: __bt::bool,),
                quote!(again,),
                quote!(__bt::Abort),
            ),
        };
        if self.is_new(&name) {
            let (context, arguments, body) = (&self.context, &self.arguments, body());
            let region = region.map(|region| self.region_type(region)).into_iter();
            let inline = self.inlining(node, purpose);
            self.add_function(quote! {
                #inline
                fn #name(
                    #(state: &mut #region,)*
                    kept: &mut __Kept #arguments,
                    ctx: &mut #context,
                    dt: __bt::Duration,
                    elapsed: __bt::Elapsed,
                    #parameters
                    probe: &mut impl __bt::Probe,
                    #(#names: &mut #types,)*
                ) -> #answer {
                    #body
                }
            });
        }
        let state = region.map(|_| state).into_iter();
        quote!(Self::#name(#(#state,)* kept, ctx, dt, elapsed, #more probe, #(#names,)*))
    }

    fn inlining(&self, node: NodeId, purpose: Purpose) -> TokenStream {
        let nodes = self.layout[node].end - node.0;
        match purpose {
            // The choice is left to the public method, or the parent, that this is the body of.
            Purpose::Tick if node == NodeId::ROOT => quote!(#[inline(always)]),
            // These were cut off to keep the optimizer's work linear.
            Purpose::Tick | Purpose::Page | Purpose::AbortPage => quote!(#[inline(never)]),
            // Aborts are rare and have several callers, so only small ones are worth copying, and
            // where flash is scarce only the smallest.
            Purpose::Abort if nodes > SMALL_ABORT => quote!(#[cold] #[inline]),
            Purpose::Abort if nodes > TINY_ABORT => shared_on_bare_metal(),
            Purpose::Abort => quote!(#[inline]),
        }
    }

    /// The variables that a node's expressions see, outermost first, each with the generated
    /// variable that refers to it.
    pub(super) fn variables(&self, id: NodeId) -> Vec<(Ident, &'a Variable)> {
        let tree = self.tree;
        let mut variables: Vec<_> = (self.ancestors(id))
            .filter_map(|above| Some((above, tree[above].kind.variable()?)))
            .map(|(above, variable)| (self.field(above, Role::Value), variable))
            .collect();
        let params = tree.params.iter().enumerate().rev();
        variables.extend(params.map(|(index, param)| (param_name(index), param)));
        variables.reverse();
        variables
    }

    /// The services whose `search_start` comes before each entry of a composite, outermost first.
    pub(super) fn searching_services(&self, composite: NodeId) -> Vec<NodeId> {
        let kind = |id: &NodeId| &self.tree[*id].kind;
        let wrappers = self
            .ancestors(composite)
            .take_while(|id| !kind(id).is_composite());
        let is_service = |id: &NodeId| {
            matches!(
                kind(id),
                Kind::Service(Service {
                    job: Job::User(_),
                    ..
                })
            )
        };
        let mut services: Vec<_> = wrappers.filter(is_service).collect();
        services.reverse();
        services
    }

    /// The variable that refers to a user's node, and its type.
    pub(super) fn user_value(&self, id: NodeId) -> Option<(Ident, &'a Type)> {
        Some((
            self.field(id, Role::Value),
            &self.tree[id].kind.user_node()?.ty,
        ))
    }

    /// Those in the branch at `node`, and in its siblings if they share a region.
    fn kept_composites_in(
        &self,
        node: NodeId,
        region: Option<RegionId>,
    ) -> impl Iterator<Item = (Ident, &'a Type)> {
        let roots = region.map_or(&[][..], |region| &self.layout[region].roots);
        let last = roots
            .last()
            .filter(|_| roots.first() == Some(&node))
            .unwrap_or(&node);
        let branch = node.0..self.layout[*last].end;
        let inside = self
            .kept_composites
            .iter()
            .filter(move |id| branch.contains(&id.0));
        inside.filter_map(|&id| self.user_value(id))
    }

    fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(self.tree[id].parent, |&above| self.tree[above].parent)
    }
}

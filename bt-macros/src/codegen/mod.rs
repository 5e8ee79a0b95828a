//! Turns a typed tree and its layout into Rust.
//!
//! A tick of a region is one [flow](flow::Flow) of forward jumps. It starts with a dispatch on the
//! region's variant, which jumps straight to the node that is suspended, and goes on through the
//! nodes' code in source order. An abort is an expression, in which a parent's contains its
//! children's. Both find these in scope:
//!
//! | Name | What it is |
//! |---|---|
//! | `state` | the region that holds the node's places; `Idle` unless the node is running |
//! | `kept` | the kept memory |
//! | `ctx`, `dt`, `probe` | the context, the whole tick's time, and who is told what happens |
//! | `elapsed` | the time that the node's timers have not yet seen |
//! | `fresh` | when ticking: whether the node is being entered |
//! | `status` | when ticking: the result of the node that has just finished |
//! | `again` | when aborting: whether the node was already stepped in this tick |
//!
//! A node that finishes leaves `state` idle. Each expression of the user's is expanded exactly once,
//! in a function of its own, so it is checked once and sees none of these names.

mod abort;
mod blame;
mod children;
mod dispatch;
mod expression;
mod flow;
mod functions;
mod inspect;
mod item;
mod kept;
mod kept_timers;
mod ladder;
mod memory;
mod nodes;
mod quantity;
mod region;
mod save;
mod steady;
mod tick;
mod types;

use std::cell::RefCell;

use proc_macro2::{Ident, Literal, TokenStream};

use crate::layout::{Layout, Role};
use crate::tree::{NodeId, Tree};

/// The struct and everything that is implemented for it.
pub fn expand(tree: &mut Tree) -> TokenStream {
    let aliases = blame::check_subtrees(tree);
    Generator::new(tree, &Layout::of(tree)).items(&aliases)
}

struct Generator<'a> {
    tree: &'a Tree,
    layout: &'a Layout<'a>,
    /// The context's type, fit to follow a `&`.
    context: TokenStream,
    /// The tree's generic arguments, such as `<T, N>`.
    arguments: TokenStream,
    /// The `Composite(.., keep)` nodes.
    kept_composites: Vec<NodeId>,
    functions: RefCell<functions::Functions>,
}

impl<'a> Generator<'a> {
    fn new(tree: &'a Tree, layout: &'a Layout<'a>) -> Self {
        Self {
            tree,
            layout,
            context: types::context(&tree.header.context_type),
            arguments: quote::ToTokens::to_token_stream(&tree.header.generics.split_for_impl().1),
            kept_composites: tree
                .ids()
                .filter(|&id| kept::is_composite(tree, id))
                .collect(),
            functions: RefCell::default(),
        }
    }

    /// The variable that refers to a field of a node's run memory.
    fn field(&self, id: NodeId, role: Role) -> Ident {
        role.name(self.tree, id)
    }

    /// The same, if the layout gave the node that field.
    fn optional_field(&self, id: NodeId, role: Role) -> Option<Ident> {
        self.layout[id].has(role).then(|| self.field(id, role))
    }

    fn only_child(&self, id: NodeId) -> NodeId {
        self.tree[id].children[0]
    }
}

/// A literal that takes whatever integer type is expected.
fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

impl quote::ToTokens for NodeId {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        number(self.0).to_tokens(tokens);
    }
}

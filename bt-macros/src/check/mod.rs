//! Gives a syntax tree its meaning: a typed tree, errors and lints.

pub mod arguments;
mod arity;
mod attributes;
mod constructor;
mod cycles;
mod duration;
mod expression;
mod finally;
mod futures;
mod gates;
mod generics;
mod header;
mod keys;
mod labels;
mod lints;
mod literal;
mod loops;
mod node;
mod number;
mod place;
mod reader;
mod scope;
mod service;
mod sort;
pub mod spec;
mod stored;
mod subtree;
pub mod suggest;
mod tags;
mod units;
mod variable;
mod writes;

use proc_macro2::TokenStream;

use crate::diagnostics::Diagnostics;
use crate::parse::syntax;
use crate::tree::Tree;
use scope::Scope;

/// Checks the trees of one invocation.
pub fn trees(
    declarations: Vec<(Option<syntax::Tree>, Diagnostics)>,
) -> Vec<(Option<Tree>, Diagnostics)> {
    let mut trees: Vec<_> = declarations
        .into_iter()
        .map(|(syntax, mut diagnostics)| {
            (
                syntax.map(|syntax| tree(&syntax, &mut diagnostics)),
                diagnostics,
            )
        })
        .collect();
    cycles::break_cycles(&mut trees);
    generics::bound_arguments(&mut trees);
    trees
}

/// The path of `bt_core` and the `#[cfg(..)]` attributes, for a tree that will be checked later.
pub fn crate_and_cfgs(syntax: &syntax::Tree) -> (TokenStream, TokenStream) {
    let attributes = attributes::of_tree(&syntax.attributes, &mut Diagnostics::default());
    (attributes.krate, attributes.cfgs)
}

/// Always gives a tree, so that the type exists whatever is wrong with it.
fn tree(syntax: &syntax::Tree, diagnostics: &mut Diagnostics) -> Tree {
    let attributes = attributes::of_tree(&syntax.attributes, diagnostics);
    let allowed = attributes.allowed.clone();
    let mut scope = Scope::default();
    let header = header::header(syntax, attributes, &mut scope, diagnostics);
    let params = header::params(&syntax.params, &mut scope, diagnostics);
    let nodes = node::nodes(syntax, scope, diagnostics);
    let mut tree = Tree {
        header,
        params,
        nodes,
    };
    lints::check(&tree, diagnostics);
    generics::bound_trees(&mut tree, diagnostics);
    labels::check(&mut tree, diagnostics);
    tags::check(&mut tree, diagnostics);
    futures::refuse_paused_cancels(&tree, diagnostics);
    futures::refuse_saving(&mut tree, diagnostics);
    diagnostics.silence(&allowed);
    tree
}

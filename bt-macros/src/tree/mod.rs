//! The typed tree: what `check` proves and what `lower` relies on.
//!
//! A tree here is always well formed. Where the source was not, `check` has reported it and put a
//! stand-in in its place, so the type is still emitted and editors keep working.

mod kind;
mod statuses;
mod value;

use std::collections::HashSet;
use std::iter;
use std::ops::Index;

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{GenericParam, Generics, Type, Visibility};

use crate::tokens::{self, Peek};

pub use crate::kinds::Kind;
pub use kind::*;
pub use statuses::Statuses;
pub use value::*;

/// One `struct` of an invocation.
pub struct Tree {
    pub header: Header,
    /// The `param` lines.
    pub params: Vec<Variable>,
    /// Every node in source order, so the root is first and a branch is a contiguous run.
    pub nodes: Vec<Node>,
}

/// Everything before the body.
#[allow(clippy::struct_excessive_bools, reason = "they are independent")]
pub struct Header {
    /// The struct's attributes, without `#[bt(..)]`.
    pub attributes: TokenStream,
    /// The `#[cfg(..)]` attributes among them, which go on all that is generated.
    pub cfgs: TokenStream,
    /// The lint levels among them, which the tree's expressions get too.
    pub lint_levels: TokenStream,
    /// The standard derives among them, which the types of the struct's fields need too.
    pub memory_derives: TokenStream,
    /// The same one by one.
    pub derived: Vec<Derive>,
    pub visibility: Visibility,
    pub keyword: Span,
    /// The braces around the body.
    pub body: Span,
    pub name: Ident,
    /// With the `where` clause.
    pub generics: Generics,
    /// `None` if it is called `_`.
    pub context: Option<Ident>,
    /// The type behind the `&mut`.
    pub context_type: Type,
    /// If that is an `impl Trait`, its bounds.
    pub context_bounds: Option<TokenStream>,
    /// The second input of an `async struct`.
    pub io: Option<Io>,
    /// The type parameters that are trees, and their associated types that are.
    pub tree_parameters: Vec<Type>,
    /// Those that must take any context of those bounds, which `generics` cannot say.
    pub takers_of_context: Vec<Type>,
    /// Whether its tests read only what it can change.
    pub is_pure: bool,
    /// Whether its code is for rust-analyzer, and not for rustc.
    pub is_for_editor: bool,
    /// Whether its own nodes advance its cooldowns' `lock`s, and those of its subtrees.
    pub advances_locks: bool,
    /// Whether a `Scope` of its own may drop an event that a subtree holds.
    pub may_lose_events: bool,
    /// The name of the enum of labels.
    pub labels: Option<Ident>,
    /// The name and the type, as written.
    pub dt: Option<(Ident, Type)>,
    /// The path of `bt_core`.
    pub krate: TokenStream,
    /// Where `#[bt(serde)]` was asked for.
    pub serde: Option<Span>,
    /// The `#[cfg(..)]` under which it applies, if it was inside `cfg_attr`.
    pub serde_cfg: TokenStream,
}

impl Header {
    /// The type parameter that this type is, if it is one.
    pub fn type_parameter(&self, ty: &Type) -> Option<&Ident> {
        let written = tokens::ungrouped(&tokens::list(ty.to_token_stream()));
        let [TokenTree::Ident(name)] = &written[..] else {
            return None;
        };
        let mut params = self.generics.type_params().map(|param| &param.ident);
        params.find(|param| *param == name)
    }

    /// Whether it is one of [`Self::tree_parameters`].
    pub fn is_any_tree(&self, ty: &Type) -> bool {
        self.tree_parameters.iter().any(|it| is_same_type(it, ty))
    }

    /// Whether the type may depend on the tree's generic parameters.
    pub fn is_generic(&self, ty: &Type) -> bool {
        self.names_parameter(ty)
            || !self.generics.params.is_empty() && tokens::has_macro(ty.to_token_stream())
    }

    /// Whether one of those is written in it.
    pub fn names_parameter(&self, ty: &Type) -> bool {
        if self.generics.params.is_empty() {
            return false;
        }
        let mut words = HashSet::new();
        tokens::collect_words(ty.to_token_stream(), &mut words);
        let mut names = self.generics.params.iter().map(|param| match param {
            GenericParam::Type(it) => &it.ident,
            GenericParam::Const(it) => &it.ident,
            GenericParam::Lifetime(it) => &it.lifetime.ident,
        });
        names.any(|it| words.contains(&tokens::name_of(it)))
    }

    /// Whether the tokens name an associated type of a type parameter, as `T::Name`.
    pub fn has_projection(&self, ty: TokenStream) -> bool {
        let written = tokens::list(ty);
        written.iter().enumerate().any(|(at, token)| match token {
            TokenTree::Group(group) => self.has_projection(group.stream()),
            TokenTree::Ident(name) => {
                written.is(at + 1, "::") && self.generics.type_params().any(|it| it.ident == *name)
            }
            _ => false,
        })
    }
}

/// Whether they are written alike.
pub fn is_same_type(one: &Type, other: &Type) -> bool {
    let text = |ty: &Type| {
        tokens::stream(&tokens::ungrouped(&tokens::list(ty.to_token_stream()))).to_string()
    };
    text(one) == text(other)
}

pub struct Io {
    /// `None` if it is called `_`.
    pub name: Option<Ident>,
    /// The type behind the `&mut`.
    pub ty: Type,
}

/// A standard derive of a tree.
pub struct Derive {
    pub name: &'static str,
    /// Those of the `cfg_attr`s around it.
    pub conditions: Vec<TokenStream>,
}

/// A position in [`Tree::nodes`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub usize);

impl NodeId {
    pub const ROOT: Self = Self(0);
}

pub struct Node {
    pub kind: Kind,
    pub parent: Option<NodeId>,
    /// None for a leaf, one for a wrapper, at least one for a composite.
    pub children: Vec<NodeId>,
    pub source: Source,
}

/// How a node was written, for generated names and the debugging views.
pub struct Source {
    /// The kind's name, such as `Interrupter`.
    pub kind: &'static str,
    /// The span of that name.
    pub span: Span,
    pub label: Option<Ident>,
    /// The name of the macro call that wrote the label, or nothing.
    pub label_owner: String,
    /// The doc comment's lines, each without its leading space.
    pub doc: String,
    /// The score, weight or pattern before `=>` on one line, or nothing.
    pub key: String,
    /// What is between the parentheses on one line, or nothing.
    pub arguments: String,
}

impl Source {
    /// Its label as users see it, which is unique in the tree.
    pub fn full_label(&self) -> Option<String> {
        Some(tokens::qualified(&self.label_owner, self.label.as_ref()?))
    }

    /// Its label as the name of a variant, unless a macro wrote it: `back_away` is `BackAway`.
    pub fn label_in_camel_case(&self) -> Option<String> {
        let label = self.full_label().filter(|_| self.label_owner.is_empty())?;
        let words = label.split('_').flat_map(|word| {
            let mut letters = word.chars();
            let first = letters.next().map(|it| it.to_ascii_uppercase());
            first.into_iter().chain(letters)
        });
        Some(words.collect())
    }
}

impl Tree {
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }

    /// Nearest first.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        iter::successors(self[id].parent, |&above| self[above].parent)
    }

    /// Whether it is the second child of a `Finally`.
    pub fn is_clean_up(&self, id: NodeId) -> bool {
        let parent = self[id].parent.map(|parent| &self[parent]);
        parent.is_some_and(|it| matches!(it.kind, Kind::CleanUp(_)) && it.children[0] != id)
    }

    /// Whether a `Pause` of this tree is above it.
    pub fn can_be_paused(&self, id: NodeId) -> bool {
        (self.ancestors(id)).any(|above| self[above].kind.traits().holds)
    }

    /// The `Scope` that holds the node's kept memory, if one does.
    pub fn scope_of(&self, id: NodeId) -> Option<NodeId> {
        (self.ancestors(id)).find(|&above| matches!(self[above].kind, Kind::Scope))
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

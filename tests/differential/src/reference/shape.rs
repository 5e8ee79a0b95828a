//! A tree with its nodes numbered, so that one can go up as well as down.

use super::{Index, ROOT};
use crate::tree::{Kind, Node};

pub struct Shape<'t> {
    places: Vec<Place<'t>>,
}

struct Place<'t> {
    node: &'t Node,
    parent: Option<Index>,
    children: Vec<Index>,
}

impl<'t> Shape<'t> {
    pub fn new(root: &'t Node) -> Self {
        let mut shape = Self { places: Vec::new() };
        shape.add(root, None);
        shape
    }

    fn add(&mut self, node: &'t Node, parent: Option<Index>) -> Index {
        let index = self.places.len();
        self.places.push(Place {
            node,
            parent,
            children: Vec::new(),
        });
        self.places[index].children = node
            .children
            .iter()
            .map(|child| self.add(child, Some(index)))
            .collect();
        index
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn node(&self, node: Index) -> &'t Node {
        self.places[node].node
    }

    pub fn kind(&self, node: Index) -> &'t Kind {
        &self.node(node).kind
    }

    pub fn children(&self, node: Index) -> &[Index] {
        &self.places[node].children
    }

    pub fn child(&self, wrapper: Index) -> Index {
        self.children(wrapper)[0]
    }

    /// Nearest first.
    pub fn ancestors(&self, node: Index) -> impl Iterator<Item = Index> {
        std::iter::successors(self.places[node].parent, |&above| self.places[above].parent)
    }

    pub fn descendants(&self, node: Index) -> impl Iterator<Item = Index> {
        (node + 1..self.len())
            .take_while(move |&below| self.ancestors(below).any(|above| above == node))
    }

    pub fn is_in_subtree(&self, node: Index) -> bool {
        self.ancestors(node)
            .any(|above| matches!(self.kind(above), Kind::Subtree { .. }))
    }

    /// Whether the node is the second child of a `Finally`.
    pub fn is_clean_up(&self, node: Index) -> bool {
        self.places[node].parent.is_some_and(|parent| {
            matches!(self.kind(parent), Kind::FinallyBranch(_)) && self.child(parent) != node
        })
    }

    /// Whether the tree or subtree that the node is written in says `#[bt(pure)]`.
    pub fn is_pure(&self, node: Index) -> bool {
        let subtree =
            (self.ancestors(node)).find(|&it| matches!(self.kind(it), Kind::Subtree { .. }));
        self.node(subtree.map_or(ROOT, |it| self.child(it)))
            .is_pure()
    }

    /// The nodes whose kept memory is made with this one's, in source order: those written in the
    /// same tree, subtree or `Scope`.
    pub fn same_scope(&self, node: Index) -> impl Iterator<Item = Index> {
        let owner = |node| {
            self.ancestors(node)
                .find(|&above| matches!(self.kind(above), Kind::Subtree { .. } | Kind::Scope))
        };
        (0..self.len()).filter(move |&other| owner(other) == owner(node))
    }

    /// The gates from this node to the end of its chain. Empty if it is no gate.
    pub fn chain(&self, node: Index) -> Vec<Index> {
        let next = |&gate: &Index| self.kind(gate).continues_chain().then(|| self.child(gate));
        std::iter::successors(Some(node), next)
            .take_while(|&gate| matches!(self.kind(gate), Kind::Gate(..)))
            .collect()
    }
}

//! Finds the way round a tree's [`Shape`].

use core::fmt;
use core::iter;
use core::ops::Range;

use serde::de::Error;

use super::format2::NameKind;
use super::shape::{Branch, Node, Rule, Run, Shape, Use, Watcher};
use super::slot::{Piece, Pieces};
use super::text::Text;

/// A node of one use of a tree.
#[derive(Clone, Copy)]
pub struct Site {
    pub(super) shape: &'static Shape,
    /// The number of that tree's root.
    base: u32,
    pub id: u16,
}

impl Site {
    pub(super) fn root(shape: &'static Shape) -> Self {
        Self {
            shape,
            base: 0,
            id: 0,
        }
    }

    /// Another node of the same tree.
    #[inline]
    pub(super) fn at(self, id: u16) -> Self {
        Self { id, ..self }
    }

    /// The root of the tree that this node runs, if it is a `Subtree`.
    #[inline]
    pub(super) fn subtree(self) -> Option<Self> {
        let uses = self.shape.tables.subtrees;
        let found = uses.get(uses.binary_search_by_key(&self.id, |it| it.id).ok()?)?;
        Some(Self {
            shape: found.shape,
            base: self.number().saturating_add(1),
            id: 0,
        })
    }

    /// The same for a node that is one.
    #[inline]
    pub(super) fn inside(self) -> Self {
        self.subtree().unwrap_or(self)
    }

    /// Its position in source order, where a subtree's nodes follow their `Subtree` node.
    #[inline]
    pub(super) fn number(self) -> u32 {
        let uses = self.shape.tables.subtrees;
        let earlier = uses.partition_point(|it| it.id < self.id).checked_sub(1);
        let in_subtrees = earlier.and_then(|it| uses.get(it)).map_or(0, |it| it.total);
        self.base
            .saturating_add(self.id.into())
            .saturating_add(in_subtrees)
    }

    /// The numbers of this node and of those below it.
    #[inline]
    pub(super) fn branch(self) -> Range<u32> {
        self.number()..self.at(self.node().end).number()
    }

    /// The node of this tree that has the number, or the `Subtree` node below which it is.
    #[inline]
    pub(super) fn locate(self, number: u32) -> Option<Self> {
        let offset = number.checked_sub(self.base)?;
        let uses = self.shape.tables.subtrees;
        let passed = uses.partition_point(|it| it.total.saturating_add(it.id.into()) < offset);
        let earlier = passed.checked_sub(1).and_then(|it| uses.get(it));
        let id = offset.checked_sub(earlier.map_or(0, |it| it.total))?;
        let id = uses.get(passed).map_or(id, |next| id.min(next.id.into()));
        let id = u16::try_from(id).ok()?;
        (id < self.at(0).node().end).then(|| self.at(id))
    }

    /// The `Subtree` node of this tree below which the number is, and the root that it runs.
    #[inline]
    pub(super) fn holder_of(self, number: u32) -> Option<(Self, Self)> {
        let offset = number.checked_sub(self.base)?;
        let uses = self.shape.tables.subtrees;
        let last = |it: &Use| it.total.saturating_add(it.id.into());
        let found = uses.get(uses.partition_point(|it| last(it) < offset))?;
        let holder = last(found).saturating_sub(found.shape.size);
        let root = Self {
            shape: found.shape,
            base: self.base.saturating_add(holder).saturating_add(1),
            id: 0,
        };
        (holder < offset).then_some((self.at(found.id), root))
    }

    /// The node with this number, in this tree or in a subtree.
    pub(super) fn find(self, number: u32) -> Option<Self> {
        let mut tree = self;
        while let Some((_, root)) = tree.holder_of(number) {
            tree = root;
        }
        tree.locate(number)
    }

    /// The child that has this number, or has it below.
    #[inline]
    pub(super) fn child_toward(self, number: u32) -> Option<Self> {
        let mut site = self
            .locate(number)
            .filter(|it| it.id != self.id && self.contains(it.id))?;
        while site.node().parent > self.id {
            site = self.at(site.node().parent);
        }
        Some(site)
    }

    pub(super) fn position_of(self, child: Self) -> u32 {
        self.children()
            .take_while(|it| it.id < child.id)
            .fold(0, |n, _| n + 1)
    }

    /// The `Subtree` nodes of this tree.
    pub(super) fn holders(self) -> impl Iterator<Item = Self> {
        self.shape
            .tables
            .subtrees
            .iter()
            .map(move |it| self.at(it.id))
    }

    #[inline]
    pub(super) fn node(self) -> &'static Node {
        const MISSING: &Node = &Node::new(
            [""; 2],
            [0; 3],
            Rule::Leaf,
            Run {
                thread: None,
                reasons: 0..0,
                closes_early: false,
            },
            Text::new([0; 6], [false; 4]),
            None,
        );
        self.shape
            .tables
            .nodes
            .get(self.id as usize)
            .unwrap_or(MISSING)
    }

    #[inline]
    pub(super) fn name(self, kind: NameKind) -> Option<&'static str> {
        let all = self.shape.tables.names;
        let later = all.get(all.partition_point(|it| it.node < self.id)..)?;
        let mut own = later.iter().take_while(|it| it.node == self.id);
        own.find(|it| it.kind == kind).map(|it| it.text)
    }

    /// Whether the node with this id is this one or below it.
    #[inline]
    pub(super) fn contains(self, id: u16) -> bool {
        (self.id..self.node().end).contains(&id)
    }

    #[inline]
    pub(super) fn begins_thread(self) -> bool {
        self.node().run.thread == Some(self.id)
    }

    #[inline]
    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        let end = self.node().end;
        let within = move |id: u16| (id < end).then(|| self.at(id));
        iter::successors(within(self.id + 1), move |child| within(child.node().end))
    }

    /// Those from this node on that are in the heads of the node `head`, up to the end of that.
    fn branches_in(self, head: Self) -> impl Iterator<Item = &'static Branch> {
        let all = self.shape.tables.branches;
        let later = all.iter().skip(all.partition_point(|it| it.top < self.id));
        let inside = later.take_while(move |it| it.top < head.node().end);
        inside.filter(move |it| it.owner <= head.id)
    }

    /// Those in the heads of this selector.
    pub(super) fn branches(self) -> impl Iterator<Item = &'static Branch> {
        self.at(self.id + 1).branches_in(self)
    }

    /// Those in the head of this root.
    pub(super) fn branches_of_root(self) -> impl Iterator<Item = &'static Branch> {
        self.branches_in(self)
    }

    /// Those of the chain that begins here.
    pub(super) fn watchers(self) -> &'static [Watcher] {
        let branch = self.branches_in(self).next().filter(|it| it.top == self.id);
        branch.map_or(&[], |it| it.watchers)
    }

    pub(super) fn child(self, index: u32) -> Option<Self> {
        self.children().nth(index.try_into().ok()?)
    }

    /// The node's own slots, kept or not.
    #[inline]
    pub(super) fn pieces(self) -> Pieces {
        Pieces::new(self, self.id + 1)
    }

    /// Those of them that are kept.
    #[inline]
    pub(super) fn kept(self) -> impl Iterator<Item = Piece> {
        self.pieces().filter(|it| it.is_kept())
    }

    /// Those of the node and of all below it.
    #[inline]
    pub(super) fn pieces_below(self) -> Pieces {
        Pieces::new(self, self.node().end)
    }

    #[inline]
    pub(super) fn is_scope(self) -> bool {
        self.node().kind == "Scope"
    }

    /// The error for a state that no run could produce, which `problem` goes on to describe.
    pub(super) fn impossible<E: Error>(self, problem: impl fmt::Display) -> E {
        E::custom(format_args!("impossible saved state: {self} {problem}"))
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (number, kind, tree) = (self.number(), self.node().kind, self.shape.tables.name);
        write!(f, "node {number} (`{kind}` in `{tree}`)")
    }
}

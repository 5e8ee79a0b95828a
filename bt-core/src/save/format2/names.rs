//! The labels and tags by which a save knows nodes after the tree has been edited.

use crate::save::site::Site;
use crate::save::slot::{Piece, Role};

pub struct Name {
    pub node: u16,
    pub kind: NameKind,
    pub text: &'static str,
}

impl Name {
    pub const fn label(node: u16, text: &'static str) -> Self {
        Self {
            node,
            kind: NameKind::Label,
            text,
        }
    }

    pub const fn tag(node: u16, text: &'static str) -> Self {
        Self {
            node,
            kind: NameKind::Tag,
            text,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NameKind {
    Label,
    Tag,
}

impl NameKind {
    /// What comes before the text, so that a tag is never taken for a label.
    pub(crate) fn prefix(self) -> &'static str {
        match self {
            Self::Label => "",
            Self::Tag => "tag=",
        }
    }
}

/// The labels of the `Subtree` nodes above a node and then its own name, such as `left/tag=gun`.
#[derive(Clone, Copy)]
pub struct Path<'a> {
    above: Option<&'a Path<'a>>,
    last: &'static Name,
}

impl Path<'_> {
    pub fn is_spelled(&self, text: &str) -> bool {
        let rest = text.strip_suffix(self.last.text);
        let rest = rest.and_then(|rest| rest.strip_suffix(self.last.kind.prefix()));
        rest.is_some_and(|rest| match self.above {
            Some(above) => rest
                .strip_suffix('/')
                .is_some_and(|it| above.is_spelled(it)),
            None => rest.is_empty(),
        })
    }
}

/// Calls `visit` with each name of kept memory in a tree and its subtrees, and with its keeper.
pub fn each_kept(root: Site, visit: &mut impl FnMut(Path<'_>, Site)) {
    walk(root, None, visit);
}

fn walk(root: Site, above: Option<&Path<'_>>, visit: &mut impl FnMut(Path<'_>, Site)) {
    let names = root.shape.tables.names;
    for last in names {
        // Cooldowns with one tag have their lock in the first.
        let keeper = root.at(root.at(last.node).node().lock);
        if keeper.kept().any(is_stashed) {
            visit(Path { above, last }, keeper);
        }
    }
    for holder in root.holders().filter(|it| it.inside().shape.has_names) {
        let label = names.iter().find(|name| name.node == holder.id);
        let path = label.map(|last| Path { above, last });
        walk(holder.inside(), path.as_ref().or(above), visit);
    }
}

fn is_stashed(piece: Piece) -> bool {
    use Role::{Finished, Interval, Lock, ResumeAt, Runs};
    piece.slot.owner.is_none()
        && matches!(piece.role(), Runs | ResumeAt | Finished | Lock | Interval)
}

//! Where a tree's names were when it was saved. A name that has since moved to another node means
//! that nodes changed places, which the shape does not show if they are alike. A name that is gone
//! was only changed.

use core::fmt;

use serde::Deserializer;
use serde::de::{DeserializeSeed, SeqAccess, Visitor};

use crate::save::shape::digest;
use crate::save::site::Site;

/// A label or a tag, or the name of the tree that a `Subtree` node runs if that has any. Without the
/// last, two such trees of one shape could change places unseen.
#[derive(Clone, Copy)]
pub struct Mark {
    site: Site,
    prefix: &'static str,
    text: &'static str,
}

const TREE: &str = "tree=";

impl Mark {
    /// Those of the tree that this node is in.
    fn all(site: Site) -> impl Iterator<Item = Self> {
        let names = site.shape.tables.names.iter().map(move |name| Self {
            site: site.at(name.node),
            prefix: name.kind.prefix(),
            text: name.text,
        });
        names.chain(site.holders().filter_map(|site| {
            let tree = site.inside().shape;
            tree.has_names.then_some(Self {
                site,
                prefix: TREE,
                text: tree.tables.name,
            })
        }))
    }

    fn digest(self) -> u32 {
        digest(&[self.prefix, self.text])
    }

    /// Calls `visit` with those of a tree and of its subtrees.
    fn each(root: Site, visit: &mut impl FnMut(Self)) {
        for mark in Self::all(root) {
            visit(mark);
            if mark.prefix == TREE {
                Self::each(mark.site.inside(), visit);
            }
        }
    }
}

/// A mark that is now on another node.
#[derive(Clone, Copy)]
pub struct Moved {
    from: u32,
    to: Mark,
}

impl Moved {
    /// `count` is how many nodes had the mark. If fewer do now, one of them was renamed.
    fn find(root: Site, (from, digest, count): Entry) -> Option<Self> {
        let saved = root.find(from)?;
        let in_its_tree = || Mark::all(saved).filter(|mark| mark.digest() == digest);
        if in_its_tree().any(|mark| mark.site.id == saved.id) {
            return None;
        }
        let (mut anywhere, mut found) = (None, 0);
        Mark::each(root, &mut |mark| {
            if mark.digest() == digest {
                (anywhere, found) = (Some(mark), found + 1);
            }
        });
        let to = in_its_tree()
            .next()
            .or(anywhere.filter(|_| found >= count))?;
        Some(Self { from, to })
    }
}

impl fmt::Display for Moved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (from, Mark { site, prefix, text }) = (self.from, self.to);
        let prefix = if prefix == TREE { "" } else { prefix };
        write!(f, "`{prefix}{text}` has moved from node {from} to {site}")
    }
}

/// A mark's node, its digest, and how many nodes have it in the tree and its subtrees.
type Entry = (u32, u32, u32);

/// The list of entries for the tree with this root.
pub struct Signature(pub Site);

impl<'de> DeserializeSeed<'de> for Signature {
    type Value = Option<Moved>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Signature {
    type Value = Option<Moved>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of nodes with the digests of their names")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut marks: A) -> Result<Self::Value, A::Error> {
        let mut moved = None;
        while let Some(entry) = marks.next_element()? {
            moved = moved.or_else(|| Moved::find(self.0, entry));
        }
        Ok(moved)
    }
}

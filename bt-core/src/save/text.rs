//! What a save says of each node of its tree, by which a patched tree knows that node again.
//!
//! A row is eight numbers. The hashes leave out spaces, braces and last commas, and are 0 for no text.
//!
//! | Number | Meaning |
//! |---|---|
//! | 1 | How many nodes are below it. |
//! | 2 | Bits, from the lowest: it is a gate, watches lower branches, keeps memory, has a tag, is a subtree, and repeats one. The nodes of a subtree that repeats are left out, and its first number is that of an earlier use. |
//! | 3 | A hash of its kind, with the type that it stores or a subtree's type arguments. |
//! | 4 | A hash of its label. |
//! | 5 | A hash of what is between its parentheses. |
//! | 6 | The same without literals, or of a subtree's type. |
//! | 7 | A hash of its pattern, score or weight. |
//! | 8 | A hash of its tag, of a subtree's parameters, or of the options that its run depends on. |

use core::fmt;

use serde::de::{DeserializeSeed, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::shape::{digest, mix};
use super::site::Site;

/// Digests of what is written at one node. Each is zero if there is no such text.
#[derive(Clone, Copy, Default)]
pub struct Text {
    /// Its kind, with the type that it stores, or the types among a subtree's arguments.
    pub(super) kind: u16,
    pub(super) label: u32,
    /// What is between its parentheses.
    pub(super) own: u32,
    /// The same without literals, or a subtree's type.
    pub(super) untuned: u16,
    /// Its pattern, score or weight.
    pub(super) key: u16,
    /// A cooldown's tag. For any other node, what must be the same for its run to go on.
    pub(super) detail: u32,
    traits: u8,
}

#[derive(Clone, Copy)]
pub enum Trait {
    IsGate,
    WatchesLower,
    Keeps,
    IsTagged,
    IsSubtree,
    /// Only in a save: its nodes are left out, since they are those of an earlier subtree.
    Repeats,
}

#[allow(clippy::cast_possible_truncation, reason = "folds the halves")]
const fn short(digest: u32) -> u16 {
    (digest >> 16) as u16 ^ digest as u16
}

impl Text {
    /// The flags are the first traits.
    pub const fn new(
        [kind, label, own, untuned, key, detail]: [u32; 6],
        [a, b, c, d]: [bool; 4],
    ) -> Self {
        Self {
            kind: short(kind),
            label,
            own,
            untuned: short(untuned),
            key: short(key),
            detail,
            traits: a as u8 | (b as u8) << 1 | (c as u8) << 2 | (d as u8) << 3,
        }
    }

    /// With what only the tree that a `Subtree` runs can tell. Its name counts, since a type parameter hides it.
    pub(super) fn of(site: Site) -> Self {
        let text = site.node().text;
        let Some(inside) = site.subtree() else {
            return text;
        };
        let tree = &inside.shape.tables;
        let name = digest(&[tree.name]);
        let text = Self {
            own: mix(text.own, name),
            untuned: short(mix(text.untuned.into(), name)),
            detail: tree.parameters,
            ..text
        };
        text.with(Trait::IsSubtree)
    }

    pub(super) fn has(self, wanted: Trait) -> bool {
        self.traits >> wanted as u8 & 1 != 0
    }

    fn with(mut self, added: Trait) -> Self {
        self.traits |= 1 << added as u8;
        self
    }
}

/// A node in a save: how many nodes are below it, or the number of the node that it repeats, and then its text.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Row(pub u32, u8, u16, u32, u32, u16, u16, u32);

impl Row {
    fn new(extent: u32, it: Text) -> Self {
        Self(
            extent, it.traits, it.kind, it.label, it.own, it.untuned, it.key, it.detail,
        )
    }

    pub fn text(self) -> Text {
        let Self(_, traits, kind, label, own, untuned, key, detail) = self;
        Text {
            kind,
            label,
            own,
            untuned,
            key,
            detail,
            traits,
        }
    }

    /// Gives `visit` those of a tree, in the order of its nodes.
    pub fn each<E>(root: Site, visit: &mut impl FnMut(Self) -> Result<(), E>) -> Result<(), E> {
        Self::each_unless_seen(root, &mut [None; REMEMBERED], visit)
    }

    fn each_unless_seen<E>(
        root: Site,
        seen: &mut Seen,
        visit: &mut impl FnMut(Self) -> Result<(), E>,
    ) -> Result<(), E> {
        for site in (0..root.node().end).map(|id| root.at(id)) {
            let text = Text::of(site);
            let numbers = site.branch();
            let whole = Self::new(numbers.end - numbers.start - 1, text);
            let Some(inside) = site.subtree() else {
                visit(whole)?;
                continue;
            };
            let tree = inside.shape.text_hash;
            if let Some(&(_, earlier)) = seen.iter().flatten().find(|it| it.0 == tree) {
                visit(Self::new(earlier, text.with(Trait::Repeats)))?;
                continue;
            }
            visit(whole)?;
            Self::each_unless_seen(inside, seen, visit)?;
            seen.rotate_right(1);
            seen[0] = Some((tree, numbers.start));
        }
        Ok(())
    }
}

/// So many kinds of subtree are written only once. Any more make a save longer.
const REMEMBERED: usize = 32;

/// The hash of a tree's text, and a `Subtree` node that runs it.
type Seen = [Option<(u32, u32)>; REMEMBERED];

/// The rows of the tree with this root.
pub struct Source(pub Site);

impl Serialize for Source {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut count = 0;
        Row::each::<S::Error>(self.0, &mut |_| {
            count += 1;
            Ok(())
        })?;
        let mut list = serializer.serialize_seq(Some(count))?;
        Row::each(self.0, &mut |row| list.serialize_element(&row))?;
        list.end()
    }
}

/// How many nodes the tree has, a hash of their text, and a hash of those two. A load takes stack by the
/// first, and so checks it by the last.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sizing(u32, u32, u32);

impl Sizing {
    pub fn of(root: Site) -> Self {
        let nodes = root.branch().end;
        Self(
            nodes,
            root.shape.text_hash,
            mix(nodes, root.shape.text_hash),
        )
    }

    pub fn nodes(self) -> Option<u32> {
        (self.2 == mix(self.0, self.1)).then_some(self.0)
    }
}

/// Reads rows, and gives each to the function. That gives `None` for one that does not fit.
pub struct EachRow<F>(pub F);

impl<'de, F: FnMut(Row) -> Option<()>> DeserializeSeed<'de> for EachRow<F> {
    /// Whether all did.
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, F: FnMut(Row) -> Option<()>> Visitor<'de> for EachRow<F> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of nodes")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut rows: A) -> Result<bool, A::Error> {
        let mut all_fit = true;
        while let Some(row) = rows.next_element()? {
            all_fit = all_fit && self.0(row).is_some();
        }
        Ok(all_fit)
    }
}

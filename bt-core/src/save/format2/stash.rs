//! The kept memory that has a name, which a tree of any shape can find its own in.

use core::iter;

use serde::Deserialize;
use serde::de::value::{Error, SeqDeserializer};

use super::names::each_kept;
use crate::save::form::Fact;
use crate::save::read::Reader;
use crate::save::read_kept::give_as_in_format_2;
use crate::save::saved::Saved;
use crate::save::shape::digest;
use crate::save::site::Site;

/// Which of the nodes with one path is meant. Subtrees without labels let there be several.
#[derive(Clone, Copy, Deserialize)]
pub struct Which(
    /// The digest of the name of the tree that it is written in, or 0 for the root tree.
    u32,
    /// How many uses of that tree come before.
    u32,
    /// Whether no other tree has a node with the path.
    bool,
);

fn tree_of(keeper: Site) -> u32 {
    match keeper.at(0).number() {
        0 => 0,
        _ => digest(&[keeper.shape.tables.name]),
    }
}

impl Which {
    /// The keeper in another version of the tree. If only one tree has the path, then and now, its
    /// name does not matter: it may have been renamed, or the node moved to a subtree.
    fn find(self, root: Site, path: &str) -> Option<Site> {
        let Self(saved_tree, mut earlier, mut is_only_tree) = self;
        let mut first_tree = None;
        each_kept(root, &mut |candidate, keeper| {
            if candidate.is_spelled(path) {
                is_only_tree &= *first_tree.get_or_insert(tree_of(keeper)) == tree_of(keeper);
            }
        });
        let mut found = None;
        each_kept(root, &mut |candidate, keeper| {
            if candidate.is_spelled(path) && (is_only_tree || tree_of(keeper) == saved_tree) {
                found = found.or((earlier == 0).then_some(keeper));
                earlier = earlier.saturating_sub(1);
            }
        });
        found
    }
}

/// Gives a fact to the node with this name, and says whether there is one that keeps such a thing.
pub fn restore<T: Saved>(kept: &mut T::Kept, fact: Fact, which: Which, name: &str) -> bool {
    let root = Site::root(T::SHAPE);
    let mut input = Reader::new(SeqDeserializer::<_, Error>::new(iter::empty::<()>()), false);
    let mut give =
        |keeper: Site| give_as_in_format_2::<T, _>(&mut input, root, kept, (keeper.number(), fact));
    which
        .find(root, name)
        .is_some_and(|keeper| give(keeper) == Ok(true))
}

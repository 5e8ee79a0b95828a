//! What saving knows of a tree: a constant table of its nodes.

use core::ops::Range;

use super::format2::Name;
use super::slot::Slot;
use super::text::Text;

pub struct Shape {
    pub(super) tables: Tables,
    /// Whether it or any subtree has a label or a tag.
    pub(super) has_names: bool,
    /// How many nodes it has with those of its subtrees.
    pub(super) size: u32,
    hash: u64,
    /// The hash of version 1, which left out type arguments.
    first_hash: u64,
    /// That of all that its rows say.
    pub(super) text_hash: u32,
}

/// Each list is in source order.
pub struct Tables {
    pub name: &'static str,
    pub nodes: &'static [Node],
    pub subtrees: &'static [Use],
    pub branches: &'static [Branch],
    pub names: &'static [Name],
    pub slots: &'static [Slot],
    /// Whether its first tick makes a user's node or locks a cooldown.
    pub is_unstarted_at_first: bool,
    /// Digests of its parameters, and of its nodes' texts.
    pub parameters: u32,
    pub texts: u32,
}

pub struct Node {
    pub(super) kind: &'static str,
    /// What it is called if it has no label.
    pub(super) title: &'static str,
    /// The root is its own parent.
    pub(super) parent: u16,
    /// One past the last node of its branch.
    pub(super) end: u16,
    /// The cooldown that holds its lock, or itself.
    pub(super) lock: u16,
    pub(super) rule: Rule,
    pub(super) run: Run,
    pub(super) text: Text,
    /// If an abort counts against it: the longest time of a cooldown, or zero for a limit.
    pub(super) counts_abort: Option<u64>,
}

impl Node {
    pub const fn new(
        [kind, title]: [&'static str; 2],
        [parent, end, lock]: [u16; 3],
        rule: Rule,
        run: Run,
        text: Text,
        counts_abort: Option<u64>,
    ) -> Self {
        Self {
            kind,
            title,
            parent,
            end,
            lock,
            rule,
            run,
            text,
            counts_abort,
        }
    }
}

/// A `Subtree` node, and the tree that it runs.
pub struct Use {
    pub(super) id: u16,
    pub(super) shape: &'static Shape,
    /// How many nodes are in that tree and in the earlier ones.
    pub(super) total: u32,
}

impl Use {
    pub const fn new(id: u16, shape: &'static Shape) -> Self {
        Self {
            id,
            shape,
            total: shape.size,
        }
    }

    /// Makes their totals, by which a node's number is a binary search.
    pub const fn accumulate<const N: usize>(mut uses: [Self; N]) -> [Self; N] {
        let mut index = 1;
        while index < N {
            uses[index].total = uses[index].total.saturating_add(uses[index - 1].total);
            index += 1;
        }
        uses
    }
}

/// The reason of a thread that its parent, or the tree's caller, is aborting.
pub(super) const ABOVE: u32 = 1;

/// How a node's run is stored.
pub struct Run {
    /// The top of its thread, unless it is never running between ticks.
    pub thread: Option<u16>,
    /// Those that its thread has for the aborts that it begins, one for each plan.
    pub reasons: Range<u32>,
    /// Whether it is done with its run memory before any child runs.
    pub closes_early: bool,
}

impl Run {
    /// Which of its own this reason is.
    #[inline]
    pub(super) fn plan(&self, reason: u32) -> Option<u32> {
        (self.reasons.contains(&reason)).then(|| reason - self.reasons.start)
    }

    /// The thread and the reason for a plan.
    pub(super) fn reason(&self, plan: u32) -> Option<(u16, u32)> {
        self.thread
            .zip(self.reasons.clone().nth(plan.try_into().ok()?))
    }
}

/// Which of its children a running node can have running, and whether it can abort them.
#[derive(Clone, Copy)]
pub enum Rule {
    /// None, and an abort ends it at once.
    Leaf,
    /// None, but its abort can be pending.
    Task,
    /// One, which it never aborts.
    Passes,
    /// The same, even while it is being aborted itself.
    Shields,
    /// One: the first as for `Passes`, or the second as for `Shields`.
    CleansUp,
    /// One that it never aborts, or none: between rounds, or before the first.
    Pauses,
    /// One, which it can abort.
    Interrupts,
    /// The same, and it may then start over.
    Restarts,
    /// One, which it can abort to go back to an earlier child.
    Selector,
    /// One, and while that is being aborted perhaps the earlier child that won.
    Reactive,
    /// `fail` is the number of failures that decide it, by themselves or by ruling out success.
    Parallel {
        succeed: u16,
        fail: u16,
        wait_all: bool,
    },
    /// Any, each of which it can abort.
    Composite,
}

impl Rule {
    /// Whether several children may be running.
    #[inline]
    pub(super) fn overlaps(self) -> bool {
        matches!(
            self,
            Self::CleansUp | Self::Reactive | Self::Parallel { .. } | Self::Composite
        )
    }
}

/// A child of a selector, or the root, whose chain has a watching gate or ends at a subtree that may.
pub struct Branch {
    pub top: u16,
    /// The outermost selector in whose heads it is, or the root if it is in the head of that.
    pub owner: u16,
    /// Among the branches with that owner.
    pub number: u16,
    pub watchers: &'static [Watcher],
    pub subtree: Option<u16>,
}

/// A gate with `abort = lower` or `both`, and where the tree keeps what its selector knows of it.
#[derive(Clone, Copy)]
pub struct Watcher {
    pub gate: u16,
    /// Whether it also watches its own run.
    pub own: bool,
    pub noted_bit: Option<u16>,
    pub watching_bit: Option<u16>,
}

impl Shape {
    /// Its fingerprint is made from `description` and `type_arguments`, and from its subtrees'.
    pub const fn new(description: &str, type_arguments: &str, tables: Tables) -> Self {
        let first_hash = fnv(FNV_BASIS, description.as_bytes());
        let mut rest = tables.subtrees;
        let mut shape = Self {
            has_names: !tables.names.is_empty(),
            size: tables.nodes[0].end as u32,
            hash: fnv(first_hash, type_arguments.as_bytes()),
            first_hash,
            text_hash: mix(tables.texts, tables.parameters),
            tables,
        };
        while let [Use { shape: subtree, .. }, later @ ..] = rest {
            shape.has_names |= subtree.has_names;
            shape.size = shape.size.saturating_add(subtree.size);
            shape.hash = fnv(shape.hash, &subtree.hash.to_le_bytes());
            shape.first_hash = fnv(shape.first_hash, &subtree.first_hash.to_le_bytes());
            let name = fold(fnv(FNV_BASIS, subtree.tables.name.as_bytes()));
            shape.text_hash = mix(shape.text_hash, mix(name, subtree.text_hash));
            rest = later;
        }
        shape
    }

    /// As this version of the form has it.
    pub(super) const fn fingerprint(&self, version: u32) -> u32 {
        fold(if version == 1 {
            self.first_hash
        } else {
            self.hash
        })
    }
}

/// What a save has in place of a text that need only be recognized.
pub(super) fn digest(parts: &[&str]) -> u32 {
    fold(
        parts
            .iter()
            .fold(FNV_BASIS, |hash, part| fnv(hash, part.as_bytes())),
    )
}

/// A digest of two, in this order.
pub(super) const fn mix(first: u32, second: u32) -> u32 {
    let both = ((first as u64) << 32 | second as u64) ^ FNV_BASIS;
    let spread = both.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    fold((spread ^ spread >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15))
}

/// 32 bits, which every format and every language that may handle a save holds exactly.
#[allow(clippy::cast_possible_truncation, reason = "folds the halves")]
const fn fold(hash: u64) -> u32 {
    (hash >> 32) as u32 ^ hash as u32
}

const FNV_BASIS: u64 = 0xCBF2_9CE4_8422_2325;

/// Carries on a 64-bit FNV-1a hash.
const fn fnv(mut hash: u64, mut bytes: &[u8]) -> u64 {
    while let [byte, rest @ ..] = bytes {
        hash = (hash ^ *byte as u64).wrapping_mul(0x0100_0000_01B3);
        bytes = rest;
    }
    hash
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_fnv_1a() {
        assert_eq!(fnv(FNV_BASIS, b"a"), 0xAF63_DC4C_8601_EC8C);
        assert_eq!(fnv(FNV_BASIS, b"foobar"), 0x8594_4171_F739_67E8);
    }
}

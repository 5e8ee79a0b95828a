//! What a save knows a tree and its nodes by.

#[derive(Default)]
pub struct Saved {
    /// The text that a save's fingerprint is the hash of.
    pub shape: String,
    /// What is added to it since version 2 of the form.
    pub type_arguments: String,
    /// One for each node.
    pub identities: Vec<Identity>,
    /// A digest of the tree's parameters.
    pub parameters: u32,
}

/// How a patched tree knows a node again.
pub struct Identity {
    /// The arguments of the run time's `Text::new`, which says what each is for.
    pub digests: [u32; 6],
    pub flags: [bool; 4],
    pub title: String,
    /// If an abort counts against it: the longest time of a cooldown, or zero for a limit.
    pub counts_abort: Option<u64>,
}

/// What a save may say of a running node. These are the variants of the run time's `save::Rule`.
#[derive(Debug, Default, PartialEq)]
pub enum Rule {
    Leaf,
    Task,
    #[default]
    Passes,
    Shields,
    CleansUp,
    Pauses,
    Interrupts,
    Restarts,
    Selector,
    Reactive,
    Parallel {
        succeed: usize,
        fail: usize,
        wait_all: bool,
    },
    Composite,
}

impl Rule {
    /// Whether an abort ticks the node's other threads, in place of stopping them.
    pub fn shields(&self) -> bool {
        matches!(self, Self::Shields | Self::CleansUp)
    }
}

//! Decides which fields a tree has, their types, and which of them share bytes.
//!
//! Run memory is a set of enums called *regions*. A region's variants are the *places* where its
//! nodes can be suspended, as in an `async fn`:
//!
//! - A node with no run memory, such as a `Sequence`, has no place. It runs while a node below does.
//! - A node that can never be running, such as a `Condition`, has none either.
//! - A node with run memory is one place, which holds that memory and its children's regions.
//!
//! A place that waits for a pending task records who began the abort: its *intent*. A task does so
//! in a twin variant, so the dispatch that resumes it also rules an abort out. Other places have a
//! field for it, since moving their memory to a twin would take more code than the test does.
//!
//! Kept memory is one struct.

mod deferred;
mod facts;
mod field;
mod kept;
mod regions;
mod run;
mod split;
mod watch;

use std::ops::{Index, Range};

use proc_macro2::Ident;
use quote::format_ident;
use syn::ext::IdentExt;

pub use field::{Field, FieldType, Role, TimerWidth, longest};
pub use regions::{Intent, Place, Region, RegionId};
pub use run::{Threshold, thresholds};
pub use watch::chain;

use crate::tree::{NodeId, Tree};

pub struct Layout<'t> {
    nodes: Vec<NodeLayout<'t>>,
    /// The root's is first. It exists even if the root can never be running.
    pub regions: Vec<Region<'t>>,
    /// How many bits the selectors need to watch their heads.
    pub watch_bits: usize,
    /// Whether kept memory is made on the first tick, because it needs the context.
    pub starts_late: bool,
    /// If some kept timers are deferred, the most nanoseconds that they can be behind.
    pub deferred_room: Option<u64>,
}

#[derive(Default)]
#[allow(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub struct NodeLayout<'t> {
    /// Whether it can return `Running`. Editing a duration or a count never changes this.
    pub can_run: bool,
    /// Whether a task at or below it can answer `Pending`.
    pub can_pend: bool,
    /// Whether run memory at or below it can hold a timer.
    pub timed: bool,
    /// One past the last node of its branch.
    pub end: usize,
    /// Its run memory, without its place's intent. If it can never be running, these are local variables.
    pub fields: Vec<Field<'t>>,
    /// Its kept memory.
    pub kept: Vec<Field<'t>>,
    /// Whether its kept timer is stored with the others that share a counter of elapsed time.
    pub is_deferred: bool,
    /// Whether its branch is a function, and if it can run a region, of its own.
    pub split_off: bool,
    /// If its children are too many for one function, the indices of those in each. They stay in
    /// one region.
    pub pages: Vec<Range<usize>>,
    /// The places of its branch.
    pub places: Option<Places>,
    /// The same as its parent sees them, which differs only if it is split off.
    pub seen: Option<Places>,
    /// Its own place, an index into the region of `places`.
    pub place: Option<usize>,
    /// The number that marks an abort begun by this node. A selector adds the index of the child
    /// that it is going back to.
    pub intent: Option<usize>,
    /// The `Cooldown` whose timer this one uses: itself, or the first with its tag.
    pub lock: Option<NodeId>,
    /// Whether this is a gate that its selector tests while a later child runs.
    pub is_watched: bool,
    /// The bit that says that this gate, and each watching gate above it in its head, was open when
    /// the selector last looked. A head interrupts when the last of its bits rises. That one is left
    /// out if it could never stay set.
    pub noted_bit: Option<usize>,
    /// The bit that says this decorator has had `watch_start` and awaits its selector's `watch_stop`.
    pub watching_bit: Option<usize>,
}

/// A run of places in a region.
#[derive(Clone)]
pub struct Places {
    pub region: RegionId,
    pub range: Range<usize>,
}

impl<'t> Layout<'t> {
    pub fn of(tree: &'t Tree) -> Self {
        let mut layout = Self {
            nodes: tree.ids().map(|_| NodeLayout::default()).collect(),
            regions: Vec::new(),
            watch_bits: 0,
            starts_late: false,
            deferred_room: None,
        };
        layout.find_facts(tree);
        layout.split_large_branches(tree);
        layout.place_nodes(tree);
        layout.keep_memory(tree);
        layout.defer_timers(tree);
        layout.watch_bits = layout.assign_watch_bits(tree, NodeId::ROOT, 0);
        layout
    }

    fn node_mut(&mut self, id: NodeId) -> &mut NodeLayout<'t> {
        &mut self.nodes[id.0]
    }
}

impl NodeLayout<'_> {
    pub fn has(&self, role: Role) -> bool {
        self.fields
            .iter()
            .chain(&self.kept)
            .any(|field| field.role == role)
    }
}

impl<'t> Index<NodeId> for Layout<'t> {
    type Output = NodeLayout<'t>;

    fn index(&self, id: NodeId) -> &Self::Output {
        &self.nodes[id.0]
    }
}

impl<'t> Index<RegionId> for Layout<'t> {
    type Output = Region<'t>;

    fn index(&self, id: RegionId) -> &Self::Output {
        &self.regions[id.0]
    }
}

/// A name that is unique in the tree, such as `timer_7`, or `patrol_timer_7` under a label.
pub fn name(tree: &Tree, id: NodeId, what: &str) -> Ident {
    match &tree[id].source.label {
        Some(label) => format_ident!("{}_{what}_{}", label.unraw().to_string(), id.0),
        None => format_ident!("{what}_{}", id.0),
    }
}

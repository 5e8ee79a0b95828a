//! The run time of `#[bt(serde)]`.
//!
//! A save is a list of facts about nodes (`form`), which says nothing of how a tree lays them out.
//! `write_tree` and `read_tree` walk the tree by its `Shape`, a table, and loading refuses what no run could
//! produce. Generated code only lends them the slot that they ask for.
//!
//! Before that list is the `text` of the tree's nodes, by which a `patch` knows which is which. After it are
//! the `titles` of those that have anything to lose.
//!
//! Everything is read as it arrives and written as it is found, so nothing is allocated.

#![allow(
    missing_docs,
    clippy::missing_errors_doc,
    clippy::must_use_candidate,
    clippy::return_self_not_must_use,
    reason = "only generated code uses this"
)]

pub(crate) mod carry_over;
mod envelope;
mod form;
mod format2;
mod frame;
mod load;
mod notes;
mod patch;
mod read;
mod read_kept;
mod read_run;
mod read_slot;
mod read_tree;
pub(crate) mod saved;
mod shape;
mod site;
mod slot;
mod state;
mod text;
mod titles;
mod write;
mod write_slot;
mod write_tree;

/// What generated code names.
pub mod generated {
    pub use core::result::Result::{self, Ok};

    pub use serde::de::SeqAccess;
    pub use serde::ser::SerializeSeq;
    pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub use super::envelope::serialize;
    pub use super::format2::Name;
    pub use super::frame::Frame;
    pub use super::load::deserialize;
    pub use super::read::Reader;
    pub use super::read_slot::Loading;
    pub use super::read_tree::read_run;
    pub use super::saved::{Savable, Saved};
    pub use super::shape::{Branch, Node, Rule, Run, Shape, Tables, Use, Watcher};
    pub use super::site::Site;
    pub use super::slot::{Role, Slot};
    pub use super::text::Text;
    pub use super::write::Writer;
    pub use super::write_slot::Saving;
    pub use super::write_tree::write_run;
}

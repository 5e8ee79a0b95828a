//! Looking inside a tree: its shape, its live values, and the events of each tick.
//!
//! | Generated method | Gives |
//! |---|---|
//! | `outline()` | The tree's shape as an [`Outline`]: text, Mermaid or DOT. |
//! | `describe()` | That text with live values, such as `unlocks in 1.2s`. |
//! | `is_doing(label)` | Whether a node with that [`Label`] is running. A [`Doing`] tells other tasks. |
//! | `tick_traced`, `abort_traced`, `elapse_traced` | Each [`Event`] of the call, to a [`Tracer`]. |
//!
//! None of these allocates, and a program that does not call it pays nothing for it. All are methods
//! of [`BehaviorTree`](crate::BehaviorTree) too, so a program that makes a `dyn BehaviorTree` links them.

#[allow(missing_docs, reason = "only generated code sees it")]
pub(crate) mod access;
mod awake;
#[cfg(feature = "coverage")]
mod coverage;
#[allow(missing_docs, reason = "only generated code sees the rest")]
mod describe;
mod diagram;
mod doing;
mod event;
mod label;
#[cfg(any(feature = "defmt", feature = "tracing"))]
mod loggers;
mod node;
mod outline;
pub(crate) mod readings;
pub(crate) mod relay;
#[allow(missing_docs, reason = "only generated code sees it")]
pub(crate) mod report;
mod table;
pub(crate) mod text;
pub(crate) mod tracer;
#[allow(missing_docs, reason = "only generated code sees it")]
mod values;
pub(crate) mod watcher;
#[allow(missing_docs, reason = "only generated code sees it")]
mod watching;
#[cfg(feature = "wire")]
pub(crate) mod wire;

#[cfg(feature = "coverage")]
pub use coverage::{Counts, Coverage};
pub use describe::Description;
pub use doing::Doing;
pub use event::Event;
pub use label::Label;
#[cfg(feature = "defmt")]
pub use loggers::DefmtTracer;
#[cfg(feature = "tracing")]
pub use loggers::TracingTracer;
pub use node::{Node, NodeId};
pub use outline::Outline;
pub use tracer::Tracer;
#[cfg(feature = "wire")]
pub use wire::WireTracer;

/// What generated code uses, which `__private` re-exports.
pub(crate) mod generated {
    pub use super::access::{AnyTree, Traceable};
    pub use super::awake::why_awake;
    pub use super::describe::{Described, Description, description};
    pub use super::report::{Inspect, Observer, Report};
    pub use super::table::{Graft, Table};
    pub use super::values::{ShowVariable, SkipVariable, Variable};
    pub use super::watcher::Watcher;
    pub use super::watching::{Note, Watch};
    pub use super::{Label, Node, Outline};
    pub use core::file;
    pub use core::fmt::Display;
}

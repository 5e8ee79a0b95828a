//! Rewrites of a machine that keep its behavior, and make it smaller or faster.
//!
//! `--cfg 'bt_skip="usual_path"'` turns that pass off, and `--cfg 'bt_skip="all"'` every one.
//! A new pass needs a tree that it changes in `tests/snapshots`.

mod constants;
mod first_tick;
mod known;
mod reason_in_tag;
mod rest;
mod share_stops;
pub mod split;
mod usual_path;

/// The words that all the passes use.
mod prelude {
    pub use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
    pub use std::mem;

    pub(super) use super::{FEW_ARMS, MOST_LEAVES, all_clear, ends_in_subtree, known::Known};
    pub use crate::machine::*;
}

use prelude::*;

/// For more, a jump table is quicker than a comparison for each.
const FEW_ARMS: usize = 3;

/// With copies of more leaves than this, a tick is too large for the optimizer to inline into its caller.
const MOST_LEAVES: usize = 64;

/// A pass's name, its function, and whether it is turned off.
type Pass = (&'static str, fn(&mut Machine<'_>), bool);

macro_rules! passes {
    ($($pass:ident: $name:literal,)*) => {
        /// In the order that they run.
        pub const PASSES: &[Pass] = &[$(($name, $pass::run, cfg!(any(bt_skip = "all", bt_skip = $name)))),*];
    };
}

passes! {
    constants: "constants",
    reason_in_tag: "reason_in_tag",
    rest: "rest",
    usual_path: "usual_path",
    first_tick: "first_tick",
    share_stops: "share_stops",
    split: "split",
}

pub fn optimize(machine: &mut Machine<'_>) {
    for (_, run, _) in PASSES.iter().filter(|(.., is_off)| !is_off) {
        run(machine);
    }
}

/// Whether a thread's last state is a subtree. That is then its likeliest: it stands for many, and what a
/// tree does when nothing happens is written last.
fn ends_in_subtree(machine: &Machine<'_>, thread: ThreadId) -> bool {
    let last = machine[thread].states.last().and_then(|it| it.node);
    last.is_some_and(|id| machine.slot(id, is!(SubtreeRun)).is_some())
}

/// A test that these flags are clear, and the phase of a dispatch. Together they rule out a pending abort.
fn all_clear(machine: &Machine<'_>, id: ThreadId, flags: &[SlotId]) -> (Value, Phase) {
    let flags = BTreeSet::from_iter(flags).into_iter().copied().collect();
    let reason = machine[id].stored_reason().map(Value::Read);
    let test = Value::Apply(Op::AllClear(flags), reason.into_iter().collect());
    let phase = machine[id].reason_in_tag.then_some(Phase::Running);
    (test, phase.unwrap_or(Phase::Either))
}

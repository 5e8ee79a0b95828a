//! Each workload as a tree, as a hand-written state machine and as a tree of `Box<dyn Node>`.

mod boxed;
pub mod deep;
pub mod priority;
pub mod subtree;
pub mod timed;
pub mod waiting;
pub mod wide;

use world::Case;

pub fn cases() -> Vec<Case> {
    let workloads = [
        priority::cases(),
        deep::cases(),
        wide::cases(),
        timed::cases(),
        waiting::cases(),
        subtree::cases(),
    ];
    workloads.into_iter().flatten().collect()
}

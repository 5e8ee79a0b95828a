//! The names by which the probes know what to run.

use std::fmt;

/// The other behavior tree crates.
pub const PEERS: [&str; 3] = ["bhv", "bonsai-bt", "behavior-tree-lite"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Case {
    pub workload: &'static str,
    pub implementation: &'static str,
}

pub const fn case(workload: &'static str, implementation: &'static str) -> Case {
    Case {
        workload,
        implementation,
    }
}

impl Case {
    /// Frames enough for the agents to leave their common start and spread over the tree.
    pub fn warm_up(self) -> u32 {
        match self.workload {
            "priority" => 100,
            "timed" | "waiting" | "subtree" => 500,
            _ => 10,
        }
    }

    /// The implementation's name for readers.
    pub fn title(self) -> &'static str {
        match self.implementation {
            "tree" => "bt-core",
            "hand" => "hand-written",
            "hand-compact" => "hand-written, compact",
            "boxed" => "Box<dyn Node>",
            other => other,
        }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.workload, self.implementation)
    }
}

//! Finds a cooldown whose `lock` nothing can advance, since `run` has the context.

use crate::diagnostics::{Diagnostics, Lint};
use crate::tree::Tree;

pub fn check(tree: &Tree, diagnostics: &mut Diagnostics) {
    if tree.header.io.is_none() {
        return;
    }
    for lock in tree.nodes.iter().filter_map(|node| node.kind.lock()) {
        diagnostics
            .lint(
                Lint::FrozenLock,
                lock.ends(),
                "this `lock` would never reopen",
            )
            .note("only its owner advances a `lock`, and `run` has the context all the while")
            .help("give the cooldowns that share it a `tag = name` instead, which reopens on time");
    }
}

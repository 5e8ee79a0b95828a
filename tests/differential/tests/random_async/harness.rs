//! Runs a check on async trees, in every scenario.

use bt_differential::executor::AsyncTree;
use bt_differential::failures::{self, Subject, Verdict};
use bt_differential::scenario::Scenario;
use bt_differential::tree;

use crate::trees::CASES;

/// Panics with the smallest tree that fails, among those whose seed is wanted.
pub fn check_all(
    is_wanted: fn(u64) -> bool,
    check: impl Fn(&Subject<dyn AsyncTree>, Scenario) -> Verdict,
) {
    let cases = CASES.iter().filter(|case| is_wanted(case.0));
    let subjects = cases.map(|&(seed, start)| Subject {
        seed,
        start,
        root: tree::generate_async(seed),
    });
    failures::check_all(
        subjects,
        |it| tree::async_source(&it.root, tree::is_framed(it.seed)),
        check,
    );
}

/// Fails a test that never got to what it is about, unless it had fewer trees than by default.
pub fn require_some(what: &str, count: u32) {
    println!("{what}: {count}");
    assert!(count > 0 || CASES.len() < 12, "there were no {what}");
}

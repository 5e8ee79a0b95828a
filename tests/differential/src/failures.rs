//! Looks for trees that fail a check, and reports the smallest.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::compiled::{Compiled, Start};
use crate::scenario::Scenario;
use crate::tree::Node;

/// `Err` says what went wrong.
pub type Verdict = Result<(), String>;

/// A compiled tree, and the data that it was written from.
pub struct Subject<T: ?Sized = dyn Compiled> {
    pub seed: u64,
    pub root: Node,
    pub start: Start<T>,
}

/// Panics with the `source` of the smallest tree that fails in any scenario.
pub fn check_all<T: ?Sized>(
    subjects: impl Iterator<Item = Subject<T>>,
    source: fn(&Subject<T>) -> String,
    check: impl Fn(&Subject<T>, Scenario) -> Verdict,
) {
    let runs = std::env::var("BT_RUNS").map_or(12, |text| {
        text.parse::<u64>().expect("BT_RUNS must be a whole number")
    });
    let failures: Vec<_> = subjects
        .filter_map(|subject| {
            let problem = (0..runs).find_map(|run| {
                let scenario = Scenario::new(&subject.root, subject.seed.rotate_left(32) ^ run);
                let verdict = catch_unwind(AssertUnwindSafe(|| check(&subject, scenario)));
                let problem = verdict
                    .unwrap_or_else(|_| Err("it panicked".to_owned()))
                    .err()?;
                Some(format!("scenario {run}:\n{problem}"))
            })?;
            Some((subject, problem))
        })
        .collect();
    let seeds: Vec<_> = failures.iter().map(|(subject, _)| subject.seed).collect();
    if let Some((subject, problem)) = failures
        .iter()
        .min_by_key(|(subject, _)| subject.root.walk().len())
    {
        panic!(
            "the trees of seeds {seeds:?} fail. The smallest is BT_SEED={}:\n{}{problem}",
            subject.seed,
            source(subject),
        );
    }
}

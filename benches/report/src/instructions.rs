//! The trees' instructions beside their baselines, with no times and no peers: quick enough to tune by.

use anyhow::{Result, ensure};

use crate::callgrind::Counter;
use crate::case::{Case, case};
use crate::probe::{Build, Probe};
use crate::table::Table;

/// Each case, and its baseline.
const PAIRS: [(Case, Case); 11] = [
    against_hand("priority"),
    against_hand("deep"),
    against_hand("deep-4"),
    against_hand("deep-60"),
    against_hand("wide"),
    against_hand("timed"),
    against_hand("waiting"),
    (case("timed", "tenfold"), case("timed", "tree")),
    (case("timed", "tenfold-timers"), case("timed", "tree")),
    (case("subtree", "same-crate"), case("subtree", "in-place")),
    (case("subtree", "other-crate"), case("subtree", "in-place")),
];

const fn against_hand(workload: &'static str) -> (Case, Case) {
    (case(workload, "tree"), case(workload, "hand"))
}

/// Prints the cases whose `workload/implementation` starts with `prefix`.
pub fn print(build: Build, prefix: &str) -> Result<()> {
    let is_tenfold = |case: &Case| case.implementation.starts_with("tenfold");
    let pairs: Vec<_> = PAIRS
        .into_iter()
        .filter(|(case, _)| case.to_string().starts_with(prefix))
        .filter(|(_, baseline)| build != Build::Debug || baseline.implementation == "hand")
        .collect();
    ensure!(!pairs.is_empty(), "no case starts with `{prefix}`");
    let needs_tenfold = pairs.iter().any(|(case, _)| is_tenfold(case));
    let probe = Probe::build(if needs_tenfold {
        Build::TenfoldRelease
    } else {
        build
    })?;

    let mut counter = Counter::new(&probe);
    let mut table = Table::new(&["Case", "Baseline"], &["Instructions", "Ratio"]);
    for (case, baseline) in pairs {
        let (count, base) = (counter.per_tick(case)?, counter.per_tick(baseline)?);
        table.row([
            case.to_string(),
            baseline.to_string(),
            format!("{count:.2} : {base:.2}"),
            format!("{:.3}", count / base),
        ]);
    }
    print!("{table}");
    Ok(())
}

//! The tree's lead in time on `priority`, beside the goals for it.

use anyhow::Result;

use crate::case::{BONSAI, Case, LITE, case};
use crate::probe::Probe;
use crate::race::{self, Speedup};
use crate::table::Table;

/// Each implementation, and how many times faster than it the tree should be.
const RIVALS: [(&str, Option<f64>); 4] = [
    ("hand", None),
    ("boxed", Some(5.0)),
    (BONSAI, Some(30.0)),
    (LITE, Some(30.0)),
];

/// One for each of the rivals.
pub struct Speedups([Speedup; RIVALS.len()]);

fn on_priority(implementation: &'static str) -> Case {
    case("priority", implementation)
}

impl Speedups {
    pub fn measure(probe: &Probe, agents: u32) -> Result<Self> {
        let rivals = RIVALS.map(|(name, _)| on_priority(name));
        race::speedups(probe, on_priority("tree"), rivals, agents).map(Self)
    }

    pub fn table(&self) -> String {
        let numbers = ["Its time ÷ the tree's", "10th to 90th percentile", "Goal"];
        let mut table = Table::new(&["On `priority`"], &numbers);
        for ((name, goal), speedup) in RIVALS.into_iter().zip(self.0) {
            let title = on_priority(name).title();
            let verdict = |goal: f64| {
                let word = if speedup.median < goal {
                    "missed"
                } else {
                    "met"
                };
                format!("{goal}, {word}")
            };
            table.row([
                if name == "boxed" {
                    format!("`{title}`")
                } else {
                    title.to_owned()
                },
                times(speedup.median),
                format!("{} to {}", times(speedup.tenth), times(speedup.ninetieth)),
                goal.map(verdict).unwrap_or_default(),
            ]);
        }
        table.to_string()
    }

    pub fn sentence(&self) -> String {
        let [hand, boxed, bonsai, lite] = self.0.map(|speedup| speedup.median);
        let [hand, boxed, peer] = [hand, boxed, bonsai.min(lite)].map(times);
        format!(
            "In time, on `priority`, the tree is {hand} times as fast as the hand-written machine, {boxed} times as\n\
             fast as `Box<dyn Node>`, and {peer} times as fast as the faster of {BONSAI} and {LITE}."
        )
    }
}

fn times(ratio: f64) -> String {
    let decimals = if ratio < 10.0 { 2 } else { 1 };
    format!("{ratio:.decimals$}")
}

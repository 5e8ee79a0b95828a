//! How many times faster one implementation is than others.
//!
//! A shared machine changes speed from one second to the next, so times that were taken apart make
//! poor ratios. Here the implementations take short turns, and each round gives a ratio of its own.

use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use crate::case::Case;
use crate::probe::{Probe, Run};

const ROUNDS: usize = 301;
const TURN: Duration = Duration::from_millis(20);

/// Percentiles of the rounds' ratios.
#[derive(Clone, Copy)]
pub struct Speedup {
    pub tenth: f64,
    pub median: f64,
    pub ninetieth: f64,
}

impl Speedup {
    fn of(mut ratios: Vec<f64>) -> Self {
        ratios.sort_by(f64::total_cmp);
        let [tenth, median, ninetieth] = [1, 5, 9].map(|tenths| ratios[ratios.len() * tenths / 10]);
        Self {
            tenth,
            median,
            ninetieth,
        }
    }
}

struct Racer {
    run: Run,
    frames: u32,
    seconds_per_frame: Vec<f64>,
}

impl Racer {
    fn start(probe: &Probe, case: Case, agents: u32) -> Result<Self> {
        let mut run = Run::start(Command::new(probe.file("run")), case, agents)?;
        let frame = run.frames(8)? / 8;
        let frames = u32::try_from(TURN.as_nanos() / frame.as_nanos().max(1))?.max(4);
        Ok(Self {
            run,
            frames,
            seconds_per_frame: Vec::new(),
        })
    }

    fn take_turn(&mut self) -> Result<()> {
        // The others have pushed its agents out of the caches.
        self.run.frames(self.frames.into())?;
        let time = self.run.frames(self.frames.into())?;
        self.seconds_per_frame
            .push(time.as_secs_f64() / f64::from(self.frames));
        Ok(())
    }
}

/// For each rival, its time over the subject's.
pub fn speedups<const N: usize>(
    probe: &Probe,
    subject: Case,
    rivals: [Case; N],
    agents: u32,
) -> Result<[Speedup; N]> {
    let start = |case: Case| Racer::start(probe, case, agents);
    let mut subject = start(subject)?;
    let mut rivals = rivals.into_iter().map(start).collect::<Result<Vec<_>>>()?;
    for _ in 0..ROUNDS {
        subject.take_turn()?;
        rivals.iter_mut().try_for_each(Racer::take_turn)?;
    }
    let speedups = std::array::from_fn(|index| {
        let rounds = rivals[index]
            .seconds_per_frame
            .iter()
            .zip(&subject.seconds_per_frame);
        Speedup::of(rounds.map(|(theirs, ours)| theirs / ours).collect())
    });
    for racer in rivals.into_iter().chain([subject]) {
        racer.run.finish()?;
    }
    Ok(speedups)
}

#[test]
fn percentiles_do_not_depend_on_the_order_of_the_rounds() {
    let speedup = Speedup::of((0..=100).rev().map(f64::from).collect());
    let percentiles = [speedup.tenth, speedup.median, speedup.ninetieth];
    assert_eq!(percentiles.map(|it| it.to_string()), ["10", "50", "90"]);
}

//! `run WORKLOAD IMPLEMENTATION AGENTS WARM_UP_FRAMES`
//!
//! For each number on standard input, runs that many frames and prints the nanoseconds they took
//! and, after the last, the checksum. So one binary serves both the clock and callgrind.

use std::error::Error;
use std::io::Write;
use std::time::Instant;

use world::Crowd;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [workload, implementation, agents, warm_up] = &arguments[..] else {
        return Err("usage: run WORKLOAD IMPLEMENTATION AGENTS WARM_UP_FRAMES".into());
    };
    let case = probe::cases()
        .find(|case| case.workload == workload && case.implementation == implementation)
        .ok_or_else(|| format!("there is no {implementation} for {workload}"))?;

    let mut crowd = (case.spawn)(agents.parse()?);
    crowd.run(warm_up.parse()?);
    let mut answers = std::io::stdout();
    for line in std::io::stdin().lines() {
        let frames = line?.parse()?;
        let start = Instant::now();
        measured_frames(&mut *crowd, frames);
        let time = start.elapsed();
        writeln!(answers, "{}", time.as_nanos())?;
    }
    writeln!(answers, "{}", crowd.checksum())?;
    Ok(())
}

/// Callgrind counts inside this function, which it finds by name.
#[inline(never)]
fn measured_frames(crowd: &mut dyn Crowd, frames: u64) {
    crowd.run(frames);
    // A tail call would leave the function before the work is done.
    std::hint::black_box(());
}

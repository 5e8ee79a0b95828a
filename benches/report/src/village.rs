//! What sleeping saves in a crowd.

use anyhow::{Result, ensure};

use crate::callgrind;
use crate::page::Section;
use crate::probe::{Build, Probe, output_of};
use crate::table::Table;

const VILLAGERS: u32 = 100_000;
const FRAMES: u32 = 1_250;

/// Each has the most that it may take of the hand-written machine's instructions.
const IMPLEMENTATIONS: [(&str, &str, f64); 3] = [
    ("hand", "hand-written, on every frame", 1.0),
    ("sleeping", "**bt-core**, sleeping", 0.165),
    ("polled", "bt-core, on every frame", 1.25),
];

/// The instructions for each villager and frame.
pub struct Village {
    pub hand: f64,
    pub sleeping: f64,
    pub polled: f64,
    pub section: Section,
}

/// Fails if a limit is exceeded, or the checksums differ.
pub fn measure(probe: &Probe) -> Result<Village> {
    let runs = std::thread::scope(|scope| {
        let threads = IMPLEMENTATIONS.map(|(name, ..)| scope.spawn(|| count(probe, name)));
        threads.map(|thread| thread.join().expect("it does not panic"))
    });
    let runs = runs.into_iter().collect::<Result<Vec<_>>>()?;
    let (hand, checksum) = &runs[0];
    let mut table = Table::new(&["Villager"], &["Instructions", "÷ hand-written"]);
    for ((name, title, limit), (count, own)) in IMPLEMENTATIONS.into_iter().zip(&runs) {
        ensure!(
            own == checksum,
            "the {name} village ends on a different checksum"
        );
        let ratio = count / hand;
        ensure!(
            0.0 < ratio && ratio <= limit,
            "the {name} village takes {ratio:.3} times the instructions, and the limit is {limit}"
        );
        table.row([
            title.to_owned(),
            format!("{count:.2}"),
            format!("{ratio:.2}"),
        ]);
    }
    Ok(Village {
        hand: *hand,
        sleeping: runs[1].0,
        polled: runs[2].0,
        section: Section {
            name: "village",
            text: table.to_string(),
        },
    })
}

pub fn check() -> Result<()> {
    print!("{}", measure(&Probe::build(Build::Release)?)?.section.text);
    Ok(())
}

/// The instructions for each villager and frame, and the checksum.
fn count(probe: &Probe, implementation: &str) -> Result<(f64, String)> {
    let profile = probe.file(&format!("callgrind.out.village.{implementation}"));
    let mut command = callgrind::command(&profile, &probe.file("village"));
    command
        .arg(implementation)
        .args([VILLAGERS, FRAMES].map(|it| it.to_string()));
    let checksum = output_of(&mut command)?;
    Ok((
        callgrind::total(&profile)? / f64::from(VILLAGERS * FRAMES),
        checksum,
    ))
}

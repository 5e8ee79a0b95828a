//! One job, a pump controller, written as a tree and as a state machine. `measure.py` compares them.
//!
//! The job's own work is a few loads and stores, so that the control flow is what gets measured.

#![no_std]

mod io;
mod machine;
mod plant;
mod timer;
mod tree;

pub use io::Io;
pub use machine::Machine;
pub use plant::Plant;
pub use timer::{Micros, Nanos, Timer};
pub use tree::{AnyDuration, Pump};

/// An implementation of the job. Each `step` is a function of its own, and is what is measured.
pub trait Controller {
    /// The state at reset.
    const NEW: Self;
    /// How it is told the time.
    type Elapsed: Copy;

    /// Converts the difference between two readings of a 16-bit, 1 MHz hardware counter.
    fn elapsed(micros: u16) -> Self::Elapsed;

    /// Runs one tick.
    fn step(&mut self, io: &mut Io, elapsed: Self::Elapsed);
}

/// Does nothing, to measure what the others have around them.
pub struct Empty;

impl Controller for Empty {
    const NEW: Self = Self;
    type Elapsed = u16;

    fn elapsed(micros: u16) -> u16 {
        micros
    }

    #[inline(never)]
    fn step(&mut self, _: &mut Io, _: u16) {}
}

/// Defines the smallest firmware that runs a controller.
#[macro_export]
macro_rules! firmware {
    ($controller:ty) => {
        startup::forbid_panics!();

        #[startup::entry]
        fn main() -> ! {
            use core::hint::black_box;
            use $crate::Controller;

            let mut controller = <$controller>::NEW;
            let mut io = $crate::Io::default();
            loop {
                let elapsed = black_box(<$controller>::elapsed(0));
                black_box(&mut controller).step(black_box(&mut io), elapsed);
            }
        }
    };
}

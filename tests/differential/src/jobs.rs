//! What the futures of random trees will do. The reference shares this.

use std::pin::Pin;
use std::task::{Context, Poll};

use bt_core::prelude::*;
use fastrand::Rng;

use crate::world::status;

/// Decides how long each future of an async tree takes, and its output.
#[derive(Clone, Debug)]
pub struct Plans {
    /// Futures take small multiples of this, so that they often end together.
    pub unit: Duration,
    rng: Rng,
    made: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plan {
    pub serial: u32,
    pub ends_at: Duration,
    pub output: Status,
}

impl Plans {
    pub fn new(seed: u64) -> Self {
        Self {
            unit: Duration::ZERO,
            rng: Rng::with_seed(!seed),
            made: 0,
        }
    }

    pub fn draw(&mut self, now: Duration) -> Plan {
        self.made += 1;
        let units = [0, 0, 0, 1, 1, 2, 3, 5, 12, 100][usize::from(self.rng.u8(..10))];
        Plan {
            serial: self.made,
            ends_at: now + self.unit * units,
            output: status([0, 0, 1, 1, 1, 2][usize::from(self.rng.u8(..6))]),
        }
    }
}

/// The future of a plain tree's `Await`, which counts its polls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Polled {
    left: u32,
    output: Status,
}

impl Polled {
    pub fn new(value: u32) -> Self {
        let (left, output) = [(0, 1), (0, 2), (1, 0), (3, 1)][value as usize];
        Self {
            left,
            output: status(output),
        }
    }

    pub fn step(&mut self) -> Option<Status> {
        let has_ended = self.left == 0;
        self.left = self.left.wrapping_sub(1);
        has_ended.then_some(self.output)
    }
}

impl Future for Polled {
    type Output = Status;

    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<Status> {
        self.step().map_or(Poll::Pending, Poll::Ready)
    }
}

/// What a `then` gives: it depends on the output, and mostly differs from it.
pub fn blend(output: Status, value: u32) -> Status {
    status((output as u32 + value) % 3)
}

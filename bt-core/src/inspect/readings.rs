//! What the live timers and counters of a tree read, in an order that depends on its state alone.

use core::fmt::{self, Debug, Display, Formatter};

use super::Node;
use super::report::{Activity, Inspect, Observer, observe};
use crate::runtime::{Contents, to_duration};

#[derive(Clone, Copy)]
pub enum Reading {
    Nanos(u64),
    Number(u32),
}

impl Reading {
    /// Which sort it is follows from the readings before it.
    pub fn value(self) -> u64 {
        match self {
            Self::Nanos(nanos) => nanos,
            Self::Number(number) => number.into(),
        }
    }
}

impl Debug for Reading {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nanos(nanos) => Debug::fmt(&to_duration(*nanos), f),
            Self::Number(number) => Debug::fmt(number, f),
        }
    }
}

pub fn each_reading<T: Inspect>(contents: &Contents<T>, work: impl FnMut(Reading)) {
    observe(contents, T::BARE_OUTLINE, &mut Readings(work));
}

/// Both must be in the same state otherwise. There is nowhere to keep all the readings of one, so they are
/// compared a batch at a time.
pub fn have_equal_readings<T: Inspect>(left: &Contents<T>, right: &Contents<T>) -> bool {
    let mut first = 0;
    loop {
        let (values, count) = batch(left, first);
        if (values, count) != batch(right, first) {
            return false;
        }
        first += BATCH;
        if first >= count {
            return true;
        }
    }
}

const BATCH: usize = 64;

/// The readings from the one at this position on, and how many there are in all.
fn batch<T: Inspect>(contents: &Contents<T>, first: usize) -> ([u64; BATCH], usize) {
    let (mut values, mut count) = ([0; BATCH], 0_usize);
    each_reading(contents, |reading| {
        if let Some(place) = values.get_mut(count.wrapping_sub(first)) {
            *place = reading.value();
        }
        count += 1;
    });
    (values, count)
}

struct Readings<F>(F);

impl<F: FnMut(Reading)> Observer for Readings<F> {
    fn suspended(&mut self, _: Node, _: u16, _: u16) {}

    fn active(&mut self, _: Node, _: Activity) {}

    fn value(&mut self, _: Node, _: impl Display) {}

    fn reading(&mut self, reading: Reading) {
        self.0(reading);
    }
}

//! When `run` ticks, and with how much time. All times are in nanoseconds.

use core::time::Duration;

use crate::Clock;
use crate::clock::Mark;
use crate::runtime::{FOREVER, to_nanos};

pub struct Schedule<K> {
    clock: K,
    period: u64,
    /// From the last tick until the next is due.
    wait: u64,
    pace: Pace,
}

/// What the tree said after its last tick.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pace {
    /// It has had none in this run.
    New,
    /// It needs none until the next is due.
    Asleep,
    Busy,
}

impl<K: Clock> Schedule<K> {
    #[inline]
    pub fn new(clock: K, period: Duration) -> Self {
        Self {
            clock,
            period: to_nanos(period),
            wait: FOREVER,
            pace: Pace::New,
        }
    }

    #[inline]
    pub(super) fn is_new(&self) -> bool {
        self.pace == Pace::New
    }

    /// Begins a tick, and gives the time since the last.
    #[inline]
    pub(super) fn lap(&mut self, last_tick: &mut Mark) -> u64 {
        self.clock.__lap(last_tick)
    }

    /// Divides that time between an `elapse` and this tick.
    #[inline]
    pub(super) fn divide(&self, passed: u64) -> (u64, u64) {
        let dt = match self.pace {
            Pace::New => 0,
            Pace::Asleep => passed.min(self.period),
            Pace::Busy => passed,
        };
        (passed - dt, dt)
    }

    /// Takes that time and what `idle_for` says after the tick, and sleeps until the next is due.
    #[inline]
    pub(super) fn alarm(
        &mut self,
        last_tick: Mark,
        passed: u64,
        idle: u64,
        needs_polling: bool,
    ) -> Option<impl Future<Output = ()>> {
        let until_next_period = match passed.checked_sub(self.wait) {
            // A tick that is a little late does not put off the next.
            Some(late) if late < self.period && self.period != FOREVER => self.period - late,
            _ => self.period,
        };
        (self.pace, self.wait) = match idle {
            0 => (Pace::Busy, until_next_period),
            _ if needs_polling => (Pace::Asleep, idle.min(until_next_period)),
            _ => (Pace::Asleep, idle),
        };
        (self.wait != FOREVER).then(|| self.clock.__sleep_after(last_tick, self.wait))
    }
}

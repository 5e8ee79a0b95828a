//! When `run` ticks, and with how much time. All times are in nanoseconds.

use core::time::Duration;

use crate::Clock;
use crate::clock::Mark;
use crate::runtime::{FOREVER, packed, to_nanos};

pub struct Schedule<K> {
    clock: K,
    pacing: Pacing,
}

packed! {
    struct Pacing {
        period: u64,
        /// From the last tick until the next is due.
        wait: u64,
        pace: Pace,
    }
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
        let pacing = Pacing {
            period: to_nanos(period),
            wait: FOREVER,
            pace: Pace::New,
        };
        Self { clock, pacing }
    }

    #[inline]
    pub(super) fn is_new(&self) -> bool {
        self.pacing.pace == Pace::New
    }

    /// Begins a tick. Of the time since the last, gives what goes to an `elapse` and what to this tick.
    #[inline]
    pub(super) fn lap(&mut self, last_tick: &mut Mark) -> (u64, u64) {
        let passed = self.clock.__lap(last_tick);
        let dt = self.pacing.begin_tick(passed);
        (passed - dt, dt)
    }

    /// Takes what `idle_for` says after the tick, and sleeps until the next is due.
    #[inline]
    pub(super) fn alarm(
        &mut self,
        last_tick: Mark,
        idle: u64,
        needs_polling: bool,
    ) -> Option<impl Future<Output = ()>> {
        let pacing = &mut self.pacing;
        pacing.pace = if idle == 0 { Pace::Busy } else { Pace::Asleep };
        if idle > 0 && (!needs_polling || idle < pacing.wait) {
            pacing.wait = idle;
        }
        let wait = pacing.wait;
        (wait != FOREVER).then(|| self.clock.__sleep_after(last_tick, wait))
    }
}

impl Pacing {
    /// Gives the tick's `dt`, and makes the next due with the next period.
    #[inline(never)]
    fn begin_tick(&mut self, passed: u64) -> u64 {
        let (late, is_early) = passed.overflowing_sub(self.wait);
        self.wait = self.period;
        // A tick that is a little late does not put off the next.
        if !is_early && late < self.period && self.period != FOREVER {
            self.wait -= late;
        }
        match self.pace {
            Pace::New => 0,
            Pace::Asleep => passed.min(self.period),
            Pace::Busy => passed,
        }
    }
}

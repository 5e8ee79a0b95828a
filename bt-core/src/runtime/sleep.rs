//! The answer of `idle_for`, as it is worked out.

use core::time::Duration;

use super::{Elapsed, FOREVER, Interval, Timer, left_after, to_duration, to_nanos};

/// The nanoseconds until the soonest thing so far that needs a tick.
pub struct Sleep(u64);

impl Sleep {
    pub const UNLIMITED: Self = Self(FOREVER);

    #[inline]
    pub(super) fn nanos(&self) -> u64 {
        self.0
    }

    #[inline]
    pub(super) fn duration(&self) -> Duration {
        to_duration(self.0)
    }

    #[inline]
    pub fn not_at_all(&mut self) {
        self.0 = 0;
    }

    #[inline]
    pub fn at_most(&mut self, duration: Duration) {
        self.limit(to_nanos(duration));
    }

    /// `owed` is time that has passed, but that the timer has not yet seen.
    #[inline]
    pub fn until_timer(&mut self, timer: impl Timer, owed: Elapsed) {
        self.limit(left_after(timer.nanos(), owed.long));
    }

    #[inline]
    pub fn until_interval(&mut self, interval: impl Interval, owed: Elapsed) {
        self.limit(left_after(interval.until_due(), owed.long));
    }

    /// A lock that is open has nothing more to come.
    #[inline]
    pub fn until_unlocked(&mut self, lock: impl Timer) {
        if lock.nanos() > 0 {
            self.limit(lock.nanos());
        }
    }

    #[inline]
    fn limit(&mut self, nanos: u64) {
        self.0 = self.0.min(nanos);
    }
}

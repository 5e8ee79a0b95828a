//! The time of the last tick, which `run` counts from.

use core::fmt;
use core::hash::{Hash, Hasher};
use core::time::Duration;

use crate::runtime::{packed, to_nanos};

packed! {
    /// A reading of a clock: seconds and their fraction, or a count of nanoseconds.
    ///
    /// It is no part of a tree's state, so any two are equal.
    #[derive(Clone, Copy, Eq)]
    pub struct Mark {
        pub(super) count: u64,
        fraction: u32,
    }
}

/// The `fraction` of a mark that counts nanoseconds.
const NO_FRACTION: u32 = u32::MAX;

impl Mark {
    /// Later than any reading, so that no time has passed at the first tick.
    /// A constant would be written with `memset`, which firmware would have to link.
    #[inline(always)]
    #[allow(clippy::inline_always, reason = "see above")]
    #[must_use]
    pub const fn none() -> Self {
        Self {
            count: u64::MAX,
            fraction: NO_FRACTION,
        }
    }

    #[inline]
    pub(super) const fn of(time: Duration) -> Self {
        Self {
            count: time.as_secs(),
            fraction: time.subsec_nanos(),
        }
    }

    /// Saturates.
    #[inline]
    pub(crate) fn advance(&mut self, dt: Duration) {
        if self.fraction == NO_FRACTION {
            self.count = self.count.saturating_add(to_nanos(dt));
        } else {
            *self = Self::of(self.plus(dt));
        }
    }

    /// The time from here to `now`, or zero if that is earlier.
    #[inline]
    pub(super) fn until(self, now: Duration) -> Duration {
        let Some(nanos) = (now.subsec_nanos() + SECOND).checked_sub(self.fraction) else {
            return Duration::ZERO;
        };
        let seconds = now.as_secs().checked_sub(self.count);
        let time = if nanos < SECOND {
            seconds.and_then(|it| duration(it.checked_sub(1)?, nanos))
        } else {
            seconds.and_then(|it| duration(it, nanos - SECOND))
        };
        time.unwrap_or(Duration::ZERO)
    }

    /// Saturates.
    #[inline]
    pub(super) fn plus(self, wait: Duration) -> Duration {
        let nanos = self.fraction + wait.subsec_nanos();
        let seconds = wait.as_secs().checked_add(self.count);
        let time = if nanos < SECOND {
            seconds.and_then(|it| duration(it, nanos))
        } else {
            seconds.and_then(|it| duration(it.checked_add(1)?, nanos - SECOND))
        };
        time.unwrap_or(Duration::MAX)
    }
}

impl PartialEq for Mark {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Mark {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

const SECOND: u32 = 1_000_000_000;

/// The test lets the optimizer drop the panic in `Duration::new`, which `Duration`'s own arithmetic keeps.
#[inline]
fn duration(seconds: u64, nanos: u32) -> Option<Duration> {
    (nanos < SECOND).then(|| Duration::new(seconds, nanos))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_as_a_duration_does() {
        let times = || {
            let seconds = [0, 1, 2, u64::MAX - 1, u64::MAX].into_iter();
            seconds
                .flat_map(|it| [0, 1, SECOND / 2, SECOND - 1].map(|nanos| Duration::new(it, nanos)))
        };
        for (mark, time) in times().flat_map(|mark| times().map(move |it| (mark, it))) {
            assert_eq!(Mark::of(mark).until(time), time.saturating_sub(mark));
            assert_eq!(Mark::of(mark).plus(time), mark.saturating_add(time));
            assert_eq!(Mark::none().until(time), Duration::ZERO);
        }
    }

    #[test]
    fn advances_in_its_own_units() {
        let dt = Duration::from_millis(1500);
        let mut in_nanos = Mark::none();
        in_nanos.count = 7;
        in_nanos.advance(dt);
        assert_eq!({ in_nanos.count }, 1_500_000_007);

        let mut in_seconds = Mark::of(dt);
        in_seconds.advance(dt);
        assert_eq!(in_seconds.plus(Duration::ZERO), 2 * dt);
    }
}

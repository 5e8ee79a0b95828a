//! Time as nanoseconds, converted without 64-bit division or 128-bit arithmetic, which small
//! processors have to emulate.

use core::time::Duration;

/// Stands for every duration too long for 64 bits.
pub const FOREVER: u64 = u64::MAX;

/// Whether 64-bit arithmetic takes several instructions, so that a branch around it pays.
pub(super) const NARROW: bool = usize::BITS < 64 || cfg!(bt_small_target);

const SECOND: u32 = 1_000_000_000;

#[inline]
pub const fn to_nanos(duration: Duration) -> u64 {
    const MOST_SECONDS: u64 = FOREVER / SECOND as u64;
    let (seconds, nanos) = (duration.as_secs(), duration.subsec_nanos() as u64);
    if seconds > MOST_SECONDS {
        return FOREVER;
    }
    (seconds * SECOND as u64).saturating_add(nanos)
}

#[inline]
#[allow(
    clippy::cast_possible_truncation,
    reason = "checked on the line before"
)]
pub const fn to_duration(nanos: u64) -> Duration {
    if nanos < SECOND as u64 {
        Duration::new(0, nanos as u32)
    } else if nanos == FOREVER {
        Duration::MAX
    } else {
        split_seconds(nanos)
    }
}

#[cfg(all(target_pointer_width = "64", not(bt_small_target)))]
#[inline]
const fn split_seconds(nanos: u64) -> Duration {
    Duration::from_nanos(nanos)
}

#[cfg(any(bt_small_target, not(target_pointer_width = "64")))]
use long_division as split_seconds;

/// One bit of the quotient a round.
#[cfg(any(test, bt_small_target, not(target_pointer_width = "64")))]
#[cold]
#[inline]
const fn long_division(mut bits: u64) -> Duration {
    let mut rest = 0_u32;
    let mut rounds = u64::BITS;
    while rounds > 0 {
        rest = rest << 1 | (bits >> 63) as u32;
        bits <<= 1;
        if rest >= SECOND {
            rest -= SECOND;
            bits |= 1;
        }
        rounds -= 1;
    }
    // Always true, but the optimizer must see it to drop the panic in `Duration::new`.
    if rest < SECOND {
        Duration::new(bits, rest)
    } else {
        Duration::MAX
    }
}

/// What is left of a time once `elapsed` has passed: at least zero, and all of forever.
#[inline]
pub const fn left_after(nanos: u64, elapsed: u64) -> u64 {
    if nanos == FOREVER {
        FOREVER
    } else {
        subtract(nanos, elapsed)
    }
}

/// Saturates at zero.
#[inline]
#[allow(
    clippy::cast_possible_truncation,
    reason = "checked on the line before"
)]
const fn subtract(nanos: u64, elapsed: u64) -> u64 {
    if NARROW && elapsed <= u32::MAX as u64 {
        subtract_by_words(nanos, elapsed as u32)
    } else {
        nanos.saturating_sub(elapsed)
    }
}

#[inline]
#[allow(clippy::cast_possible_truncation, reason = "takes the low word")]
const fn subtract_by_words(nanos: u64, elapsed: u32) -> u64 {
    let (mut high, mut low) = ((nanos >> 32) as u32, nanos as u32);
    count_down(&mut high, &mut low, elapsed);
    (high as u64) << 32 | low as u64
}

/// Saturates at zero. Most ticks touch only the low word.
#[inline(always)]
pub(super) const fn count_down(high: &mut u32, low: &mut u32, elapsed: u32) {
    let (mut left, borrows) = low.overflowing_sub(elapsed);
    if borrows {
        match high.checked_sub(1) {
            Some(less) => *high = less,
            None => left = 0,
        }
    }
    *low = left;
}

/// The time that a node's timers have not yet seen, in both widths that timers come in. A width
/// that no timer of the tree uses is never computed.
#[derive(Clone, Copy)]
pub struct Elapsed {
    pub(super) long: u64,
    pub(super) short: u32,
}

impl Elapsed {
    pub const NONE: Self = Self { long: 0, short: 0 };

    #[inline]
    #[allow(clippy::cast_possible_truncation, reason = "at most 4")]
    pub const fn new(dt: Duration) -> Self {
        if NARROW && dt.as_secs() == 0 {
            let short = dt.subsec_nanos();
            return Self {
                long: short as u64,
                short,
            };
        }
        let short = match dt.as_secs() {
            seconds @ 0..=4 => (seconds as u32 * SECOND).saturating_add(dt.subsec_nanos()),
            _ => u32::MAX,
        };
        Self {
            long: to_nanos(dt),
            short,
        }
    }

    #[inline]
    pub fn is_some(self) -> bool {
        self.long > 0
    }

    /// The part of it that a parent has held back from before a tick of this `dt`.
    #[inline]
    pub fn before(self, dt: Duration) -> Self {
        Self::from_nanos(self.long.saturating_sub(to_nanos(dt)))
    }

    /// The rest.
    #[inline]
    pub fn during(self, dt: Duration) -> Self {
        Self::from_nanos(self.long.min(to_nanos(dt)))
    }

    #[inline]
    pub(crate) fn from_nanos(long: u64) -> Self {
        Self {
            long,
            short: u32::try_from(long).unwrap_or(u32::MAX),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edges() -> impl Iterator<Item = u64> {
        let seconds = [1, 2, 4, 5, 1 << 32, FOREVER / 1_000_000_000].map(|s| s * 1_000_000_000);
        let centers = (0..64)
            .map(|bit| 1 << bit)
            .chain(seconds)
            .chain([FOREVER - 2]);
        centers.flat_map(|center: u64| center - 1..=center + 1)
    }

    #[test]
    fn conversions_are_exact() {
        for nanos in edges() {
            let duration = Duration::from_nanos(nanos);
            assert_eq!(to_nanos(duration), nanos);
            assert_eq!(to_duration(nanos), duration);
            assert_eq!(long_division(nanos), duration);
            assert_eq!(
                u64::from(Elapsed::new(duration).short),
                nanos.min(u32::MAX.into())
            );
        }
    }

    #[test]
    fn subtracting_by_words_is_exact() {
        for elapsed in edges().filter_map(|nanos| u32::try_from(nanos).ok()) {
            assert_eq!(left_after(FOREVER, elapsed.into()), FOREVER);
            for nanos in edges() {
                assert_eq!(
                    subtract_by_words(nanos, elapsed),
                    nanos.saturating_sub(elapsed.into())
                );
            }
        }
    }

    #[test]
    fn what_does_not_fit_is_forever() {
        assert_eq!(
            to_nanos(Duration::from_nanos(FOREVER) + Duration::from_nanos(1)),
            FOREVER
        );
        assert_eq!(to_nanos(Duration::MAX), FOREVER);
        assert_eq!(to_duration(FOREVER), Duration::MAX);
    }
}

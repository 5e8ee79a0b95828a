//! Time as nanoseconds, converted without 64-bit division or 128-bit arithmetic, which small
//! processors have to emulate.

use core::time::Duration;

use crate::runtime::SMALL_TARGET;

/// Stands for every duration too long for 64 bits.
pub const FOREVER: u64 = u64::MAX;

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
    clippy::cast_possible_wrap,
    reason = "checked on the line before"
)]
pub const fn to_duration(nanos: u64) -> Duration {
    // One signed test leaves out both ends.
    if !SMALL_TARGET && nanos as i64 >= SECOND as i64 {
        split_seconds(nanos)
    } else if nanos < SECOND as u64 {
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
        nanos.saturating_sub(elapsed)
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

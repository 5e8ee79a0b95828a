//! The long timer of processors that do 64-bit arithmetic in two steps.

use core::fmt;

use super::{Elapsed, Timer, cold, count_down};
use crate::Countdown;

/// The words are fields of their own, so that a tick stores only the one that changed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TwoWordCountdown {
    low: u32,
    high: u32,
}

impl TwoWordCountdown {
    #[inline(always)]
    pub fn is_due(self) -> bool {
        self.low | self.high == 0
    }
}

impl Timer for TwoWordCountdown {
    const DUE: Self = Self { low: 0, high: 0 };

    #[inline(always)]
    #[allow(clippy::cast_possible_truncation, reason = "takes the low word")]
    fn from_nanos(nanos: u64) -> Self {
        let (low, high) = (nanos as u32, (nanos >> 32) as u32);
        Self { low, high }
    }

    #[inline(always)]
    fn nanos(self) -> u64 {
        u64::from(self.high) << 32 | u64::from(self.low)
    }

    #[inline(always)]
    fn advance(&mut self, elapsed: Elapsed) {
        if elapsed.short == u32::MAX {
            cold();
            *self = Self::from_nanos(self.nanos().saturating_sub(elapsed.long));
        } else {
            count_down(&mut self.high, &mut self.low, elapsed.short);
        }
    }
}

impl fmt::Debug for TwoWordCountdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Countdown::from_nanos(self.nanos()).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_as_one_number_does() {
        let edges = || (0..64).flat_map(|bit| (1_u64 << bit) - 1..=(1 << bit) + 1);
        for (nanos, elapsed) in edges().flat_map(|nanos| edges().map(move |it| (nanos, it))) {
            let mut timer = TwoWordCountdown::from_nanos(nanos);
            timer.advance(Elapsed::from_nanos(elapsed));
            assert_eq!(timer.nanos(), nanos.saturating_sub(elapsed));
            assert_eq!(timer.is_due(), elapsed >= nanos);
        }
    }
}

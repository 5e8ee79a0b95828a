//! Time that passes, and what it passes for.

use core::time::Duration;

use super::{Instant, Shift, to_nanos};
use crate::runtime::SMALL_TARGET;

/// A host's clock is set back by whole windows, so no timer starts later than this. The macro leaves that much
/// room above a timer's longest duration.
pub(super) const WINDOW: u32 = 1 << WINDOW_BITS;
pub(super) const WINDOW_BITS: u32 = 30;

/// Stands for any [step](Span::step) that is too long for a clock. Added to any reading, it fits 32 bits.
pub(super) const LONG_STEP: u32 = i32::MAX.unsigned_abs();

pub trait Span: Copy {
    /// Its nanoseconds, or `LONG_STEP` for any number of them.
    fn step(self) -> u32;

    fn nanos(self) -> u64;
}

impl Span for Duration {
    #[inline(always)]
    fn step(self) -> u32 {
        if self.as_secs() == 0 {
            self.subsec_nanos()
        } else {
            LONG_STEP
        }
    }

    #[inline(always)]
    fn nanos(self) -> u64 {
        // A small target would multiply in software.
        if SMALL_TARGET && self.as_secs() == 0 {
            self.subsec_nanos().into()
        } else {
            to_nanos(self)
        }
    }
}

/// Nanoseconds.
impl Span for u64 {
    #[inline(always)]
    #[allow(clippy::cast_possible_truncation, reason = "checked on that line")]
    fn step(self) -> u32 {
        // On bare metal a long step takes no more work than this test.
        if !SMALL_TARGET && self < WINDOW.into() {
            self as u32
        } else {
            LONG_STEP
        }
    }

    #[inline(always)]
    fn nanos(self) -> u64 {
        self
    }
}

/// The present, for code that only looks at memory and so cannot bring a clock up to date.
#[derive(Clone, Copy)]
pub struct Moment {
    pub(super) clock: Instant,
    /// The nanoseconds that the clock is behind.
    pub(super) ahead: u64,
}

impl From<Instant> for Moment {
    #[inline(always)]
    fn from(clock: Instant) -> Self {
        Self { clock, ahead: 0 }
    }
}

/// What has to be changed when its clock is set back.
pub trait OnClock {
    fn shift(&mut self, shift: Shift);

    /// The same for a timer that is tested next.
    #[inline(always)]
    fn count_down(&mut self, shift: Shift) {
        self.shift(shift);
    }
}

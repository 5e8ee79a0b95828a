//! Clocks that are set back on every tick. They always read zero and take no RAM, so a deadline is the time
//! that is left. No tick then pays for a walk that the others are spared, which keeps the worst one short.
//!
//! A timer that every tick reaches is left out of that walk, and its node [counts it down](Now::count_down).

mod long_timer;

pub use long_timer::LongTimer;

use super::{LONG_STEP, OnClock, Passing, ShortTimer, Span};
use crate::runtime::{cold, read_again};

/// Resting is not worth its flash.
pub type RestingClock = Instant;

/// Firmware makes a tree with less code if that is all zeros.
pub type BriefInterval = ShortTimer;

pub type MediumTimer = ShortTimer;
pub type MediumInterval = ShortTimer;
pub type LongInterval = LongTimer;

#[derive(Clone, Copy)]
pub struct Instant;

#[allow(
    clippy::unused_self,
    clippy::unnecessary_wraps,
    reason = "as on a host"
)]
impl Instant {
    pub const ZERO: Self = Self;

    #[inline(always)]
    pub(super) fn nanos(self) -> u32 {
        0
    }

    #[inline(always)]
    pub(super) fn plus(self, _: impl Span) -> Self {
        self
    }

    #[inline(always)]
    pub(crate) fn overrun(self, span: impl Span) -> Option<Shift> {
        Some(match span.step() {
            LONG_STEP => {
                let long = span.nanos();
                let short = u32::try_from(long).unwrap_or(u32::MAX);
                Shift { long, short }
            }
            short => Shift { long: 0, short },
        })
    }

    #[inline(always)]
    pub(crate) fn after(self, span: impl Span) -> Result<Self, Shift> {
        self.overrun(span).map_or(Ok(self), Err)
    }

    #[inline(always)]
    pub(super) fn since(self, _: Self) -> u64 {
        0
    }
}

/// The shift that the timers which count down are yet to have.
#[derive(Clone, Copy)]
pub struct Now(Shift);

impl Now {
    #[inline(always)]
    pub const fn at(_: Instant) -> Self {
        Self(Shift { long: 0, short: 0 })
    }

    #[inline(always)]
    pub fn below(self, clock: Instant) -> Self {
        Self::at(clock)
    }

    #[inline(always)]
    pub fn run(self) -> Instant {
        Instant
    }

    #[inline(always)]
    pub fn kept(self) -> Instant {
        Instant
    }

    /// For the tick that follows [this shift](Shift::before_tick).
    #[inline(always)]
    #[allow(clippy::unused_self, reason = "as on a host")]
    pub(crate) fn after(self, shift: Shift) -> Self {
        Self(shift)
    }

    /// The timer of a node that is not waiting by itself is tested only after other work. Registers are too few to
    /// carry it across that.
    #[inline(always)]
    pub fn count_down(self, timer: &mut impl OnClock, is_alone: bool) {
        if is_alone {
            timer.count_down(self.0);
        } else {
            timer.shift(self.0);
            read_again();
        }
    }

    /// For a subtree that a tick may not reach, all of whose timers the walk has shifted.
    #[inline(always)]
    pub fn without_countdown(self) -> Self {
        Self::at(Instant)
    }
}

/// In both widths that timers come in. One that no timer of the tree uses is never computed.
#[derive(Clone, Copy)]
pub struct Shift {
    /// Only counts if `short` is saturated. Where it is always zero, no call has to pass it.
    long: u64,
    short: u32,
}

#[allow(clippy::unused_self, reason = "as on a host")]
impl Shift {
    /// A count of nanoseconds with these added. Saturates. Most ticks touch only the low word.
    #[inline(always)]
    #[allow(clippy::cast_possible_truncation, reason = "takes the low word")]
    pub(super) fn add_to(self, nanos: u64, _: Instant) -> u64 {
        match (nanos as u32).checked_add(self.short) {
            Some(low) if self.short != u32::MAX => nanos & !u64::from(u32::MAX) | u64::from(low),
            _ => {
                cold();
                nanos.saturating_add(self.long_nanos())
            }
        }
    }

    #[inline(always)]
    pub(super) fn long_nanos(self) -> u64 {
        match self.short {
            u32::MAX => self.long,
            short => short.into(),
        }
    }

    #[inline(always)]
    pub(super) fn short_nanos(self) -> u32 {
        self.short
    }

    #[inline(always)]
    pub(crate) fn now(self) -> Instant {
        Instant
    }

    #[inline(always)]
    pub(super) fn since(self, _: Instant) -> (u64, u64) {
        (0, self.long_nanos())
    }

    #[inline(always)]
    pub(crate) fn before_tick(self) -> impl Passing {
        BeforeTick(self)
    }
}

#[derive(Clone, Copy)]
struct BeforeTick(Shift);

impl Passing for BeforeTick {
    type BelowPause = ();
    type Whole = Shift;

    #[inline(always)]
    fn timer(self, timer: &mut impl OnClock) {
        timer.shift(self.0);
    }

    #[inline(always)]
    fn countdown(self, _: &mut impl OnClock) {}

    #[inline(always)]
    fn below_pause(self, _: bool) {}

    #[inline(always)]
    fn whole(self) -> Shift {
        self.0
    }
}

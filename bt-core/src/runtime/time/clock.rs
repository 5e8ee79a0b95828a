//! The clock of a tree that runs on its own.

use super::{Instant, LONG_STEP, RestingClock, Span};

pub trait TreeClock: Copy {
    const NEW: Self;
    /// Whether it heeds an [`Alarm`].
    const HAS_ALARM: bool = false;

    fn now(&self) -> Instant;

    /// Says whether an alarm is set that is still to come. If not, or if the caller does anything to the
    /// tree, [`set`](Self::set) must follow.
    #[inline(always)]
    fn advance(&mut self, span: impl Span) -> bool {
        self.set(self.now().plus(span));
        false
    }

    /// Also takes any alarm away.
    fn set(&mut self, now: Instant);

    #[inline(always)]
    fn set_alarm(&mut self, _: Alarm) {}
}

/// The smallest clock for a tree that has timers or none, and that can rest or not.
pub type ClockFor<const HAS_TIMERS: bool, const CAN_REST: bool> =
    <Needs<HAS_TIMERS, CAN_REST> as Choice>::Clock;

pub struct Needs<const HAS_TIMERS: bool, const CAN_REST: bool>;

pub trait Choice {
    type Clock: TreeClock;
}

impl<const CAN_REST: bool> Choice for Needs<false, CAN_REST> {
    type Clock = NoClock;
}

impl Choice for Needs<true, false> {
    type Clock = Instant;
}

impl Choice for Needs<true, true> {
    type Clock = RestingClock;
}

#[derive(Clone, Copy)]
pub struct NoClock;

impl TreeClock for NoClock {
    const NEW: Self = Self;

    #[inline(always)]
    fn now(&self) -> Instant {
        Instant::ZERO
    }

    #[inline(always)]
    fn set(&mut self, _: Instant) {}
}

impl TreeClock for Instant {
    const NEW: Self = Self::ZERO;

    #[inline(always)]
    fn now(&self) -> Instant {
        *self
    }

    #[inline(always)]
    fn set(&mut self, now: Self) {
        *self = now;
    }
}

/// The soonest deadline that has been found so far, of those that a resting tree would be woken by.
#[derive(Clone, Copy)]
pub struct Alarm(pub(super) u32);

impl Alarm {
    pub(crate) const LATEST: Self = Self(LONG_STEP);

    #[inline(always)]
    #[allow(clippy::cast_possible_truncation, reason = "it can only get less")]
    pub(super) fn no_later_than(&mut self, deadline: u64) {
        self.0 = deadline.min(self.0.into()) as u32;
    }
}

//! Clocks that count nanoseconds in 32 bits, and are set back about once a second.

mod alarm_clock;
mod intervals;
mod long_timer;

pub use alarm_clock::AlarmClock as RestingClock;
pub use intervals::{BriefInterval, LongInterval};
pub use long_timer::LongTimer;

use super::{LONG_STEP, OnClock, Span, WINDOW, WINDOW_BITS, packed};

/// For literals that would fit 32 bits but for the clock's reading.
pub type MediumTimer = LongTimer;
pub type MediumInterval = LongInterval;

packed! {
    /// The nanoseconds since the clock was last set back.
    #[derive(Clone, Copy)]
    pub struct Instant(u32);
}

impl Instant {
    /// Where the clock of a new or a loaded tree stands.
    pub const ZERO: Self = Self(0);

    #[inline(always)]
    pub(super) fn nanos(self) -> u32 {
        self.0
    }

    #[inline(always)]
    pub(super) fn plus(self, span: impl Span) -> Self {
        Self(self.0.wrapping_add(span.step()))
    }

    /// For a reading that has just had `span` added. If that has taken it out of the window, gives how far
    /// the clock must be set back.
    #[inline(always)]
    pub(crate) fn overrun(self, span: impl Span) -> Option<Shift> {
        if self.0 < WINDOW {
            return None;
        }
        Some(match span.step() {
            LONG_STEP => Shift::new(self.0.wrapping_sub(LONG_STEP), span.nanos()),
            _ => Shift::new(self.0, 0),
        })
    }

    /// The reading so much later or, if that is out of the window, how far the clock must be set back.
    #[inline(always)]
    pub(crate) fn after(self, span: impl Span) -> Result<Self, Shift> {
        let shift = Shift::new(self.0, span.nanos());
        match shift.windows {
            0 => Ok(shift.now),
            _ => Err(shift),
        }
    }

    /// The nanoseconds since an earlier reading.
    #[inline(always)]
    pub(super) fn since(self, earlier: Self) -> u64 {
        self.0.wrapping_sub(earlier.0).into()
    }
}

/// What a node reads the time from. The two differ only below a `Pause`.
#[derive(Clone, Copy)]
pub struct Now {
    run: u32,
    kept: u32,
}

impl Now {
    #[inline(always)]
    pub const fn at(clock: Instant) -> Self {
        Self {
            run: clock.0,
            kept: clock.0,
        }
    }

    /// For the child of a `Pause` whose clock reads this.
    #[inline(always)]
    pub fn below(self, clock: Instant) -> Self {
        Self {
            run: clock.0,
            ..self
        }
    }

    /// The clock of timers in run memory.
    #[inline(always)]
    pub fn run(self) -> Instant {
        Instant(self.run)
    }

    /// The tree's own, which is that of kept timers.
    #[inline(always)]
    pub fn kept(self) -> Instant {
        Instant(self.kept)
    }

    // A host leaves no timer out of a shift, so these have nothing to do.

    #[inline(always)]
    pub(crate) fn after(self, _: Shift) -> Self {
        self
    }

    #[inline(always)]
    pub fn count_down(self, _: &mut impl OnClock, _: bool) {}

    #[inline(always)]
    pub fn without_countdown(self) -> Self {
        self
    }
}

/// How far a clock is set back.
#[derive(Clone, Copy)]
pub struct Shift {
    /// Saturates, beyond any deadline that is not centuries away.
    long_nanos: u64,
    /// The same in windows. Saturates, beyond any deadline of a literal.
    windows: u32,
    /// What the clock reads afterwards.
    now: Instant,
    /// The present is so many nanoseconds `beyond` this reading. Their sum may not fit 64 bits.
    from: Instant,
    beyond: u64,
}

impl Shift {
    #[inline(always)]
    #[allow(clippy::cast_possible_truncation, reason = "takes the low bits")]
    fn new(from: u32, beyond: u64) -> Self {
        // Once this saturates, any reading will do.
        let present = beyond.saturating_add(from.into());
        Self {
            long_nanos: present - present % u64::from(WINDOW),
            windows: u32::try_from(present >> WINDOW_BITS).unwrap_or(u32::MAX),
            now: Instant(present as u32 % WINDOW),
            from: Instant(from),
            beyond,
        }
    }

    /// Saturates.
    #[inline(always)]
    pub(super) fn nanos(self) -> u64 {
        u64::from(self.windows) << WINDOW_BITS
    }

    /// The same for a deadline that may be further off than any literal.
    #[inline(always)]
    pub(super) fn long_nanos(self) -> u64 {
        self.long_nanos
    }

    /// The same in 32 bits.
    #[inline(always)]
    pub(super) fn short_nanos(self) -> u32 {
        u32::try_from(self.nanos()).unwrap_or(u32::MAX)
    }

    /// What the clock reads afterwards.
    #[inline(always)]
    pub(crate) fn now(self) -> Instant {
        self.now
    }

    /// The nanoseconds from a reading before the shift until the present, as two terms of a sum.
    #[inline(always)]
    pub(super) fn since(self, earlier: Instant) -> (u64, u64) {
        (self.from.since(earlier), self.beyond)
    }

    /// A count of nanoseconds with those added. Saturates.
    #[inline(always)]
    pub(super) fn add_to(self, nanos: u64, earlier: Instant) -> u64 {
        nanos.saturating_add(self.beyond.saturating_add(self.from.since(earlier)))
    }

    /// What it is for the run memory of a tree that is about to be ticked.
    #[inline(always)]
    pub(crate) fn before_tick(self) -> Self {
        self
    }
}

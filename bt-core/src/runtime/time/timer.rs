//! Deadlines.

use super::{Alarm, Instant, Moment, OnClock, Shift, left_after, packed};
use crate::runtime::{SMALL_TARGET, read_again};

pub trait Timer: Copy {
    /// Due whatever the time is.
    const DUE: Self;

    fn start(now: Instant, nanos: u64) -> Self;

    /// Most durations are known not to be zero, which the optimizer no longer sees in a deadline.
    #[inline(always)]
    fn start_unless_zero(now: Instant, nanos: u64) -> Option<Self> {
        (nanos != 0).then(|| Self::start(now, nanos))
    }

    fn is_due(&self, now: Instant) -> bool;

    /// The nanoseconds until it is due.
    fn left(&self, now: Instant) -> u64;

    #[inline]
    fn left_at(&self, moment: Moment) -> u64 {
        left_after(self.left(moment.clock), moment.ahead)
    }

    /// Restarts it, unless that would make it due sooner.
    #[inline]
    fn extend(&mut self, now: Instant, nanos: u64) {
        *self = Self::start(now, self.left(now).max(nanos));
    }

    fn limit(&self, alarm: &mut Alarm);
}

macro_rules! bounded_timer {
    ($(#[$doc:meta])* $name:ident($nanos:ty), shifted by $shift:ident) => {
        packed! {
            $(#[$doc])*
            #[derive(Clone, Copy)]
            pub struct $name($nanos);
        }

        impl $name {
            #[inline(always)]
            pub(crate) fn deadline(self) -> $nanos {
                self.0
            }

            #[inline(always)]
            pub(crate) fn at(deadline: $nanos) -> Self {
                Self(deadline)
            }
        }

        #[allow(
            clippy::cast_possible_truncation,
            clippy::useless_conversion,
            clippy::unnecessary_cast,
            reason = "the macro picks a type that fits"
        )]
        impl Timer for $name {
            const DUE: Self = Self(0);

            #[inline(always)]
            fn start(now: Instant, nanos: u64) -> Self {
                Self((nanos as $nanos).wrapping_add(now.nanos().into()))
            }

            #[inline(always)]
            fn is_due(&self, now: Instant) -> bool {
                self.0 <= now.nanos().into()
            }

            #[inline(always)]
            fn left(&self, now: Instant) -> u64 {
                self.0.saturating_sub(now.nanos().into()).into()
            }

            #[inline(always)]
            fn limit(&self, alarm: &mut Alarm) {
                alarm.no_later_than(self.0.into());
            }
        }

        impl OnClock for $name {
            #[inline(always)]
            fn shift(&mut self, shift: Shift) {
                self.0 = self.0.saturating_sub(shift.$shift());
            }

            #[inline(always)]
            fn count_down(&mut self, shift: Shift) {
                if self.0 > shift.$shift() {
                    self.0 -= shift.$shift();
                } else {
                    crate::runtime::cold();
                    self.0 = 0;
                }
            }
        }
    };
}

#[cfg(not(any(target_os = "none", bt_small_target)))]
pub(super) use bounded_timer;

bounded_timer! {
    /// For literals of up to about 3.2 s.
    ShortTimer(u32), shifted by short_nanos
}

packed! {
    /// For any duration, up to forever. Its deadline is the sum of the two, which may need more than 64 bits.
    /// Unless it is centuries away `nanos` has it all, and `from` need not be read.
    #[derive(Clone, Copy)]
    pub struct OpenTimer {
        nanos: u64,
        from: Instant,
    }
}

/// Whether a reading can be added to it. A small target has none to add, and no flash for a second way.
#[inline(always)]
fn is_near(nanos: u64) -> bool {
    !SMALL_TARGET && nanos < 1 << 63
}

/// `saturating_sub` as a branch, which is shorter than a conditional move.
#[inline(always)]
fn less(deadline: u64, nanos: u64) -> u64 {
    if deadline > nanos {
        return deadline - nanos;
    }
    read_again();
    0
}

impl Timer for OpenTimer {
    const DUE: Self = Self {
        nanos: 0,
        from: Instant::ZERO,
    };

    #[inline(always)]
    fn start(now: Instant, nanos: u64) -> Self {
        if is_near(nanos) {
            let nanos = nanos.wrapping_add(now.nanos().into());
            return Self { nanos, ..Self::DUE };
        }
        Self { nanos, from: now }
    }

    #[inline(always)]
    fn is_due(&self, now: Instant) -> bool {
        self.nanos <= now.nanos().into()
    }

    #[inline(always)]
    fn left(&self, now: Instant) -> u64 {
        if is_near(self.nanos) {
            return less(self.nanos, now.nanos().into());
        }
        left_after(self.nanos, now.since(self.from))
    }

    #[inline(always)]
    fn limit(&self, alarm: &mut Alarm) {
        alarm.no_later_than(self.nanos);
    }
}

impl OnClock for OpenTimer {
    #[inline(always)]
    fn shift(&mut self, shift: Shift) {
        if is_near(self.nanos) {
            self.nanos = less(self.nanos, shift.long_nanos());
            return;
        }
        let left = left_after(self.nanos, shift.add_to(0, self.from));
        *self = Self::start(shift.now(), left);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::LongTimer;

    /// Time passes as in a tick, and as in `elapse`.
    fn assert_counts_as_one_number<T: Timer + OnClock>(
        edges: &(impl Iterator<Item = u64> + Clone),
    ) {
        let now = Instant::ZERO.plus((1_u64 << 30) - 1);
        for (nanos, passed) in edges
            .clone()
            .flat_map(|nanos| edges.clone().map(move |it| (nanos, it)))
        {
            let ticked = now.plus(passed);
            for later in [
                ticked.overrun(passed).map_or(Ok(ticked), Err),
                now.after(passed),
            ] {
                let mut timer = T::start(now, nanos);
                let later = later.unwrap_or_else(|shift| {
                    timer.shift(shift);
                    shift.now()
                });
                let left = left_after(nanos, passed);
                assert_eq!(timer.left(later), left, "{passed} of {nanos}");
                assert_eq!(timer.is_due(later), left == 0);
            }
        }
    }

    fn powers_of_two(bits: u32) -> impl Iterator<Item = u64> + Clone {
        (0..bits).flat_map(|bit| (1_u64 << bit) - 1..=(1 << bit) + 1)
    }

    #[test]
    fn a_long_timer_counts_as_one_number_does() {
        assert_counts_as_one_number::<LongTimer>(&powers_of_two(62));
    }

    #[test]
    fn so_does_an_open_timer_up_to_forever() {
        let longest = powers_of_two(33).map(|it| u64::MAX - it);
        assert_counts_as_one_number::<OpenTimer>(&powers_of_two(64).chain(longest));
    }
}

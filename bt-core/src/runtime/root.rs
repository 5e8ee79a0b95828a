//! The calls to a tree that runs on its own.

use core::time::Duration;

use super::{
    Alarm, Branch, Contents, Memory, Now, Passing, SMALL_TARGET, Shift, Sleep, Span, TreeClock,
    abort_of, read_again,
};
use crate::probe::{NoProbe, Probe};
use crate::{Abort, Status};

/// A tree without parameters, which can run on its own.
pub trait Root: Memory + Sized {
    const NO_PARAMS: Self::Params;

    fn contents(&self) -> &Contents<Self>;

    fn contents_mut(&mut self) -> &mut Contents<Self>;

    /// The user's `elapse`.
    #[inline]
    fn elapse_between_calls(&mut self, dt: Duration) {
        elapse_root(self, dt);
    }
}

/// The user's `tick`, in a tree that has a use for the time.
#[inline(always)]
pub fn timed_tick<C: ?Sized, T: Root + Branch<C>>(
    contents: &mut Contents<T>,
    ctx: &mut C,
    dt: Duration,
) -> Status {
    if rests(contents, ctx, dt) {
        Status::Running
    } else {
        tick_awake(contents, ctx, dt)
    }
}

/// Lets the time of a plain `tick` pass. Says whether the tree rests on, which is all that the tick would do.
/// If not, it must be [woken](Contents::wake).
#[inline(always)]
fn rests<C: ?Sized, T: Root + Branch<C>>(
    contents: &mut Contents<T>,
    ctx: &mut C,
    dt: Duration,
) -> bool {
    contents.elapse_kept(dt);
    let Contents {
        run, kept, clock, ..
    } = contents;
    let is_resting = clock.advance(dt);
    if T::Clock::HAS_ALARM {
        read_again();
        let now = Now::at(clock.now());
        if is_resting
            && T::rest_branch(run, kept, &mut { T::NO_PARAMS }, ctx, dt, &mut NoProbe, now)
        {
            return true;
        }
        read_again();
    }
    false
}

/// A tick that [`waits`](note_waiting) may let the tree rest.
#[inline]
fn tick_awake<C: ?Sized, T: Root + Branch<C>>(
    contents: &mut Contents<T>,
    ctx: &mut C,
    dt: Duration,
) -> Status {
    let now = contents.wake(dt);
    let mut waits = false;
    let Contents { run, kept, .. } = contents;
    let params = &mut { T::NO_PARAMS };
    let status = T::tick_branch(
        run,
        kept,
        params,
        ctx,
        dt,
        &mut NoProbe,
        now,
        &mut waits,
        None,
        None,
    );
    if T::Clock::HAS_ALARM && waits {
        try_to_rest(contents, ctx);
    }
    status
}

#[cold]
#[inline(never)]
fn try_to_rest<C: ?Sized, T: Root + Branch<C>>(contents: &mut Contents<T>, ctx: &mut C) {
    let Contents {
        run, kept, clock, ..
    } = contents;
    let mut alarm = Alarm::LATEST;
    let (params, now) = (&mut { T::NO_PARAMS }, Now::at(clock.now()));
    if T::alarm_branch(
        run,
        kept,
        params,
        ctx,
        Duration::ZERO,
        &mut NoProbe,
        now,
        &mut alarm,
    ) {
        clock.set_alarm(alarm);
    }
}

/// Tells the caller of a tick that the tree may be able to rest.
#[inline(always)]
pub fn note_waiting(waits: &mut bool) {
    if !SMALL_TARGET {
        *waits = true;
    }
}

#[inline(always)]
pub fn tick_root<C: ?Sized, T: Root + Branch<C>>(
    tree: &mut T,
    ctx: &mut C,
    dt: Duration,
    probe: &mut impl Probe,
) -> Status {
    let now = tree.contents_mut().begin_call(dt, dt);
    let Contents { run, kept, .. } = tree.contents_mut();
    super::tick_apart::<T, C>(
        run,
        kept,
        &mut { T::NO_PARAMS },
        ctx,
        dt,
        now,
        probe,
        &mut false,
        None,
        None,
    )
}

#[inline(always)]
pub fn abort_root<C: ?Sized, T: Root + Branch<C>>(
    tree: &mut T,
    ctx: &mut C,
    dt: Duration,
    probe: &mut impl Probe,
) -> Abort {
    let now = tree.contents_mut().begin_call(dt, dt);
    let Contents { run, kept, .. } = tree.contents_mut();
    let params = &mut { T::NO_PARAMS };
    abort_of(T::abort_branch(
        run, kept, params, ctx, dt, probe, now, false,
    ))
}

/// The tree must be running.
#[inline]
pub fn idle_root<C: ?Sized, T: Root + Branch<C>>(tree: &mut T, ctx: &mut C) -> Duration {
    tree.contents_mut().idle_for(ctx, &mut NoProbe).duration()
}

#[inline]
pub fn elapse_root<T: Root>(tree: &mut T, dt: Duration) {
    tree.contents_mut().elapse(dt, dt);
}

impl<T: Root> Contents<T> {
    /// Lets the time of a tick or an abort pass. `span` is `dt` again, in the form that the caller has.
    #[inline(always)]
    pub(super) fn begin_call(&mut self, dt: Duration, span: impl Span) -> Now {
        self.elapse_kept(dt);
        self.clock.advance(span);
        self.wake(span)
    }

    #[inline(always)]
    pub(super) fn elapse(&mut self, dt: Duration, span: impl Span) {
        self.elapse_kept(dt);
        // This time is mostly long, so the shift is not cold as a tick's is.
        match self.clock.now().after(span) {
            Ok(now) => self.clock.set(now),
            Err(shift) => self.shift(shift, shift),
        }
        T::pass_run(&mut self.run, Some(dt), ());
    }

    #[inline]
    pub(crate) fn idle_for<C: ?Sized>(&mut self, ctx: &mut C, probe: &mut impl Probe) -> Sleep
    where
        T: Branch<C>,
    {
        let Self {
            run, kept, clock, ..
        } = self;
        let (params, mut sleep) = (&mut { T::NO_PARAMS }, Sleep::UNLIMITED);
        T::idle_branch(
            run,
            kept,
            params,
            ctx,
            Duration::ZERO,
            probe,
            Now::at(clock.now()),
            &mut sleep,
            None,
            None,
        );
        sleep
    }

    #[inline(always)]
    fn elapse_kept(&mut self, dt: Duration) {
        if T::KEEPS_NODES {
            T::pass_kept(&mut self.kept, Some(dt));
            T::pass_run(&mut self.run, (), Some(dt));
        }
    }

    /// Makes the clock, which has just been advanced by `span`, ready for a tick.
    #[inline(always)]
    fn wake(&mut self, span: impl Span) -> Now {
        let Some(shift) = self.overrun(span) else {
            return Now::at(self.clock.now());
        };
        self.shift_before_tick(shift);
        Now::at(self.clock.now()).after(shift)
    }

    /// Also takes any alarm away.
    #[inline(always)]
    fn overrun(&mut self, span: impl Span) -> Option<Shift> {
        let now = self.clock.now();
        self.clock.set(now);
        now.overrun(span)
    }

    #[cfg_attr(target_os = "none", inline(always))]
    #[cfg_attr(not(target_os = "none"), cold, inline)]
    fn shift_before_tick(&mut self, shift: Shift) {
        self.shift(shift, shift.before_tick());
    }

    #[inline(always)]
    fn shift(&mut self, shift: Shift, for_run: impl Passing) {
        self.clock.set(shift.now());
        T::pass_kept(&mut self.kept, shift);
        T::pass_run(&mut self.run, for_run, shift);
    }
}

//! The calls to a subtree. They all go through one generated function, so that its `on` is expanded
//! once. Each is a type of its own, so that a program links only those that it makes.

#![allow(clippy::too_many_arguments, reason = "those of a `Branch`")]

use core::time::Duration;

use super::{Branch, Elapsed, Sleep};
use crate::Status;
use crate::probe::Probe;

pub trait Step {
    /// In an array, a context of the wrong type is an error that does not quote this function.
    fn take<T: Branch<C>, C: ?Sized>(
        self,
        run: &mut T::Run,
        kept: &mut T::Kept,
        params: &mut T::Params,
        ctx: [&mut C; 1],
        dt: Duration,
        elapsed: Elapsed,
        probe: &mut impl Probe,
    ) -> Status;
}

/// While an abort from above is pending, this only carries it on.
pub struct TickStep;

impl Step for TickStep {
    #[inline(always)]
    fn take<T: Branch<C>, C: ?Sized>(
        self,
        run: &mut T::Run,
        kept: &mut T::Kept,
        params: &mut T::Params,
        [ctx]: [&mut C; 1],
        dt: Duration,
        elapsed: Elapsed,
        probe: &mut impl Probe,
    ) -> Status {
        T::tick_branch(run, kept, params, ctx, dt, elapsed, probe)
    }
}

/// Begins an abort or carries it on. It is true if the subtree was already stepped in this tick: its
/// time has passed, and its pending tasks have had their call.
pub struct AbortStep(pub bool);

impl Step for AbortStep {
    #[inline(always)]
    fn take<T: Branch<C>, C: ?Sized>(
        self,
        run: &mut T::Run,
        kept: &mut T::Kept,
        params: &mut T::Params,
        [ctx]: [&mut C; 1],
        dt: Duration,
        elapsed: Elapsed,
        probe: &mut impl Probe,
    ) -> Status {
        T::abort_branch(run, kept, params, ctx, dt, elapsed, probe, self.0)
    }
}

pub struct IdleStep<'a>(pub &'a mut Sleep);

impl Step for IdleStep<'_> {
    #[inline(always)]
    fn take<T: Branch<C>, C: ?Sized>(
        self,
        run: &mut T::Run,
        kept: &mut T::Kept,
        params: &mut T::Params,
        [ctx]: [&mut C; 1],
        _: Duration,
        elapsed: Elapsed,
        probe: &mut impl Probe,
    ) -> Status {
        T::idle_branch(run, kept, params, ctx, elapsed, probe, self.0)
    }
}

pub struct ForeseeStep;

impl Step for ForeseeStep {
    #[inline(always)]
    fn take<T: Branch<C>, C: ?Sized>(
        self,
        run: &mut T::Run,
        kept: &mut T::Kept,
        params: &mut T::Params,
        [ctx]: [&mut C; 1],
        dt: Duration,
        _: Elapsed,
        probe: &mut impl Probe,
    ) -> Status {
        T::foresee_branch(run, kept, params, ctx, dt, probe)
    }
}

/// With the number of a notice from a `Pause`.
pub struct TellStep(pub u32);

impl Step for TellStep {
    #[inline(always)]
    fn take<T: Branch<C>, C: ?Sized>(
        self,
        run: &mut T::Run,
        kept: &mut T::Kept,
        params: &mut T::Params,
        [ctx]: [&mut C; 1],
        dt: Duration,
        _: Elapsed,
        probe: &mut impl Probe,
    ) -> Status {
        T::tell_branch(run, kept, params, ctx, dt, probe, self.0)
    }
}

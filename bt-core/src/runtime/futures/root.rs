//! The calls to a root, from nanoseconds. Only a tree that uses `dt` pays for making a `Duration`.

use core::time::Duration;

use super::awaiting::{Awaiting, Exchange};
use super::site::{NO_TICKET, Ticket};
use super::{Shared, Threat};
use crate::Status;
use crate::clock::Mark;
use crate::probe::{NoProbe, Probe};
use crate::runtime::{Branch, Contents, Now, Root, TreeClock, elapse_root, to_duration};

/// An async tree that can run on its own.
pub trait AsyncRoot: Root {
    /// The time up to which the tree has been told of time.
    fn last_tick(&mut self) -> &mut Mark;
}

/// The user's `elapse`. The next `run` must not count this time again.
#[inline]
pub fn elapse_between_runs<T: AsyncRoot>(tree: &mut T, dt: Duration) {
    tree.last_tick().advance(dt);
    elapse_root(tree, dt);
}

/// An abort gives the status of a tick that carries it on.
#[inline]
pub(super) fn call<T: Root + Branch<C>, C: ?Sized, const ABORTS: bool>(
    tree: &mut T,
    ctx: &mut C,
    nanos: u64,
    probe: &mut impl Probe,
) -> Status {
    let dt = to_duration(nanos);
    let now = tree.contents_mut().begin_call(dt, nanos);
    let Contents { run, kept, .. } = tree.contents_mut();
    let params = &mut { T::NO_PARAMS };
    if ABORTS {
        T::abort_branch(run, kept, params, ctx, dt, probe, now, false)
    } else {
        crate::runtime::tick_apart::<T, C>(
            run, kept, params, ctx, dt, now, probe, &mut false, None, None,
        )
    }
}

#[inline]
pub(super) fn elapse<T: Root>(tree: &mut T, nanos: u64) {
    tree.contents_mut().elapse(to_duration(nanos), nanos);
}

impl<T: Root + Branch<C>, C: ?Sized> Shared<'_, '_, T, C> {
    /// How many nanoseconds the tree can sleep, and whether its tests must be polled meanwhile.
    #[inline]
    pub(super) fn idle_for(&mut self) -> (u64, bool) {
        let mut exchange = Exchange::sparing(NO_TICKET);
        let unheard = &mut NoProbe;
        let probe = &mut Awaiting(unheard, &mut exchange, drop);
        let sleep = self.tree.contents_mut().idle_for(self.ctx, probe);
        (sleep.nanos(), exchange.needs_polling)
    }

    /// What the watchers of the leaf with this ticket would do to it in a tick.
    #[inline(never)]
    pub(super) fn threat_to(&mut self, ticket: Ticket) -> Threat {
        let Contents {
            run, kept, clock, ..
        } = self.tree.contents_mut();
        let mut exchange = Exchange::sparing(ticket);
        let unheard = &mut NoProbe;
        let probe = &mut Awaiting(unheard, &mut exchange, drop);
        let dt = to_duration(self.dt);
        Threat::of(T::foresee_branch(
            run,
            kept,
            &mut self.params,
            self.ctx,
            dt,
            probe,
            Now::at(clock.now()),
            &mut { crate::runtime::Sleep::UNLIMITED },
        ))
    }
}

//! Who is told what `run` does.

use super::Ticket;
use super::awaiting::{Awaiting, Exchange};
use super::root::{call, elapse};
use crate::Status;
use crate::inspect::relay::trace;
use crate::inspect::report::Inspect;
use crate::inspect::{Event, Tracer};
use crate::probe::NoProbe;
use crate::runtime::{Branch, Root, to_duration};

/// What the `run_traced` and `abort_traced` of an async tree `T` take: any [`Tracer`], or a debugger's `Agent<T>`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot watch the tree `{T}`",
    label = "this needs a `Tracer`, or the debugger's agent for this tree"
)]
pub trait Watcher<T> {
    #[doc(hidden)]
    type Tracer: Tracer + ?Sized;

    #[doc(hidden)]
    fn __tracer(&mut self) -> &mut Self::Tracer;

    /// Follows each tick and each `elapse`.
    #[doc(hidden)]
    fn __called(&mut self, _tree: &T) {}
}

#[diagnostic::do_not_recommend]
impl<T, R: Tracer + ?Sized> Watcher<T> for R {
    type Tracer = R;

    fn __tracer(&mut self) -> &mut R {
        self
    }
}

/// The driver's calls to the tree.
pub trait Calls<T, C: ?Sized> {
    fn tick(
        &mut self,
        tree: &mut T,
        ctx: &mut C,
        nanos: u64,
        exchange: &mut Exchange,
        release: impl FnMut(Ticket),
    ) -> Status;

    fn elapse(&mut self, tree: &mut T, nanos: u64);
}

/// With `ABORTS`, each tick is an abort.
pub struct Unwatched<const ABORTS: bool>;

impl<T: Root + Branch<C>, C: ?Sized, const ABORTS: bool> Calls<T, C> for Unwatched<ABORTS> {
    #[inline]
    fn tick(
        &mut self,
        tree: &mut T,
        ctx: &mut C,
        nanos: u64,
        exchange: &mut Exchange,
        release: impl FnMut(Ticket),
    ) -> Status {
        let unheard = &mut NoProbe;
        let probe = &mut Awaiting(unheard, exchange, release);
        call::<T, C, ABORTS>(tree, ctx, nanos, probe)
    }

    #[inline]
    fn elapse(&mut self, tree: &mut T, nanos: u64) {
        elapse(tree, nanos);
    }
}

pub struct Watched<'a, W: ?Sized, const ABORTS: bool>(pub &'a mut W);

impl<T: Root + Branch<C> + Inspect, C: ?Sized, W: Watcher<T> + ?Sized, const ABORTS: bool>
    Calls<T, C> for Watched<'_, W, ABORTS>
{
    fn tick(
        &mut self,
        tree: &mut T,
        ctx: &mut C,
        nanos: u64,
        exchange: &mut Exchange,
        release: impl FnMut(Ticket),
    ) -> Status {
        let dt = to_duration(nanos);
        let first = if ABORTS {
            Event::Abort { dt }
        } else {
            Event::Tick { dt }
        };
        let status = trace(tree, self.0.__tracer(), first, |tree, relay| {
            call::<T, C, ABORTS>(tree, ctx, nanos, &mut Awaiting(relay, exchange, release))
        });
        self.0.__called(tree);
        status
    }

    fn elapse(&mut self, tree: &mut T, nanos: u64) {
        let dt = to_duration(nanos);
        self.0.__tracer().event(Event::Elapse { dt });
        elapse(tree, nanos);
        self.0.__called(tree);
    }
}

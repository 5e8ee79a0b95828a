use core::fmt;
use core::time::Duration;

use crate::runtime::Notice;
use crate::{Abort, Outcome, Status};

/// A leaf with memory and hooks, used as `Task(constructor)`.
///
/// The value is made on each entry and dropped after [`exit`](Self::exit). With `keep` it is made
/// once, on the tree's first tick, and lasts as long as the tree.
///
/// ```
/// use bt_core::prelude::*;
///
/// struct Cart { position: u32, speed: u32 }
/// struct DriveTo(u32);
///
/// impl Task<Cart> for DriveTo {
///     fn enter(&mut self, cart: &mut Cart) {
///         cart.speed = 2;
///     }
///
///     fn tick(&mut self, cart: &mut Cart, _dt: Duration) -> Status {
///         cart.position += cart.speed;
///         if cart.position >= self.0 { Status::Success } else { Status::Running }
///     }
///
///     // Braking takes time, so whatever interrupts this task waits for it.
///     fn abort(&mut self, cart: &mut Cart) -> Abort {
///         cart.speed -= 1;
///         if cart.speed == 0 { Abort::Done } else { Abort::Pending }
///     }
/// }
///
/// behavior_tree! {
///     struct Deliver(cart: &mut Cart) {
///         Task(DriveTo(10))
///     }
/// }
///
/// let (mut ai, mut cart) = (Deliver::new(), Cart { position: 0, speed: 0 });
/// assert_eq!(ai.tick(&mut cart, Duration::ZERO), Status::Running);
/// assert_eq!(ai.abort(&mut cart, Duration::ZERO), Abort::Pending);
/// assert_eq!(ai.abort(&mut cart, Duration::ZERO), Abort::Done);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `Task` for the context `{C}`",
    label = "this needs `impl Task<{C}> for {Self}`"
)]
pub trait Task<C: ?Sized> {
    /// Begins a run. The first [`tick`](Self::tick) follows at once.
    fn enter(&mut self, ctx: &mut C) {}

    /// Does one tick's work. `dt` is the whole tick's, on a run's first tick too.
    fn tick(&mut self, ctx: &mut C, dt: Duration) -> Status;

    /// Called when the running task is aborted. [`Abort::Pending`] asks for more ticks to stop.
    fn abort(&mut self, ctx: &mut C) -> Abort {
        Abort::Done
    }

    /// Called on later ticks, instead of [`tick`](Self::tick), while the abort is pending.
    fn tick_abort(&mut self, ctx: &mut C, dt: Duration) -> Abort {
        self.abort(ctx)
    }

    /// A `Pause` above the running task has begun, so it gets no ticks for now.
    fn pause(&mut self, ctx: &mut C) {}

    /// Comes before its next [`tick`](Self::tick) or [`tick_abort`](Self::tick_abort) after a
    /// [`pause`](Self::pause), unless an abort from above the `Pause` has ended that.
    fn unpause(&mut self, ctx: &mut C) {}

    /// Ends a run. There is one for each [`enter`](Self::enter), unless the tree is dropped first.
    ///
    /// It may follow a [`pause`](Self::pause) with no `unpause`, and an `AbortLimit` may bring it while the
    /// abort is still pending.
    fn exit(&mut self, ctx: &mut C, outcome: Outcome) {}

    /// How long its ticks, or those of its pending abort, would do nothing but count time, if the
    /// context stays as it is. The tree may [sleep](crate::behavior_tree#sleeping) for that long.
    fn idle_for(&self, ctx: &C) -> Duration {
        Duration::ZERO
    }

    /// Called by the tree's [`elapse`](crate::BehaviorTree::elapse), with time that no tick will get.
    ///
    /// With `keep` it is told all time, whether or not the node is running: it is also called at the
    /// start of every `tick` and `abort` of the tree after the one that made this value.
    fn elapse(&mut self, dt: Duration) {}

    /// Writes live values for the tree's `describe`.
    ///
    /// # Errors
    ///
    /// Only those of `f`.
    fn describe(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }

    // Generated code calls these, to name the task once for two hooks.

    #[doc(hidden)]
    #[inline(always)]
    #[allow(clippy::inline_always, reason = "it only picks a hook")]
    fn __stop(&mut self, ctx: &mut C, dt: Duration, has_begun: bool) -> Abort {
        if has_begun {
            self.tick_abort(ctx, dt)
        } else {
            self.abort(ctx)
        }
    }

    #[doc(hidden)]
    #[inline(always)]
    #[allow(clippy::inline_always, reason = "it only picks a hook")]
    fn __notify(&mut self, ctx: &mut C, notice: Notice) {
        match notice {
            Notice::Pause => self.pause(ctx),
            Notice::Unpause => self.unpause(ctx),
            Notice::Abort => {}
        }
    }
}

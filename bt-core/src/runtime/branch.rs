//! A tree as its parent sees it.

use core::time::Duration;

use super::{Elapsed, Sleep};
use crate::Status;
use crate::probe::Probe;

/// A type declared with [`behavior_tree!`](crate::behavior_tree), with or without parameters.
// It has the tree's two kinds of memory apart, so that a parent can store each with its own. It needs
// no context, because kept memory advances even when a subtree's `on` is not evaluated.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a behavior tree",
    label = "a subtree is a type declared with `behavior_tree!`"
)]
pub trait Subtree {
    #[doc(hidden)]
    type Run;
    #[doc(hidden)]
    type Kept;
    #[doc(hidden)]
    type Params;
    /// `Plain` or `Async`.
    #[doc(hidden)]
    type Mode;

    /// Whether it has a task, in a subtree or of its own.
    #[doc(hidden)]
    const CAN_PEND: bool;
    /// Whether a `Scope` in it, or in a subtree, holds anything that minds time.
    #[doc(hidden)]
    const HAS_SCOPES: bool = false;
    /// How many tickets its ports take, with those of its subtrees.
    #[doc(hidden)]
    const TICKETS: u16 = 0;
    /// How many its async subtrees take: none of them, the first, the first two, and so on.
    #[doc(hidden)]
    const TICKETS_OF_SUBTREES: &[u16] = &[0];
    /// Whether an `Await` in it, or in a subtree, has a `cancel`.
    #[doc(hidden)]
    const HAS_CANCEL: bool = false;
    /// Whether a cooldown in it, or in a subtree, has a `lock` that the tree's caller is to advance.
    #[doc(hidden)]
    const HAS_LOCK: bool = false;
    #[doc(hidden)]
    const UNUSED: Self::Kept;

    /// Not a constant, which would be copied whole, with all the bytes that mean nothing.
    #[doc(hidden)]
    fn idle() -> Self::Run;

    #[doc(hidden)]
    fn elapse(kept: &mut Self::Kept, dt: Duration, elapsed: Elapsed);

    /// The same for the kept memory that running `Scope`s hold.
    #[doc(hidden)]
    #[inline]
    fn elapse_scopes(_run: &mut Self::Run, _dt: Duration, _elapsed: Elapsed) {}

    /// The same for run memory, which a tick advances by itself.
    #[doc(hidden)]
    fn elapse_run(run: &mut Self::Run, dt: Duration, elapsed: Elapsed);

    /// Whether any task is pending, whoever aborted it.
    #[doc(hidden)]
    fn has_pending(run: &Self::Run) -> bool;
}

/// The run time sees a root in the same way.
pub use Subtree as Memory;

/// A struct expression can name an alias, but not `<T as Memory>::Params`.
pub type Params<T> = <T as Memory>::Params;

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a behavior tree for the context `{C}`",
    label = "give the subtree its context with `on = ...`"
)]
pub trait Branch<C: ?Sized>: Memory {
    fn tick_branch(
        run: &mut Self::Run,
        kept: &mut Self::Kept,
        params: &mut Self::Params,
        ctx: &mut C,
        dt: Duration,
        elapsed: Elapsed,
        probe: &mut impl Probe,
    ) -> Status;

    /// Gives `Running` while the abort is pending, and then `Failure`.
    #[allow(
        clippy::too_many_arguments,
        reason = "as one struct they would be kept in memory"
    )]
    fn abort_branch(
        run: &mut Self::Run,
        kept: &mut Self::Kept,
        params: &mut Self::Params,
        ctx: &mut C,
        dt: Duration,
        elapsed: Elapsed,
        probe: &mut impl Probe,
        again: bool,
    ) -> Status;

    /// Limits `sleep` to when a tick would do more than make tests, and gives the status of one that
    /// does not. `owed` is the time that run memory has not yet seen.
    fn idle_branch(
        run: &mut Self::Run,
        kept: &mut Self::Kept,
        params: &mut Self::Params,
        ctx: &mut C,
        owed: Elapsed,
        probe: &mut impl Probe,
        sleep: &mut Sleep,
    ) -> Status;

    /// Makes the tests of the watchers above the leaf that the probe [spares](Probe::spares). Gives
    /// `Failure` if they would abort or pause it, `Running` if they might, and otherwise `Success`.
    #[inline]
    fn foresee_branch(
        _run: &mut Self::Run,
        _kept: &mut Self::Kept,
        _params: &mut Self::Params,
        _ctx: &mut C,
        _dt: Duration,
        _probe: &mut impl Probe,
    ) -> Status {
        Status::Success
    }

    /// Gives the running tasks a notice from a `Pause` above.
    #[inline]
    fn tell_branch(
        _run: &mut Self::Run,
        _kept: &mut Self::Kept,
        _params: &mut Self::Params,
        _ctx: &mut C,
        _dt: Duration,
        _probe: &mut impl Probe,
        _notice: u32,
    ) -> Status {
        Status::Running
    }
}

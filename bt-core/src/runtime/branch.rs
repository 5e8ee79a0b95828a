//! A tree as its parent sees it.

use core::time::Duration;

use super::{Alarm, Arguments, Complete, Look, Notes, Notice, Now, Passing, Sleep, TreeClock};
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
    /// The same values, as far as a look at its head needs them.
    #[doc(hidden)]
    type Arguments: Arguments + Complete<Self::Params>;
    /// What its parent holds while it watches its head.
    #[doc(hidden)]
    type Notes: Notes;
    /// What it needs to run on its own.
    #[doc(hidden)]
    type Clock: TreeClock;
    /// `Plain` or `Async`.
    #[doc(hidden)]
    type Mode;

    /// Whether it has a task, in a subtree or of its own.
    #[doc(hidden)]
    const CAN_PEND: bool = false;
    /// Whether it or a subtree has anything on a clock.
    #[doc(hidden)]
    const HAS_TIMERS: bool = false;
    /// Whether it has a state in which it can [rest](Branch::rest_branch).
    #[doc(hidden)]
    const CAN_REST: bool = false;
    /// Whether it or a subtree has a user's node in kept memory, that of a `Scope` too.
    #[doc(hidden)]
    const KEEPS_NODES: bool = false;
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
    /// Whether a `Take` in it, or in a subtree, can hold an event from one call to the next.
    #[doc(hidden)]
    const HOLDS_EVENTS: bool = false;
    /// Whether its root is a gate, here or in a subtree, or it [`WATCHES`](Self::WATCHES).
    #[doc(hidden)]
    const HAS_HEAD: bool = false;
    /// Whether the head at its root has a gate with `abort = lower`.
    #[doc(hidden)]
    const WATCHES: bool = false;
    /// Whether one of those is a decorator.
    #[doc(hidden)]
    const HAS_WATCH_HOOKS: bool = false;
    /// Whether one is a `Take` in the chain at its root.
    #[doc(hidden)]
    const ENDS_IN_TAKE: bool = false;
    /// Whether one is in a subtree whose `on` needs a value that exists only while this tree runs.
    #[doc(hidden)]
    const CANNOT_BE_WATCHED: bool = false;
    /// Whether its first tick can end without [work](super::Link).
    #[doc(hidden)]
    const CAN_SKIP_WORK: bool = false;
    /// Whether its kept memory, or that of a subtree, has a cooldown with `start_locked`.
    #[doc(hidden)]
    const STARTS_LOCKED: bool = false;
    /// Whether its first node that is no wrapper is a composite.
    #[doc(hidden)]
    const BEGINS_WITH_COMPOSITE: bool = false;
    /// Whether it has more than one `Subtree` node.
    #[doc(hidden)]
    const HAS_SEVERAL_SUBTREES: bool = false;
    #[doc(hidden)]
    const UNUSED: Self::Kept;

    /// Not a constant, which would be copied whole, with all the bytes that mean nothing.
    #[doc(hidden)]
    fn idle() -> Self::Run;

    #[doc(hidden)]
    #[inline]
    fn pass_kept(_kept: &mut Self::Kept, _passing: impl Passing) {}

    /// `for_kept` is for the kept memory that running `Scope`s hold.
    #[doc(hidden)]
    #[inline]
    fn pass_run(_run: &mut Self::Run, _for_run: impl Passing, _for_kept: impl Passing) {}

    /// Exchanges what `run` holds of the root's head with `notes`. One of the two is blank.
    #[doc(hidden)]
    #[inline(always)]
    fn swap_notes(_run: &mut Self::Run, _notes: &mut Self::Notes) {}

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
// Each method begins with the same parameters, used or not, as all generated functions do.
#[allow(
    clippy::too_many_arguments,
    reason = "as one struct they would be kept in memory"
)]
pub trait Branch<C: ?Sized>: Memory {
    /// Sets `waits` if the tree may well be able to rest now, and `work` if it does [any](super::Link). With
    /// `notes`, it comes back to the target that those have, and leaves its own there if it fails.
    fn tick_branch<P: Probe>(
        run: &mut Self::Run,
        kept: &mut Self::Kept,
        params: &mut Self::Params,
        ctx: &mut C,
        dt: Duration,
        probe: &mut P,
        now: Now,
        waits: &mut bool,
        notes: Option<&mut Self::Notes>,
        work: Option<&mut bool>,
    ) -> Status;

    /// The same for a tree that has several subtrees. Were that inlined, code would multiply with each level.
    #[inline(never)]
    fn call_tick<P: Probe>(
        run: &mut Self::Run,
        kept: &mut Self::Kept,
        params: &mut Self::Params,
        ctx: &mut C,
        dt: Duration,
        probe: &mut P,
        now: Now,
        waits: &mut bool,
        notes: Option<&mut Self::Notes>,
        work: Option<&mut bool>,
    ) -> Status {
        Self::tick_branch(run, kept, params, ctx, dt, probe, now, waits, notes, work)
    }

    /// Gives `Running` while the abort is pending, and then `Failure`.
    fn abort_branch<P: Probe>(
        run: &mut Self::Run,
        kept: &mut Self::Kept,
        params: &mut Self::Params,
        ctx: &mut C,
        dt: Duration,
        probe: &mut P,
        now: Now,
        again: bool,
    ) -> Status;

    /// Limits `sleep` to when a tick would do more than make tests, and gives the status of one that
    /// does not.
    fn idle_branch<P: Probe>(
        run: &mut Self::Run,
        kept: &mut Self::Kept,
        params: &mut Self::Params,
        ctx: &mut C,
        dt: Duration,
        probe: &mut P,
        now: Now,
        sleep: &mut Sleep,
        notes: Option<&mut Self::Notes>,
        work: Option<&mut bool>,
    ) -> Status;

    /// Makes its kept memory, unless that has been done, and that of each subtree that starts locked.
    #[inline]
    fn start_branch(
        _kept: &mut Self::Kept,
        _ctx: &mut C,
        _dt: Duration,
        _probe: &mut impl Probe,
        _now: Now,
    ) {
    }

    /// Goes over the head at its root in an idle `run`, and says whether that has found something.
    #[inline]
    fn look_branch<P: Probe>(
        _run: &mut Self::Run,
        _kept: &mut Self::Kept,
        _arguments: &mut Self::Arguments,
        _ctx: &mut C,
        _dt: Duration,
        _probe: &mut P,
        _now: Now,
        _look: &mut Look,
        _sleep: &mut Sleep,
        _notes: Option<&mut Self::Notes>,
    ) -> bool {
        false
    }

    /// Makes the tests of the watchers above the leaf that the probe [spares](Probe::spares). Gives
    /// `Failure` if they would abort or pause it, `Running` if they might, and otherwise `Success`.
    #[inline]
    fn foresee_branch<P: Probe>(
        _run: &mut Self::Run,
        _kept: &mut Self::Kept,
        _params: &mut Self::Params,
        _ctx: &mut C,
        _dt: Duration,
        _probe: &mut P,
        _now: Now,
        _sleep: &mut Sleep,
    ) -> Status {
        Status::Success
    }

    /// Gives the running tasks a notice from a `Pause` above.
    #[inline]
    fn notify_branch<P: Probe>(
        _run: &mut Self::Run,
        _kept: &mut Self::Kept,
        _params: &mut Self::Params,
        _ctx: &mut C,
        _dt: Duration,
        _probe: &mut P,
        _now: Now,
        _notice: Notice,
    ) -> Status {
        Status::Running
    }

    /// Says whether a tick would only make tests, for as long as they keep their usual answers and
    /// no timer is due. It then limits `alarm` to those timers.
    #[inline]
    fn alarm_branch<P: Probe>(
        _run: &mut Self::Run,
        _kept: &mut Self::Kept,
        _params: &mut Self::Params,
        _ctx: &mut C,
        _dt: Duration,
        _probe: &mut P,
        _now: Now,
        _alarm: &mut Alarm,
    ) -> bool {
        false
    }

    /// Makes those tests, and says whether all have their usual answers. The tree must be as it was
    /// when [`alarm_branch`](Self::alarm_branch) said so.
    #[inline]
    fn rest_branch<P: Probe>(
        _run: &mut Self::Run,
        _kept: &mut Self::Kept,
        _params: &mut Self::Params,
        _ctx: &mut C,
        _dt: Duration,
        _probe: &mut P,
        _now: Now,
    ) -> bool {
        false
    }
}

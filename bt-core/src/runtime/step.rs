//! The calls to a subtree. They all go through one generated function, so that its `on` is expanded
//! once. Each is a type of its own, so that a program links only those that it makes.

use core::time::Duration;

use super::{Alarm, Branch, Link, Look, Memory, Notice, Now, Sleep, Stage};
use crate::Status;
use crate::probe::Probe;

pub trait Step<T: Memory> {
    fn take<C: ?Sized>(
        self,
        kept: &mut T::Kept,
        ctx: &mut C,
        dt: Duration,
        now: Now,
        probe: &mut impl Probe,
    ) -> Status
    where
        T: Branch<C>;
}

/// In an array, a context of the wrong type is an error that does not quote this function.
#[inline(always)]
pub fn take_step<T: Branch<C>, C: ?Sized>(
    step: impl Step<T>,
    kept: &mut T::Kept,
    [ctx]: [&mut C; 1],
    dt: Duration,
    now: Now,
    probe: &mut impl Probe,
) -> Status {
    step.take(kept, ctx, dt, now, probe)
}

/// Leaves it to the compiler whether all uses of a subtree share its tick.
#[allow(clippy::too_many_arguments, reason = "as for `tick_branch`")]
#[inline]
pub(crate) fn tick_apart<T: Branch<C>, C: ?Sized>(
    run: &mut T::Run,
    kept: &mut T::Kept,
    params: &mut T::Params,
    ctx: &mut C,
    dt: Duration,
    now: Now,
    probe: &mut impl Probe,
    waits: &mut bool,
    notes: Option<&mut T::Notes>,
    work: Option<&mut bool>,
) -> Status {
    T::tick_branch(run, kept, params, ctx, dt, probe, now, waits, notes, work)
}

/// The same for any call.
#[inline]
fn apart<R>(call: impl FnOnce() -> R) -> R {
    call()
}

/// Lends `look` the memory of a tree that is not running, with the notes that it would have in there.
#[inline]
fn while_idle<T: Memory>(
    notes: &mut T::Notes,
    look: impl FnOnce(&mut T::Run, &mut T::Notes) -> bool,
) -> bool {
    let run = &mut T::idle();
    T::swap_notes(run, notes);
    let has_found = look(run, notes);
    T::swap_notes(run, notes);
    has_found
}

/// An answer that is yes or no.
#[inline(always)]
fn running_if(answer: bool) -> Status {
    if answer {
        Status::Running
    } else {
        Status::Failure
    }
}

/// Each is a type, with the types of `Memory` that it is generic over, its fields, and the call that it makes.
macro_rules! steps {
    (
        |$kept:ident, $ctx:ident, $dt:ident, $now:ident, $probe:ident|
        $($(#[$doc:meta])* $name:ident $(<$life:lifetime, $($memory:ident),*>)?
            ($($field:ident: $type:ty),*) => $call:expr;)*
    ) => {$(
        $(#[$doc])*
        pub struct $name $(<$life, $($memory),*>)? ($(pub $type),*);

        impl<T: Memory> Step<T> for $name $(<'_, $(T::$memory),*>)? {
            #[inline(always)]
            #[allow(unused_variables)]
            fn take<C: ?Sized>(
                self,
                $kept: &mut T::Kept,
                $ctx: &mut C,
                $dt: Duration,
                $now: Now,
                $probe: &mut impl Probe,
            ) -> Status
            where
                T: Branch<C>,
            {
                let Self($($field),*) = self;
                $call
            }
        }
    )*};
}

steps! {
    |kept, ctx, dt, now, probe|
    /// While an abort from above is pending, this only carries it on.
    TickStep<'a, Run, Params, Notes>(run: &'a mut Run, params: &'a mut Params, link: Link<'a, Notes>, waits: &'a mut bool) =>
        link.call(!T::CAN_SKIP_WORK, #[inline(always)] |notes, work| {
            if T::HAS_SEVERAL_SUBTREES {
                T::call_tick(run, kept, params, ctx, dt, probe, now, waits, notes, work)
            } else {
                tick_apart::<T, C>(run, kept, params, ctx, dt, now, probe, waits, notes, work)
            }
        });
    /// The same for a parent's only subtree, which a host can afford to copy.
    OnlyTickStep<'a, Run, Params, Notes>(run: &'a mut Run, params: &'a mut Params, link: Link<'a, Notes>, waits: &'a mut bool) =>
        link.call(!T::CAN_SKIP_WORK, #[inline(always)] |notes, work| {
            if T::HAS_SEVERAL_SUBTREES {
                T::call_tick(run, kept, params, ctx, dt, probe, now, waits, notes, work)
            } else if cfg!(target_os = "none") {
                tick_apart::<T, C>(run, kept, params, ctx, dt, now, probe, waits, notes, work)
            } else {
                T::tick_branch(run, kept, params, ctx, dt, probe, now, waits, notes, work)
            }
        });
    /// Begins an abort or carries it on. The last field is true if the subtree was already stepped in this
    /// tick, so that its pending tasks have had their call.
    AbortStep<'a, Run, Params>(run: &'a mut Run, params: &'a mut Params, again: bool) =>
        T::abort_branch(run, kept, params, ctx, dt, probe, now, again);
    IdleStep<'a, Run, Params, Notes>(run: &'a mut Run, params: &'a mut Params, link: Link<'a, Notes>, sleep: &'a mut Sleep) =>
        link.call(!T::CAN_SKIP_WORK, #[inline(always)] |notes, work| T::idle_branch(run, kept, params, ctx, dt, probe, now, sleep, notes, work));
    ForeseeStep<'a, Run, Params>(run: &'a mut Run, params: &'a mut Params) =>
        T::foresee_branch(run, kept, params, ctx, dt, probe, now, &mut { Sleep::UNLIMITED });
    NotifyStep<'a, Run, Params>(run: &'a mut Run, params: &'a mut Params, notice: Notice) =>
        T::notify_branch(run, kept, params, ctx, dt, probe, now, notice);
    AlarmStep<'a, Run, Params>(run: &'a mut Run, params: &'a mut Params, alarm: &'a mut Alarm) =>
        running_if(apart(|| T::alarm_branch(run, kept, params, ctx, dt, probe, now, alarm)));
    RestStep<'a, Run, Params>(run: &'a mut Run, params: &'a mut Params) =>
        running_if(apart(|| T::rest_branch(run, kept, params, ctx, dt, probe, now)));
    StartStep() => {
        T::start_branch(kept, ctx, dt, probe, now);
        Status::Running
    };
    /// Takes a look into the subtree at the end of this branch's chain, which may be open so far.
    LookStep<'a, Notes, Arguments>(
        notes: Option<&'a mut Notes>, arguments: &'a mut Arguments, look: &'a mut Look, sleep: &'a mut Sleep,
        branch: u32, stage: Stage, is_open: bool
    ) => running_if(notes.is_some_and(|notes| {
        look.descend((branch, stage, is_open), notes, probe, |notes, look, probe| {
            while_idle::<T>(notes, #[inline(always)] |run, notes| {
                T::look_branch(run, kept, arguments, ctx, dt, probe, now, look, sleep, Some(notes))
            })
        })
    }));
}

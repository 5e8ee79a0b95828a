//! One-liners that keep the expansion short.

use core::sync::atomic::{Ordering, compiler_fence};

use crate::{Abort, IntoStatus, Outcome, Status};

pub const BARE_METAL: bool = cfg!(target_os = "none");

/// How a run that returned `status` ended, if it did.
#[inline(always)]
pub fn outcome(status: Status) -> Option<Outcome> {
    match status {
        Status::Success => Some(Outcome::Success),
        Status::Failure => Some(Outcome::Failure),
        Status::Running => None,
    }
}

#[inline(always)]
pub fn is_finished(status: Status) -> bool {
    !matches!(status, Status::Running)
}

/// What a node returns while it only carries on an abort.
#[inline(always)]
pub fn status_of(abort: Abort) -> Status {
    match abort {
        Abort::Done => Status::Failure,
        Abort::Pending => Status::Running,
    }
}

/// The inverse of [`status_of`].
#[inline(always)]
pub fn abort_of(status: Status) -> Abort {
    match status {
        Status::Running => Abort::Pending,
        Status::Success | Status::Failure => Abort::Done,
    }
}

/// Gives an expression a function of its own to `return` from.
#[inline(always)]
pub fn evaluate<T>(expression: impl FnOnce() -> T) -> T {
    expression()
}

/// Whether an action can return `Running`, which only its type knows.
#[inline(always)]
pub fn may_run<A, R: IntoStatus>(_action: impl FnOnce(A) -> R) -> bool {
    R::__MAY_RUN
}

#[inline]
pub fn item<T: Clone>(list: &[T], index: u32) -> Option<T> {
    list.get(usize::try_from(index).ok()?).cloned()
}

/// The index after `index`, if the list has one.
#[inline]
pub fn next_index<T>(list: &[T], index: u32) -> Option<u32> {
    let next = index.checked_add(1)?;
    (usize::try_from(next).ok()? < list.len()).then_some(next)
}

#[inline(always)]
pub fn differs<T: PartialEq>(new: &T, old: &T) -> bool {
    new != old
}

/// Marks the path that calls it as unlikely.
#[cold]
#[inline(always)]
pub const fn cold() {}

#[inline(always)]
pub fn unlikely(condition: bool) -> bool {
    if condition {
        cold();
    }
    condition
}

/// Makes the code after it load what it needs anew. Otherwise the optimizer prepares values for a
/// rare path on the usual one, before it knows which it is on.
#[inline(always)]
pub fn read_again<T>(state: &mut T) {
    if super::NARROW {
        free_registers();
    } else {
        core::hint::black_box(state);
    }
}

/// Makes the code after it load what it needs anew, on a microcontroller. With so few registers the
/// optimizer would otherwise carry copies of the tree's fields on the stack. It is no instruction.
#[inline(always)]
pub fn free_registers() {
    if BARE_METAL && usize::BITS == 32 {
        compiler_fence(Ordering::SeqCst);
    }
}

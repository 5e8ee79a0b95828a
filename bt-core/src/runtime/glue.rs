//! One-liners that keep the expansion short.

use core::sync::atomic::{Ordering, compiler_fence};

use crate::{Abort, Countdown, Status};

/// Whether flash is scarce. CI sets `bt_small_target` to run what such targets do on the host.
///
/// If it is, no state has its own copy of the tests above it, a task's `tick` is called from one place, aborts that
/// exclude one another share a call, and no tree rests. Two to four watching gates get a byte each, which takes fewer
/// instructions to change than a bit. Only on real bare metal do the functions that abort a branch or step a
/// `Composite`'s children lose their `#[inline]`.
pub const SMALL_TARGET: bool = cfg!(any(target_os = "none", bt_small_target));

/// How far an abort has got, from the status of a tick that only carries it on.
#[inline(always)]
pub fn abort_of(status: Status) -> Abort {
    match status {
        Status::Running => Abort::Pending,
        Status::Success | Status::Failure => Abort::Done,
    }
}

/// Whether an abort has ended, from what its stop function returns.
#[inline(always)]
pub fn is_done(reason: u32) -> bool {
    reason != 0
}

/// Gives an expression a function of its own to `return` from.
#[inline(always)]
pub fn evaluate<T>(expression: impl FnOnce() -> T) -> T {
    expression()
}

/// An argument for a call that is never made.
#[allow(
    clippy::empty_loop,
    reason = "it never runs, and must not link a panic"
)]
pub fn any<T>() -> T {
    loop {}
}

/// Imported under the names of generated variables.
pub fn nothing() {}

#[inline]
pub fn item<T>(list: &[T], index: u32, clone: impl FnOnce(&T) -> T) -> Option<T> {
    list.get(usize::try_from(index).ok()?).map(clone)
}

/// Whether the list has an item after the one at `index`.
#[inline]
pub fn has_next<T>(list: &[T], index: u32) -> bool {
    let next = index
        .checked_add(1)
        .and_then(|next| usize::try_from(next).ok());
    next.is_some_and(|next| next < list.len())
}

#[inline(always)]
#[allow(clippy::needless_pass_by_value, reason = "it drops the value")]
pub fn is_some<T>(option: Option<T>) -> bool {
    option.is_some()
}

/// Puts an option in a place, and says whether it has a value.
#[inline]
pub fn hold<T>(option: Option<T>, place: &mut Option<T>) -> bool {
    *place = option;
    place.is_some()
}

/// The same for the option's value alone.
#[inline]
pub fn try_store<T>(option: Option<T>, place: &mut T) -> bool {
    let Some(value) = option else { return false };
    *place = value;
    true
}

/// Locks a lock of the user's for at least this long, and gives the nanoseconds that it then has left.
#[inline(always)]
pub fn lock([lock]: [&mut Countdown; 1], nanos: u64) -> u64 {
    if nanos > 0 {
        lock.nanos = nanos.max(lock.nanos);
    }
    lock.nanos
}

/// A child's index, or a number above any.
#[inline(always)]
#[allow(clippy::cast_possible_truncation, reason = "it is a child's index")]
pub fn index_or_none(index: Option<usize>) -> u32 {
    index.map_or(u32::MAX, |index| index as u32)
}

/// Marks the path that calls it as unlikely.
#[cold]
#[inline(always)]
pub const fn cold() {}

/// Keeps rustc, when it optimizes for size, from copying a short block for each way into it. LLVM then
/// fails to branch straight on the status before that block. It is no instruction.
#[inline(always)]
pub fn keep_one_copy() {}

/// Makes the code after it load what it needs anew. Otherwise the optimizer prepares values for a
/// rare path on the usual one, before it knows which it is on. It is no instruction.
#[inline(always)]
pub fn read_again() {
    // Smaller processors have no fence at all.
    if usize::BITS >= 32 {
        compiler_fence(Ordering::SeqCst);
    }
}

/// The same on a microcontroller alone, where the optimizer would carry copies of the tree's fields
/// on the stack.
#[inline(always)]
pub fn free_registers() {
    if SMALL_TARGET {
        read_again();
    }
}

//! The value of an `Action`, and what its type alone says.

use super::Returned;
use crate::{IntoStatus, Status};

/// The value of an `Action`: any [`IntoStatus`], or the `!` of an expression that never returns.
#[diagnostic::on_unimplemented(
    message = "an `Action` cannot return `{Self}`",
    label = "this does not say whether the action succeeded",
    note = "return `Status`, `bool`, `()`, or an `Option`, `Result` or `Poll` of one of them, or implement `IntoStatus`",
    note = "a future does nothing until it is polled: write `Await(..)` for it, in an `async struct`",
    note = "to ignore any other value, write `Action({{ ...; }})`"
)]
pub trait ActionValue {
    #[doc(hidden)]
    const MAY_RUN: bool = false;
    #[doc(hidden)]
    const MAY_FAIL: bool = false;

    #[doc(hidden)]
    fn status(self) -> Status;
}

#[diagnostic::do_not_recommend]
impl<T: IntoStatus> ActionValue for T {
    const MAY_RUN: bool = T::__MAY_RUN;
    const MAY_FAIL: bool = T::__MAY_FAIL;

    #[inline(always)]
    fn status(self) -> Status {
        self.into_status()
    }
}

// Stable Rust only names `!` as what a function returns. As an `IntoStatus`, that spelling would conflict
// with every implementation in another crate.
#[diagnostic::do_not_recommend]
impl ActionValue for Returned<fn(&'static ()) -> !> {
    #[inline(always)]
    fn status(self) -> Status {
        self
    }
}

/// Whether an action can return `Running`, and whether it can fail, which only its type knows.
pub const fn results<A, R: ActionValue>(_action: &impl FnOnce(A) -> R) -> (bool, bool) {
    (R::MAY_RUN, R::MAY_FAIL)
}

//! The future of an `Await` in a plain tree, which each tick polls once.

use core::pin::Pin;
use core::task::{Context, Poll, Waker};

use super::budget::unconstrained;
use crate::Status;

/// A future that a plain tree can hold: any that is [`Unpin`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a future that a plain tree can hold",
    label = "this must be `Future + Unpin`",
    note = "a plain tree can be moved between ticks: spawn the future and await its handle, pin it in a `Box`, or make the tree an `async struct`"
)]
pub trait StoredFuture<Output> {
    #[doc(hidden)]
    fn poll_once(&mut self) -> Option<Output>;
}

#[diagnostic::do_not_recommend]
impl<Output, F: Future<Output = Output> + Unpin> StoredFuture<Output> for F {
    #[inline]
    fn poll_once(&mut self) -> Option<F::Output> {
        match Pin::new(&mut unconstrained(self)).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(output) => Some(output),
            Poll::Pending => None,
        }
    }
}

/// What came of a poll.
pub enum Polled {
    Pending,
    Success,
    Failure,
    /// The future has ended with `Running`, so the leaf awaits anew.
    Again,
}

impl Polled {
    #[inline]
    pub fn ended(status: Status) -> Self {
        match status {
            Status::Success => Self::Success,
            Status::Failure => Self::Failure,
            Status::Running => Self::Again,
        }
    }
}

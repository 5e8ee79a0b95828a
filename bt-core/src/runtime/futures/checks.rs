//! Traits that turn a mistake with futures into one error, in the tree's words.

use core::marker::PhantomData;

use crate::Status;
use crate::runtime::effect::sorts;
use crate::runtime::{ActionValue, Fine};

/// What an `Await` in an async tree takes: anything that can be awaited.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a future",
    label = "this cannot be awaited"
)]
pub trait Awaitable: IntoFuture + Sized {
    #[doc(hidden)]
    #[inline(always)]
    fn r#await(self) -> Self::IntoFuture {
        self.into_future()
    }
}

#[diagnostic::do_not_recommend]
impl<F: IntoFuture> Awaitable for F {}

/// What a leaf's future gives, or its `then`: any [`IntoStatus`](crate::IntoStatus).
#[diagnostic::on_unimplemented(
    message = "an `Await` cannot end with `{Self}`",
    label = "this does not say whether the leaf succeeded",
    note = "give the status with `then = |output| ..`, as a `Status`, `bool`, `()`, or an `Option` or `Result` of one of them"
)]
pub trait AwaitValue {
    #[doc(hidden)]
    fn status(self) -> Status;
}

#[diagnostic::do_not_recommend]
impl<T: ActionValue> AwaitValue for T {
    #[inline(always)]
    fn status(self) -> Status {
        ActionValue::status(self)
    }
}

/// Tells a closure the type of its parameter.
#[inline(always)]
pub fn then<O, R>(output: O, then: impl FnOnce(O) -> R) -> (R, Ending<O, R>) {
    (
        then(output),
        Ending(PhantomData, Swallowing(PhantomData, Fine)),
    )
}

/// The types of an output and of what its `then` gives. It is [sorted](crate::runtime::Fine) by `__sort`.
pub struct Ending<O, R>(PhantomData<fn(R)>, Swallowing<O, R>);

pub struct Swallowing<O, R>(PhantomData<fn(O, R)>, Fine);

sorts! {
    // This also takes a `then` that never returns.
    Ending<O, R> => Swallowing<O, R> { <O> Ending<O, Status>: Fine; }
    Swallowing<O, R> => Fine { <T, E> Swallowing<Result<T, E>, ()>: SwallowedError; }
}

/// Stands for a `then` that takes a `Result` and gives `()`.
#[derive(Debug)]
pub struct SwallowedError;

/// A `then` that can tell an `Err` from an `Ok`.
#[diagnostic::on_unimplemented(
    message = "this `then` would turn an `Err` into `Success`",
    label = "it takes a `Result`, and gives `()`",
    note = "to fail on an `Err`, write `then = |result| result.map(|value| ..)`, or end with `result.is_ok()`",
    note = "to succeed either way, end with `true`"
)]
pub trait HeedsErrors: Sized {
    #[doc(hidden)]
    fn check(self) {}
}

#[diagnostic::do_not_recommend]
impl HeedsErrors for Fine {}

/// In an array, an `io` of the wrong type is an error that does not quote this function.
#[inline(always)]
pub fn lend<T: ?Sized>([io]: [&mut T; 1]) -> &mut T {
    io
}

/// Stands for `io`, which only a future's own expression can use.
#[derive(Debug)]
pub struct SeenOnlyByFutures;

/// The mode of a tree that is not an `async struct`.
#[derive(Debug)]
pub struct Plain;

/// The mode of an `async struct`.
#[derive(Debug)]
pub struct Async;

/// The mode that a `Subtree` without `io` needs of `T`.
#[diagnostic::on_unimplemented(
    message = "`{T}` is an async tree",
    label = "this needs `io = ..`",
    note = "it can only be the subtree of another `async struct`, as in `Subtree({T}, io = &mut io.radio)`"
)]
pub trait WithoutIo<T> {
    #[doc(hidden)]
    const FITS: bool = true;
}

#[diagnostic::do_not_recommend]
impl<T> WithoutIo<T> for Plain {}

/// The mode that a `Subtree` with `io` needs of `T`.
#[diagnostic::on_unimplemented(
    message = "`{T}` is not an async tree, so it takes no `io`",
    label = "remove its `io = ..`, or declare it as an `async struct`"
)]
pub trait WithIo<T> {
    #[doc(hidden)]
    const FITS: bool = true;
}

#[diagnostic::do_not_recommend]
impl<T> WithIo<T> for Async {}

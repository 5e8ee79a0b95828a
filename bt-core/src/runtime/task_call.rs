//! The calls to a task that has a context of its own. They all go through one generated function, so
//! that its `on` is expanded once. Only that function knows the context's type, so the hooks that take
//! no context go through it too.

#![allow(non_camel_case_types, reason = "each is named after its hook")]

use core::fmt::{self, Formatter};
use core::marker::PhantomData;
use core::time::Duration;

use super::Notice;
use crate::{Abort, Outcome, Status, Task};

pub trait Call<T> {
    type Answer;

    /// `ctx` is there if the hook takes one.
    fn make<C: ?Sized>(self, ctx: Option<&mut C>) -> Self::Answer
    where
        T: Task<C>;
}

/// The marker ties a call without a context to the type of one with. In an array, a context of the
/// wrong type is an error that does not quote this function.
#[inline(always)]
pub fn make<T: Task<C>, C: ?Sized, H: Call<T>>(
    call: H,
    _: PhantomData<C>,
    ctx: Option<[&mut C; 1]>,
) -> H::Answer {
    call.make(ctx.map(|[ctx]| ctx))
}

macro_rules! calls {
    ($($hook:ident($($argument:ident: $type:ty),*) -> $answer:ty = $otherwise:expr;)*) => {$(
        pub struct $hook<'a, T>(pub &'a mut T, $(pub $type),*);

        impl<T> Call<T> for $hook<'_, T> {
            type Answer = $answer;

            #[inline(always)]
            fn make<C: ?Sized>(self, ctx: Option<&mut C>) -> $answer
            where
                T: Task<C>,
            {
                let Self(task, $($argument),*) = self;
                ctx.map_or($otherwise, |ctx| task.$hook(ctx, $($argument),*))
            }
        }
    )*};
}

calls! {
    enter() -> () = ();
    tick(dt: Duration) -> Status = Status::Running;
    __stop(dt: Duration, has_begun: bool) -> Abort = Abort::Done;
    __notify(notice: Notice) -> () = ();
    exit(outcome: Outcome) -> () = ();
    idle_for() -> Duration = Duration::ZERO;
}

pub struct elapse<'a, T>(pub &'a mut T, pub Duration);

impl<T> Call<T> for elapse<'_, T> {
    type Answer = ();

    #[inline(always)]
    fn make<C: ?Sized>(self, _: Option<&mut C>)
    where
        T: Task<C>,
    {
        self.0.elapse(self.1);
    }
}

pub struct describe<'a, 'f, T>(pub &'a T, pub &'a mut Formatter<'f>);

impl<T> Call<T> for describe<'_, '_, T> {
    type Answer = fmt::Result;

    #[inline(always)]
    fn make<C: ?Sized>(self, _: Option<&mut C>) -> fmt::Result
    where
        T: Task<C>,
    {
        self.0.describe(self.1)
    }
}

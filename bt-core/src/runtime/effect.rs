//! Rejects a value that would be dropped unfinished.
//!
//! No bound can say that a type is not a future, so method lookup sorts the types: it takes the first
//! `__sort` that applies, along a chain of `Deref`s that ends in [`Fine`].

use core::marker::PhantomData;
use core::task::Poll;

use crate::Status;

/// The sort of a type that nothing is wrong with.
#[derive(Debug)]
pub struct Fine;

impl Fine {
    #[doc(hidden)]
    pub fn __sort(&self) -> Self {
        Self
    }
}

/// Declares the links of such a chain. Each holds the next as its second field.
macro_rules! sorts {
    ($($Link:ident<$($P:ident),*> => $Next:ty {
        $(<$($Q:ident $(: $Bound:ident)?),*> $Case:ty: $Sort:ident;)*
    })*) => {$(
        impl<$($P),*> core::ops::Deref for $Link<$($P),*> {
            type Target = $Next;

            fn deref(&self) -> &$Next {
                &self.1
            }
        }

        $(impl<$($Q $(: $Bound)?),*> $Case {
            #[doc(hidden)]
            pub fn __sort(&self) -> $Sort {
                $Sort
            }
        })*
    )*};
}

pub(super) use sorts;

/// The type of an expression that is evaluated for what it does.
pub struct Effect<T>(PhantomData<T>, Unfinished<T>);

pub struct Unfinished<T>(PhantomData<T>, Unpolled<T>);

pub struct Unpolled<T>(PhantomData<T>, Fine);

pub fn effect<T>(_value: &T) -> Effect<T> {
    Effect(
        PhantomData,
        Unfinished(PhantomData, Unpolled(PhantomData, Fine)),
    )
}

sorts! {
    // This also takes an expression that never returns.
    Effect<T> => Unfinished<T> { <> Effect<()>: Fine; }
    Unfinished<T> => Unpolled<T> {
        <> Unfinished<Status>: MayBeRunning;
        <T> Unfinished<Poll<T>>: MayBeRunning;
    }
    Unpolled<T> => Fine { <F: IntoFuture> Unpolled<F>: AFuture; }
}

/// Stands for a `Status` or a `Poll`.
#[derive(Debug)]
pub struct MayBeRunning;

/// Stands for anything that can be awaited.
#[derive(Debug)]
pub struct AFuture;

/// A value that `Finally(expression)` can drop.
#[diagnostic::on_unimplemented(
    message = "`Finally(..)` cannot wait, so this would be dropped unfinished",
    label = "this is a `Status`, a `Poll` or a future",
    note = "to wait for it, make it a second child: `Finally {{ body, Action(..) }}`, or `Finally {{ body, Await(..) }}` for a future",
    note = "if its work is done or goes on by itself, write `Finally({{ _ = ..; }})`"
)]
pub trait FinishesAtOnce: Sized {
    #[doc(hidden)]
    fn check(self) {}
}

#[diagnostic::do_not_recommend]
impl FinishesAtOnce for Fine {}

/// A value that `Service(run = ..)` can drop.
#[diagnostic::on_unimplemented(
    message = "a `Service` does not await its `run`, so this would be dropped unfinished",
    label = "this is a future",
    note = "to await it regularly, write `Parallel(succeed = any, fail = any) {{ body, Repeat(every = ..) {{ Await(..) }} }}`",
    note = "if its work goes on by itself, write `run = {{ _ = ..; }}`"
)]
pub trait NeedsNoPolling: Sized {
    #[doc(hidden)]
    fn check(self) {}
}

#[diagnostic::do_not_recommend]
impl NeedsNoPolling for Fine {}

#[diagnostic::do_not_recommend]
impl NeedsNoPolling for MayBeRunning {}

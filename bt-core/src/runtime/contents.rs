//! All that is in a tree's struct, and the standard traits of that.

use core::fmt::{self, Debug, Formatter};
use core::hash::{Hash, Hasher};

use super::{Memory, TreeClock};
use crate::inspect::readings::{each_reading, have_equal_readings};
use crate::inspect::report::Inspect;

#[allow(clippy::manual_non_exhaustive, reason = "see the last field")]
pub struct Contents<T: Memory> {
    pub run: T::Run,
    pub kept: T::Kept,
    pub clock: T::Clock,
    /// rustc proves a struct `Sized` by its last field. With this one, a wrong `T` gives no errors about that.
    _end: (),
}

impl<T: Memory> Contents<T> {
    #[inline(always)]
    pub const fn new(run: T::Run, kept: T::Kept) -> Self {
        Self {
            run,
            kept,
            clock: T::Clock::NEW,
            _end: (),
        }
    }
}

impl<T: Memory<Run: Clone, Kept: Clone>> Clone for Contents<T> {
    #[inline]
    fn clone(&self) -> Self {
        Self {
            run: self.run.clone(),
            kept: self.kept.clone(),
            clock: self.clock,
            _end: (),
        }
    }
}

impl<T: Memory<Run: Copy, Kept: Copy>> Copy for Contents<T> {}

// These go by what the live timers and plain fields read. So it does not matter where the clock stands, or
// what a node that has ended has left behind.

impl<T: Inspect<Run: PartialEq, Kept: PartialEq>> PartialEq for Contents<T> {
    fn eq(&self, other: &Self) -> bool {
        self.run == other.run && self.kept == other.kept && have_equal_readings(self, other)
    }
}

impl<T: Inspect<Run: Eq, Kept: Eq>> Eq for Contents<T> {}

impl<T: Inspect<Run: Hash, Kept: Hash>> Hash for Contents<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.run.hash(state);
        self.kept.hash(state);
        each_reading(self, |it| it.value().hash(state));
    }
}

impl<T: Inspect<Run: Debug, Kept: Debug>> Debug for Contents<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut list = f.debug_list();
        list.entry(&self.run).entry(&self.kept);
        each_reading(self, |it| _ = list.entry(&it));
        list.finish()
    }
}

/// Has the traits that a tree derives pass over these types. Those of [`Contents`] read them while they are live.
macro_rules! opaque {
    ($($type:ident $(<$T:ident>)?),*) => {$(
        impl$(<$T>)? PartialEq for $type$(<$T>)? {
            #[inline]
            fn eq(&self, _: &Self) -> bool {
                true
            }
        }

        impl$(<$T>)? Eq for $type$(<$T>)? {}

        impl$(<$T>)? core::hash::Hash for $type$(<$T>)? {
            #[inline]
            fn hash<H: core::hash::Hasher>(&self, _: &mut H) {}
        }

        impl$(<$T>)? core::fmt::Debug for $type$(<$T>)? {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str("..")
            }
        }
    )*};
}
pub(super) use opaque;

/// A field that nodes take turns in. It keeps its last value after its node has ended.
#[derive(Clone, Copy)]
pub struct Reused<T>(pub T);

opaque!(Reused<T>);

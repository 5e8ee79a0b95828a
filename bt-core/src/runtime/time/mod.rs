//! Time inside a tree.
//!
//! A tree has one [clock](TreeClock), and each timer is a deadline on it. When the clock is set back, one walk
//! over memory [shifts](Shift) every deadline with it. How often that is depends on the target: see the
//! modules `host` and `bare_metal`, which have the same names.
//!
//! Run memory below a `Pause` is on [that node's own clock](PauseClock).

#[cfg(any(target_os = "none", bt_small_target))]
mod bare_metal;
mod clock;
#[cfg(not(any(target_os = "none", bt_small_target)))]
mod host;
mod interval;
mod nanos;
mod packed;
mod passing;
mod pause;
mod sleep;
mod span;
mod stopwatch;
mod timer;

#[cfg(any(target_os = "none", bt_small_target))]
pub use bare_metal::*;
pub use clock::*;
#[cfg(not(any(target_os = "none", bt_small_target)))]
pub use host::*;
pub use interval::*;
pub use nanos::*;
pub(crate) use packed::packed;
pub use passing::*;
pub use pause::*;
pub use sleep::*;
pub use span::*;
pub use stopwatch::*;
pub use timer::*;

use super::contents::opaque;

// What these types store means nothing without the clock.
opaque!(
    ShortTimer,
    LongTimer,
    OpenTimer,
    OpenInterval,
    Stopwatch,
    PauseClock
);

#[cfg(not(any(target_os = "none", bt_small_target)))]
opaque!(BriefInterval, LongInterval);

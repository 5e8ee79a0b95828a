//! What generated code is made of. Nothing here is public API, and nothing here can panic.

// These are glue: left as calls they would slow debug builds, and hide constants from the optimizer.
#![allow(clippy::inline_always)]
#![allow(
    missing_docs,
    clippy::must_use_candidate,
    clippy::return_self_not_must_use
)]

mod action;
mod bits;
mod branch;
mod checks;
mod children;
mod deferred;
mod draw;
mod effect;
pub mod futures;
mod glue;
mod interval;
mod lag;
mod lazy;
mod nanos;
mod packed;
mod pick;
mod reason;
mod root;
mod sleep;
mod step;
pub mod task_call;
mod timer;
#[cfg(any(test, bt_small_target, not(target_pointer_width = "64")))]
mod two_words;

pub use action::*;
pub use bits::*;
pub use branch::*;
pub use checks::*;
pub use children::*;
pub use deferred::*;
pub use draw::*;
pub use effect::*;
pub use glue::*;
pub use interval::*;
pub use lag::*;
pub use lazy::*;
pub use nanos::*;
pub(crate) use packed::packed;
pub use pick::*;
pub use reason::*;
pub use root::*;
pub use sleep::*;
pub use step::*;
pub use timer::*;

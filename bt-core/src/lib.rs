#![doc = include_str!("overview.md")]
#![no_std]
#![forbid(unsafe_code)]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "coverage")]
extern crate alloc;
#[cfg(any(feature = "debugger", feature = "tokio"))]
extern crate std;

pub mod bounds;
mod clock;
mod countdown;
#[cfg(feature = "debugger")]
pub mod debugger;
pub mod inspect;
mod node;
mod probe;
mod random;
#[cfg(any(
    feature = "rand_core",
    feature = "rand_core_06",
    feature = "rand_core_09"
))]
mod rng_adapter;
mod runtime;
#[cfg(feature = "serde")]
mod save;
#[cfg(feature = "serde")]
mod saved_nanos;
mod serde_switch;
mod status;
mod tree;

#[doc = include_str!("reference/tree.md")]
#[doc = include_str!("reference/leaves.md")]
#[doc = include_str!("reference/composites.md")]
#[doc = include_str!("reference/gates.md")]
#[doc = include_str!("reference/wrappers.md")]
#[doc = include_str!("reference/sleeping.md")]
#[doc = include_str!("reference/futures.md")]
#[doc = include_str!("reference/user_nodes.md")]
pub use bt_macros::behavior_tree;
#[doc = include_str!("reference/macros.md")]
pub use bt_macros::branch;
pub use clock::Clock;
#[cfg(feature = "embassy-time")]
pub use clock::EmbassyClock;
#[cfg(feature = "tokio")]
pub use clock::TokioClock;
pub use countdown::Countdown;
pub use node::{ChildNodes, Composite, Decorator, Service, Task};
pub use random::Random;
#[cfg(feature = "rand_core")]
pub use rng_adapter::RngAdapter;
#[cfg(feature = "rand_core_06")]
pub use rng_adapter::RngAdapter06;
#[cfg(feature = "rand_core_09")]
pub use rng_adapter::RngAdapter09;
#[cfg(feature = "serde")]
pub use save::carry_over::{Carry, carry_over, carry_over_with};
pub use status::{Abort, IntoStatus, Outcome, Status};
pub use tree::BehaviorTree;

/// All that a tree and its nodes need: `use bt_core::prelude::*;`.
pub mod prelude {
    #[doc(no_inline)]
    pub use core::time::Duration;

    #[doc(no_inline)]
    pub use crate::{
        Abort, BehaviorTree, ChildNodes, Composite, Countdown, Decorator, IntoStatus, Outcome,
        Random, Service, Status, Task, behavior_tree,
    };
}

/// What rust-analyzer completes and explains inside a tree. To the compiler it is empty.
#[doc(hidden)]
pub mod language {
    bt_macros::vocabulary!(from_the_reference);
}

/// For generated code only, which names everything through here so that users' items cannot shadow
/// it. Any of it may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use bt_macros::discard;
    pub use core::clone::Clone;
    pub use core::cmp::{Eq, PartialEq, PartialOrd};
    pub use core::convert::identity;
    pub use core::default::Default;
    pub use core::fmt::Debug;
    pub use core::hash::Hash;
    pub use core::line;
    pub use core::marker::{Copy, PhantomData, Sized};
    pub use core::mem::{drop, replace, swap};
    pub use core::ops::FnOnce;
    pub use core::option::Option::{self, None, Some};
    pub use core::primitive::{bool, u8, u16, u32, u64, usize};
    pub use core::time::Duration;

    pub use crate::__with_serde as with_serde;
    pub use crate::Abort::{self, Done, Pending};
    pub use crate::Status::{self, Failure, Running, Success};
    pub use crate::inspect::generated::*;
    pub use crate::probe::{Forced, NoProbe, Probe};
    pub use crate::runtime::*;
    #[cfg(feature = "serde")]
    pub use crate::save::generated as save;
    // No trait that users implement goes here: cargo-semver-checks would take it for sealed.
    pub use crate::{BehaviorTree, Countdown, Outcome};

    /// What a tree names most often, in one token each.
    pub mod short {
        pub use super::{
            ActionValue as __ActionValue, Done as __Done, Duration as __Duration,
            Failure as __Failure, Note::Flag as __Flag, Now as __Now, Outcome as __Outcome,
            Probe as __Probe, Running as __Running, SMALL_TARGET as __SMALL_TARGET,
            Sleep as __Sleep, Some as __Some, Success as __Success, Timer as __Timer,
            bool as __bool, cold as __cold, is_done as __is_done, is_some as __is_some,
            keep_one_copy as __keep_one_copy, read_again as __read_again, u32 as __u32,
        };
    }
}

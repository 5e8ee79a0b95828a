//! The pieces of a machine's memory.

use syn::Type;

use super::ThreadId;
use crate::tree::{NodeId, Variable};

pub struct Slot<'t> {
    pub node: NodeId,
    pub role: Role<'t>,
    pub lifetime: Lifetime,
}

impl Slot<'_> {
    /// The node for whose run it lasts.
    pub fn owner(&self) -> Option<NodeId> {
        match self.lifetime {
            Lifetime::Run => Some(self.node),
            Lifetime::Scoped(scope) => Some(scope),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lifetime {
    /// Its node's [scope](super::Node::scope).
    Run,
    /// Run memory that is live all the time: the root thread's tag and reason, flags and notes.
    Always,
    Kept,
    /// Kept memory that lasts only for a run of this node above, and is among its run memory.
    Scoped(NodeId),
    /// A parameter, which the parent stores.
    Param,
    /// A parameter's value, if the parent has evaluated it to look at the root's head.
    Argument,
    /// Among the notes that the parent holds of this tree, if it does.
    InParent,
    /// A variable of the function, for an `IfLet` that is tested and not entered.
    Peeked,
}

/// A row is a variant of [`Role`], and a word for it in generated names.
macro_rules! roles {
    ($($(#[$doc:meta])* $Role:ident $(($($Field:ty),*))? => $name:literal,)*) => {
        /// What a slot holds. This gives its type, and how it is shown and saved.
        #[derive(Clone, Copy)]
        pub enum Role<'t> { $($(#[$doc])* $Role $(($($Field),*))?,)* }

        impl Role<'_> {
            pub fn name(self) -> &'static str { match self { $(Self::$Role { .. } => $name,)* } }
            pub fn variant(self) -> &'static str { match self { $(Self::$Role { .. } => stringify!($Role),)* } }
        }
    };
}

// A new role needs a type in `allocate/storage.rs` and `emit/types.rs`, a twin in the run time's `save::Role`,
// and a reading in `emit/describe.rs`, which `==` and `Hash` go by. Most have defaults. `Bit` is a ready-made flag.
//
// A timer has its longest duration in nanoseconds, and a counter its greatest value. Where no literal limits
// them they are the greatest of their type.
roles! {
    Tag(ThreadId) => "state",
    Reason(ThreadId) => "reason",
    /// A bit that is clear whenever its node is not running.
    Flag => "flag",
    /// One that is also clear on most ticks.
    RareFlag => "flag",

    Node(&'t Type, Hooks) => "value",
    Variable(&'t Variable) => "value",
    /// An option of a value that is to go in this variable.
    Held(&'t Variable) => "held",
    SubtreeParams => "params",
    SubtreeRun(&'t Type) => "run",
    SubtreeKept => "kept",
    /// What is noted of a subtree's head while it is not running.
    SubtreeNotes => "notes",
    /// A future that the tick polls.
    Future(&'t Type) => "value",
    /// What the tick knows of a future that `run` holds.
    Port => "port",

    Timer(u64) => "timer",
    /// A cooldown's timer, and whether others share it.
    Lock(u64, bool) => "lock",
    /// The timer of `every`.
    Interval(u64) => "interval",
    /// The timer of an abort that is pending, which is due at all other times.
    Grace(u64) => "timer",
    /// The time since a service last ran.
    Since => "since",
    /// See [`Thread::clock`](super::Thread::clock).
    Clock => "clock",
    /// The time for the `elapse` hook of a user's node, which only a call with a context can reach.
    Backlog => "backlog",
    /// Which of so many children have been stepped in this tick.
    Turns(usize) => "turns",
    /// Which of so many have been taken.
    Tried(usize) => "tried",

    TicksLeft(u32) => "left",
    /// They include the one that runs. The word is what `describe` calls one.
    RoundsLeft(u32, &'static str) => "left",
    /// The position in a list.
    Index => "index",
    /// The runs that have counted against a limit.
    Runs(u32) => "runs",
    /// The child that the next run starts at.
    ResumeAt(u32) => "index",
    Successes(u32) => "successes",
    Failures(u32) => "failures",
    /// The rounds that earlier runs have finished, and so the one that the next starts at.
    Finished(u32) => "finished",
    /// 0 or 1, with what `describe` says of 1, or nothing.
    Bit(&'static str) => "bit",
    /// 1 if a cooldown is to lock when its tree is next started, which a load may ask for. The flag is its first value.
    Trigger(bool) => "trigger",
    /// A verdict that is held back: 0 for none, 1 for success and 2 for failure.
    Verdict => "verdict",
}

/// A test for these roles, as in `is!(Timer | Lock)`.
macro_rules! is {
    ($($Role:ident)|+) => {
        |role: $crate::machine::Role<'_>| matches!(role, $($crate::machine::Role::$Role { .. })|+)
    };
}
pub(crate) use is;

/// The trait that a user's node implements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hooks {
    Task,
    Decorator,
    Service,
    Composite,
}

impl<'t> Role<'t> {
    /// The type of a user's node, variable or future.
    pub fn user_type(self) -> Option<&'t Type> {
        match self {
            Self::Node(ty, _) | Self::Future(ty) => Some(ty),
            Self::Variable(variable) => Some(&variable.ty),
            _ => None,
        }
    }

    /// The same, or that of a held value or of a running subtree.
    pub fn written_type(self) -> Option<&'t Type> {
        match self {
            Self::SubtreeRun(ty) => Some(ty),
            Self::Held(variable) => Some(&variable.ty),
            _ => self.user_type(),
        }
    }

    /// Whether it may hold values of the user's, which have to be made and dropped on time.
    pub fn is_users(self) -> bool {
        self.written_type().is_some() || is!(SubtreeParams | SubtreeKept)(self)
    }

    /// Whether it is read against a clock.
    pub fn is_on_clock(self) -> bool {
        self.span().is_some() || is!(Since | Clock)(self)
    }

    /// The greatest value of a counter.
    pub fn most(self) -> Option<u32> {
        match self {
            Self::TicksLeft(most)
            | Self::RoundsLeft(most, _)
            | Self::Runs(most)
            | Self::ResumeAt(most)
            | Self::Finished(most)
            | Self::Successes(most)
            | Self::Failures(most) => Some(most),
            Self::Index => Some(u32::MAX),
            Self::Bit(_) | Self::Trigger(_) => Some(1),
            Self::Verdict => Some(2),
            _ => None,
        }
    }

    /// The greatest number of nanoseconds from the start of a timer to its deadline.
    pub fn span(self) -> Option<u64> {
        match self {
            Self::Timer(longest) | Self::Grace(longest) | Self::Lock(longest, _) => Some(longest),
            // It runs on for a second period, to know how late the service is.
            Self::Interval(longest) => Some(longest.saturating_mul(2)),
            _ => None,
        }
    }
}

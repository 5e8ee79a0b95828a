//! One piece of a node's memory.

use proc_macro2::Ident;
use syn::Type;

use super::RegionId;
use crate::tree::{Count, Length, NodeId, Time, Tree};

#[derive(Clone)]
pub struct Field<'t> {
    pub role: Role,
    pub name: Ident,
    pub ty: FieldType<'t>,
}

impl<'t> Field<'t> {
    pub(super) fn new(tree: &Tree, id: NodeId, role: Role, ty: FieldType<'t>) -> Self {
        Self {
            role,
            name: role.name(tree, id),
            ty,
        }
    }
}

/// What a field is for. A node has at most one field in each role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The user's node, or a variable.
    Value,
    /// A wait, a time limit, a cooldown's lock or a service's interval.
    Timer,
    /// The ticks or rounds that are left.
    Left,
    /// The position in a `ForEach` list, or the child that a `Sequence(resume)` starts at.
    Index,
    /// How many runs have counted against a `RunLimit`.
    Runs,
    /// The time since a service last ran.
    Since,
    /// The children that a picking composite has tried.
    Tried,
    Successes,
    Failures,
    /// What the node will return once its children have stopped.
    Verdict,
    /// Whether an `IfLet` will start over once its child has stopped.
    Restarting,
    /// Time that is owed to children.
    Lag,
    /// A subtree's parameters.
    Params,
    /// A subtree's run memory.
    Run,
    /// A subtree's kept memory.
    Kept,
    /// The region of this child, and of any siblings that share it.
    Child(NodeId),
    /// Who began the abort that the place is waiting for, or zero.
    Intent,
    /// The region of a branch that is split off.
    Branch,
}

impl Role {
    /// The name of the field, and of the variable that refers to it.
    pub fn name(self, tree: &Tree, id: NodeId) -> Ident {
        let what = match self {
            Self::Child(child) => return super::name(tree, child, "state"),
            Self::Value => "value",
            Self::Timer => "timer",
            Self::Left => "left",
            Self::Index => "index",
            Self::Runs => "runs",
            Self::Since => "since",
            Self::Tried => "tried",
            Self::Successes => "successes",
            Self::Failures => "failures",
            Self::Verdict => "verdict",
            Self::Restarting => "restarting",
            Self::Lag => "lag",
            Self::Params => "params",
            Self::Run => "run",
            Self::Kept => "kept",
            Self::Intent => "intent",
            Self::Branch => "branch",
        };
        super::name(tree, id, what)
    }
}

#[derive(Clone, Copy)]
pub enum FieldType<'t> {
    User(&'t Type),
    Timer(TimerWidth),
    /// A service's timer, with the longest period in nanoseconds if literals give it.
    Interval(Option<(TimerWidth, u64)>),
    Stopwatch,
    /// The narrowest unsigned integer that holds this number.
    Integer {
        max: u32,
    },
    /// A set of this many children.
    Bits(usize),
    Verdict,
    Flag,
    /// One `Lag`, or an array of this many.
    Lag {
        timed: bool,
        count: Option<usize>,
    },
    SubtreeParams(&'t Type),
    SubtreeRun(&'t Type),
    SubtreeKept(&'t Type),
    Region(RegionId),
    /// An intent of this region. A subtree's takes no byte unless a task in it can be pending.
    Intent {
        region: RegionId,
        subtree: Option<&'t Type>,
    },
}

impl FieldType<'_> {
    /// Orders fields so that those with less alignment come first, as far as it can be known here.
    pub fn alignment_rank(self) -> u8 {
        match self {
            // At one offset in every variant, it is read without asking which variant that is.
            Self::Intent { .. } => 0,
            Self::Integer { max: 0..=0xFF } | Self::Bits(_) | Self::Verdict | Self::Flag => 1,
            Self::Timer(_) | Self::Interval(_) | Self::Stopwatch | Self::Lag { .. } => 2,
            Self::Integer { .. } => 3,
            Self::Region(_) | Self::SubtreeRun(_) | Self::SubtreeKept(_) => 4,
            Self::SubtreeParams(_) | Self::User(_) => 5,
        }
    }

    pub(super) fn timer(time: &Time) -> Self {
        Self::Timer(TimerWidth::of(time))
    }

    pub(super) fn interval(every: &Time) -> Self {
        // The timer runs on for a second period, to know how late the service is.
        let bounded = |longest: u64| {
            let span = longest.checked_mul(2)?;
            Some((TimerWidth::holding(span), longest))
        };
        Self::Interval(longest(every).and_then(bounded))
    }

    pub(super) fn count(count: &Count) -> Self {
        match count {
            Count::Literal(max) => Self::Integer { max: *max },
            Count::Expr(_) => Self::Integer { max: u32::MAX },
        }
    }

    pub(super) fn up_to(max: usize) -> Self {
        Self::Integer {
            max: u32::try_from(max).unwrap_or(u32::MAX),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TimerWidth {
    /// 32 bits of nanoseconds.
    Short,
    /// 64 bits.
    Long,
    /// 64 bits, or forever.
    Open,
}

impl TimerWidth {
    pub fn of(time: &Time) -> Self {
        longest(time).map_or(Self::Open, Self::holding)
    }

    fn holding(nanos: u64) -> Self {
        match nanos {
            0..=0xFFFF_FFFF => Self::Short,
            u64::MAX => Self::Open,
            _ => Self::Long,
        }
    }
}

/// The most nanoseconds that it can come to, if its literals tell.
pub fn longest(time: &Time) -> Option<u64> {
    match time {
        Time::Fixed(Length::Literal(nanos)) => Some(*nanos),
        Time::Range {
            start: Length::Literal(start),
            end: Length::Literal(end),
            ..
        } => Some(*start.max(end)),
        Time::Fixed(_) | Time::Range { .. } => None,
    }
}

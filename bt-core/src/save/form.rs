//! The entries of a save's `state`.
//!
//! Saves outlive releases. Text formats store these variants' names and binary ones their
//! positions, so neither may change, and a new variant goes last.
//!
//! Times are `u64` nanoseconds, whose largest value is forever, and other numbers are `u32`.
//!
//! Since format 3, the list begins with `sized` (25) of node 0, and each `value` comes after a `size` (26): the bytes of that
//! entry in postcard. First is the kept memory that is in no `Scope`, in the nodes' order:
//!
//! | Node | Fact | Index | Meaning |
//! |---|---|--:|---|
//! | The root of a tree or subtree that has a `keep`, a `Decorator` or `start_locked` | `unstarted`, `started` | 1, 2 | Whether that tree has been ticked. If not, it has no other entry. |
//! | | or `carried` | 23 | Its next tick makes what a load has not given it. In format 2, only what it was given follows, up to a `no` of that root. |
//! | A `Decorator`, or a node with `keep` | `value` | 0 | Your value. |
//! | | or `missing` | 27 | The next tick makes it. |
//! | A `Cooldown` without `lock`, or the first with each tag | `locked` | 3 | The time until it opens. |
//! | Any such `Cooldown` | `locks_at_start` | 28 | The next tick locks it. Left out if not. |
//! | `RunLimit` | `runs` | 4 | The runs that have counted. |
//! | `Sequence(resume)` | `resume_at` | 5 | The child that runs or will be first, counted from 0. |
//! | `Repeat` or `ForEach` with `resume` | `resume_at` | 5 | The rounds that it has finished. |
//! | `Take` | `no`, `yes` | 21, 22 | Whether it holds a value. After `yes` comes that `value`. In format 2, a `Scope` above has this. |
//! | `Service` with `every` | `due` | 6 | It has never run, or is more than a period late. |
//! | | or `due_in` | 7 | The time until it is due. |
//! | | or `late` | 8 | The time since it fell due. |
//! | `Service` with `stagger` | `no`, `yes` | 21, 22 | Whether it has ever been entered. |
//! | A `Decorator` or a node with `keep`, if the context is an `impl Trait` | `since` | 14 | The time that its `elapse` has yet to be given. |
//!
//! Then come the running nodes, in their order. Each has one of the first two facts, then whichever of
//! the others apply. A node that is `aborting` has none of those marked †.
//!
//! | Node | Fact | Index | Meaning |
//! |---|---|--:|---|
//! | Any | `running`, `aborting` | 9, 10 | `aborting` if a node above it, or `abort`, waits for it to stop. That does not reach below an `Uninterruptible`, or into the clean-up of a `Finally`. |
//! | Your node without `keep`, `Let`, `IfLet`, `Take`, `ForEach`, `Subtree` | `value` | 0 | Your value or the variable. A `Subtree` has one for each `param`. |
//! | Your node without `keep`, if the context is an `impl Trait` | `since` | 14 | As for a kept one. |
//! | `Scope` | those of the table above | | The kept memory below it, under the numbers of its own nodes: first the `value` of each node of yours, then the rest. |
//! | `Wait`, `TimeLimit`, a `Delay` that is not yet due | `timer` † | 11 | The time left. |
//! | `AbortLimit` | `timer` | 11 | The time left for a pending abort from above, or else 0. |
//! | `Pause` | `no`, `yes` | 21, 22 | Whether it has paused a running child. |
//! | `Finally` with two children | `no`, `yes` | 21, 22 | Whether it will fail once its clean-up has finished. |
//! | A loop with `every` | `due`, `due_in` or `late` † | 6, 7, 8 | When its next round is, as for a `Service`. |
//! | `WaitTicks`, a loop with a count | `left` | 12 | How many more times it is `Running`, or the rounds left with the current one. |
//! | `ForEach` without `resume` | `index` | 13 | The item of the round that runs or is next. |
//! | `Service` with a constructor | `since` | 14 | The time since it last ran or was entered. |
//! | A priority, random or weighted composite, except with `once` | `tried` | 15 | One entry for each child that it has taken, under that child's number. With `reactive`, none for a child that it aborts. |
//! | `Parallel` | `successes` † | 16 | How many children have succeeded, until it has a verdict. |
//! | `Parallel`, `Composite` | `verdict` † | 17 | `success` (0) or `failure` (1): what it returns once its children have stopped. |
//! | `IfLet` or `Take` with `restart` | `restart` † | 18 | It starts over once its child has stopped. |
//! | `Selector` | `back_to` † | 19 | The child that it goes back to once the running one has stopped, counted from 0. |
//! | `Selector` | `target` † | 24 | Under the number of the branch that it goes back to, if that is deeper in that child's head. |
//! | `Selector` | `open` | 20 | Under the number of a branch that it has passed: how many of that chain's watching gates, from the top, were open. Before format 3 it is left out if none was, and for a deeper branch. There all then count as open, so that none interrupts. |
//! | `Selector` | `unwatched` | 29 | Under the number of a decorator in that chain, which a patch has added: it has yet to get `watch_start`. |

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::runtime::{FOREVER, Instant, Interval, Moment, Phase};
use crate::saved_nanos;

/// The newest version of the form, which is the one that is written.
pub const VERSION: u32 = 3;

/// A node's number, and something that is true of it.
pub type Entry<F = Fact> = (u32, F);

/// Times are in nanoseconds, and children are counted from zero.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact<V = Misplaced> {
    /// Holds the position of `Stored::Value`.
    Value(V),

    Unstarted,
    Started,
    Locked(#[serde(deserialize_with = "saved_nanos::deserialize")] u64),
    Runs(u32),
    ResumeAt(u32),
    Due,
    DueIn(#[serde(deserialize_with = "saved_nanos::deserialize")] u64),
    Late(#[serde(deserialize_with = "saved_nanos::deserialize")] u64),

    Running,
    Aborting,
    Timer(#[serde(deserialize_with = "saved_nanos::deserialize")] u64),
    Left(u32),
    Index(u32),
    Since(#[serde(deserialize_with = "saved_nanos::deserialize")] u64),
    Tried,
    Successes(u32),
    Verdict(Verdict),
    Restart,
    BackTo(u32),
    Open(u32),

    No,
    Yes,
    Carried,
    Target,

    Sized,
    Size(u32),
    Missing,
    LocksAtStart,
    Unwatched,
}

/// The fact that holds a user's value. It is a type apart so that [`Fact`] is compiled only once.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Fact", rename_all = "snake_case")]
pub enum Stored<T> {
    Value(T),
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Success,
    Failure,
}

/// A user's value where the tree has none, so that its type is unknown.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Misplaced {}

impl<'de> Deserialize<'de> for Misplaced {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(D::Error::custom(
            "the saved state has a `value` where the tree stores none",
        ))
    }
}

// `limit` is the most that the node's literals now allow.
impl Fact {
    pub fn resume_at(self, limit: u32) -> Option<u32> {
        match self {
            Self::ResumeAt(index) => Some(index.min(limit)),
            _ => None,
        }
    }

    pub fn of_interval(interval: impl Interval, now: Moment, longest: u64) -> Self {
        let phase = interval.phase(now, longest);
        match (phase.until_due, phase.lateness) {
            (0, FOREVER) => Self::Due,
            (0, lateness) => Self::Late(lateness),
            (until_due, _) => Self::DueIn(until_due),
        }
    }

    pub fn interval<T: Interval>(self, limit: u64) -> Option<T> {
        let phase = match self {
            Self::Due => Phase::late(FOREVER),
            Self::DueIn(nanos) => Phase::due_in(nanos.min(limit)),
            Self::Late(nanos) => Phase::late(nanos),
            _ => return None,
        };
        Some(T::start(Instant::ZERO, limit, phase))
    }

    pub(super) fn is_activity(self) -> bool {
        matches!(self, Self::Running | Self::Aborting)
    }

    /// Whether a node loses nothing without it.
    pub(super) fn is_blank(self) -> bool {
        use Fact::{
            Carried, Due, Locked, Missing, No, ResumeAt, Runs, Since, Sized, Started, Successes,
            Unstarted,
        };
        matches!(
            self,
            Unstarted
                | Started
                | Carried
                | Sized
                | Missing
                | No
                | Due
                | Locked(0)
                | Runs(0)
                | ResumeAt(0)
                | Since(0)
                | Successes(0)
        )
    }

    /// Whether format 2 could carry it to another tree.
    pub(super) fn can_be_carried(self) -> bool {
        use Fact::{Due, DueIn, Late, Locked, ResumeAt, Runs};
        matches!(
            self,
            Locked(_) | Runs(_) | ResumeAt(_) | Due | DueIn(_) | Late(_)
        )
    }

    /// As text formats spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Value(_) => "value",
            Self::Unstarted => "unstarted",
            Self::Started => "started",
            Self::Locked(_) => "locked",
            Self::Runs(_) => "runs",
            Self::ResumeAt(_) => "resume_at",
            Self::Due => "due",
            Self::DueIn(_) => "due_in",
            Self::Late(_) => "late",
            Self::Running => "running",
            Self::Aborting => "aborting",
            Self::Timer(_) => "timer",
            Self::Left(_) => "left",
            Self::Index(_) => "index",
            Self::Since(_) => "since",
            Self::Tried => "tried",
            Self::Successes(_) => "successes",
            Self::Verdict(_) => "verdict",
            Self::Restart => "restart",
            Self::BackTo(_) => "back_to",
            Self::Open(_) => "open",
            Self::No => "no",
            Self::Yes => "yes",
            Self::Carried => "carried",
            Self::Target => "target",
            Self::Sized => "sized",
            Self::Size(_) => "size",
            Self::Missing => "missing",
            Self::LocksAtStart => "locks_at_start",
            Self::Unwatched => "unwatched",
        }
    }
}

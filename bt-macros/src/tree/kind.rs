//! What the [kinds](Kind) hold.

use proc_macro2::{Ident, Span, TokenStream};
use syn::Type;

use super::{Count, Endings, Expr, Time, UserNode, Variable, Verdict, Watch};
use crate::kinds::Kind;

/// What a kind does by itself, whatever its children are.
#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub struct Traits {
    pub is_composite: bool,
    /// Whether it can return `Running` when no child does.
    pub suspends: bool,
    /// Whether its own abort can be pending.
    pub pends: bool,
    /// Whether its run memory can hold a timer.
    pub timed: bool,
    /// Whether it enters a child at once, and gives only what a child gives.
    pub passes_on: bool,
    /// The same, but for as long as it likes it may hold the child back and be running.
    pub holds: bool,
    /// Whether to enter it is work, after which a run cannot be refused. So it is for most leaves anyway.
    pub works: bool,
    pub sharing: Sharing,
    /// Whether each tick reaches each child that has a thread of its own, and only once.
    pub ticks_all: bool,
    /// Whether it ticks such a child through a step function.
    pub steps: bool,
}

/// Which of the children that can be running are in their parent's thread.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Sharing {
    #[default]
    All,
    First,
    /// The first child, even if it cannot be running.
    Body,
    /// The last child, if no other can be running.
    LoneLast,
    None,
}

pub struct Subtree {
    pub ty: Type,
    pub arguments: Vec<(Ident, Expr)>,
    pub on: Option<Expr>,
    /// Only in an async tree.
    pub io: Option<Expr>,
}

pub struct Await {
    pub future: Expr,
    pub then: Option<Expr>,
    pub cancel: Option<Expr>,
}

impl Await {
    /// For the errors about a `cancel` below a `Pause`, in one tree or in a subtree.
    pub const WHY_NOT_PAUSED: &str =
        "its future is polled through the pause, so what it drives would go on";
    pub const HOW_TO_PAUSE: &str = "to abort the branch and take it up again, replace the `Pause` by \
        `ReactiveSequence { WaitUntil(!paused), Sequence(resume) { .. } }`";
}

pub struct Poll {
    pub ty: Type,
    pub future: Expr,
    pub then: Option<Expr>,
}

pub struct Picking {
    pub order: Order,
    pub goes_on: Verdict,
}

/// Scores and weights are one for each child.
pub enum Order {
    Scores(Ranking),
    Uniform,
    Weights { weights: Vec<Expr>, once: bool },
}

pub struct Ranking {
    pub scores: Vec<Expr>,
    pub reactive: bool,
    /// Only with `reactive`.
    pub margin: Option<Expr>,
}

/// The thresholds are from one to the number of children.
pub struct Parallel {
    pub succeed: usize,
    pub fail: usize,
    pub wait_all: bool,
}

pub struct Match {
    pub value: Expr,
    pub reactive: bool,
    /// One for each child.
    pub arms: Vec<Arm>,
}

pub struct Arm {
    pub pattern: TokenStream,
    pub guard: Option<Expr>,
    /// The last token of its node, after which rustc suggests a missing arm.
    pub end: Span,
}

pub struct Loop {
    pub goes_on: Verdict,
    pub count: Option<Count>,
    pub every: Option<Time>,
    /// Only with a count.
    pub resume: bool,
}

pub struct Let {
    pub variable: Variable,
    pub value: Expr,
}

pub struct ForEach {
    pub variable: Variable,
    pub list: Expr,
    pub resume: bool,
}

pub struct Gate {
    pub test: Test,
    pub watch: Watch,
}

impl Gate {
    pub fn ends_chain(&self) -> bool {
        matches!(self.test, Test::Take(_))
    }

    /// Whether it is a decorator that its selector ticks while a later child runs.
    pub fn has_watch_hooks(&self) -> bool {
        self.watch.lower && matches!(self.test, Test::Decorator(_))
    }
}

/// What opens a gate.
pub enum Test {
    Guard(Expr),
    Cooldown(Cooldown),
    RunLimit(Count, Endings),
    IfLet(Binding),
    Take(Binding),
    Decorator(UserNode),
}

pub struct Binding {
    pub variable: Variable,
    pub option: Expr,
    pub restart: bool,
}

impl Test {
    pub fn binding(&self) -> Option<&Binding> {
        match self {
            Self::IfLet(it) | Self::Take(it) => Some(it),
            _ => None,
        }
    }
}

pub struct Cooldown {
    pub time: Time,
    pub after: Endings,
    pub tag: Option<Ident>,
    pub start_locked: bool,
    /// The place of a lock that is the user's. It excludes the two above.
    pub lock: Option<Expr>,
    /// Whether it also locks when its child is still running after its first tick.
    pub locks_early: bool,
}

pub struct Service {
    pub job: Job,
    pub every: Option<Time>,
    pub on_enter: bool,
    /// Only with `every`, and without `on_enter`.
    pub stagger: bool,
}

#[allow(clippy::large_enum_variant, reason = "other kinds hold a type too")]
pub enum Job {
    Run(Expr),
    User(UserNode),
}

impl Kind {
    pub fn gate(&self) -> Option<&Gate> {
        match self {
            Self::Gate(gate) => Some(gate),
            _ => None,
        }
    }

    pub fn subtree(&self) -> Option<&Subtree> {
        match self {
            Self::Subtree(subtree) => Some(subtree),
            _ => None,
        }
    }

    /// The `after` of a kind that has one.
    pub fn endings(&self) -> Option<Endings> {
        match self {
            Self::Finally(_, after) | Self::CleanUp(after) => Some(*after),
            _ => match self.gate()?.test {
                Test::Cooldown(Cooldown { after, .. }) | Test::RunLimit(_, after) => Some(after),
                _ => None,
            },
        }
    }

    /// The variable that it gives to the nodes below.
    pub fn variable(&self) -> Option<&Variable> {
        match self {
            Self::Let(Let { variable, .. }) | Self::ForEach(ForEach { variable, .. }) => {
                Some(variable)
            }
            Self::Gate(gate) => Some(&gate.test.binding()?.variable),
            _ => None,
        }
    }

    /// Whether `run` holds a future for it.
    pub fn has_port(&self) -> bool {
        matches!(
            self,
            Self::Await(_) | Self::Subtree(Subtree { io: Some(_), .. })
        )
    }

    /// The `cancel` of an `Await`.
    pub fn cancel(&self) -> Option<&Expr> {
        match self {
            Self::Await(leaf) => leaf.cancel.as_ref(),
            _ => None,
        }
    }

    /// The tag of a cooldown.
    pub fn tag(&self) -> Option<&Ident> {
        self.cooldown()?.tag.as_ref()
    }

    pub fn starts_locked(&self) -> bool {
        self.cooldown().is_some_and(|it| it.start_locked)
    }

    /// The `lock` of a cooldown.
    pub fn lock(&self) -> Option<&Expr> {
        self.cooldown()?.lock.as_ref()
    }

    pub fn cooldown(&self) -> Option<&Cooldown> {
        match &self.gate()?.test {
            Test::Cooldown(cooldown) => Some(cooldown),
            _ => None,
        }
    }

    /// The value of the user's that it holds.
    pub fn user_node(&self) -> Option<&UserNode> {
        match self {
            Self::Task(user)
            | Self::Composite(user)
            | Self::Gate(Gate {
                test: Test::Decorator(user),
                ..
            })
            | Self::Service(Service {
                job: Job::User(user),
                ..
            }) => Some(user),
            _ => None,
        }
    }
}

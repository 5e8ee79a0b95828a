//! Trees as plain data. The build script shares this module, so it knows nothing of the rest.

mod arguments;
mod awaits;
mod edit;
mod generate;
mod shares;
mod source;
mod split;

pub use arguments::*;
pub use awaits::{generate, generate_async};
pub use edit::before_and_after;
pub use shares::{has_twin, is_framed};
pub use source::{FRAME, async_source, labels, source, twin_source};
pub use split::split;

/// A node and everything below it.
#[derive(Clone, Debug)]
pub struct Node {
    /// Names the node in events. Two uses of one subtree have the same ids.
    pub id: u32,
    pub kind: Kind,
    /// The child of a [`Kind::Subtree`] is that tree's root.
    pub children: Vec<Node>,
}

/// Every kind of the language, with its arguments.
#[derive(Clone, Debug)]
pub enum Kind {
    Condition(Test),
    Action(Effect, Returns),
    Task(Constructor, Option<Lent>),
    Wait(Span),
    WaitTicks(Value),
    WaitUntil(Test),
    Succeed,
    Fail,
    Idle,
    Subtree {
        params: Vec<(Name, Effect)>,
        on: Option<On>,
        /// Makes it an async subtree.
        io: Option<Loan>,
    },
    Await(Await),
    /// The `Await::<Type>` of a plain tree.
    PlainAwait {
        argument: Effect,
        then: Option<Effect>,
    },

    Sequence {
        resume: bool,
    },
    Selector,
    ReactiveSequence,
    ReactiveSelector,
    PrioritySelector {
        scores: Keys,
        reactive: bool,
        /// Of the scores' type.
        margin: Option<Value>,
    },
    RandomSelector,
    RandomSequence,
    WeightedSelector {
        weights: Keys,
        once: bool,
    },
    Parallel {
        succeed: Threshold,
        fail: Threshold,
        wait_all: bool,
    },
    /// The last child's pattern is `_`, and is not listed.
    Match {
        value: Value,
        patterns: Vec<Pattern>,
        reactive: bool,
    },
    Interrupter,
    Repeater,
    Composite(Constructor),

    Gate(Gate, Watch),
    Service {
        work: Work,
        every: Option<Span>,
        on_enter: bool,
        stagger: bool,
    },
    Invert,
    AlwaysSucceed,
    AlwaysFail,
    Repeat(Rounds),
    Retry(Rounds),
    Delay(Span),
    TimeLimit(Span),
    Finally(Effect, Option<Endings>),
    /// The `Finally` whose second child is its clean-up. It is a wrapper of the first.
    FinallyBranch(Option<Endings>),
    Chance(Probability),
    Let(Name, Effect),
    /// A `Let` of a `Countdown` that starts out due, and that nothing advances.
    LetLock,
    /// `list` picks one of the world's.
    ForEach {
        name: Name,
        list: Value,
        resume: bool,
    },
    Scope,
    Uninterruptible,
    AbortLimit(Span),
    Pause(Test),
}

/// The wrappers that are open or closed.
#[derive(Clone, Debug)]
pub enum Gate {
    Guard(Test),
    Cooldown {
        span: Span,
        after: Option<Endings>,
        tag: Option<u32>,
        start_locked: bool,
        lock: Option<Lock>,
    },
    RunLimit {
        count: Value,
        after: Option<Endings>,
    },
    /// The option is `None` when the value is zero.
    IfLet {
        name: Name,
        value: Value,
        restart: bool,
    },
    Take {
        name: Name,
        inbox: usize,
        restart: bool,
    },
    Decorator(Constructor),
}

impl Node {
    /// This node and all below it, in source order, subtrees included.
    pub fn walk(&self) -> Vec<&Node> {
        let below = self.children.iter().flat_map(Node::walk);
        [self].into_iter().chain(below).collect()
    }

    /// Like [`walk`](Self::walk), but a subtree is a leaf.
    pub fn walk_own(&self) -> Vec<&Node> {
        if matches!(self.kind, Kind::Subtree { .. }) {
            return vec![self];
        }
        let below = self.children.iter().flat_map(Node::walk_own);
        [self].into_iter().chain(below).collect()
    }

    /// Whether this node or any below it is of a wanted kind.
    pub fn has(&self, is_wanted: fn(&Kind) -> bool) -> bool {
        self.walk().iter().any(|node| is_wanted(&node.kind))
    }

    pub fn has_label(&self) -> bool {
        self.id % 3 == 1
    }

    /// Whether the tree or subtree that has this root says `#[bt(pure)]`.
    pub fn is_pure(&self) -> bool {
        (self.id as usize + self.walk_own().len()) % 3 == 0
    }

    pub fn is_composite(&self) -> bool {
        let is_leaf = self.children.is_empty() || matches!(self.kind, Kind::Subtree { .. });
        !is_leaf && !self.kind.is_wrapper()
    }
}

impl Kind {
    pub fn is_wrapper(&self) -> bool {
        matches!(
            self,
            Self::Gate(..)
                | Self::Service { .. }
                | Self::Invert
                | Self::AlwaysSucceed
                | Self::AlwaysFail
                | Self::Repeat(_)
                | Self::Retry(_)
                | Self::Delay(_)
                | Self::TimeLimit(_)
                | Self::Finally(..)
                | Self::FinallyBranch(_)
                | Self::Chance(_)
                | Self::Let(..)
                | Self::ForEach { .. }
                | Self::LetLock
                | Self::Scope
                | Self::Uninterruptible
                | Self::AbortLimit(_)
                | Self::Pause(_)
        )
    }

    /// Whether it has kept memory that `carry_over` finds by name.
    pub fn can_be_carried(&self) -> bool {
        matches!(
            self,
            Self::Gate(Gate::Cooldown { lock: None, .. } | Gate::RunLimit { .. }, _)
                | Self::Sequence { resume: true }
                | Self::ForEach { resume: true, .. }
                | Self::Repeat(Rounds { resume: true, .. })
                | Self::Service { every: Some(_), .. }
        )
    }

    /// Whether a gate directly below this node is in the same chain.
    pub fn continues_chain(&self) -> bool {
        matches!(self, Self::Gate(gate, _) if !matches!(gate, Gate::IfLet { .. } | Gate::Take { .. }))
    }

    pub fn constructor(&self) -> Option<Constructor> {
        match self {
            Self::Task(constructor, _)
            | Self::Composite(constructor)
            | Self::Gate(Gate::Decorator(constructor), _)
            | Self::Service {
                work: Work::Hooks(constructor),
                ..
            } => Some(*constructor),
            _ => None,
        }
    }

    /// Whether the node does something at the start of its tree's first tick, or its scope's.
    pub fn acts_on_first_tick(&self) -> bool {
        self.constructor()
            .is_some_and(|constructor| constructor.keep)
            || matches!(
                self,
                Self::Gate(
                    Gate::Cooldown {
                        start_locked: true,
                        ..
                    },
                    _
                )
            )
    }

    /// The variables that the node gives to those below it.
    pub fn declares(&self) -> Vec<Name> {
        match self {
            Self::Let(name, _)
            | Self::ForEach { name, .. }
            | Self::Gate(Gate::IfLet { name, .. } | Gate::Take { name, .. }, _) => vec![*name],
            Self::Subtree { params, .. } => params.iter().map(|(name, _)| *name).collect(),
            _ => Vec::new(),
        }
    }
}

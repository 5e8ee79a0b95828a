//! The user's expressions. The machine evaluates them without looking inside.

use std::collections::HashSet;

use syn::Type;

use super::SlotId;
use crate::tokens::{collect_free_names, collect_words, has_macro, list};
use crate::tree::{Expr, Match, NodeId, Poll, Ranking, Subtree};

#[derive(Clone)]
pub struct Expression<'t> {
    pub node: NodeId,
    /// Unique among the node's expressions.
    pub name: &'static str,
    pub form: Form<'t>,
    /// The variables in scope, outermost first.
    pub variables: Vec<SlotId>,
    /// Whether it is another with other slots for its variables, and so has no function of its own.
    pub is_copy: bool,
}

/// What is made of the user's tokens.
#[derive(Clone, Copy)]
pub enum Form<'t> {
    /// A value of the run time's type of this name.
    Plain(&'t Expr, &'static str),
    Option(&'t Expr, &'t Type),
    /// How many of the 2³² random numbers are a hit.
    Probability(&'t Expr),
    /// A slice, which is only read through [`Op::Item`](super::Op::Item) and its like.
    List(&'t Expr, &'t Type),
    /// The index of the arm that matches.
    Arm(&'t Match),
    /// Given the children that were tried, the best of the rest. If they are reactive it is also given the
    /// child that runs or a number above any, and is the best only if that beats it.
    Scores(&'t Ranking),
    /// Given those and a random number, one of the rest.
    Weights(&'t [Expr]),

    /// A status.
    Action(&'t Expr),
    /// Its value is dropped, and must have the run time's trait of this name.
    Effect(&'t Expr, &'static str),
    /// A node or the value of a variable.
    New(&'t Expr, &'t Type),
    /// An option whose evaluation may have side effects.
    Event(&'t Expr, &'t Type),
    /// Given nanoseconds, locks a lock of the user's for at least that long, and gives those that it has left.
    Lock(&'t Expr),
    /// The context of a task of this type. It is only evaluated by [`Op::Hook`](super::Op::Hook).
    On(&'t Expr, &'t Type),
    Params(&'t Subtree),
    /// Given whether the subtree is being entered, all its arguments, and otherwise those that its head reads.
    /// The flag says that the chain above it may have a watching gate.
    Arguments(&'t Subtree, bool),
    /// Given a step, a subtree's kept memory, `dt` and the time, its status.
    Step(&'t Subtree),
    /// Given a stored future, what comes of polling it.
    Poll(&'t Poll),

    /// A future, or the `io` of a subtree. It stands in a [lane](super::Lane), and has no function.
    Lent(&'t Expr),
    /// A closure that takes the output of such a future, and has no function either.
    Then(&'t Expr),
}

impl<'t> Form<'t> {
    /// All that the user wrote of it.
    pub fn parts(self) -> Vec<&'t Expr> {
        match self {
            Self::Probability(it)
            | Self::Action(it)
            | Self::Lock(it)
            | Self::Lent(it)
            | Self::Plain(it, _)
            | Self::Effect(it, _)
            | Self::On(it, _)
            | Self::Then(it)
            | Self::Option(it, _)
            | Self::List(it, _)
            | Self::Event(it, _)
            | Self::New(it, _) => vec![it],
            Self::Arm(choice) => {
                let guards = choice.arms.iter().flat_map(|arm| &arm.guard);
                [&choice.value].into_iter().chain(guards).collect()
            }
            Self::Scores(keys) => keys.scores.iter().chain(&keys.margin).collect(),
            Self::Weights(keys) => keys.iter().collect(),
            Self::Params(subtree) | Self::Arguments(subtree, _) => {
                subtree.arguments.iter().map(|it| &it.1).collect()
            }
            Self::Step(subtree) => subtree.on.iter().collect(),
            Self::Poll(poll) => poll.then.iter().collect(),
        }
    }

    /// Those of one node share the function that finds their variables.
    pub fn stands_in_lane(self) -> bool {
        matches!(self, Self::Lent(_) | Self::Then(_))
    }

    /// All the names that it can use, unless it shares its scope with another, or has a macro that could make some up.
    pub fn words(self) -> Option<HashSet<String>> {
        let mut words = HashSet::new();
        let mut are_all = !self.stands_in_lane() && !matches!(self, Self::Step(_));
        for part in self.parts() {
            are_all &= !has_macro(part.tokens.clone());
            collect_words(part.tokens.clone(), &mut words);
        }
        are_all.then_some(words)
    }

    /// The names in it that may be variables.
    pub fn free_names(self) -> HashSet<String> {
        let mut names = HashSet::new();
        for part in self.parts() {
            collect_free_names(&list(part.tokens.clone()), false, &mut names);
        }
        names
    }

    /// Whether it is a test that may read something outside the tree.
    pub fn may_read_outside(self) -> bool {
        let lends = matches!(self, Self::Lock(_) | Self::On(..) | Self::Step(_));
        !lends && self.parts().iter().any(|part| part.may_read_outside)
    }

    /// Whether it borrows the context and the variables mutably. If not, it has no side effects.
    pub fn writes(self) -> bool {
        let picks = matches!(self, Self::Arm(_) | Self::Scores(_) | Self::Weights(_));
        let reads = matches!(self, Self::Plain(..) | Self::Option(..) | Self::List(..));
        !(picks || reads || matches!(self, Self::Probability(_) | Self::Lent(_)))
    }
}

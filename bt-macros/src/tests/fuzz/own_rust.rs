//! Judges the parts of a tree that the macro does not read.

use syn::parse::Parser;

use crate::tokens;
use crate::tree::{
    Binding, Count, Expr, ForEach, Job, Kind, Length, Order, Probability, Test, Time, Tree,
};

/// Expressions, patterns and attributes pass through unparsed, and rustc reports on them.
pub fn own_rust_is_valid(tree: &Tree) -> bool {
    // syn takes a few expressions, such as `crate`, only in some places.
    let is_valid = |Expr { tokens, .. }: &Expr| {
        syn::parse2::<syn::Expr>(tokens.clone()).is_ok()
            && syn::parse2::<syn::Block>(quote::quote!({ (#tokens) })).is_ok()
            && (tokens::list(tokens.clone()).len() > 1
                || syn::parse2::<syn::Block>(quote::quote!({ #tokens })).is_ok())
    };
    let has_valid_patterns = |kind: &Kind| match kind {
        Kind::Match(it) => it.arms.iter().all(|arm| {
            syn::Pat::parse_multi_with_leading_vert
                .parse2(arm.pattern.clone())
                .is_ok()
        }),
        _ => true,
    };
    syn::Attribute::parse_outer
        .parse2(tree.header.attributes.clone())
        .is_ok()
        && tree.nodes.iter().all(|node| {
            has_valid_patterns(&node.kind) && expressions(&node.kind).into_iter().all(is_valid)
        })
}

fn of_time(time: &Time) -> Vec<&Expr> {
    let lengths = match time {
        Time::Fixed(length) => vec![length],
        Time::Range { start, end, .. } => vec![start, end],
    };
    lengths
        .into_iter()
        .filter_map(|length| {
            if let Length::Expr(expr) = length {
                Some(expr)
            } else {
                None
            }
        })
        .collect()
}

fn expressions(kind: &Kind) -> Vec<&Expr> {
    match kind {
        Kind::Condition(expr)
        | Kind::Action(expr)
        | Kind::WaitUntil(expr)
        | Kind::Let(crate::tree::Let { value: expr, .. })
        | Kind::ForEach(ForEach { list: expr, .. })
        | Kind::Pause(expr)
        | Kind::Finally(expr, _)
        | Kind::WaitTicks(Count::Expr(expr))
        | Kind::Chance(Probability::Expr(expr)) => vec![expr],
        Kind::Loop(rounds) => {
            let count = rounds.count.iter().filter_map(|count| match count {
                Count::Expr(expr) => Some(expr),
                Count::Literal(_) => None,
            });
            count.chain(rounds.every.iter().flat_map(of_time)).collect()
        }
        Kind::Task(node) | Kind::Composite(node) => {
            node.on.iter().chain([&node.constructor]).collect()
        }
        Kind::Wait(time) | Kind::Delay(time) | Kind::TimeLimit(time) | Kind::AbortLimit(time) => {
            of_time(time)
        }
        Kind::Subtree(subtree) => subtree
            .arguments
            .iter()
            .map(|(_, value)| value)
            .chain(&subtree.on)
            .chain(&subtree.io)
            .collect(),
        Kind::Await(leaf) => (leaf.then.iter().chain(&leaf.cancel).chain([&leaf.future])).collect(),
        Kind::Poll(leaf) => leaf.then.iter().chain([&leaf.future]).collect(),
        Kind::Picking(picking) => match &picking.order {
            Order::Scores(it) => it.scores.iter().chain(&it.margin).collect(),
            Order::Weights { weights, .. } => weights.iter().collect(),
            Order::Uniform => Vec::new(),
        },
        Kind::Match(it) => it
            .arms
            .iter()
            .flat_map(|arm| &arm.guard)
            .chain([&it.value])
            .collect(),
        Kind::Gate(gate) => match &gate.test {
            Test::Guard(expr)
            | Test::IfLet(Binding { option: expr, .. })
            | Test::Take(Binding { option: expr, .. })
            | Test::RunLimit(Count::Expr(expr), _) => vec![expr],
            Test::Decorator(node) => vec![&node.constructor],
            Test::Cooldown(cooldown) => cooldown
                .lock
                .iter()
                .chain(of_time(&cooldown.time))
                .collect(),
            Test::RunLimit(..) => Vec::new(),
        },
        Kind::Service(service) => {
            let job = match &service.job {
                Job::Run(expr) => expr,
                Job::User(node) => &node.constructor,
            };
            service
                .every
                .iter()
                .flat_map(of_time)
                .chain([job])
                .collect()
        }
        Kind::WaitTicks(Count::Literal(_))
        | Kind::Chance(_)
        | Kind::Constant(_)
        | Kind::Idle
        | Kind::Sequence(_)
        | Kind::Selector
        | Kind::Reactive(_)
        | Kind::CleanUp(_)
        | Kind::Parallel(_)
        | Kind::Repeater
        | Kind::Invert
        | Kind::Always(_)
        | Kind::Scope
        | Kind::Uninterruptible
        | Kind::Invalid => Vec::new(),
    }
}

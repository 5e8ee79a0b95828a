//! Where flash is scarce, makes one call of a stop function serve all the aborts that exclude one
//! another, such as those that a tick may begin on its way down.
//!
//! The reason that is passed to the function also says where to go on afterwards.

use std::collections::{BTreeMap, HashSet};

use crate::machine::{
    Block, End, Function, Label, Local, Machine, Op, Reason, Statement, ThreadId, Value,
};

/// A block that ends in a call.
struct Site {
    label: Label,
    /// The lowest reason that it gives.
    reason: usize,
    call: Value,
    done: Label,
    pending: Label,
}

pub fn run(machine: &mut Machine<'_>) {
    let stops = machine
        .thread_ids()
        .map(|thread| (machine[thread].stop.0, thread));
    let threads: BTreeMap<_, _> = stops.collect();
    for function in &mut machine.functions {
        let mut by_callee = BTreeMap::<_, Vec<_>>::new();
        for site in first_sites(function) {
            if let Value::Apply(Op::Stop(callee), _) = site.call {
                by_callee.entry(callee.0).or_default().push(site);
            }
        }
        for (callee, sites) in by_callee.into_iter().filter(|it| it.1.len() > 1) {
            share(function, threads[&callee], sites);
        }
    }
}

/// The calls that come after no other, and after no loop's head.
fn first_sites(function: &Function) -> Vec<Site> {
    let mut sites = Vec::new();
    let mut is_later = HashSet::new();
    let reasons: BTreeMap<_, _> = (function.stops.iter()).map(|it| (it.0.0, it.1)).collect();
    for label in function.reachable() {
        let block = &function[label];
        let reason = reasons.get(&label.0);
        let is_first = !block.is_loop && !is_later.contains(&label);
        if !is_first || reason.is_some() {
            is_later.extend(block.end.targets());
        }
        if let (
            true,
            Some(&reason),
            End::Branch {
                test,
                then,
                otherwise,
                ..
            },
        ) = (is_first, reason, &block.end)
        {
            sites.push(Site {
                label,
                reason,
                call: test.clone(),
                done: *then,
                pending: *otherwise,
            });
        }
    }
    sites
}

fn share(function: &mut Function, thread: ThreadId, mut sites: Vec<Site>) {
    sites.sort_by_key(|site| site.reason);
    let mut before = HashSet::new();
    let mut added = Vec::new();
    let call = function.add(Block::default());
    let mut shared = Value::default();
    for site in &sites {
        let Value::Apply(Op::Stop(callee), operands) = &site.call else {
            continue;
        };
        let locals = [Local::Plan, Local::Stepped];
        let sets = locals.into_iter().zip(operands[1..].iter().cloned());
        let sets = sets.map(|(local, value)| Statement::Set(local, value));
        let then = function.add(Block::new("share", sets.collect(), End::Jump(call)));
        let own_call = Block::new("stop", Vec::new(), function[site.label].end.clone());
        let otherwise = function.add(own_call);
        function[site.label].end = End::branch(Op::IsSmallTarget.of([]), then, otherwise);
        shared = Op::Call(*callee).of([operands[0].clone(), locals[0].into(), locals[1].into()]);
        before.insert(site.label);
        added.extend([then, otherwise]);
    }
    added.push(call);
    let done = go_on(
        function,
        &sites,
        &Local::Plan.into(),
        |site| site.done,
        &mut added,
    );
    let pending = go_on(
        function,
        &sites,
        &Op::Reason(thread).of([]),
        |site| site.pending,
        &mut added,
    );
    // Were it to test the reason that it passed, the optimizer would give each site its call back.
    let is_pending = Value::from(Local::Plan).equals(Reason::NONE);
    let statements = vec![Statement::Set(Local::Plan, shared)];
    function[call] = Block::new("stop", statements, End::branch(is_pending, pending, done));

    // All that leads to a call moves in front of the shared one.
    let order = function.order.clone();
    for &label in order.iter().rev() {
        if (function[label].end.targets().iter()).any(|target| before.contains(target)) {
            before.insert(label);
        }
    }
    let (first, rest): (Vec<_>, Vec<_>) = order.into_iter().partition(|it| before.contains(it));
    function.order = [first, added, rest].concat();
}

/// Adds the tests that go on to the `target` of the site that made the call, and gives the first.
fn go_on(
    function: &mut Function,
    sites: &[Site],
    reason: &Value,
    target: fn(&Site) -> Label,
    order: &mut Vec<Label>,
) -> Label {
    let mut next = sites.last().map(target).unwrap_or_default();
    let at = order.len();
    for pair in sites
        .windows(2)
        .rev()
        .filter(|it| target(&it[0]) != target(&it[1]))
    {
        let is_earlier = reason.clone().less_than(pair[1].reason);
        let end = End::branch(is_earlier, target(&pair[0]), next);
        next = function.add(Block::new("which", Vec::new(), end));
        order.insert(at, next);
    }
    next
}

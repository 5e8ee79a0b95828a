//! Where flash is scarce, makes one call of a stop function serve all the aborts that exclude one
//! another, such as those that a tick may begin on its way down.
//!
//! The reason that is passed to the function also says where to go on afterwards.

use std::collections::{BTreeMap, HashSet};

use crate::machine::{
    End, Function, FunctionId, Label, Local, Machine, Op, Operand, Reason, Statement, ThreadId,
    Value, apply,
};

/// A block that ends in a call.
struct Site {
    label: Label,
    /// The lowest reason that it gives.
    reason: usize,
    operands: Vec<Value>,
    /// Where it goes on if the abort is done, and if it is pending.
    targets: [Label; 2],
}

pub fn run(machine: &mut Machine<'_>) {
    for function in &mut machine.functions {
        for (callee, mut sites) in first_sites(function) {
            let thread = machine.threads.iter().position(|it| it.stop == callee);
            if let Some(thread) = thread.filter(|_| sites.len() > 1) {
                sites.sort_by_key(|site| site.reason);
                share(function, ThreadId(thread), callee, &sites);
            }
        }
    }
}

/// For each stop function, the calls that come after no other, and after no loop's head.
fn first_sites(function: &Function) -> BTreeMap<FunctionId, Vec<Site>> {
    let mut sites = BTreeMap::<_, Vec<_>>::new();
    let mut is_later = HashSet::new();
    let reasons = BTreeMap::from_iter(function.stops.clone());
    for label in function.reachable() {
        let block = &function[label];
        let is_first = !block.is_loop && !is_later.contains(&label);
        if !is_first || reasons.contains_key(&label) {
            is_later.extend(block.end.targets());
        }
        let (true, Some(&reason)) = (is_first, reasons.get(&label)) else {
            continue;
        };
        if let End::Branch(Value::Apply(Op::Stop(callee), operands), _, done, pending) = &block.end
        {
            sites.entry(*callee).or_default().push(Site {
                label,
                reason,
                operands: operands.clone(),
                targets: [*done, *pending],
            });
        }
    }
    sites
}

fn share(function: &mut Function, thread: ThreadId, callee: FunctionId, sites: &[Site]) {
    let shared = apply!(Op::Call(callee), Local::Now, Local::Plan, Local::Stepped);
    let call = function.add(
        "stop",
        [Statement::Set(Local::Plan, shared)],
        End::default(),
    );
    let mut added = Vec::new();
    for site in sites {
        let plan = Statement::Set(Local::Plan, site.operands[1].clone());
        let stepped = Statement::Set(Local::Stepped, site.operands[2].clone());
        let then = function.add("share", [plan, stepped], End::Jump(call));
        let otherwise = function.add("stop", [], function[site.label].end.clone());
        function[site.label].end = End::branch(Op::IsSmallTarget, then, otherwise);
        added.extend([then, otherwise]);
    }
    added.push(call);
    // These tests go on to a target of the site that made the call.
    let [done, pending] =
        [(0, Local::Plan.value()), (1, Op::Reason(thread).into())].map(|(which, reason)| {
            let at = added.len();
            let pairs =
                (sites.windows(2)).filter(|it| it[0].targets[which] != it[1].targets[which]);
            pairs.rfold(sites[sites.len() - 1].targets[which], |next, pair| {
                let is_earlier = reason.clone().less_than(pair[1].reason);
                let end = End::branch(is_earlier, pair[0].targets[which], next);
                added.insert(at, function.add("which", [], end));
                added[at]
            })
        });
    // Were it to test the reason that it passed, the optimizer would give each site its call back.
    function[call].end = End::branch(Local::Plan.equals(Reason::NONE), pending, done);

    // All that leads to a call moves in front of the shared one.
    let mut before: HashSet<_> = sites.iter().map(|it| it.label).collect();
    for &label in function.order.iter().rev() {
        if (function[label].end.targets().iter()).any(|target| before.contains(target)) {
            before.insert(label);
        }
    }
    let (first, rest) = function.order.iter().partition(|it| before.contains(it));
    function.order = [first, added, rest].concat();
}

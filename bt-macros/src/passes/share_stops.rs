//! Where flash is scarce, makes one call of a stop function serve all the aborts that exclude one
//! another, such as those that a tick may begin on its way down.
//!
//! The reason that is passed to the function also says where to go on afterwards.

use super::prelude::*;

/// For more, the chain of tests that parts their ways again is slow to run and to compile.
const MOST_SITES: usize = 64;

/// What a block that makes a call does with it.
struct Site {
    /// The lowest reason that it gives.
    reason: usize,
    /// Where it goes on if the abort is done, and if it is pending.
    targets: Vec<Label>,
}

pub fn run(machine: &mut Machine<'_>) {
    for function in &mut machine.functions {
        for (thread, mut sites) in first_sites(function) {
            if (2..=MOST_SITES).contains(&sites.len()) {
                sites.sort_by_key(|&it| function[it].stops);
                share(function, thread, machine.threads[thread.0].stop, &sites);
            }
        }
    }
}

/// For each thread, the blocks with a call that comes after no other, and after no loop's head.
fn first_sites(function: &Function) -> BTreeMap<ThreadId, Vec<Label>> {
    let mut sites = BTreeMap::<_, Vec<_>>::new();
    let mut is_later = vec![false; function.blocks.len()];
    for label in function.reachable() {
        let block = &function[label];
        let is_first = !block.is_loop && !is_later[label.0];
        for target in block.end.targets() {
            is_later[target.0] |= !is_first || block.stops.is_some();
        }
        if let Some((thread, _)) = block.stops.filter(|_| is_first) {
            sites.entry(thread).or_default().push(label);
        }
    }
    sites
}

fn share(function: &mut Function, thread: ThreadId, callee: FunctionId, labels: &[Label]) {
    let shared = apply!(Op::Call(callee), Local::Now, Local::Plan, Local::Stepped);
    let shared = [Statement::Set(Local::Plan, shared)];
    let call = function.add("stop", shared, End::default());
    let mut added = Vec::new();
    let mut sites = Vec::new();
    for &label in labels {
        let own = mem::take(&mut function[label].end);
        let targets = own.targets();
        sites.extend((function[label].stops).map(|(_, reason)| Site { reason, targets }));
        let operands = own.value().into_iter().flat_map(Value::operands).skip(1);
        let given = operands.zip([Local::Plan, Local::Stepped]);
        let given = given.map(|(value, local)| Statement::Set(local, value.clone()));
        let then = function.add("share", given.collect::<Vec<_>>(), End::Jump(call));
        let otherwise = function.add("stop", [], own);
        function[label].end = End::branch(Op::IsSmallTarget, then, otherwise);
        added.extend([then, otherwise]);
    }
    added.push(call);
    // These tests go on to a target of the site that made the call.
    let mut go_on = |which: usize, reason: Value| {
        let at = added.len();
        let pairs = (sites.windows(2)).filter(|it| it[0].targets[which] != it[1].targets[which]);
        pairs.rfold(sites[sites.len() - 1].targets[which], |next, pair| {
            let is_earlier = reason.clone().less_than(pair[1].reason);
            let end = End::branch(is_earlier, pair[0].targets[which], next);
            added.insert(at, function.add("which", [], end));
            added[at]
        })
    };
    let done = go_on(0, Local::Plan.into());
    let pending = go_on(1, Op::Reason(thread).into());
    // Were it to test the reason that it passed, the optimizer would give each site its call back.
    function[call].end = End::branch(Local::Plan.equals(Reason::NONE), pending, done);

    // All that leads to a call moves in front of the shared one.
    let mut is_before = vec![false; function.blocks.len()];
    for &label in function.order.iter().rev() {
        let targets = function[label].end.targets();
        is_before[label.0] = labels.contains(&label) || targets.iter().any(|it| is_before[it.0]);
    }
    let (first, rest) = function.order.iter().partition(|it| is_before[it.0]);
    function.order = [first, added, rest].concat();
}

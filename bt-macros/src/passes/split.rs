//! Cuts a large function into parts. The compiler's cost for one grows faster than its size, so this
//! is what keeps compile time linear.
//!
//! A part is a stretch of blocks. It is told at which of them to begin, and returns the block that
//! it jumps out to. The function keeps its first stretch and its returns. One more part calls the others
//! in a loop, so that what the function keeps is small enough to be inlined.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem;

use crate::machine::{
    End, Function, FunctionId, Label, Local, Machine, Op, Operand, Purpose, Statement, Value,
    apply, push,
};

pub struct Limits {
    /// The most blocks with several ways in, in a function that stays whole. Each may nest its code one level
    /// deeper, and a few hundred levels overflow the compiler's stack.
    pub joins: usize,
    /// The most blocks in such a function, and in the first stretch of any other.
    pub whole: usize,
    /// The most blocks in a part.
    pub part: usize,
}

pub fn run(machine: &mut Machine<'_>) {
    // CI also runs the random trees with tiny limits, so that they are cut in every way.
    let [joins, whole, part] = if cfg!(bt_tiny_functions) {
        [4, 12, 7]
    } else {
        [250, 2000, 250]
    };
    split(machine, &Limits { joins, whole, part });
}

pub fn split(machine: &mut Machine<'_>, limits: &Limits) {
    for id in (0..machine.functions.len()).map(FunctionId) {
        let joins = machine[id].ways_in().into_iter().filter(|&ways| ways > 1);
        if joins.count() > limits.joins || machine[id].reachable().len() > limits.whole {
            let mut function = mem::take(&mut machine[id]);
            let head = keep_usual_ticks(&mut function, limits.whole).unwrap_or(1);
            cut(machine, id, &mut function, head, limits.part);
            machine[id] = function;
        }
    }
}

/// Gives the length of a first stretch that holds all that a usual tick does: the way to each state, and a copy of
/// the state's first block if that may return at once. It also has copies of the [endings](ending) that those jump to.
fn keep_usual_ticks(function: &mut Function, most_blocks: usize) -> Option<usize> {
    let blocks = function.reachable();
    let mut early = blocks.iter().take(most_blocks);
    let (usual, rest) = blocks.split_at(early.position(|&it| Some(it) == function.last_usual)? + 1);
    let head: HashSet<_> = usual.iter().collect();
    let mut first = usual.to_vec();
    for &label in usual {
        function.retarget(label, |code, target| {
            let returns = |label: &Label| matches!(code[*label].end, End::Return(_));
            let block = &code[target];
            let is_leaf = block.name == "resume" && block.end.targets().iter().any(returns);
            let is_short = block.statements.iter().all(Statement::is_for_small_targets);
            let copy = (is_leaf && is_short && !head.contains(&target)).then(|| code.copy(target));
            first.extend(copy);
            copy.unwrap_or(target)
        });
    }
    let mut endings = HashMap::new();
    for label in first.clone() {
        function.retarget(label, |code, target| {
            *endings.entry(target).or_insert_with(|| {
                let copy = (!head.contains(&target)).then(|| ending(code, target));
                first.extend(copy.flatten());
                copy.flatten().unwrap_or(target)
            })
        });
    }
    function.order = [&first, rest].concat();
    Some(first.len())
}

/// Adds the code from this label on as one block, if it is a short, straight way to a return. That is less
/// work than the call of a part.
fn ending(function: &mut Function, mut at: Label) -> Option<Label> {
    const MOST_JUMPS: usize = 5;

    let mut statements = Vec::new();
    for _ in 0..MOST_JUMPS {
        let End::Jump(next) = function[at].end else {
            break;
        };
        statements.extend(function[at].statements.iter().cloned());
        at = next;
    }
    let is_ending = matches!(function[at].end, End::Return(_)) && !statements.is_empty();
    is_ending.then(|| function.add("ending", statements, End::Jump(at)))
}

fn cut(machine: &mut Machine<'_>, id: FunctionId, whole: &mut Function, head: usize, size: usize) {
    // Once parts are called, only they have the function's variables.
    let is_variable =
        |it: &Value| matches!(it, Value::Local(it) if !whole.purpose.parameters().contains(it));
    let is_return = |&it: &Label| {
        matches!(whole[it].end, End::Return(_)) && !whole[it].values().any(is_variable)
    };
    let (returns, blocks): (Vec<_>, Vec<_>) = whole.reachable().into_iter().partition(is_return);
    // Nothing can jump back into the first stretch, so that ends before any loop.
    let first_loop = blocks.iter().position(|&label| whole[label].is_loop);
    let (head, rest) = blocks.split_at(first_loop.unwrap_or(blocks.len()).min(head));

    // Numbered in order, so that those of one part are a range.
    let numbers: HashMap<_, _> = rest.iter().chain(&returns).copied().zip(0..).collect();
    let mut entered = BTreeSet::new();
    for stretch in [head].into_iter().chain(rest.chunks(size)) {
        let inside: HashSet<_> = stretch.iter().collect();
        let targets = stretch.iter().flat_map(|&label| whole[label].end.targets());
        let outside = targets.filter(|it| !inside.contains(it));
        entered.extend(outside.map(|it| numbers[&it]));
    }

    let mut add_part = |mut part: Function| {
        part.purpose = Purpose::Part(id);
        part.order = (0..part.blocks.len()).map(Label).collect();
        FunctionId(push(&mut machine.functions, part))
    };
    let mut parts = Vec::new();
    for (stretch, first) in rest.chunks(size).zip((0..).step_by(size)) {
        let entries = entered.range(first..first + stretch.len());
        let part = extract(whole, stretch, entries.map(|&it| rest[it]), &numbers);
        parts.push((Some(add_part(part)), first + stretch.len()));
    }
    parts.push((None, usize::MAX));

    // One more part is a loop that goes from one to the next, until the next block is in none.
    let mut all = Function::default();
    all.add("start", [], End::Jump(AGAIN));
    all.add("parts", [], End::default());
    all[AGAIN].is_loop = true;
    all[AGAIN].end = End::Jump(search(&mut all, &parts));
    let all = add_part(all);
    keep_head(whole, head, all, &returns, &numbers);
}

const AGAIN: Label = Label(1);

/// Adds a binary search for the first part whose bound is above [`Local::Next`], and its call.
fn search(function: &mut Function, parts: &[(Option<FunctionId>, usize)]) -> Label {
    let (lower, upper) = parts.split_at(parts.len() / 2);
    match (lower.last(), upper[0].0) {
        (None, Some(part)) => function.add("part", [call(part)], End::Jump(AGAIN)),
        (None, None) => function.add("done", [], End::Return(Local::Next.into())),
        (Some(&(_, bound)), _) => {
            let label = function.add("search", [], End::default());
            let [lower, upper] = [lower, upper].map(|it| search(function, it));
            function[label].end = End::branch(Local::Next.less_than(bound), lower, upper);
            label
        }
    }
}

fn extract(
    whole: &Function,
    stretch: &[Label],
    entries: impl Iterator<Item = Label>,
    numbers: &HashMap<Label, usize>,
) -> Function {
    let mut part = Function::default();
    let start = part.add("start", [], End::default());
    let labels = (1..=stretch.len()).map(Label);
    let mut moved: HashMap<_, _> = stretch.iter().copied().zip(labels.clone()).collect();
    part.blocks
        .extend(stretch.iter().map(|&it| whole[it].clone()));
    for label in labels {
        part.retarget(label, |part, target| {
            let leave = || part.add("leave", [], End::Return(numbers[&target].into()));
            *moved.entry(target).or_insert_with(leave)
        });
    }
    part[start].end = switch_on_next(entries.map(|it| (numbers[&it], moved[&it])));
    part
}

/// Makes a function its first stretch, a call of the parts, and its returns.
fn keep_head(
    whole: &mut Function,
    head: &[Label],
    all_parts: FunctionId,
    returns: &[Label],
    numbers: &HashMap<Label, usize>,
) {
    // Parts do not say whether the tick waits, since that would keep the flag in memory.
    let mut code = Vec::from_iter((whole.purpose == Purpose::Tick).then(Statement::note_waiting));
    code.extend([Statement::Share, call(all_parts)]);
    let end = switch_on_next(returns.iter().map(|it| (numbers[it], *it)));
    let call = whole.add("parts", code, end);
    whole[call].is_cold = head.len() > 1;
    whole.order = head.to_vec();
    let in_part = |label: Label| numbers.get(&label).filter(|_| !returns.contains(&label));
    for &label in head {
        // The call makes the optimizer forget as much.
        if matches!(whole[label].end, End::Jump(to) if in_part(to).is_some()) {
            (whole[label].statements).retain(|it| *it != Statement::READ_AGAIN);
        }
        whole.retarget(label, |whole, target| {
            let next = in_part(target).map(|&it| Statement::Set(Local::Next, it.into()));
            let leave = next.map(|it| whole.add("leave", [it], End::Jump(call)));
            whole.order.extend(leave);
            leave.unwrap_or(target)
        });
    }
    whole.order.push(call);
    whole.order.extend(returns);
}

fn call(part: FunctionId) -> Statement {
    Statement::Set(Local::Next, apply!(Op::Call(part), Local::Next))
}

fn switch_on_next(arms: impl Iterator<Item = (usize, Label)>) -> End {
    let mut arms: Vec<_> = arms.map(|(number, label)| (number.into(), label)).collect();
    let (_, otherwise) = arms.pop().unwrap_or_default();
    End::Switch(Local::Next.into(), arms, otherwise)
}

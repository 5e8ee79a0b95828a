//! Cuts a large function into parts. The compiler's cost for one grows faster than its size, so this
//! is what keeps compile time linear.
//!
//! A part is a stretch of blocks. It is told at which of them to begin, and returns the block that
//! it jumps out to. The function keeps its first stretch and its returns. One more part calls the others
//! in a loop, so that what the function keeps is small enough to be inlined.

use super::prelude::*;

pub struct Limits {
    /// The most blocks with several ways in, in a function that stays whole. Each may nest its code one level
    /// deeper, and a few hundred levels overflow the compiler's stack.
    pub joins: usize,
    /// The most blocks in such a function, and in the first stretch of any other.
    pub whole: usize,
    /// The most blocks in a part, which is a power of two.
    pub part: usize,
}

pub fn run(machine: &mut Machine<'_>) {
    // CI also runs the random trees with tiny limits, so that they are cut in every way.
    let [joins, whole, part] = if cfg!(bt_tiny_functions) {
        [4, 12, 8]
    } else {
        [250, 2000, 256]
    };
    split(machine, &Limits { joins, whole, part });
}

pub fn split(machine: &mut Machine<'_>, limits: &Limits) {
    for id in (0..machine.functions.len()).map(FunctionId) {
        let joins = machine[id].ways_in().into_iter().filter(|&ways| ways > 1);
        if joins.count() > limits.joins || machine[id].reachable().len() > limits.whole {
            let mut function = mem::take(&mut machine[id]);
            let head = keep_usual_ticks(&mut function, limits.whole).unwrap_or(1);
            cut(machine, &mut function, head, limits.part);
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

fn cut(machine: &mut Machine<'_>, whole: &mut Function, head: usize, size: usize) {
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

    let mut numbers = vec![usize::MAX; whole.blocks.len()];
    let after_all = rest.len().next_multiple_of(size);
    for (label, number) in (rest.iter().zip(0..)).chain(returns.iter().zip(after_all..)) {
        numbers[label.0] = number;
    }
    let mut cuts = Cuts {
        entries: HashSet::new(),
        numbers,
        size,
    };
    for &from in &blocks {
        let mut targets = whole[from].end.targets();
        targets.retain(|&to| cuts.are_apart(from, to));
        cuts.entries.extend(targets);
    }

    // One more part is a loop that goes from one to the next, until the next block is in none.
    let mut all = Function::default();
    all.add("start", [], End::Jump(Label(1)));
    let again = all.add("parts", [], End::default());
    let mut arms = Vec::new();
    for (index, stretch) in rest.chunks(size).enumerate() {
        let part = extract(whole, stretch, &cuts);
        let call = add_part(machine, whole, part);
        arms.push((index.into(), all.add("part", [call], End::Jump(again))));
    }
    let done = all.add("done", [], End::Return(Local::Next.into()));
    let index = apply!("u32::wrapping_shr", Local::Next, size.ilog2() as usize);
    all[again].is_loop = true;
    all[again].end = End::Switch(index, arms, done);
    let call = add_part(machine, whole, all);
    // Parts do not say whether the tick waits, since that would keep the flag in memory.
    let mut code = Vec::from_iter((whole.purpose == Purpose::Tick).then(Statement::note_waiting));
    code.extend([Statement::Share, call]);
    let end = switch_on_next(returns.iter().map(|it| (cuts.numbers[it.0], *it)));
    let call = whole.add("parts", code, end);
    keep_head(whole, head, call, &cuts.numbers, after_all);
    whole.order.extend(returns);
}

struct Cuts {
    /// A block's number also says which part it is in. The returns come after them all, and the first stretch last.
    numbers: Vec<usize>,
    size: usize,
    /// The blocks that are jumped to from outside their part.
    entries: HashSet<Label>,
}

impl Cuts {
    fn are_apart(&self, from: Label, to: Label) -> bool {
        self.numbers[from.0] / self.size != self.numbers[to.0] / self.size
    }
}

/// Gives the statement that calls it.
fn add_part(machine: &mut Machine<'_>, whole: &mut Function, mut part: Function) -> Statement {
    part.purpose = Purpose::Part;
    part.order = (0..part.blocks.len()).map(Label).collect();
    let id = FunctionId(push(&mut machine.functions, part));
    whole.parts.push(id);
    Statement::Set(Local::Next, apply!(Op::Call(id), Local::Next))
}

fn extract(whole: &mut Function, stretch: &[Label], cuts: &Cuts) -> Function {
    let moved = |label: Label| Label(cuts.numbers[label.0] % cuts.size + 1);
    let entries = stretch.iter().filter(|it| cuts.entries.contains(it));
    let start = switch_on_next(entries.map(|&it| (cuts.numbers[it.0], moved(it))));
    let mut part = Function::default();
    part.add("start", [], start);
    for &label in stretch {
        // Tuning a part is not worth the time that hints take to compile.
        let mut block = mem::take(&mut whole[label]);
        block.is_cold = false;
        block.statements.retain(|it| !it.is_hint());
        part.blocks.push(block);
    }
    for &label in stretch {
        part.retarget(moved(label), |part, to| {
            if !cuts.are_apart(label, to) {
                return moved(to);
            }
            part.add("leave", [], End::Return(cuts.numbers[to.0].into()))
        });
    }
    part
}

/// Makes a function its first stretch, and the `call` of the parts. Their blocks have the numbers below `end`.
fn keep_head(whole: &mut Function, head: &[Label], call: Label, numbers: &[usize], end: usize) {
    whole[call].is_cold = head.len() > 1;
    whole.order = head.to_vec();
    let in_part = |it: Label| Some(numbers[it.0]).filter(|&number| number < end);
    for &label in head {
        // The call makes the optimizer forget as much.
        if matches!(whole[label].end, End::Jump(to) if in_part(to).is_some()) {
            (whole[label].statements).retain(|it| *it != Statement::READ_AGAIN);
        }
        whole.retarget(label, |whole, target| {
            let next = in_part(target).map(|it| Statement::Set(Local::Next, it.into()));
            let leave = next.map(|it| whole.add("leave", [it], End::Jump(call)));
            whole.order.extend(leave);
            leave.unwrap_or(target)
        });
    }
    whole.order.push(call);
}

fn switch_on_next(arms: impl Iterator<Item = (usize, Label)>) -> End {
    let mut arms: Vec<_> = arms.map(|(number, label)| (number.into(), label)).collect();
    let (_, otherwise) = arms.pop().unwrap_or_default();
    End::Switch(Local::Next.into(), arms, otherwise)
}

//! Gives each state a short way of its own for the ticks on which nothing happens above it.
//!
//! On most ticks no abort is pending, no rare flag is set, the guards are still open, no service
//! is due and the leaf goes on running. This pass follows the tick's code for each state under those
//! assumptions, and copies the tests that remain, as a hand-written `match` has them in its arms. A test
//! that gives its unusual answer jumps back into the original code, at the point where that would be.

use super::prelude::*;

/// Each state repeats the tests on its way, so their number is bounded to keep the code linear.
const MOST_TESTS: usize = 8;

pub fn run(machine: &mut Machine<'_>) {
    for index in 0..machine.functions.len() {
        let mut function = mem::take(&mut machine.functions[index]);
        for start in function.order.clone() {
            if let Some(thread) = function[start].dispatches {
                specialize(machine, &mut function, start, thread);
            }
        }
        machine.functions[index] = function;
    }
}

/// The way to one state.
#[derive(Clone, Default)]
struct Path {
    state: usize,
    /// The flags that it takes to be clear.
    flags: Vec<SlotId>,
    /// How many tests and dispatches it skips.
    skipped: usize,
    code: Code,
}

#[derive(Clone, Default, PartialEq)]
struct Code {
    steps: Vec<Step>,
    /// The statements after the last test.
    rest: Vec<Statement>,
    target: Label,
    /// The first block since the last test that has work for a small target.
    join: Option<Join>,
}

/// A block at which a path can go back to the original code, and the statements between the last test and that.
type Join = (Label, Vec<Statement>);

#[derive(Clone, PartialEq)]
struct Step {
    /// The block that makes the test, or an earlier one that has work for a small target.
    join: Join,
    before: Vec<Statement>,
    end: End,
    /// Where it usually goes on.
    usual: Label,
}

impl Step {
    /// Where it goes on if its test gives this answer, unless that is the usual one.
    fn stray(&self, answer: bool) -> Option<Label> {
        Some(self.end.targets()[usize::from(!answer)]).filter(|&it| it != self.usual)
    }
}

fn specialize(machine: &Machine<'_>, function: &mut Function, start: Label, thread: ThreadId) {
    let states = &machine[thread].states;
    let follow = |state| follow(machine, function, start, state);
    let paths: Vec<_> = (State::IDLE + 1..states.len()).map(follow).collect();
    if paths.iter().all(|path| path.skipped <= 1) {
        return;
    }
    let flags: Vec<_> = paths.iter().flat_map(|it| it.flags.clone()).collect();
    let (is_clear, phase) = all_clear(machine, thread, &flags);

    // A lone state is found by one comparison, if `Idle` is left to the original code.
    let likely = states[1..].iter().filter(|it| it.can_occur.is_none());
    let likely = likely.count();
    let general = function.copy(start);
    let mut writer = Writer {
        function,
        thread,
        states,
        general,
        phase,
        takes_idle: likely > 1 || phase == Phase::Either,
    };
    let known = Known::in_state(thread, State::IDLE);
    let usual = writer.decide(&paths, &[], Entry(known, Vec::new(), general));
    let mut first = End::branch(is_clear, usual, general);
    let is_likeliest = likely > FEW_ARMS && ends_in_subtree(machine, thread);
    if let Some(last) = paths.last().filter(|_| is_likeliest) {
        first = writer.try_first(last, all_clear(machine, thread, &last.flags).0, first);
    }
    // An async tree is ticked when something has happened, so a usual path is not worth its flash.
    if machine.lane.is_some() {
        first = End::branch(Op::IsSmallTarget, general, writer.add([], first));
    }
    function[general].is_cold = writer.takes_idle;
    function[general].statements.push(Statement::READ_AGAIN);
    function[start].end = first;
    // Each block was added after those that it jumps to.
    function.insert_after(start, (general.0..function.blocks.len()).rev().map(Label));
    if thread == ThreadId::ROOT {
        function.last_usual = Some(Label(general.0 + 1));
    }
}

fn follow(machine: &Machine<'_>, code: &Function, start: Label, state: usize) -> Path {
    let id = code[start].dispatches.unwrap_or_default();
    let is_rare = |&flag: &SlotId| is!(RareFlag)(machine[flag].role);
    let mut known = Known::in_state(id, state);
    let mut path = Path::default();
    path.code.target = start;
    path.state = state;
    // The statements after its last test are not worth copying.
    let mut best = path.clone();
    while !code[path.code.target].is_loop {
        let copy = &mut path.code;
        let block = &code[copy.target];
        let join = (copy.target, copy.rest.clone());
        for it in &block.statements {
            match it {
                Statement::SetFlags(flags, Value::Bool(false)) if flags.iter().all(is_rare) => {
                    path.flags.extend(flags);
                }
                Statement::Set(..) | Statement::SetFlags(..) | Statement::Trace(_) => {
                    copy.rest.push(it.clone());
                }
                _ if it.is_for_small_targets() => _ = copy.join.get_or_insert_with(|| join.clone()),
                _ => return best,
            }
        }
        known.run(&block.statements);
        let rare_flag = block.end.value().and_then(flag_in).filter(is_rare);
        let (next, is_test) = match (known.follow(&block.end), &block.end) {
            (Some(next), end) => (next, !matches!(end, End::Jump(_))),
            (_, End::Branch(test, _, then, otherwise)) if rare_flag.is_some() => {
                path.flags.extend(rare_flag);
                let is_negated = test.op() == Some(&Op::Not);
                (if is_negated { *then } else { *otherwise }, true)
            }
            (_, end) => {
                let is_leaf = matches!(end, End::Switch(..));
                let has_room = !is_leaf || machine[id].states.len() <= MOST_LEAVES;
                let has_room = has_room && copy.steps.len() < MOST_TESTS;
                let Some(usual) = usual_target(machine, end).filter(|_| has_room) else {
                    break;
                };
                copy.target = usual;
                copy.steps.push(Step {
                    join: copy.join.take().unwrap_or(join),
                    before: mem::take(&mut copy.rest),
                    end: end.clone(),
                    usual,
                });
                // A leaf is only worth copying for what comes after it.
                if !is_leaf {
                    best = path.clone();
                }
                continue;
            }
        };
        copy.target = next;
        if is_test {
            path.skipped += 1;
            best = path.clone();
        }
    }
    best
}

/// The flag that a test reads, if that is all.
fn flag_in(test: &Value) -> Option<SlotId> {
    match test {
        Value::Apply(Op::Flag(flag), _) => Some(*flag),
        Value::Apply(Op::Not, operands) => flag_in(&operands[0]),
        _ => None,
    }
}

fn usual_target(machine: &Machine<'_>, end: &End) -> Option<Label> {
    match end {
        End::Branch(_, usual, then, otherwise) => Some(*if (*usual)? { then } else { otherwise }),
        // A task or an action usually goes on running. Copies of subtrees would multiply.
        End::Switch(status, _, running) => match status.op()? {
            Op::Evaluate(id) => matches!(machine[*id].form, Form::Action(_)).then_some(*running),
            op => matches!(op, Op::Hook(..)).then_some(*running),
        },
        _ => None,
    }
}

/// How far an idle thread has got with its entry: the statements so far, and the next block.
#[derive(Clone)]
struct Entry(Known, Vec<Statement>, Label);

impl Entry {
    /// Goes on through the blocks that have only such statements, for as long as the way is known.
    fn advance(&mut self, code: &Function, is_passed: impl Fn(&Statement) -> bool) {
        while !code[self.2].is_loop && code[self.2].statements.iter().all(&is_passed) {
            let block = &code[self.2];
            let mut known = self.0.clone();
            known.run(&block.statements);
            let Some(next) = known.follow(&block.end) else {
                return;
            };
            *self = Self(known, [&self.1[..], &block.statements].concat(), next);
        }
    }

    /// If its next test is this one, how it goes on when that is true, and when it is false.
    fn fork(mut self, code: &Function, wanted: &Value) -> Option<[Self; 2]> {
        // No test could see these.
        self.advance(code, |it| match it {
            Statement::Set(_, value) => value.is_constant(),
            _ => it.is_trace(),
        });
        let block = &code[self.2];
        let End::Branch(test, _, then, otherwise) = &block.end else {
            return None;
        };
        let is_next = test == wanted && block.statements.iter().all(Statement::is_trace);
        self.1.extend(block.statements.iter().cloned());
        is_next.then(|| [*then, *otherwise].map(|at| Self(self.0.clone(), self.1.clone(), at)))
    }
}

/// A state for which a test has given its unusual answer, and where the tick then goes on.
type Stray = (usize, Label);

struct Writer<'f> {
    function: &'f mut Function,
    thread: ThreadId,
    states: &'f [State],
    /// The original code, from its start.
    general: Label,
    phase: Phase,
    /// Whether it has an arm for the idle state.
    takes_idle: bool,
}

impl Writer<'_> {
    fn add(&mut self, statements: impl Into<Vec<Statement>>, end: End) -> Label {
        match (statements.into(), end) {
            (statements, End::Jump(target)) if statements.is_empty() => target,
            (statements, end) => self.function.add("usual", statements, end),
        }
    }

    /// Finds one state by a comparison, which a host makes before it goes on as `others` does.
    fn try_first(&mut self, path: &Path, all_clear: Value, others: End) -> End {
        // The optimizer must not join the comparison to the dispatch.
        let others = self.add([], others);
        let apart = self.add([Statement::READ_AGAIN], End::Jump(others));
        let own = self.copy(path);
        let own = self.add([], End::branch(all_clear, own, self.general));
        let arms = vec![(only(path.state), own)];
        let comparison = self.add([], End::Dispatch(self.thread, self.phase, arms, apart));
        End::branch(Op::IsSmallTarget, others, comparison)
    }

    /// A test that all paths begin with, and a new run too, is made before the state is looked at, as
    /// in a hand-written `else if`. It then has one copy, and is easier to predict than the dispatch.
    fn decide(&mut self, paths: &[Path], strays: &[Stray], entry: Entry) -> Label {
        let fork = |test| Some((test, entry.clone().fork(self.function, test)?));
        let Some((test, [if_true, if_false])) = common_test(paths).and_then(fork) else {
            return self.dispatch(paths, strays, entry);
        };
        let [then, otherwise] = [(true, if_true), (false, if_false)].map(|(answer, entry)| {
            let mut usual = Vec::new();
            let mut strays = strays.to_vec();
            for mut path in paths.iter().cloned() {
                match path.code.steps.remove(0).stray(answer) {
                    Some(label) => strays.push((path.state, label)),
                    None => usual.push(path),
                }
            }
            strays.sort_unstable();
            self.decide(&usual, &strays, entry)
        });
        self.add([], End::branch(test, then, otherwise))
    }

    /// Where the states go that have strayed. The optimizer must not join this to the usual dispatch.
    fn stray(&mut self, strays: &[Stray]) -> Label {
        let mut arms = Arms::new();
        for &(state, label) in strays {
            add_arm(&mut arms, only(state), label);
        }
        let Some((_, last)) = arms.pop().filter(|_| self.phase == Phase::Either) else {
            return self.general;
        };
        let end = End::Dispatch(self.thread, self.phase, arms, last);
        let direct = self.add([Statement::READ_AGAIN], end);
        self.add([], End::branch(Op::IsSmallTarget, self.general, direct))
    }

    fn dispatch(&mut self, paths: &[Path], strays: &[Stray], mut entry: Entry) -> Label {
        if entry.2 == self.general {
            // Up to the entry's first block, which a tracer's events would otherwise keep from view.
            entry.advance(self.function, |_| false);
        }
        let mut arms = Arms::new();
        let are_alike =
            |a: &Path, b: &Path| a.code == b.code && a.skipped.min(1) == b.skipped.min(1);
        for alike in paths.chunk_by(are_alike) {
            let label = self.copy(&alike[0]);
            for &Path { state, .. } in alike {
                // A state that may not occur needs an arm of its own, to be left out.
                if (self.states[state - 1..=state].iter()).all(|it| it.can_occur.is_none()) {
                    add_arm(&mut arms, only(state), label);
                } else {
                    arms.push((only(state), label));
                }
            }
        }
        if self.takes_idle {
            arms.push((only(State::IDLE), self.add(entry.1, End::Jump(entry.2))));
        }
        let strays = self.stray(strays);
        self.add([], End::Dispatch(self.thread, self.phase, arms, strays))
    }

    fn copy(&mut self, path: &Path) -> Label {
        if path.skipped == 0 {
            return self.general;
        }
        let code = path.code.clone();
        // Where flash is scarce, it joins the original code as soon as it has anything to do.
        let join = code.steps.first().map(|it| it.join.clone()).or(code.join);
        let original = join.map(|(at, before)| self.add(before, End::Jump(at)));
        let mut next = self.add(code.rest, End::Jump(code.target));
        for step in code.steps.into_iter().rev() {
            let end = step.end.retargeted(|target| match target {
                _ if target == step.usual => next,
                _ => self.add([Statement::READ_AGAIN], End::Jump(target)),
            });
            next = self.add(step.before, end);
        }
        let either = original.map(|it| End::branch(Op::IsSmallTarget, it, next));
        self.add([], either.unwrap_or(End::Jump(next)))
    }
}

/// The user's test that all paths begin with, if they differ in its usual answer.
fn common_test(paths: &[Path]) -> Option<&Value> {
    let firsts: Vec<_> = (paths.iter().map(|it| it.code.steps.first())).collect::<Option<_>>()?;
    let test = firsts.first()?.end.value()?;
    let makes_it =
        |it: &&Step| it.before.is_empty() && matches!(&it.end, End::Branch(own, ..) if own == test);
    let is_expected = |answer| firsts.iter().any(|step| step.stray(answer).is_none());
    let is_users = matches!(test.op(), Some(Op::Evaluate(_)));
    (firsts.iter().all(makes_it) && is_expected(true) && is_expected(false) && is_users)
        .then_some(test)
}

//! Lets a tree that is waiting skip all of a tick but its tests.
//!
//! This pass lists, for each state, the tests and the timers on a way through the tick that does nothing.
//! After a tick that has gone that way, the tree's clock is given an alarm for the first of those timers.
//! Until then, a tick makes only the tests. If one gives another answer, the whole tick follows.

use super::prelude::*;

/// Each state repeats its tests and timers, so their number is bounded to keep the code linear.
const MOST_STEPS: usize = 10;
const ROOT: ThreadId = ThreadId::ROOT;

/// A way through the tick of one state.
#[derive(Clone, Default)]
struct Way {
    state: usize,
    known: Known,
    tests: Vec<Step>,
    timers: Vec<Step>,
    /// What it takes of subtrees' constants.
    constants: Vec<Step>,
    /// The flags that it takes to be clear.
    flags: Vec<SlotId>,
    /// The jump by which it leaves the code of the state's own node.
    exit: Option<(Label, Label)>,
    has_subtree: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Step {
    Do(Statement),
    /// The tree rests only if this holds.
    Expect(Value),
}

pub fn run(machine: &mut Machine<'_>) {
    // The `run` of an async tree sleeps instead.
    let tick = machine.function_for(Purpose::Tick);
    let (Some(tick), None) = (tick, &machine.lane) else {
        return;
    };
    let ways = (State::IDLE + 1..machine[ROOT].states.len()).filter_map(|state| {
        let way = Way {
            state,
            known: Known::in_state(ROOT, state),
            ..Way::default()
        };
        way.search(machine, &machine[tick], machine[tick].order[0])
    });
    let ways: Vec<_> = ways.collect();
    if !ways.is_empty() {
        for way in &ways {
            way.report(&mut machine[tick]);
        }
        let functions = [alarm(machine, &ways), rest(machine, &ways)];
        machine.functions.extend(functions);
        let can_rest = machine.of_any_subtree("CAN_REST") | ways.iter().any(|it| !it.has_subtree);
        machine.constants.insert("CAN_REST", can_rest);
    }
}

/// The same call of a subtree, whose step has `kept` so many fields of a `TickStep`, and then `more`.
fn with_step(call: &Value, name: Option<&'static str>, kept: usize, more: Option<Local>) -> Value {
    let mut call = call.clone();
    if let Value::Apply(_, operands) = &mut call {
        if let [Value::Apply(step, given), ..] = &mut operands[..] {
            *step = name.map_or(step.clone(), Op::Runtime);
            given.splice(kept.., more.map(Value::from));
        }
    }
    call
}

impl Way {
    /// Has the tick say so when it goes this way. No other tick then pays for an attempt to rest.
    fn report(&self, tick: &mut Function) {
        let Some((from, to)) = self.exit else { return };
        if let (true, End::Switch(call, ..)) = (self.has_subtree, &mut tick[from].end) {
            *call = with_step(call, None, 3, Some(Local::Waits));
            return;
        }
        let go_on = match &tick[to].end {
            end @ End::Return(_) if tick[to].statements.is_empty() => end.clone(),
            _ => End::Jump(to),
        };
        let waits = tick.add("waits", [Statement::note_waiting()], go_on);
        tick.retarget(from, |_, target| if target == to { waits } else { target });
        tick.insert_after(from, [waits]);
    }

    /// Follows the tick until it returns `Running`, and gives up at anything that has an effect.
    fn search(mut self, machine: &Machine<'_>, tick: &Function, mut at: Label) -> Option<Self> {
        let own_code = machine[ROOT].states[self.state].resume?;
        let jump = |way: &mut Self, from, to| {
            // A block that only jumps has been cut out of the way.
            let is_cut_out =
                tick[own_code].statements.is_empty() && tick[own_code].end == End::Jump(to);
            if from == own_code || is_cut_out {
                way.exit = Some((from, to));
            }
            to
        };
        loop {
            let block = &tick[at];
            let steps = self.tests.len() + self.timers.len();
            if block.is_loop || steps.max(self.constants.len()) > MOST_STEPS {
                return None;
            }
            (block.statements.iter()).try_for_each(|it| self.statement(machine, it))?;
            let next = match &block.end {
                End::Return(status) => {
                    self.timers.splice(..0, self.constants.drain(..));
                    return (*status == Value::RUNNING).then_some(self);
                }
                End::Branch(test, usual, then, otherwise) => {
                    let test = self.reduce(machine, test)?;
                    let Value::Bool(answer) = test else {
                        // It takes the usual answer, or if there is none the first that leads anywhere.
                        let forks = [(false, !test.clone(), otherwise), (true, test, then)];
                        let mut forks = forks.into_iter().filter(|it| *usual != Some(!it.0));
                        return forks.find_map(|(_, test, &next)| {
                            let mut way = self.clone();
                            way.expect(machine, test);
                            jump(&mut way, at, next);
                            way.search(machine, tick, next)
                        });
                    };
                    *if answer { then } else { otherwise }
                }
                End::Switch(call, _, running) if self.enter_subtree(machine, call) => *running,
                end => self.known.follow(end)?,
            };
            at = jump(&mut self, at, next);
        }
    }

    fn expect(&mut self, machine: &Machine<'_>, test: Value) {
        let is_logic = |it: &Op| matches!(it, Op::Constant(..) | Op::Not | Op::Any | Op::All);
        if test.parts().all(|it| it.op().is_some_and(is_logic)) {
            return self.constants.push(Step::Expect(test));
        }
        let Value::Apply(Op::IsDue(timer), mut operands) = !test.clone() else {
            return self.tests.push(Step::Expect(test));
        };
        let limit = match machine[timer].role {
            Role::Interval(_) => "Interval::limit",
            _ => "Timer::limit",
        };
        operands[0] = Value::Borrow(timer);
        operands.push(Local::Alarm.into());
        let limit = Statement::Do(Value::Apply(limit.into(), operands));
        self.timers.push(Step::Do(limit));
    }

    /// If this ticks a subtree, rests while that does. Its `on` must not be evaluated a second time.
    fn enter_subtree(&mut self, machine: &Machine<'_>, call: &Value) -> bool {
        let is_plain = |id: ExprId| matches!(machine[id].form, Form::Step(it) if it.on.is_none());
        let is_subtree = matches!(call.op(), Some(&Op::Evaluate(id)) if is_plain(id));
        let rests =
            |name, more| Step::Expect(with_step(call, Some(name), 2, more).equals(Value::RUNNING));
        if is_subtree {
            self.tests.push(rests("RestStep", None));
            // First, since it may well be busy.
            let alarm = rests("AlarmStep", Some(Local::Alarm));
            self.timers.insert(0, alarm);
            self.has_subtree = true;
        }
        is_subtree
    }

    fn statement(&mut self, machine: &Machine<'_>, statement: &Statement) -> Option<()> {
        let is_rare = |&flag: &SlotId| is!(RareFlag)(machine[flag].role);
        match statement {
            it if it.is_trace() || it.is_for_small_targets() || *it == Statement::READ_AGAIN => {}
            Statement::SetState(ROOT, state) if *state == self.state => {}
            Statement::Set(local, value) => {
                let value = self.reduce(machine, value)?;
                let set = Statement::Set(*local, value.clone());
                self.known.run([&set]);
                let varies = !value.is_constant();
                self.tests.extend(varies.then_some(Step::Do(set)));
            }
            Statement::SetFlags(flags, value) if flags.iter().any(is_rare) => {
                (!value.may_hold()).then(|| self.flags.extend(flags))?;
            }
            // The whole tick would give them the same value again.
            Statement::SetFlags(flags, value) => {
                let set = Statement::SetFlags(flags.clone(), self.reduce(machine, value)?);
                self.tests.push(Step::Do(set));
            }
            _ => return None,
        }
        Some(())
    }

    /// The value with all that is known put in, unless it has an effect.
    fn reduce(&mut self, machine: &Machine<'_>, value: &Value) -> Option<Value> {
        let value = self.known.constant(value).unwrap_or_else(|| value.clone());
        let Value::Apply(op, operands) = value else {
            return Some(value);
        };
        if op == Op::All && self.known.constant(&operands[0]) == Some(false.into()) {
            return Some(false.into());
        }
        let operands = operands.iter().map(|it| self.reduce(machine, it));
        let mut operands: Vec<_> = operands.collect::<Option<_>>()?;
        Some(match op {
            Op::Not => !operands.pop()?,
            Op::All => Value::all(operands),
            Op::Any => Value::any(operands),
            Op::IsTraced => false.into(),
            Op::Flag(flag) if is!(RareFlag)(machine[flag].role) => {
                self.flags.push(flag);
                false.into()
            }
            Op::Evaluate(id) if !machine[id].form.writes() => Value::Apply(op, operands),
            Op::Equal
            | Op::Less
            | Op::Flag(_)
            | Op::Compare(_)
            | Op::Dt
            | Op::Instant(_)
            | Op::IsDue(_)
            | Op::MayRun(_)
            | Op::Constant(..)
            | Op::Runtime("is_some") => Value::Apply(op, operands),
            _ => return None,
        })
    }
}

fn alarm(machine: &Machine<'_>, ways: &[Way]) -> Function {
    let (mut function, arms) = arms(Purpose::Alarm, ways, |way| &way.timers);
    let flags: Vec<_> = ways.iter().flat_map(|it| it.flags.clone()).collect();
    let (all_clear, phase) = all_clear(machine, ROOT, &flags);
    let dispatch = function.add("rest", [], End::Dispatch(ROOT, phase, arms, WAKES));
    finish(function, End::branch(all_clear, dispatch, WAKES))
}

/// It is only called in one of the states, so it need not rule out any other.
fn rest(machine: &Machine<'_>, ways: &[Way]) -> Function {
    let (mut function, mut arms) = arms(Purpose::Rest, ways, |way| &way.tests);
    let mut distinct = arms.clone();
    distinct.dedup_by_key(|arm| arm.1);
    if distinct.len() > FEW_ARMS {
        let otherwise = arms.pop().map_or(WAKES, |arm| arm.1);
        let dispatch = End::Dispatch(ROOT, Phase::Either, arms, otherwise);
        let last = machine[ROOT].states.len() - 1;
        if !ends_in_subtree(machine, ROOT) || ways.iter().all(|it| it.state != last) {
            return finish(function, dispatch);
        }
        let earlier = function.add("rest", [Statement::READ_AGAIN], dispatch);
        let is_last = Value::in_states(ROOT, only(last));
        return finish(function, End::branch(is_last, otherwise, earlier));
    }
    // The last comes first, since what a tree does when nothing happens is written last.
    let mut start = distinct[0].1;
    for (states, label) in distinct.drain(1..) {
        // The way into a subtree tests for its state anyway.
        let is_subtree = |way: &Way| way.has_subtree && states == only(way.state);
        let is_alone = arms.iter().filter(|arm| arm.1 == label).count() == 1;
        let is_earlier = if is_alone && ways.iter().any(is_subtree) {
            !Value::in_states(ROOT, states)
        } else {
            Value::in_states(ROOT, State::IDLE + 1..states.start)
        };
        let earlier = function.add("rest", [Statement::READ_AGAIN], End::Jump(start));
        start = function.add("rest", [], End::branch(is_earlier, earlier, label));
    }
    finish(function, End::Jump(start))
}

// The blocks in which those functions return.
const RESTS: Label = Label(0);
const WAKES: Label = Label(1);

/// Writes a function from its end up to the steps of each way, so that those share their tails.
fn arms(purpose: Purpose, ways: &[Way], steps: fn(&Way) -> &[Step]) -> (Function, Arms) {
    let mut function = Function {
        purpose,
        ..Function::default()
    };
    for answer in [true, false] {
        function.add("end", [], End::Return(answer.into()));
    }
    let mut arms = Arms::new();
    let mut tails = HashMap::new();
    for way in ways {
        let label = steps(way).iter().rfold(RESTS, |next, step| {
            *tails.entry((step, next)).or_insert_with(|| match step {
                Step::Do(statement) => function.add("rest", [statement.clone()], End::Jump(next)),
                Step::Expect(test) => function.add("rest", [], End::branch(test, next, WAKES)),
            })
        });
        add_arm(&mut arms, only(way.state), label);
    }
    (function, arms)
}

fn finish(mut function: Function, start: End) -> Function {
    function.add("rest", [], start);
    function.order = (0..function.blocks.len()).rev().map(Label).collect();
    function
}

//! `Guard`, `Cooldown`, `RunLimit` and `Decorator`, and what all gates have in common.

use crate::lower::prelude::*;

/// Chains and selectors test gates that are yet to be lowered.
pub fn declare<'t>(cx: &mut Cx<'t>, id: NodeId, gate: &'t Gate) {
    match &gate.test {
        Test::Guard(_) | Test::Cooldown(Cooldown { lock: Some(_), .. }) => {}
        Test::IfLet(it) => _ = cx.run_slot(id, Role::Variable(&it.variable)),
        // No `Scope` has it, so that none drops an event.
        Test::Take(it) => _ = cx.add_slot(id, Lifetime::Kept, Role::Held(&it.variable)),
        Test::Cooldown(cooldown) => declare_lock(cx, id, cooldown),
        Test::RunLimit(count, _) => _ = cx.kept_slot(id, Role::Runs(count.most())),
        Test::Decorator(user) => {
            let slot = quantity::user_node(cx, id, user, Hooks::Decorator);
            assert_it_can_watch(cx, slot, gate.watch);
        }
    }
}

fn declare_lock<'t>(cx: &mut Cx<'t>, id: NodeId, cooldown: &'t Cooldown) {
    let longest = cooldown.time.longest();
    let tag = cooldown.tag.as_ref().map(name_of);
    if let Some(&lock) = tag.as_ref().and_then(|tag| cx.tags.get(tag)) {
        cx[lock].role = Role::Lock(longest.max(cx[lock].role.span().unwrap_or(0)), true);
        cx[id].kept.push(lock);
    } else {
        let lock = cx.kept_slot(id, Role::Lock(longest, false));
        cx.tags.extend(tag.map(|tag| (tag, lock)));
    }
    let is_saved = cx.tree.header.serde.is_some() && cx.tree.scope_of(id).is_none();
    let may_be_cut =
        cooldown.after.abort && longest == u64::MAX && !names_variable(cx, id, &cooldown.time);
    if is_saved && (cooldown.start_locked || may_be_cut) {
        let trigger = cx.kept_slot(id, Role::Trigger(cooldown.start_locked));
        let lock = lock(cx, id, cooldown);
        cx.start.triggered.push((trigger, lock));
    } else if cooldown.start_locked {
        let lock = lock(cx, id, cooldown);
        cx.start_of(id).statements.push(lock);
    }
}

/// Whether a duration of the node's may use a variable or a parameter.
fn names_variable(cx: &Cx<'_>, id: NodeId, time: &Time) -> bool {
    let names = names_above(cx, id, None);
    time.ends().into_iter().any(|end| {
        let Length::Expr(expr) = end else {
            return false;
        };
        let words = Form::Plain(expr, "").words();
        (names.iter()).any(|it| words.as_ref().is_none_or(|words| words.contains(it)))
    })
}

fn assert_it_can_watch(cx: &mut Cx<'_>, slot: SlotId, watch: Watch) {
    for (wanted, constant, what, other) in [
        (watch.own, "ABORTS_SELF", "its own branch", "lower"),
        (watch.lower, "ABORTS_LOWER", "lower branches", "self"),
    ] {
        cx.assertions.extend(wanted.then(|| Assertion {
            slot,
            constant,
            expected: true,
            message: format!("this decorator cannot abort {what} (`{constant}` is false); use `abort = {other}` or `none`"),
            span: watch.span,
        }));
    }
}

/// The lock, the counter, the held value or the decorator.
pub fn kept(cx: &Cx<'_>, gate: NodeId) -> SlotId {
    cx[gate].kept.first().copied().unwrap_or_default()
}

pub fn is_open<'t>(cx: &mut Cx<'t>, id: NodeId, gate: &'t Gate) -> Value {
    peek(cx, id, gate, false)
}

/// The same, for a gate whose variable is to be seen by the tests below it if it `lends` that.
pub fn peek<'t>(cx: &mut Cx<'t>, id: NodeId, gate: &'t Gate, lends: bool) -> Value {
    let slot = kept(cx, id);
    match &gate.test {
        Test::Guard(test) => condition(cx, id, test),
        Test::Cooldown(it) if it.lock.is_none() => clock::is_due(cx, slot),
        Test::Cooldown(it) => time_locked(cx, id, it).equals(0),
        Test::RunLimit(count, _) => Read(slot).less_than(quantity::count(cx, id, count)),
        Test::IfLet(it) if lends => if_let::peek(cx, id, it),
        Test::IfLet(it) => apply!("is_some", if_let::option(cx, id, it)),
        Test::Take(it) => take::is_open(cx, id, it),
        Test::Decorator(_) => Op::Hook(slot, "allows").into(),
    }
}

/// Locks a cooldown, or counts a run against a limit.
pub fn count<'t>(cx: &mut Cx<'t>, id: NodeId, gate: &'t Gate) {
    if let Test::Cooldown(cooldown) = &gate.test {
        let lock = lock(cx, id, cooldown);
        cx.push(lock);
    } else if let Test::RunLimit(count, _) = &gate.test {
        let runs = kept(cx, id);
        let has_room = Read(runs).less_than(count.most() as usize);
        cx.when(has_room, |cx| cx.store(runs, Read(runs).plus(1)));
    }
}

pub fn lower<'t>(cx: &mut Cx<'t>, id: NodeId, gate: &'t Gate, exits: Exits) -> Sleep<'t> {
    let slot = kept(cx, id);
    if let Test::Guard(_) = gate.test {
        return watch_run(cx, id, gate, exits, exits.failure);
    }
    let run = Run::begin(cx, exits);
    let exits = run.exits;
    let sleep = match &gate.test {
        Test::IfLet(it) if gate.watch.own && it.restart => if_let::restart(cx, id, it, exits),
        Test::IfLet(_) => watch_run(cx, id, gate, exits, exits.failure),
        Test::Take(it) if it.restart => take::restart(cx, id, it, exits),
        Test::Cooldown(it) if it.locks_early && cx[id].can_run => lock_early(cx, id, gate, exits),
        Test::Decorator(_) => {
            cx.run(Op::Hook(slot, "enter"));
            if gate.watch.own {
                start_watching(cx, id, heads::watcher(cx, id).and_then(|it| it.is_watching));
            }
            watch_run(cx, id, gate, exits, run.aborted)
        }
        _ => lower_child(cx, id, exits),
    };
    run.end(cx, |cx, outcome| match gate.test {
        Test::IfLet(_) | Test::Take(_) => close(cx, id),
        Test::Decorator(_) => {
            if gate.watch.own && !gate.watch.lower {
                cx.run(Op::Hook(slot, "watch_stop"));
            }
            cx.run(apply!(Op::Hook(slot, "exit"), outcome));
        }
        _ => after(cx, id, outcome, |cx| count(cx, id, gate)),
    });
    sleep
}

/// Lowers the child, and locks if that is still running after its first tick.
fn lock_early<'t>(cx: &mut Cx<'t>, id: NodeId, gate: &'t Gate, exits: Exits) -> Sleep<'t> {
    let just_entered = cx.just_entered(id);
    labels!(cx => running);
    cx.set(just_entered, true);
    let resume = |cx: &mut Cx<'t>| cx.set(just_entered, false);
    on_each_tick(cx, id, resume, |cx| {
        lower_child(cx, id, Exits { running, ..exits });
    });
    cx.place(running);
    cx.when(just_entered, |cx| count(cx, id, gate));
    cx.jump(exits.running);
    Sleep::Below
}

/// Lowers the child. With `abort = self`, goes to `to` once the gate has closed and stopped it.
fn watch_run<'t>(cx: &mut Cx<'t>, id: NodeId, it: &'t Gate, exits: Exits, to: Label) -> Sleep<'t> {
    if !it.watch.own {
        return lower_child(cx, id, exits);
    }
    add_reasons(cx, id, Rule::Interrupts, &[""]);
    let test = |cx: &mut Cx<'t>| {
        let stays = interrupt_if(cx, id, exits, |cx, stays, closed| {
            if let Test::Decorator(_) = it.test {
                watch_tick(cx, id, Op::Dt);
            }
            let is_open = is_open(cx, id, it);
            cx.branch_usually(Some(true), is_open, stays, closed);
        });
        heads::admit::note_closed(cx, id);
        cx.jump(to);
        cx.place(stays);
    };
    watch(cx, id, exits, test, |cx, it| _ = lower_child(cx, id, it));
    let has_closed = move |cx: &mut Cx<'t>| !is_open(cx, id, it);
    Sleep::until(cx, id, move |cx| limit_sleep(cx, id, it), has_closed)
}

pub fn watch_tick(cx: &mut Cx<'_>, id: NodeId, dt: impl Into<Value>) {
    cx.run(apply!(Op::Hook(kept(cx, id), "watch_tick"), dt.into()));
}

/// Starts a decorator's watch, unless the flag says that it has been started.
pub fn start_watching(cx: &mut Cx<'_>, id: NodeId, flag: Option<SlotId>) {
    cx.unless(flag.map_or(false.into(), |it| Op::Flag(it).value()), |cx| {
        cx.set_flags(flag, true);
        cx.run(Op::Hook(kept(cx, id), "watch_start"));
        watch_tick(cx, id, clock::NO_TIME);
    });
}

/// Stops the watches of decorators, last first, if they have been started and a test holds. That is given whether
/// the decorator also watches its own run.
pub fn stop_watching(cx: &mut Cx<'_>, watchers: &[Watcher], test: impl Fn(bool) -> Value) {
    for watcher in watchers.iter().rev() {
        let is_watching = watcher.is_watching.map(|it| Op::Flag(it).value());
        cx.when(is_watching.unwrap_or_default() & test(watcher.own), |cx| {
            cx.set_flags(watcher.is_watching, false);
            cx.run(Op::Hook(kept(cx, watcher.gate), "watch_stop"));
        });
    }
}

fn lock<'t>(cx: &mut Cx<'t>, id: NodeId, cooldown: &'t Cooldown) -> Statement {
    let is_at_start = cooldown.start_locked || cx.slot(id, is!(Trigger)).is_some();
    let nanos = quantity::nanos_at(cx, id, &cooldown.time, is_at_start);
    let lock = kept(cx, id);
    match (&cooldown.lock, &cooldown.tag) {
        (Some(place), _) => Statement::Do(users_lock(cx, id, place, nanos)),
        (_, Some(_)) => Statement::Do(clock::call(cx, lock, "Timer::extend", &[nanos])),
        _ => Statement::Store(lock, clock::started(cx, lock, "Timer::start", &[nanos])),
    }
}

/// Locks a lock of the user's for at least so many nanoseconds, and gives those that it has left.
fn users_lock<'t>(cx: &mut Cx<'t>, id: NodeId, place: &'t Expr, nanos: Value) -> Value {
    let lock = expression(cx, id, "lock", Form::Lock(place));
    apply!(Op::Evaluate(lock), nanos)
}

fn time_locked<'t>(cx: &mut Cx<'t>, id: NodeId, cooldown: &'t Cooldown) -> Value {
    match &cooldown.lock {
        Some(place) => users_lock(cx, id, place, 0.into()),
        None => clock::time_left(cx, kept(cx, id)),
    }
}

/// Limits the sleep to when time alone may open or close the gate.
fn limit_sleep<'t>(cx: &mut Cx<'t>, id: NodeId, gate: &'t Gate) {
    match &gate.test {
        Test::Cooldown(cooldown) => {
            let time = time_locked(cx, id, cooldown);
            limit(cx, id, "sleep_while_locked", time);
        }
        Test::Decorator(_) => ask(cx, kept(cx, id)),
        Test::Take(_) => take::limit_sleep(cx),
        Test::Guard(_) | Test::RunLimit(..) | Test::IfLet(_) => {}
    }
}

/// Does all that `idle_for` must before a gate's `test`, `when` that is made. A decorator that is ticked as it
/// watches is asked whether or not it is tested, and so not here.
pub fn limit_sleep_if<'t>(cx: &mut Cx<'t>, when: Value, id: NodeId, gate: &'t Gate, test: &Value) {
    let may_limit = match &gate.test {
        Test::Decorator(_) => !gate.has_watch_hooks(),
        other => matches!(other, Test::Cooldown(_) | Test::Take(_)),
    };
    cx.when(when & (may_limit || may_change(cx, test)), |cx| {
        if may_limit {
            limit_sleep(cx, id, gate);
        }
        wake_if_changing(cx, id, test);
    });
}

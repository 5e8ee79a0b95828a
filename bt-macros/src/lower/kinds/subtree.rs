//! `Subtree`.

use crate::lower::prelude::*;

const NOT_RUNNING: &str = "note: a gate with `abort = lower` is tested while its subtree is not running\n\
    help: write it as a `#[bt_core::branch]` macro, whose nodes see the variables here";
const FROZEN_LOCK: &str = "has a cooldown with a `lock`, which would never reopen in an async tree\n\
    help: put a `Cooldown` with a `tag` around each subtree that shares it instead\n\
    note: `#[bt(allow(frozen_lock))]` on the tree silences this";
const LOST_EVENT: &str = "has a `Take` that may hold an event, which the `Scope` above would drop\n\
    help: write the subtree as a `#[bt_core::branch]` macro, or put the `Scope` inside it\n\
    note: `#[bt(allow(lost_event))]` on the tree silences this";
const LOCKED_EARLY: &str = "note: that cooldown is locked before the variable has a value\n\
    help: to lock it on each entry instead, put the subtree in a `Scope`";

/// A service above asks whether a task in it is pending.
pub fn declare<'t>(cx: &mut Cx<'t>, id: NodeId, subtree: &'t Subtree) {
    cx.run_slot(id, Role::SubtreeParams);
    cx.run_slot(id, Role::SubtreeRun(&subtree.ty));
    cx.kept_slot(id, Role::SubtreeKept);
    let header = &cx.tree.header;
    if subtree.io.is_some() {
        cx.run_slot(id, Role::Port);
    } else if header.io.is_some() && !header.advances_locks {
        forbid(cx, id, "HAS_LOCK", FROZEN_LOCK);
    }
    if subtree.io.is_some() && cx.tree.can_be_paused(id) {
        let what = "has an `Await` with `cancel`, so it cannot be below a `Pause`";
        let [note, help] = [Await::WHY_NOT_PAUSED, Await::HOW_TO_PAUSE];
        let message = format!("{what}\nnote: {note}\nhelp: {help}");
        forbid(cx, id, "HAS_CANCEL", &message);
    }
    if cx.tree.scope_of(id).is_some() && !header.may_lose_events {
        forbid(cx, id, "HOLDS_EVENTS", LOST_EVENT);
    }
    if let Passed::Here(selector) = cx.facts[id.0].passed {
        if let Some(name) = variable_in_on(cx, id, Some(selector)) {
            let what = format!("has a gate that watches, so its `on` cannot use `{name}`");
            forbid(cx, id, "WATCHES", &format!("{what}\n{NOT_RUNNING}"));
        }
        let what = "has a gate that watches below an `on` that uses a parameter or a variable";
        let message = format!("{what}\n{NOT_RUNNING}");
        forbid(cx, id, "CANNOT_BE_WATCHED", &message);
    }
}

/// Fails the build if this constant of the subtree is true.
fn forbid(cx: &mut Cx<'_>, id: NodeId, constant: &'static str, what: &str) {
    cx.machine.assertions.push(Assertion {
        slot: cx.slot_of(id, is!(SubtreeRun)),
        constant,
        expected: false,
        message: format!("this subtree {what}"),
        span: cx.tree[id].source.span,
    });
}

/// A variable that `on` may use, of those that are declared below a node, or with none anywhere in the tree.
fn variable_in_on(cx: &Cx<'_>, id: NodeId, below: Option<NodeId>) -> Option<String> {
    let used = Form::Step(cx.kind(id).subtree()?).free_names();
    (names_above(cx, id, below).into_iter()).find(|it| used.contains(it))
}

/// False for a node that is no subtree.
pub fn constant(cx: &Cx<'_>, id: NodeId, name: &'static str) -> Value {
    let run = cx.slot(id, is!(SubtreeRun));
    run.map_or(false.into(), |it| Op::Constant(it, name).into())
}

/// A call to the subtree, which gives its status.
fn call<'t>(cx: &mut Cx<'t>, id: NodeId, subtree: &'t Subtree, step: Value) -> Value {
    let function = Op::Evaluate(expression(cx, id, "subtree", Form::Step(subtree)));
    let mut now = cx.now();
    if cx[id].is_ticked_irregularly {
        now = apply!("Now::without_countdown", now);
    }
    let kept = Borrow(cx.slot_of(id, is!(SubtreeKept)));
    apply!(function, step, kept, Op::Dt, now)
}

/// A call in which the tickets of an async subtree matter.
fn call_with_tickets<'t>(cx: &mut Cx<'t>, id: NodeId, subtree: &'t Subtree, step: Value) -> Value {
    let status = call(cx, id, subtree, step);
    if subtree.io.is_none() {
        return status;
    }
    let first = Op::Ticket(lanes::ticket(cx, id.0));
    apply!(Op::WithTicketsFrom, first, status)
}

/// The run time's step of this name, for a subtree that is running.
fn step(cx: &Cx<'_>, id: NodeId, name: &'static str, more: &[Value]) -> Value {
    let run = Borrow(cx.slot_of(id, is!(SubtreeRun)));
    let params = Borrow(cx.slot_of(id, is!(SubtreeParams)));
    Value::Apply(name.into(), [&[run, params], more].concat())
}

/// For a subtree that has any, at the end of this branch. With no `look`, they are for its entry.
fn arguments(cx: &mut Cx<'_>, branch: &Branch, look: Value) -> Option<Value> {
    let id = cx[branch.notes?].node;
    let has_any = |it: &&Subtree| !it.arguments.is_empty();
    let subtree = cx.kind(id).subtree().filter(has_any)?;
    let chain_may_watch = !branch.watchers.is_empty() || branch.top == NodeId::ROOT;
    let arguments = expression(cx, id, "params", Form::Arguments(subtree, chain_may_watch));
    Some(apply!(Op::Evaluate(arguments), look))
}

pub fn lower<'t>(cx: &mut Cx<'t>, id: NodeId, subtree: &'t Subtree, outer: Exits) -> Sleep<'t> {
    cx[id].rule = Rule::Passes;
    start_with_parent(cx, id, subtree);
    let branch = heads::branch_at(cx, heads::chain_top(cx.tree, id));
    let notes = branch.notes.map(|it| Op::Notes(it).value());
    let params = cx.slot_of(id, is!(SubtreeParams));
    if let Some(arguments) = arguments(cx, &branch, Value::NONE) {
        // On entry they are always complete.
        let values = apply!("Complete::complete", arguments);
        cx.jump_if(!apply!(Op::TryOpen(params), values), outer.failure);
    } else {
        let values = evaluate(cx, id, "params", Form::Params(subtree));
        cx.open(id, [(params, values)]);
    }
    let run = Run::begin(cx, outer);
    let exits = run.exits;
    set_state(cx, id);
    resume_here(cx, id);
    let is_only = !cx.has_several_subtrees();
    let name = if is_only { "OnlyTickStep" } else { "TickStep" };
    let link = refusal::link(cx, id, notes.clone());
    let tick = step(cx, id, name, &[link, false.lend()]);
    let status = call_with_tickets(cx, id, subtree, tick);
    switch_on_status(cx, status, exits);

    on_stop(cx, id, |cx| {
        let abort = step(cx, id, "AbortStep", &[Local::Again.into()]);
        let status = call_with_tickets(cx, id, subtree, abort);
        cx.switch(status, [(Value::RUNNING, exits.pending)], exits.stopped);
    });
    run.end(cx, |cx, _| {
        if let Some(port) = cx.slot(id, is!(Port)) {
            futures::release(cx, id);
            futures::note_awaited(cx, port);
        }
        close(cx, id);
    });
    let link = notes.map(|it| apply!("Link::new", it, Value::NONE, Value::NONE));
    let link = link.unwrap_or(Name("Link::NONE"));
    let ask = step(cx, id, "IdleStep", &[link, Local::Sleep.into()]);
    Sleep::in_own_state(move |cx| {
        let status = call(cx, id, subtree, ask.clone());
        // Its tests may see `dt` through `on`.
        wake_if_changing(cx, id, &status);
        cx.run(status);
    })
}

/// If it has a cooldown that starts locked, its kept memory is made along with that around it.
fn start_with_parent<'t>(cx: &mut Cx<'t>, id: NodeId, subtree: &'t Subtree) {
    let scope = cx.tree.scope_of(id);
    if let Some(name) = variable_in_on(cx, id, scope) {
        let what = format!("has a cooldown with `start_locked`, so its `on` cannot use `{name}`");
        return forbid(cx, id, "STARTS_LOCKED", &format!("{what}\n{LOCKED_EARLY}"));
    }
    let start = call(cx, id, subtree, Value::call("StartStep"));
    let starts_locked = constant(cx, id, "STARTS_LOCKED");
    let start = apply!(Op::If, starts_locked, start, Value::RUNNING);
    match scope {
        Some(_) => cx.start_of(id).statements.push(Statement::Do(start)),
        None => cx.subtree_starts.push(Statement::Do(start)),
    }
}

/// Takes the function's look into the subtree at the end of a branch's chain, and gives whether it has found
/// something. Without `open`, that chain counts as closed.
pub fn look<'t>(cx: &mut Cx<'t>, branch: &Branch, stage: &Value, open: Option<Local>) -> Value {
    let subtree = |notes: SlotId| Some((notes, cx.kind(cx[notes].node).subtree()?));
    let Some((notes, subtree)) = branch.notes.and_then(subtree) else {
        return false.into();
    };
    let is_open = open.map_or(false.into(), Value::from);
    let with = |cx: &mut Cx<'t>, arguments: Value| {
        let memory = [Op::Notes(notes).into(), arguments.lend()];
        let locals = [Local::Look.into(), Local::Sleep.into()];
        let place = [branch.number.into(), stage.clone(), is_open.clone()];
        let step = Value::Apply("LookStep".into(), [&memory[..], &locals, &place].concat());
        call(cx, cx[notes].node, subtree, step).equals(Value::RUNNING)
    };
    let without = with(cx, Name("Arguments::NONE"));
    match open.and_then(|_| arguments(cx, branch, apply!("Look::lend", Local::Look))) {
        Some(arguments) => apply!(Op::If, &is_open, with(cx, arguments), without),
        None => without,
    }
}

/// A constant: whether a parent could not watch the subtree of this branch, which is in the root's head.
pub fn cannot_be_watched(cx: &Cx<'_>, branch: &Branch) -> Value {
    let needs_variable = (branch.notes).and_then(|it| variable_in_on(cx, cx[it].node, None));
    (branch.of_subtree("WATCHES") & needs_variable.is_some())
        | branch.of_subtree("CANNOT_BE_WATCHED")
}

pub fn dry_run<'t>(cx: &mut Cx<'t>, id: NodeId, subtree: &'t Subtree, exits: Exits) {
    let running = cx.code.busy;
    // The values of parameters may have side effects.
    if !subtree.arguments.is_empty() {
        return cx.jump(running);
    }
    let run = Op::Memory(cx.slot_of(id, is!(SubtreeRun)), "idle").lend();
    let params = evaluate(cx, id, "params", Form::Params(subtree)).lend();
    let link = refusal::link(cx, id, None);
    let ask = apply!("IdleStep", run, params, link, Local::Sleep);
    let status = call(cx, id, subtree, ask);
    wake_if_changing(cx, id, &status);
    switch_on_status(cx, status, Exits { running, ..exits });
}

/// Passes a notice on to its tasks.
pub fn notify<'t>(cx: &mut Cx<'t>, id: NodeId, subtree: &'t Subtree, notice: &Value) {
    let step = step(cx, id, "NotifyStep", &[notice.into()]);
    let status = call(cx, id, subtree, step);
    cx.run(status);
}

/// The status that its own function gives.
pub fn foresee<'t>(cx: &mut Cx<'t>, id: NodeId, subtree: &'t Subtree) -> Value {
    call_with_tickets(cx, id, subtree, step(cx, id, "ForeseeStep", &[]))
}

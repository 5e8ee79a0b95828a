//! `Repeat`, `Retry`, `Repeater` and `ForEach`. Each waits in its own state between rounds.

use crate::lower::prelude::*;

/// The tick after a round goes on from here.
fn next_round(cx: &mut Cx<'_>, id: NodeId, exits: Exits) {
    cx[id].rule = Rule::Pauses;
    wait_here(cx, id, exits);
}

/// Gives a loop without `every` a bit for whether its round has awaited, if it can.
fn declare_awaited_bit(cx: &mut Cx<'_>, id: NodeId) -> Option<SlotId> {
    lanes::has_futures(cx, id).then(|| cx.run_slot(id, Role::Bit("")))
}

pub fn awaited_bit(cx: &Cx<'_>, id: NodeId) -> Option<SlotId> {
    let is_loop = |it: &Kind| matches!(it, Kind::Loop(_) | Kind::Repeater | Kind::ForEach(_));
    cx.slot(id, is!(Bit)).filter(|_| is_loop(cx.kind(id)))
}

/// Waits for the next round. After one that has awaited, `run` need not rest.
fn end_round(cx: &mut Cx<'_>, id: NodeId, exits: Exits) {
    if let Some(bit) = awaited_bit(cx, id) {
        cx.when(Read(bit).equals(1), |cx| {
            cx.run(Op::Probe("hurry"));
            cx.store(bit, 0);
        });
    }
    suspend(cx, id, exits);
}

/// With `resume` a loop keeps the count of its finished rounds. It succeeds by this label, which clears that.
fn succeed(cx: &mut Cx<'_>, success: Label, finished: Option<SlotId>, outer: Exits) {
    cx.place(success);
    if let Some(it) = finished {
        cx.store(it, 0);
    }
    cx.jump(outer.success);
}

pub fn repeat<'t>(cx: &mut Cx<'t>, id: NodeId, rounds: &'t Loop, outer: Exits) -> Sleep<'t> {
    labels!(cx => success, again);
    let exits = Exits { success, ..outer };
    let over = exits.of(rounds.goes_on);
    let interval = (rounds.every.as_ref()).map(|it| cx.run_slot(id, Role::Interval(it.longest())));
    let has_slot = interval.is_some() || declare_awaited_bit(cx, id).is_some();
    let [left, finished] = counters(cx, id, rounds, over);
    if left.is_none() && has_slot {
        cx.open(id, []);
    }
    let body = |cx: &mut Cx<'t>| {
        next_round(cx, id, exits);
        // The interval starts due, so the first round is at once.
        if let Some((interval, every)) = interval.zip(rounds.every.as_ref()) {
            cx.jump_if(!clock::is_due(cx, interval), exits.running);
            let every = quantity::nanos(cx, id, every);
            cx.run(clock::call(cx, interval, "Interval::reschedule", &[every]));
        }
        lower_child(cx, id, exits.with(rounds.goes_on, again));
        cx.place(again);
        if let Some(left) = left {
            cx.jump_if(Read(left).less_than(2), over);
            cx.store(left, Read(left).minus(1));
        }
        if let Some(it) = finished {
            cx.store(it, Read(it).plus(1));
        }
        end_round(cx, id, exits);
    };
    match interval.filter(|&it| cx.is_countdown(it)) {
        Some(interval) => on_each_tick(cx, id, |cx| clock::count_down(cx, interval), body),
        None => body(cx),
    }
    succeed(cx, success, finished, outer);
    let sleep = interval.map(|it| Sleep::in_own_state(move |cx| until_due(cx, it)));
    sleep.unwrap_or_default()
}

/// Opens the scope of a loop with a count, and is `over` if that is zero. Gives the rounds that are left, and with
/// `resume` those that have finished.
fn counters<'t>(cx: &mut Cx<'t>, id: NodeId, rounds: &'t Loop, over: Label) -> [Option<SlotId>; 2] {
    let Some(count) = &rounds.count else {
        return [None, None];
    };
    let repeats = rounds.goes_on == Verdict::Success;
    let unit = if repeats { "round" } else { "attempt" };
    let left = cx.run_slot(id, Role::RoundsLeft(count.most(), unit));
    let finished = (rounds.resume).then(|| cx.kept_slot(id, Role::Finished(count.most())));
    let mut count = quantity::count(cx, id, count);
    if let Some(finished) = finished {
        count = apply!("u32::saturating_sub", count, Read(finished));
    }
    cx.open(id, [(left, count.clone())]);
    let known = Some(count).filter(Value::is_constant);
    cx.jump_if(known.unwrap_or(Read(left)).equals(0), over);
    [Some(left), finished]
}

pub fn repeater<'t>(cx: &mut Cx<'t>, id: NodeId, exits: Exits) -> Sleep<'t> {
    if declare_awaited_bit(cx, id).is_some() {
        cx.open(id, []);
    }
    labels!(cx => body, again);
    next_round(cx, id, exits);
    lower_child(cx, id, exits.ending_at(body, exits.success));
    cx.place(body);
    lower_node(cx, cx.children(id)[1], exits.ending_at(again, again));
    cx.place(again);
    end_round(cx, id, exits);
    Sleep::Below
}

pub fn for_each<'t>(cx: &mut Cx<'t>, id: NodeId, each: &'t ForEach, outer: Exits) -> Sleep<'t> {
    labels!(cx => success, round, again);
    let finished = (each.resume).then(|| cx.kept_slot(id, Role::Finished(u32::MAX)));
    let index = finished.unwrap_or_else(|| cx.run_slot(id, Role::Index));
    let value = cx.run_slot(id, Role::Variable(&each.variable));
    declare_awaited_bit(cx, id);
    let list = expression(cx, id, "list", Form::List(&each.list, &each.variable.ty));
    let first = apply!(Op::Item(list), finished.map_or(0.into(), Read));
    cx.branch(apply!(Op::TryOpen(value), first), round, success);

    let run = Run::begin(cx, Exits { success, ..outer });
    let exits = run.exits;
    next_round(cx, id, exits);
    let item = apply!(Op::Item(list), Read(index));
    let has_item = apply!("try_store", item, Borrow(value));
    cx.branch(has_item, round, exits.success);
    cx.place(round);
    lower_child(cx, id, exits.with(Verdict::Success, again));
    cx.place(again);
    cx.jump_if(!apply!(Op::HasNext(list), Read(index)), exits.success);
    cx.store(index, Read(index).plus(1));
    end_round(cx, id, exits);
    run.close(cx, id);
    succeed(cx, success, finished, outer);
    Sleep::Below
}

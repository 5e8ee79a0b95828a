//! `Selector`, and how it comes back to a branch whose [head](heads) has opened.

use crate::lower::heads::watch::Head;
use crate::lower::prelude::*;

/// A [`Local::Target`] beyond every branch: all the heads of a selector that has failed have notes.
const AFTER_ALL: usize = 0xFFFF;

/// A child's head, and the label of its entry.
type Child<'t> = (Head<'t>, Label);

fn is_among(local: Local, range: Range<usize>) -> Value {
    match range.len() {
        0 => false.into(),
        1 => local.equals(range.start),
        len => local.minus(range.start).less_than(len),
    }
}

pub fn lower<'t>(cx: &mut Cx<'t>, id: NodeId, outer: Exits) -> Sleep<'t> {
    let children = cx.children(id).iter();
    let children = children.map(|&it| (Head::new(cx, it), cx.label("enter")));
    let children: Vec<_> = children.collect();
    let (earlier, last) = children.split_at(children.len() - 1);
    let has_branches = children.iter().any(|it| !it.0.branches.is_empty());
    let run = has_branches.then(|| Run::begin(cx, outer));
    let exits = run.as_ref().map_or(outer, |it| it.exits);
    let leaves = match cx.facts[id.0].passed {
        Passed::Never => false.into(),
        Passed::ByParent => root::is_watched(),
        Passed::Here(_) => true.into(),
    };
    let body = |cx: &mut Cx<'t>, exits| {
        try_children(cx, &children, leaves & has_branches, outer.failure, exits);
    };

    // One reason for each branch that it may be coming back to.
    let branches: Vec<_> = earlier.iter().flat_map(|it| &it.0.branches).collect();
    add_reasons(cx, id, Rule::Selector, &vec![""; branches.len()]);
    let thread = cx[id].thread;
    for (reason, branch) in cx[id].reasons.clone().zip(branches) {
        cx[thread].reasons[reason].can_occur =
            heads::watches(slice::from_ref(branch)) & cx[id].can_pend;
    }
    let sleep = if cx[id].reasons.is_empty() {
        body(cx, exits);
        Sleep::Below
    } else {
        let work = |cx: &mut Cx<'t>| come_back(cx, id, &children, exits);
        watch(cx, id, exits, work, body);
        add_watcher(cx, id, move |cx, aborts| {
            for_each_passed_head(cx, id, |head, cx| head.foresee(cx, aborts));
        });
        Sleep::unless_stopping(id, move |cx| for_each_passed_head(cx, id, Head::compare))
    };
    if let Some(run) = run {
        run.end(cx, |cx, _| {
            cx.set_flags(children.iter().flat_map(|it| it.0.notes()), false);
            last[0].0.stop_own_watchers(cx, &false.into());
            earlier.iter().rev().for_each(|it| it.0.stop(cx));
        });
    }
    sleep
}

/// A selector that `leaves` its notes to one further out fails by `left`.
fn try_children<'t>(cx: &mut Cx<'t>, all: &[Child<'t>], leaves: Value, left: Label, exits: Exits) {
    // If that one is coming back to a branch in these heads, this starts at the child that has it.
    if leaves.may_hold() {
        cx.jump_if(Local::Target.equals(0), all[0].1);
        for child in all {
            let is_here = is_among(Local::Target, child.0.numbers());
            cx.when(is_here, |cx| enter(cx, child, Local::Target.into()));
        }
    }
    for (index, (head, entry)) in all.iter().enumerate() {
        labels!(cx => failure);
        cx.place(*entry);
        lower_node(cx, head.top, Exits { failure, ..exits });
        cx.place(failure);
        let is_passed = leaves.clone() | (index + 1 < all.len());
        cx.when(is_passed, |cx| head.note(cx));
    }
    cx.jump_if(!leaves, exits.failure);
    cx.set(Local::Target, AFTER_ALL);
    cx.jump(left);
}

/// Enters a child on the way to the branch with this number.
fn enter(cx: &mut Cx<'_>, (head, entry): &Child<'_>, target: Value) {
    let own = head.branches.first().filter(|it| it.top == head.top);
    let has_arrived = own.map_or(false.into(), |it| target.clone().equals(it.number));
    if head.has_inner_branches() {
        cx.set(Local::Target, apply!(Op::If, has_arrived, 0, target));
    } else if target == Local::Target.into() {
        cx.set(Local::Target, 0);
    }
    cx.jump(*entry);
}

/// Looks for an earlier branch to come back to. If there is one, aborts the running child and enters it.
fn come_back<'t>(cx: &mut Cx<'t>, id: NodeId, children: &[Child<'t>], exits: Exits) {
    labels!(cx => stays, abort, back);
    let carry_on = cx.cold_label("carry_on");
    let (earlier, last) = children.split_at(children.len() - 1);
    let has_branches = |it: &&Child<'t>| !it.0.branches.is_empty();
    let watched: Vec<_> = earlier.iter().filter(has_branches).collect();
    // The reasons are in the order of the branches' numbers.
    let first_reason = cx[id].reasons.start;
    let first_number = watched[0].0.numbers().start;
    let reason_for = |number: usize| first_reason + number - first_number;
    let reasons =
        |head: &Head<'t>| reason_for(head.numbers().start)..reason_for(head.numbers().end);
    let plan = |cx: &mut Cx<'t>, number: Value, next| {
        match number {
            Value::Int(it) => cx.set(Local::Plan, usize::try_from(it).map_or(0, reason_for)),
            _ => cx.set(Local::Plan, number.minus(first_number).plus(first_reason)),
        }
        cx.jump(next);
    };
    let target = Local::Plan.minus(first_reason).plus(first_number);

    if_interrupting(cx, id, carry_on);
    if_spared(cx, id, stays);
    for_each_passed_head(cx, id, |head, cx| {
        head.watch(cx, None, |cx, it| plan(cx, it, abort));
    });
    cx.jump(stays);

    carry_on_at(cx, id, carry_on);
    cx.place(abort);
    interrupt(cx, id, Local::Plan.into(), false.into(), exits);
    let last_may_lose = watched[watched.len() - 1].0.has_deep_targets().may_hold();
    let rivals = &watched[..watched.len() - usize::from(!last_may_lose)];
    // An earlier branch may have opened while the abort was pending.
    let may_be_beaten = Local::Resumed.value() & (cx[id].can_pend && !rivals.is_empty());
    cx.when(may_be_beaten, |cx| {
        for (head, _) in rivals {
            let is_first = Local::Plan.equals(reasons(head).start);
            cx.jump_if(head.begins_at_top() & is_first, back);
            head.watch(cx, Some(&target), |cx, number| plan(cx, number, back));
            let is_here = is_among(Local::Plan, reasons(head));
            cx.jump_if(is_here & head.has_inner_branches(), back);
        }
    });

    cx.place(back);
    last[0].0.stop_own_watchers(cx, &false.into());
    for (index, child) in watched.iter().enumerate().rev() {
        let is_here = is_among(Local::Plan, reasons(&child.0)) | (index == 0);
        child.0.forget(cx, &is_here, &target);
        cx.when(is_here, |cx| enter(cx, child, target.clone()));
    }
    cx.place(stays);
}

/// Does `work` for each head that has anything to watch and comes before the running child.
fn for_each_passed_head<'t>(cx: &mut Cx<'t>, id: NodeId, work: impl Fn(&Head<'t>, &mut Cx<'t>)) {
    labels!(cx => reached);
    let mut first_state = cx[id].states.start;
    for &child in &cx.children(id)[..cx.children(id).len() - 1] {
        let head = Head::new(cx, child);
        if !head.branches.is_empty() {
            let states = first_state..cx[child].states.end;
            first_state = states.end;
            cx.jump_if(Value::in_states(cx[id].thread, states), reached);
            work(&head, cx);
        }
    }
    cx.place(reached);
}

//! `Parallel`.
//!
//! The first child that can be running stays in the parallel's thread, which is in the parallel's own
//! state once that child has finished. Any other child has finished if its thread is idle.

use crate::lower::prelude::*;

/// How the parallel counts its children's results. Each pair is for success and for failure.
struct Score {
    /// How many children must finish that way to decide it.
    needed: [usize; 2],
    /// None is kept if the first decides, or if it takes all: the other result then decides at once.
    tallies: [Option<SlotId>; 2],
    /// With `wait_all`.
    held_back: Option<SlotId>,
    /// The reason for an abort after a success. That after a failure is the next.
    first_reason: usize,
    decided: Label,
}

pub fn lower<'t>(cx: &mut Cx<'t>, id: NodeId, parallel: &Parallel, exits: Exits) -> Sleep<'t> {
    let children = cx.children(id);
    let just_entered = cx.just_entered(id);
    let score = Score::new(cx, id, parallel);
    let inline = children.iter().copied().find(|&it| cx[it].can_run);
    let carry_on = cx.cold_label("carry_on");
    rule_out_waits(cx, id, &score);
    cx.open(id, []);
    cx.set(just_entered, true);
    if inline != Some(children[0]) {
        set_state(cx, id);
    }

    labels!(cx.stop => first_stopped, first_pending);
    for &child in children {
        labels!(cx => success, failure, next);
        let mut inner = exits.ending_at(success, failure);
        inner = inner.stopping_at(first_stopped, first_pending);
        // If the last child runs, there is no need to look for one that does.
        if children.last() != Some(&child) {
            inner.running = next;
        }
        if inline == Some(child) {
            let resume = |cx: &mut Cx<'t>| {
                if_interrupting(cx, id, carry_on);
                cx.set(just_entered, false);
            };
            watch(cx, id, inner, resume, |cx, inner| {
                if !score.ends_with_any_child() {
                    cx.add_target(only(cx[id].states.start), next);
                }
                labels!(cx.stop => stopped);
                stop_at(cx, id, stopped);
                lower_node(cx, child, Exits { stopped, ..inner });
                cx.in_stop(|cx| cx.between(stopped, inner.stopped, |cx| set_state(cx, id)));
            });
        } else {
            let may_have_ended = !score.ends_with_any_child() || !cx[child].can_run;
            let only_if = may_have_ended.then(|| (just_entered.into(), next));
            tick_apart(cx, child, only_if, inner);
        }
        for (result, label) in [success, failure].into_iter().enumerate() {
            cx.place(label);
            if inline == Some(child) {
                set_state(cx, id);
            }
            score.count(cx, child, result, next);
        }
        cx.place(next);
    }
    score.end_round(cx, id, exits);
    if !parallel.wait_all {
        labels!(cx => abort);
        carry_on_at(cx, id, carry_on);
        cx.set(Local::Decider, 0);
        cx.jump(abort);
        cx.place(score.decided);
        trace_interrupt(cx, id, Local::Decider, any_child_runs(cx, id));
        cx.place(abort);
        stop_children(cx, id, inline);
        conclude(cx, id, exits);
    }

    cx.in_stop(|cx| {
        labels!(cx => others);
        cx.between(first_stopped, others, |cx| cx.set(Local::Done, true));
        cx.between(first_pending, others, |cx| cx.set(Local::Done, false));
        cx.place(others);
        for thread in cx[id].threads.clone() {
            stop_too(cx, stop_thread(cx, thread, Local::Again));
        }
        cx.jump_if(Local::Done, exits.stopped);
        score.reset(cx);
        score.held_back.into_iter().for_each(|it| cx.store(it, 0));
        cx.jump(exits.pending);
    });
    Sleep::on_the_way(move |cx| look_at_threads(cx, id))
}

/// It only waits for an abort of its own if one child can decide it while another can then be pending.
fn rule_out_waits(cx: &mut Cx<'_>, id: NodeId, score: &Score) {
    let mut deciders = cx.children(id).to_vec();
    let pending = deciders.iter().filter(|&&it| cx[it].can_pend).count();
    deciders.retain(|&it| pending > usize::from(cx[it].can_pend));
    let can_wait = Value::any(deciders.into_iter().map(|it| may_finish(cx, it)));
    let thread = cx[id].thread;
    for reason in cx[id].reasons.clone() {
        cx[thread].reasons[reason].can_occur = can_wait.clone();
    }
    if let Some(own) = cx[id].own_state.filter(|_| score.ends_with_any_child()) {
        // An abort from above may also wait here, for a child in another thread.
        let waits_for_other = cx[id].threads.iter().any(|&it| cx[it].reason.is_some());
        cx[thread].states[own].can_occur = Some(can_wait | waits_for_other);
    }
}

/// A constant that is false only if the node never finishes, which the types of its actions decide. It knows the
/// kinds that background loops are made of, and supposes that any other can.
fn may_finish(cx: &mut Cx<'_>, id: NodeId) -> Value {
    match cx.kind(id) {
        Kind::Idle => false.into(),
        Kind::Loop(it) if it.goes_on == Verdict::Success && it.count.is_none() => may_fail(cx, id),
        _ => true.into(),
    }
}

fn may_fail(cx: &mut Cx<'_>, id: NodeId) -> Value {
    match cx.kind(id) {
        Kind::Action(it) => Op::MayFail(expression(cx, id, "action", Form::Action(it))).into(),
        Kind::Wait(_)
        | Kind::WaitTicks(_)
        | Kind::WaitUntil(_)
        | Kind::Always(Verdict::Success) => false.into(),
        Kind::Loop(it) if it.goes_on == Verdict::Failure => true.into(),
        Kind::Delay(_) | Kind::Sequence(_) | Kind::Loop(_) => {
            Value::any(cx.children(id).iter().map(|&it| may_fail(cx, it)))
        }
        _ => true.into(),
    }
}

/// Aborts the children that are running once there is a verdict, and sets [`Local::Done`].
fn stop_children(cx: &mut Cx<'_>, id: NodeId, inline: Option<NodeId>) {
    // The children before the one that decided have had their tick.
    let again = |child: NodeId| child.less_than(Local::Decider);
    cx.set(Local::Done, true);
    if let Some(child) = inline {
        let stop = stop_for(cx, cx[id].thread, Local::Plan, again(child));
        cx.when(cx[child].is_running(), |cx| stop_too(cx, stop));
    }
    for thread in cx[id].threads.clone() {
        stop_too(cx, stop_thread(cx, thread, again(cx[thread].top)));
    }
}

impl Score {
    fn new(cx: &mut Cx<'_>, id: NodeId, parallel: &Parallel) -> Self {
        let count = cx.children(id).len();
        let wait_all = parallel.wait_all;
        let succeed = parallel.succeed;
        let fail = parallel.fail.min((count + 1).saturating_sub(succeed));
        let rule = Rule::Parallel {
            succeed,
            fail,
            wait_all,
        };
        let most = quantity::children(cx, id);
        let mut tally = |needed, role| (2..count).contains(&needed).then(|| cx.run_slot(id, role));
        let successes = tally(succeed, Role::Successes(most));
        Self {
            needed: [succeed, fail],
            tallies: [successes, tally(fail, Role::Failures(most))],
            held_back: wait_all.then(|| cx.run_slot(id, Role::Verdict)),
            first_reason: add_reasons(cx, id, rule, if wait_all { &[] } else { VERDICTS }),
            decided: cx.label("decided"),
        }
    }

    fn ends_with_any_child(&self) -> bool {
        self.needed == [1, 1] && self.held_back.is_none()
    }

    /// Counts a child's result, 0 for success or 1 for failure, and goes to `next` unless that ends the round.
    fn count(&self, cx: &mut Cx<'_>, child: NodeId, result: usize, next: Label) {
        if let Some(verdict) = self.held_back {
            cx.jump_if(!Read(verdict).equals(0), next);
        }
        if let Some(tally) = self.tallies[result] {
            cx.store(tally, Read(tally).plus(1));
            cx.jump_if(Read(tally).less_than(self.needed[result]), next);
        } else if self.needed[result] > 1 {
            return cx.jump(next);
        }
        self.reset(cx);
        if let Some(verdict) = self.held_back {
            cx.store(verdict, 1 + result);
            return cx.jump(next);
        }
        cx.set(Local::Plan, self.first_reason + result);
        cx.set(Local::Decider, child);
        cx.jump(self.decided);
    }

    /// Tallies mean nothing after the verdict, and left as they are would make equal states differ.
    fn reset(&self, cx: &mut Cx<'_>) {
        for tally in self.tallies.into_iter().flatten() {
            cx.store(tally, 0);
        }
    }

    /// Every child has had its turn, and none has ended the round.
    fn end_round(&self, cx: &mut Cx<'_>, id: NodeId, exits: Exits) {
        let takes_all = [0, 1].map(|it| self.needed[it] > 1 && self.tallies[it].is_none());
        let may_be_over = takes_all.contains(&true) || self.held_back.is_some();
        cx.jump_if(any_child_runs(cx, id) | !may_be_over, exits.running);
        let ends = [exits.success, exits.failure];
        let verdict = self.held_back.map_or(0.into(), Read);
        let arms = [(1.into(), ends[0]), (2.into(), ends[1])];
        cx.switch(verdict, arms, ends[usize::from(takes_all[1])]);
    }
}

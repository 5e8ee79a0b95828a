//! The parts of a node's run that kinds have in common: where it resumes, and what it does on exit.
//!
//! A tick jumps straight to the state that its thread is in. Only a node with work to do on the way
//! takes the tick for all its states, and then dispatches again. The stop function does the same.

use super::prelude::*;

pub const SUCCEEDED: Value = Name("Outcome::Success");
pub const FAILED: Value = Name("Outcome::Failure");
pub const ABORTED: Value = Name("Outcome::Aborted");

/// Puts the node's thread in the node's own state.
pub fn set_state(cx: &mut Cx<'_>, id: NodeId) {
    if let Some(state) = cx[id].own_state {
        cx.push(Statement::SetState(cx[id].thread, state));
    }
}

/// Returns `Running` in the node's own state.
pub fn suspend(cx: &mut Cx<'_>, id: NodeId, exits: Exits) {
    set_state(cx, id);
    cx.jump(exits.running);
}

/// A tick in the node's own state goes on from here, as does the code before.
pub fn resume_here(cx: &mut Cx<'_>, id: NodeId) {
    let label = cx.here("resume");
    if let Some(own) = cx[id].own_state {
        cx.add_target(only(own), label);
        let thread = cx[id].thread;
        cx[thread].states[own].resume = Some(label);
    }
}

/// The same, for a node whose abort in that state ends at once.
pub fn wait_here(cx: &mut Cx<'_>, id: NodeId, exits: Exits) {
    stop_at(cx, id, exits.stopped);
    resume_here(cx, id);
}

/// Enters a node whose slots start blank, and that stays in its own state for its whole run.
pub fn open_and_resume(cx: &mut Cx<'_>, id: NodeId) {
    cx.open(id, []);
    set_state(cx, id);
    resume_here(cx, id);
}

/// An abort in the node's own state goes on from this label of the stop function.
pub fn stop_at(cx: &mut Cx<'_>, id: NodeId, label: Label) {
    let own = cx[id].own_state.map(only);
    cx.stop.add_target(own.unwrap_or_default(), label);
}

/// For a node that has work to do when an abort finds it in its own state.
pub fn on_stop<'t>(cx: &mut Cx<'t>, id: NodeId, work: impl Writer<'t>) {
    cx.in_stop(|cx| {
        let label = cx.here("stop");
        cx.add_target(cx[id].states.clone(), label);
        work(cx);
    });
}

/// Code that comes to a node at a label, does some work there, and then goes on to the state below it.
#[must_use]
pub struct Detour(NodeId, Label, Dispatch);

impl Detour {
    /// Ends the work. The code that follows gives each of the node's states its target.
    pub fn new(cx: &mut Cx<'_>, id: NodeId, arrival: Label) -> Self {
        let thread = cx[id].thread;
        Self(id, arrival, cx.code.begin_dispatch(thread))
    }

    /// `otherwise` is for a node that has no states.
    pub fn end(self, cx: &mut Cx<'_>, otherwise: Label) {
        cx.code.end_dispatch(self.2, None, otherwise);
        cx.add_target(cx[self.0].states.clone(), self.1);
    }
}

/// On each later tick of the node's run, does `work` on the way to its state, which is in `body`.
/// The code before goes straight on to `body`.
pub fn on_each_tick<'t>(cx: &mut Cx<'t>, id: NodeId, work: impl Writer<'t>, body: impl Writer<'t>) {
    if !cx[id].can_run {
        return body(cx);
    }
    labels!(cx => enter);
    cx.jump(enter);
    let resume = cx.here("resume");
    work(cx);
    let detour = Detour::new(cx, id, resume);
    cx.place(enter);
    body(cx);
    detour.end(cx, enter);
}

/// The same for `work` that the tick of the entry does too, with the node's `just_entered` set.
pub fn on_all_ticks<'t>(cx: &mut Cx<'t>, id: NodeId, work: impl Writer<'t>, body: impl Writer<'t>) {
    let just_entered = cx.just_entered(id);
    cx.set(just_entered, true);
    if !cx[id].can_run {
        work(cx);
        return body(cx);
    }
    labels!(cx => tick, enter, resume);
    cx.jump(tick);
    cx.between(resume, tick, |cx| cx.set(just_entered, false));
    cx.place(tick);
    work(cx);
    cx.jump_if(just_entered, enter);
    let detour = Detour::new(cx, id, resume);
    cx.place(enter);
    body(cx);
    detour.end(cx, enter);
}

/// A run with work to do however it ends. Its code leaves by [`exits`](Self::exits), and is followed by [`end`](Self::end).
#[must_use]
pub struct Run {
    pub exits: Exits,
    /// Fails with the outcome of an abort.
    pub aborted: Label,
    outer: Exits,
}

impl Run {
    pub fn begin(cx: &mut Cx<'_>, outer: Exits) -> Self {
        labels!(cx => success, failure, aborted);
        let mut exits = outer.ending_at(success, failure);
        exits.stopped = cx.stop.label("exit");
        Self {
            exits,
            aborted,
            outer,
        }
    }

    /// `work` is given the outcome.
    pub fn end<'t>(self, cx: &mut Cx<'t>, work: impl Fn(&mut Cx<'t>, Value)) {
        let Self { exits, outer, .. } = self;
        labels!(cx => exit);
        cx.between(exits.success, exit, |cx| cx.set(Local::Outcome, SUCCEEDED));
        cx.between(exits.failure, exit, |cx| cx.set(Local::Outcome, FAILED));
        cx.between(self.aborted, exit, |cx| cx.set(Local::Outcome, ABORTED));
        cx.place(exit);
        work(cx, Local::Outcome.into());
        let succeeded = [(SUCCEEDED, outer.success)];
        cx.switch(Local::Outcome.into(), succeeded, outer.failure);
        cx.in_stop(|cx| cx.between(exits.stopped, outer.stopped, |cx| work(cx, ABORTED)));
    }

    /// For a node that has only its memory to drop.
    pub fn close(self, cx: &mut Cx<'_>, id: NodeId) {
        self.end(cx, |cx, _| close(cx, id));
    }

    /// For a user's node, which first has its `exit` hook called.
    pub fn exit(self, cx: &mut Cx<'_>, node: SlotId) {
        self.end(cx, |cx, outcome| {
            cx.push(Statement::KEEP_ONE_COPY);
            cx.run(apply!(Op::Hook(node, "exit"), outcome));
            close(cx, cx[node].node);
        });
    }
}

/// Enters a user's task or composite, and gives its slot. Each tick goes on from here.
pub fn enter_user_node<'t>(cx: &mut Cx<'t>, id: NodeId, user: &'t UserNode, of: Hooks) -> SlotId {
    let node = quantity::user_node(cx, id, user, of);
    set_state(cx, id);
    cx.run(Op::Hook(node, "enter"));
    resume_here(cx, id);
    node
}

/// Drops the node's run memory, if any of it is the user's.
pub fn close(cx: &mut Cx<'_>, id: NodeId) {
    if cx[id].slots.iter().any(|&slot| cx[slot].role.is_users()) {
        cx.push(Statement::Close(id));
    }
}

/// Goes on by the status that a leaf gives.
pub fn switch_on_status(cx: &mut Cx<'_>, status: Value, exits: Exits) {
    let success = (Value::SUCCESS, exits.success);
    let failure = (Value::FAILURE, exits.failure);
    cx.switch(status, [success, failure], exits.running);
}

/// Does `work` if the outcome of the node's child is one of these endings.
pub fn after<'t>(cx: &mut Cx<'t>, id: NodeId, outcome: Value, work: impl Writer<'t>) {
    let Some(endings) = cx.kind(id).endings() else {
        return;
    };
    labels!(cx => failed, counts, next);
    let label = |is_counted| if is_counted { counts } else { next };
    let minds = refusal::minds(cx, id);
    let on_failure = label(endings.failure);
    let failure = if minds { failed } else { on_failure };
    let mut arms = vec![(SUCCEEDED, label(endings.success)), (FAILED, failure)];
    arms.push((ABORTED, label(endings.abort)));
    arms.retain(|it| it.1 != counts);
    cx.switch(outcome, arms, counts);
    if minds {
        let is_refused = refusal::is_refused(cx, id);
        cx.place(failed);
        cx.branch(is_refused, label(endings.refusal), on_failure);
    }
    cx.between(counts, next, work);
    cx.place(next);
}

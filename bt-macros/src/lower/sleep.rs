//! The function behind `idle_for`, and the parts of it that kinds have in common.
//!
//! It follows the way that the next tick would take, and makes the same tests. A timer on that way
//! limits the sleep. Where the tick would do anything more, the code jumps to [`Draft::busy`],
//! having named the node that it [suspects](suspect), for `why_awake`.
//!
//! A node that is running has its [`Sleep`]. One that a tick would enter has its [`dry_run`].

use super::prelude::*;

type Code<'t> = Rc<dyn Fn(&mut Cx<'t>) + 't>;

/// What a node that is running adds to `idle_for`.
#[derive(Clone, Default)]
pub enum Sleep<'t> {
    /// It leaves a tick to the child that runs, and with none needs every tick.
    #[default]
    Below,
    /// It leaves a tick to the child that runs, and with none has this code.
    InOwnState(Code<'t>),
    /// It has this code whatever runs below it.
    OnTheWay(Code<'t>),
}

impl<'t> Sleep<'t> {
    pub fn in_own_state(code: impl Fn(&mut Cx<'t>) + 't) -> Self {
        Self::InOwnState(Rc::new(code))
    }

    pub fn on_the_way(code: impl Fn(&mut Cx<'t>) + 't) -> Self {
        Self::OnTheWay(Rc::new(code))
    }

    /// For a node that can abort its children. It has nothing to do while they are stopping.
    pub fn unless_stopping(id: NodeId, code: impl Fn(&mut Cx<'t>) + 't) -> Self {
        Self::on_the_way(move |cx| cx.unless(is_stopping(cx, id), &code))
    }

    /// The same for a [watcher](add_watcher) that aborts them if a test holds. `limit` comes before that in `idle_for`.
    pub fn until(
        cx: &mut Cx<'t>,
        id: NodeId,
        limit: impl Fn(&mut Cx<'t>) + 't,
        test: impl Fn(&mut Cx<'t>) -> Value + Copy + 't,
    ) -> Self {
        add_watcher(cx, id, move |cx, aborts| {
            let test = test(cx);
            cx.jump_if(test, aborts);
        });
        Self::unless_stopping(id, move |cx| {
            limit(cx);
            let test = test(cx);
            wake_if(cx, id, test);
        })
    }
}

pub fn lower_idle_for(cx: &mut Cx<'_>) {
    cx.status_function(Purpose::IdleFor, NodeId::ROOT, |cx, exits| {
        cx.code.busy = cx.label("busy");
        look_down(cx, ThreadId::ROOT, Some(exits.running));
        // Only a parent asks about a tree that is not running, and only if it has no values to make.
        if cx.params.is_empty() {
            dry_run(cx, NodeId::ROOT, exits);
        }
        cx.place(cx.code.busy);
        cx.run(apply!(Op::Probe("wake"), Local::Sleep));
        cx.jump(exits.running);
    });
}

/// Goes on if the thread is idle. If it lets the tree sleep it does so too, or goes to `asleep`.
fn look_down(cx: &mut Cx<'_>, thread: ThreadId, asleep: Option<Label>) {
    walk_thread(cx, thread, |cx, walked| {
        labels!(cx => ticks);
        look_at(cx, cx[thread].top, [asleep.unwrap_or(walked), ticks]);
        cx.jump(walked);
        cx.between(ticks, cx.code.busy, |cx| suspect(cx, Op::Leaf(thread)));
    });
}

/// `ticks` is for a state that does something on every tick.
fn look_at(cx: &mut Cx<'_>, id: NodeId, [asleep, ticks]: [Label; 2]) {
    let below = |cx: &mut Cx<'_>, own| {
        for child in walk_below(cx, id, own) {
            look_at(cx, child, [asleep, ticks]);
        }
    };
    labels!(cx => visit);
    match cx.facts[id.0].sleep.clone() {
        _ if !cx[id].can_run => {}
        Sleep::Below => below(cx, ticks),
        Sleep::InOwnState(code) => {
            cx.between(visit, asleep, &*code);
            below(cx, visit);
        }
        Sleep::OnTheWay(code) => {
            cx.place(visit);
            code(cx);
            let detour = Detour::new(cx, id, visit);
            below(cx, asleep);
            detour.end(cx, visit);
        }
    }
}

/// Looks at one of the node's other threads, and goes on.
pub fn look_at_thread(cx: &mut Cx<'_>, thread: ThreadId) {
    let below = clock::advance(cx, thread, clock::NO_TIME, false);
    let above = mem::replace(&mut cx.code.now, below);
    look_down(cx, thread, None);
    cx.code.now = above;
}

/// The same for them all.
pub fn look_at_threads(cx: &mut Cx<'_>, id: NodeId) {
    for thread in cx[id].threads.clone() {
        look_at_thread(cx, thread);
    }
}

/// Blames a node if the code that follows leaves for [`Draft::busy`].
pub fn suspect(cx: &mut Cx<'_>, node: impl Into<Value>) {
    cx.run(apply!(Op::Probe("suspect"), node.into()));
}

/// Leaves for [`Draft::busy`] if the test holds.
pub fn busy_if(cx: &mut Cx<'_>, id: NodeId, test: Value) {
    if test.may_hold() {
        suspect(cx, id);
        cx.jump_if(test, cx.code.busy);
    }
}

/// The same if it may come to hold with no change to the context.
pub fn wake_if(cx: &mut Cx<'_>, id: NodeId, test: Value) {
    wake_if_changing(cx, id, &test);
    busy_if(cx, id, test);
}

/// Limits the sleep for a node, by this method of the probe.
pub fn limit(cx: &mut Cx<'_>, id: NodeId, method: &'static str, time: Value) {
    cx.run(apply!(Op::Probe(method), Local::Sleep, id, time));
}

/// Limits the sleep to what a timer or an interval has left.
pub fn until_due(cx: &mut Cx<'_>, timer: SlotId) {
    limit(cx, cx[timer].node, "sleep_for", clock::time_left(cx, timer));
}

/// Limits the sleep to what a user's node answers.
pub fn ask(cx: &mut Cx<'_>, node: SlotId) {
    let answer = Op::Hook(node, "idle_for").value();
    wake_if_changing(cx, cx[node].node, &answer);
    limit(cx, cx[node].node, "sleep_at_most", answer);
}

/// Leaves for [`Draft::busy`] if the value may differ on every tick. If it may differ with the world outside,
/// `run` is asked to poll it.
pub fn wake_if_changing(cx: &mut Cx<'_>, id: NodeId, value: &Value) {
    let [reads_dt, reads_outside] = changes(cx, value);
    if reads_outside {
        cx.run(Op::Probe("poll_regularly"));
    }
    busy_if(cx, id, reads_dt.into());
}

/// Whether that has anything to do.
pub fn may_change(cx: &Cx<'_>, value: &Value) -> bool {
    changes(cx, value).contains(&true)
}

/// Whether it reads `dt`, and whether it may read something outside the tree.
fn changes(cx: &Cx<'_>, value: &Value) -> [bool; 2] {
    let expressions = value.parts().filter_map(|it| match *it.op()? {
        // A subtree's arguments report to the look themselves, since not all are evaluated.
        Op::Evaluate(id) if !matches!(cx[id].form, Form::Arguments(..)) => Some(id),
        Op::Hook(node, _) => cx.node_of(node).on,
        _ => None,
    });
    let forms: Vec<_> = expressions.map(|id| cx[id].form).collect();
    let reads_dt = forms.iter().flat_map(|it| it.parts()).any(|it| it.reads_dt);
    let reads_outside = forms.into_iter().any(Form::may_read_outside);
    [reads_dt, reads_outside && !cx.tree.header.is_pure]
}

/// Whether the node is waiting for an abort of its children, its own or one from above. It must be
/// one that can begin an abort.
pub fn is_stopping(cx: &Cx<'_>, id: NodeId) -> Value {
    has_reason(cx, cx[id].thread, Reason::ABOVE..cx[id].reasons.end)
}

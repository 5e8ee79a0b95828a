//! `Service`.

use crate::lower::prelude::*;
use crate::tree::Job;

/// What a service does when it has its turn.
pub struct Turn {
    pub id: NodeId,
    run: Value,
    /// Its timer and its period.
    every: Option<(SlotId, Value)>,
    on_enter: bool,
    /// With `stagger`: whether it has ever been entered.
    begun: Option<SlotId>,
}

impl Turn {
    fn new<'t>(cx: &mut Cx<'t>, id: NodeId, service: &'t Service, run: Value) -> Self {
        let every = service.every.as_ref().map(|every| {
            let timer = cx.kept_slot(id, Role::Interval(every.longest()));
            (timer, quantity::nanos(cx, id, every))
        });
        Self {
            id,
            run,
            on_enter: service.on_enter,
            begun: (service.stagger && every.is_some()).then(|| cx.kept_slot(id, Role::Bit(""))),
            every,
        }
    }

    pub fn take(&self, cx: &mut Cx<'_>, just_entered: &Value) {
        let Some((timer, every)) = &self.every else {
            return cx.run(&self.run);
        };
        if let Some(begun) = self.begun {
            let delay = apply!("between", 0, every, false, quantity::draw(cx, self.id));
            let phase = [apply!("Phase::due_in", delay)];
            let staggered = clock::started(cx, *timer, "Interval::start", &phase);
            cx.rarely(just_entered.clone() & Read(begun).equals(0), |cx| {
                cx.store(begun, 1);
                cx.store(*timer, staggered);
            });
        }
        let restarts = just_entered.clone() & self.on_enter;
        cx.rarely(restarts.clone() | clock::is_due(cx, *timer), |cx| {
            cx.unless(Op::IsSmallTarget, |cx| cx.push(Statement::READ_AGAIN));
            cx.run(&self.run);
            let operands = [every.clone(), restarts];
            cx.run(clock::call(cx, *timer, "Interval::schedule", &operands));
        });
    }

    /// A service goes on running for as long as a task below it is pending.
    pub fn take_while_aborting(&self, cx: &mut Cx<'_>) {
        let is_pending = has_pending(cx, self.id) & cx[self.id].can_pend;
        let waits = !Local::Again.value() & !Op::IsForced.value() & is_pending;
        cx.when(waits, |cx| self.take(cx, &false.into()));
    }

    /// So it has its turn even while an abort is pending.
    fn sleep<'t>(&self) -> Sleep<'t> {
        let id = self.id;
        match self.every {
            Some((timer, _)) => Sleep::on_the_way(move |cx| until_due(cx, timer)),
            None => Sleep::on_the_way(move |cx| busy_if(cx, id, true.into())),
        }
    }
}

fn in_place<'t>(cx: &mut Cx<'t>, id: NodeId, service: &'t Service, run: &'t Expr) -> Turn {
    let run = evaluate(cx, id, "run", Form::Effect(run, "NeedsNoPolling"));
    Turn::new(cx, id, service, run)
}

pub fn lower<'t>(cx: &mut Cx<'t>, id: NodeId, service: &'t Service, exits: Exits) -> Sleep<'t> {
    let user = match &service.job {
        Job::User(user) => user,
        Job::Run(run) => return serve(&in_place(cx, id, service, run), cx, None, exits),
    };
    let node = quantity::user_node(cx, id, user, Hooks::Service);
    let since = cx.run_slot(id, Role::Since);
    let take_turn = clock::call(cx, since, Op::Hook(node, "__take_turn"), &[]);
    let turn = Turn::new(cx, id, service, take_turn);
    let started = clock::started(cx, since, "Stopwatch::start", &[0.into()]);
    cx.store(since, started);
    cx.run(Op::Hook(node, "enter"));
    let run = Run::begin(cx, exits);
    let sleep = serve(&turn, cx, Some(since), run.exits);
    run.exit(cx, node);
    sleep
}

fn serve<'t>(turn: &Turn, cx: &mut Cx<'t>, since: Option<SlotId>, exits: Exits) -> Sleep<'t> {
    let id = turn.id;
    let count_time = |cx: &mut Cx<'t>, unless: Local| {
        if let Some(since) = since.filter(|&it| cx.is_countdown(it)) {
            cx.unless(unless, |cx| clock::count_down(cx, since));
        }
    };
    let tick = |cx: &mut Cx<'t>| {
        count_time(cx, cx.just_entered(id));
        turn.take(cx, &cx.just_entered(id).into());
    };
    // An abort from above makes a detour too.
    let thread = cx[id].thread;
    let stop = cx.stop.here("stop");
    cx.in_stop(|cx| {
        cx.when(Local::Why.less_than(cx[thread].reasons.len()), |cx| {
            count_time(cx, Local::Again);
            turn.take_while_aborting(cx);
        });
    });
    let dispatch = cx.stop.begin_dispatch(thread);
    on_all_ticks(cx, id, tick, |cx| _ = lower_child(cx, id, exits));
    cx.stop.end_dispatch(dispatch, None, exits.stopped);
    cx.stop.add_target(cx.machine[id].states.clone(), stop);
    turn.sleep()
}

/// The turn of each `Service(run = ..)` that has only others of its like above it.
pub fn at_root(cx: &mut Cx<'_>) -> Vec<Turn> {
    let mut turns = Vec::new();
    while let Kind::Service(service) = cx.kind(NodeId(turns.len())) {
        let Job::Run(run) = &service.job else { break };
        let turn = in_place(cx, NodeId(turns.len()), service, run);
        cx.facts[turn.id.0].sleep = turn.sleep();
        turns.push(turn);
    }
    turns
}

/// A constant: whether the node is a composite, or a subtree whose first node that is no wrapper is.
fn is_composite(cx: &Cx<'_>, id: NodeId) -> Value {
    subtree::constant(cx, id, "BEGINS_WITH_COMPOSITE") | cx.kind(id).traits().is_composite
}

/// The tree's own value of that constant.
pub fn begins_with_composite(cx: &Cx<'_>) -> Value {
    let is_end = |&id: &NodeId| cx.kind(id).traits().is_composite || cx.children(id).is_empty();
    is_composite(cx, cx.tree.ids().find(is_end).unwrap_or_default())
}

/// For a composite, calls `search_start` on the services among the wrappers right above it, outermost first.
pub fn start_search(cx: &mut Cx<'_>, composite: NodeId) {
    let is_composite = is_composite(cx, composite);
    let is_wrapper = |&it: &NodeId| is_composite.may_hold() && !cx.kind(it).traits().is_composite;
    let parent = |id: NodeId| cx[id].parent.filter(|_| !cx.tree.is_clean_up(id));
    let wrappers = iter::successors(parent(composite), |&it| parent(it)).take_while(is_wrapper);
    let is_service = |role: Role<'_>| matches!(role, Role::Node(_, Hooks::Service));
    let services: Vec<_> = wrappers.filter_map(|id| cx.slot(id, is_service)).collect();
    cx.when(is_composite & !services.is_empty(), |cx| {
        (services.iter().rev()).for_each(|&it| cx.run(Op::Hook(it, "search_start")));
    });
}

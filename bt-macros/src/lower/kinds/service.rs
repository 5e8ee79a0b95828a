//! `Service`.

use std::iter;

use super::lower_node;
use crate::lower::abort::has_pending;
use crate::lower::quantity::{self, hook};
use crate::lower::run::{exit_user_node, on_each_abort, on_every_tick, on_exit};
use crate::lower::sleep::{below, limit};
use crate::lower::walk::on_the_way;
use crate::lower::{Exits, Lowering};
use crate::machine::{Form, Hooks, Local, Op, Role, SlotId, Statement, Value};
use crate::tree::{Job, Kind, NodeId, Service};

/// What a service does when it has its turn.
struct Turn {
    run: Value,
    /// Its timer and its period.
    every: Option<(SlotId, Value)>,
    on_enter: bool,
    /// With `stagger`: whether it has ever been entered, and when its first run is.
    stagger: Option<(SlotId, Value)>,
}

impl Turn {
    fn new<'t>(cx: &mut Lowering<'t>, id: NodeId, service: &'t Service, run: Value) -> Self {
        let every = service.every.as_ref().map(|every| {
            let longest = quantity::longest(every);
            let timer = cx.kept_slot(id, Role::Interval { longest });
            (timer, quantity::nanos(cx, id, every))
        });
        let stagger = every
            .as_ref()
            .filter(|_| service.stagger)
            .map(|(_, every)| {
                let first_period = [
                    0.into(),
                    every.clone(),
                    false.into(),
                    quantity::draw(cx, id),
                ];
                (
                    cx.kept_slot(id, Role::Bit { set: "" }),
                    Value::runtime("between", first_period),
                )
            });
        Self {
            run,
            every,
            on_enter: service.on_enter,
            stagger,
        }
    }

    fn take(&self, cx: &mut Lowering<'_>, fresh: &Value) {
        let Some((timer, every)) = &self.every else {
            return cx.code.run(self.run.clone());
        };
        if let Some((begun, delay)) = &self.stagger {
            let is_first = Value::all([fresh.clone(), Value::Read(*begun).equals(0)]);
            let first_run = Value::runtime("Interval::from_parts", [delay.clone(), 0.into()]);
            cx.code.rarely(is_first, |code| {
                code.push(Statement::Store(*begun, 1.into()));
                code.push(Statement::Store(*timer, first_run));
            });
        }
        let restarts = Value::all([self.on_enter.into(), fresh.clone()]);
        let is_due = Value::any([restarts.clone(), Op::IsDue(*timer).of([])]);
        cx.code.rarely(is_due, |code| {
            code.run(self.run.clone());
            let schedule = [Value::Borrow(*timer), every.clone(), restarts];
            code.run(Value::runtime("Interval::schedule", schedule));
        });
    }

    /// A service goes on running for as long as a task below it is pending.
    fn take_while_aborting(&self, cx: &mut Lowering<'_>, id: NodeId) {
        if cx.node(id).can_pend {
            let skip = cx.code.label("served");
            let waits = [Local::Again.into(), Op::IsForced.of([])].map(|it| !it);
            let waits = Value::all(waits.into_iter().chain([has_pending(cx, id)]));
            cx.code.jump_if(!waits, skip);
            self.take(cx, &false.into());
            cx.code.place(skip);
        }
    }
}

pub fn service<'t>(cx: &mut Lowering<'t>, id: NodeId, service: &'t Service, exits: Exits) {
    let user = match &service.job {
        Job::User(user) => user,
        Job::Run(expr) => {
            let run = cx.evaluate(id, "run", Form::Effect(expr, "NeedsNoPolling"));
            let turn = Turn::new(cx, id, service, run);
            return serve(cx, id, &turn, None, exits);
        }
    };
    let (node, values) = quantity::user_node(cx, id, user, Hooks::Service);
    let since = cx.run_slot(id, Role::Since);
    let lap = Value::runtime("Stopwatch::lap_duration", [Value::Borrow(since)]);
    let turn = Turn::new(cx, id, service, hook(node, "tick", [lap]));
    cx.open(id, values);
    cx.code.run(hook(node, "enter", []));
    let exit = |cx: &mut Lowering<'t>, outcome| exit_user_node(cx, id, node, outcome);
    on_exit(cx, exits, exit, |cx, exits, _| {
        serve(cx, id, &turn, Some(since), exits);
    });
}

fn serve<'t>(cx: &mut Lowering<'t>, id: NodeId, turn: &Turn, since: Option<SlotId>, exits: Exits) {
    let count_time = |cx: &mut Lowering<'t>, unless: Local| {
        if let Some(since) = since {
            let operands = [Value::Borrow(since), cx.elapsed.into()];
            let advance = Statement::Do(Value::runtime("Stopwatch::advance", operands));
            cx.code.when(!Value::from(unless), [advance]);
        }
    };
    let tick = |cx: &mut Lowering<'t>| {
        count_time(cx, cx.fresh(id));
        turn.take(cx, &cx.fresh(id).into());
    };
    let abort = |cx: &mut Lowering<'t>| {
        count_time(cx, Local::Again);
        turn.take_while_aborting(cx, id);
    };
    on_each_abort(cx, id, exits, abort, |cx| {
        on_every_tick(cx, id, exits, tick, |cx| {
            lower_node(cx, cx.only_child(id), exits);
        });
    });
}

/// A service has its turn even while an abort is pending.
pub fn idle_for(cx: &mut Lowering<'_>, id: NodeId, exits: Exits) {
    let is_interval = |role: &Role<'_>| matches!(role, Role::Interval { .. });
    let Some(interval) = cx.machine.slot(id, is_interval) else {
        return cx
            .code
            .extend_target(cx.machine[id].states.clone(), cx.busy);
    };
    let operands = [Value::Read(interval), Value::Name("Elapsed::NONE")];
    let next_run = |cx: &mut Lowering<'_>| limit(cx, "Sleep::until_interval", operands);
    on_the_way(cx, id, next_run, |cx| below(cx, id, cx.busy, exits));
}

/// Calls `search_start` on the services among the wrappers right above a composite, outermost first.
pub fn start_search(cx: &mut Lowering<'_>, composite: NodeId) {
    let tree = cx.tree;
    let wrapper_of = |&id: &NodeId| {
        let parent = tree[id].parent.filter(|_| !tree.is_clean_up(id));
        parent.filter(|&it| !tree[it].kind.is_composite())
    };
    let wrappers = iter::successors(wrapper_of(&composite), wrapper_of);
    let is_service = |role: &Role<'_>| matches!(role, Role::Node(_, Hooks::Service));
    let services = wrappers.filter_map(|id| cx.machine.slot(id, is_service));
    for service in services.collect::<Vec<_>>().into_iter().rev() {
        cx.code.run(hook(service, "search_start", []));
    }
}

/// A `Service(run = ..)` that has only others of its like above it.
pub struct RootService {
    pub id: NodeId,
    turn: Turn,
}

impl RootService {
    /// All of them, and the node below them.
    pub fn peel(cx: &mut Lowering<'_>) -> (Vec<Self>, NodeId) {
        let mut services = Vec::new();
        let mut id = NodeId::ROOT;
        while let Kind::Service(service) = &cx.tree[id].kind {
            let Job::Run(expr) = &service.job else {
                break;
            };
            let run = cx.evaluate(id, "run", Form::Effect(expr, "NeedsNoPolling"));
            let turn = Turn::new(cx, id, service, run);
            services.push(Self { id, turn });
            id = cx.only_child(id);
        }
        (services, id)
    }

    pub fn tick(&self, cx: &mut Lowering<'_>, fresh: &Value) {
        let enter = Statement::Trace("enter", vec![self.id.0.into()]);
        cx.code
            .when(Value::all([Op::IsTraced.of([]), fresh.clone()]), [enter]);
        self.turn.take(cx, fresh);
    }

    pub fn abort(&self, cx: &mut Lowering<'_>) {
        self.turn.take_while_aborting(cx, self.id);
    }
}

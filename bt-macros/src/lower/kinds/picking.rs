//! `PrioritySelector`, `RandomSelector`, `RandomSequence` and `WeightedSelector`.

use crate::lower::prelude::*;

pub fn lower<'t>(cx: &mut Cx<'t>, id: NodeId, picking: &'t Picking, exits: Exits) -> Sleep<'t> {
    if let Order::Weights { once: true, .. } = picking.order {
        pick(cx, id, picking, Name("Bits::NONE"), exits);
        return matching::one_child(cx, id, Local::Index, exits);
    }
    let just_entered = cx.just_entered(id);
    let tried = cx.run_slot(id, Role::Tried(cx.children(id).len()));
    cx.open(id, []);

    // A loop is only entered at its head, so a later tick goes through there too.
    labels!(cx => resume, beaten, start, head, choose, again);
    cx.set(just_entered, true);
    cx.jump(start);
    cx.place(resume);
    let reactive = match &picking.order {
        Order::Scores(scores) if scores.reactive && cx[id].can_run => Some(scores),
        _ => None,
    };
    let inner = exits.with(Verdict::Failure, beaten);
    let sleep = reactive.map(|scores| watch_scores(cx, id, scores, inner));
    cx.set(just_entered, false);
    cx.jump(start);
    cx.between(beaten, start, |cx| cx.set(just_entered, true));
    cx.place(start);
    cx.place(head);
    cx.code.function[head].is_loop = true;
    cx.jump_if(just_entered, choose);
    let detour = Detour::new(cx, id, resume);

    cx.place(choose);
    pick(cx, id, picking, Borrow(tried), exits);
    cx.run(apply!("Bits::insert", Borrow(tried), Local::Index));
    limit_own_aborts(cx, id, exits.with(picking.goes_on, again), |cx, exits| {
        matching::one_child(cx, id, Local::Index, exits);
    });
    cx.between(again, head, |cx| cx.set(just_entered, true));
    detour.end(cx, choose);
    sleep.unwrap_or_default()
}

/// Sets [`Local::Index`] to a child that is not in `tried`, or ends the run if none can be taken.
fn pick<'t>(cx: &mut Cx<'t>, id: NodeId, picking: &'t Picking, tried: Value, exits: Exits) {
    let count = cx.children(id).len();
    let picked = match &picking.order {
        Order::Uniform => apply!("pick_any", tried, count, quantity::draw(cx, id)),
        Order::Scores(scores) if scores.reactive => apply!(best(cx, id, scores), tried, count),
        Order::Scores(scores) => apply!(best(cx, id, scores), tried),
        Order::Weights { weights, .. } => {
            let pick = expression(cx, id, "pick", Form::Weights(weights));
            apply!(Op::Evaluate(pick), tried, quantity::draw(cx, id))
        }
    };
    cx.set(Local::Index, apply!("index_or_none", picked));
    cx.jump_if(!Local::Index.less_than(count), exits.of(picking.goes_on));
}

fn best<'t>(cx: &mut Cx<'t>, id: NodeId, scores: &'t Ranking) -> Op {
    Op::Evaluate(expression(cx, id, "pick", Form::Scores(scores)))
}

/// Aborts a child that is beaten, and then goes on as after one that has failed.
fn watch_scores<'t>(cx: &mut Cx<'t>, id: NodeId, scores: &'t Ranking, exits: Exits) -> Sleep<'t> {
    let tried = cx.slot_of(id, is!(Tried));
    // This sets `Local::Index` to the running child.
    let is_beaten = move |cx: &mut Cx<'t>| {
        for (index, &child) in cx.children(id).iter().enumerate() {
            cx.when(cx[child].is_running(), |cx| cx.set(Local::Index, index));
        }
        let rival = apply!(best(cx, id, scores), Borrow(tried), Local::Index);
        apply!("is_some", rival)
    };
    add_reasons(cx, id, Rule::Interrupts, &["will pick again"]);
    let stays = interrupt_if(cx, id, exits, |cx, stays, _| {
        let is_beaten = is_beaten(cx);
        cx.jump_if(!is_beaten, stays);
        cx.run(apply!("Bits::remove", Borrow(tried), Local::Index));
    });
    cx.jump(exits.failure);
    cx.place(stays);
    Sleep::until(cx, id, |_| {}, is_beaten)
}

//! The function that goes over a whole head, for whichever aim its `Look` has.

use super::{branch_at, branches_in, chain, watches, watching_take};
use crate::lower::prelude::*;

// These are the run time's `Aim`s and `Stage`s.
pub const NOTE: Value = Name("Aim::Note");
pub const FORGET: Value = Name("Aim::Forget");
pub const WATCH: Value = Name("Aim::Watch");
pub const WATCH_AGAIN: Value = Name("Aim::WatchAgain");
pub const FORESEE: Value = Name("Aim::Foresee");
pub const COMPARE: Value = Name("Aim::Compare");
pub const TEST: Value = Name("Aim::Test");
const HOOKS: Value = Name("Stage::Hooks");
const STOPS: Value = Name("Stage::Stops");
const GATES: Value = Name("Stage::Gates");

/// A call of a method of the function's `Look`.
macro_rules! look {
    ($method:literal $(, $operand:expr)*) => {
        apply!(concat!("Look::", $method), Local::Look $(, $operand)*)
    };
}

/// Writes the call of a head's function, and gives whether that has found something. The look is then in
/// [`Local::Looked`].
pub fn call(cx: &mut Cx<'_>, top: NodeId, aim: &Value, target: impl Into<Value>) -> Value {
    let function = cx.facts[top.0].look;
    let function = function.unwrap_or_else(|| write_function(cx, top, Purpose::Look));
    cx.facts[top.0].look = Some(function);
    let closed = (*aim == NOTE).then(|| Local::Closed.value());
    let sleep = (*aim == COMPARE).then(|| Local::Sleep.value());
    let sleep = sleep.unwrap_or(Name("Sleep::UNLIMITED").lend());
    let look = apply!("Look::new", aim, target.into(), closed.unwrap_or(0.into()));
    cx.set(Local::Looked, look);
    let [looked, notes] = [Local::Looked.lend(), Local::Notes.reborrow()];
    apply!(Op::Call(function), cx.now(), looked, sleep, notes)
}

/// The function for the root's head makes only the [stage](HOOKS) that it is called for. It jumps to
/// [`Draft::busy`] once it has found something.
pub fn write_function(cx: &mut Cx<'_>, top: NodeId, purpose: Purpose) -> FunctionId {
    cx.function(purpose, top, |cx| {
        labels!(cx => found, done);
        cx.code.busy = found;
        let branches = branches_in(cx, top);
        let has_hooks = super::has_watch_hooks(&branches).may_hold();
        if has_hooks && top == NodeId::ROOT {
            cx.when(look!("is_at", HOOKS), |cx| {
                hooks(cx, top);
                cx.jump(done);
            });
            cx.when(look!("is_at", STOPS), |cx| {
                stop_watchers(cx, &branches);
                cx.jump(done);
            });
        } else if has_hooks {
            cx.when(look!("is_for", FORGET), |cx| stop_watchers(cx, &branches));
        }
        head(cx, top, look!("is_open"));
        for (label, has_found) in [(done, false), (found, true)] {
            cx.place(label);
            cx.end(End::Return(has_found.into()));
        }
    })
}

fn head(cx: &mut Cx<'_>, top: NodeId, is_open_above: Value) {
    let found = cx.code.busy;
    let own = branch_at(cx, top);
    let is_numbered = own.number > 0 || top == NodeId::ROOT;
    let number = own.number.max(Branch::ROOT);
    let is_deep = own.notes.map(|it| apply!("has_deep_target", Op::Notes(it)));
    let is_back = look!("is_back_at", number, is_deep.unwrap_or_default());
    cx.jump_if(is_back & is_numbered, found);
    if top != NodeId::ROOT {
        hooks(cx, top);
    }

    let peeked = cx.peeked.len();
    let open = Local::Open(cx.facts[top.0].depth);
    cx.set(open, is_open_above);
    let inner = &branches_in(cx, top)[usize::from(own.number > 0)..];
    gates(cx, top, open, &(own.of_subtree("WATCHES") | watches(inner)));
    subtree(cx, &own, open);
    cx.jump_if(look!("ends_at", number, open) & is_numbered, found);
    for &child in super::inner_branches(cx.tree, top) {
        if let Some(last) = branches_in(cx, child).last() {
            cx.unless(look!("passes", last.number), |cx| {
                head(cx, child, open.into());
            });
        }
    }
    cx.peeked.truncate(peeked);
}

/// Those of a chain's decorators, which they get whether or not they are tested.
fn hooks(cx: &mut Cx<'_>, top: NodeId) {
    let branch = branch_at(cx, top);
    for (id, flag) in branch.decorators() {
        let ticks = look!("ticks") & Op::Flag(flag);
        cx.when(ticks, |cx| gate::watch_tick(cx, id, Op::Dt));
        cx.when(look!("starts"), |cx| {
            gate::start_watching(cx, id, Some(flag));
        });
        cx.when(look!("is_for", COMPARE), |cx| {
            busy_if(cx, id, !Op::Flag(flag).value());
            ask(cx, gate::kept(cx, id));
        });
    }
    cx.when(branch.of_subtree("HAS_WATCH_HOOKS"), |cx| {
        let has_found = subtree::look(cx, &branch, &HOOKS, None);
        leave_if_found(cx, &branch, true.into(), has_found);
    });
}

/// The chain goes on in the subtree, which has the last word on it.
fn subtree(cx: &mut Cx<'_>, branch: &Branch, open: Local) {
    let [watches, has_head] = ["WATCHES", "HAS_HEAD"].map(|it| branch.of_subtree(it));
    let has_opened = has_head.clone() & open & look!("has_opened");
    cx.when(watches.clone() | has_opened, |cx| {
        let has_found = subtree::look(cx, branch, &GATES, Some(open));
        let is_read = watches | (has_head.clone() & !branch.watchers.is_empty());
        let is_read_in_chain = has_head & (branch.top == NodeId::ROOT);
        root::note_reads(cx, &has_found, &is_read, &is_read_in_chain);
        leave_if_found(cx, branch, open.into(), has_found);
        cx.set(open, false);
    });
}

/// For a look into the subtree of a branch, whose `on` may change with every tick.
fn leave_if_found(cx: &mut Cx<'_>, branch: &Branch, is_open: Value, has_found: Value) {
    let subtree = branch.notes.map_or(branch.top, |it| cx[it].node);
    let sleeps = is_open & look!("is_for", COMPARE) & may_change(cx, &has_found);
    cx.when(sleeps, |cx| wake_if_changing(cx, subtree, &has_found));
    cx.jump_if(has_found, cx.code.busy);
}

/// Tests and notes a chain. It stays `open` for as long as each gate is.
fn gates(cx: &mut Cx<'_>, top: NodeId, open: Local, watches_below: &Value) {
    let branch = branch_at(cx, top);
    let watchers = &branch.watchers;
    let take = watching_take(cx.tree, top);
    let takes = branch.of_subtree("ENDS_IN_TAKE") | take.is_some();
    let is_read = watches_below.clone() | !watchers.is_empty();
    for (id, gate) in chain(cx.tree, top) {
        let is_watched = watchers.last().is_some_and(|last| id <= last.gate);
        let is_tested = match take {
            Some(_) => open.value() & !look!("is_for", NOTE),
            None => open.value() & (watches_below.clone() | look!("has_opened") | is_watched),
        };
        let is_open = gate::peek(cx, id, gate, true);
        root::note_reads(cx, &is_open, &is_read, &(top == NodeId::ROOT).into());
        let sleeps = is_tested.clone() & look!("is_for", COMPARE);
        gate::limit_sleep_if(cx, sleeps, id, gate, &is_open);
        cx.set(open, is_tested & is_open);

        let noted = match branch.watcher(id).map(|it| (it.was_open, it.bit_in_parent)) {
            Some((Some(flag), _)) => apply!(Op::Note(flag), Local::Look, id, open),
            Some((_, Some(bit))) => look!("note_in_parent", Local::Notes.reborrow(), bit, id, open),
            Some(_) => look!("note_nothing", id, open),
            None => continue,
        };
        let has_note = !takes.clone() | (take == Some(id));
        cx.when(has_note, |cx| cx.set(open, noted));
    }
}

/// Last first.
fn stop_watchers(cx: &mut Cx<'_>, branches: &[Branch]) {
    for branch in branches.iter().rev() {
        cx.when(branch.of_subtree("HAS_WATCH_HOOKS"), |cx| {
            let stop = subtree::look(cx, branch, &STOPS, None);
            cx.run(apply!("drop", stop));
        });
        let last = branches_in(cx, branch.top).last().map_or(0, |it| it.number);
        let stops = |own| look!("stops", branch.number, last, own);
        gate::stop_watching(cx, &branch.watchers, stops);
    }
}

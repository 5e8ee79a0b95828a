//! The machines that lowering makes, and what each pass changes in them.
//!
//! `UPDATE_EXPECT=1 cargo test -p bt-macros` rewrites the files beside this one.

mod stages;

use expect_test::expect_file;
use similar::TextDiff;

use super::valid;
use crate::lower::lower;
use crate::machine::print::Printer;
use crate::passes::PASSES;
use crate::passes::split::{Limits, split};

/// Small enough to cut up a tree of a few nodes.
const TINY: Limits = Limits {
    joins: 4,
    whole: 12,
    part: 16,
};

fn assert_snapshot(name: &str, body: &str, text: &str) {
    let root = env!("CARGO_MANIFEST_DIR");
    expect_file![format!("{root}/src/tests/snapshots/{name}.txt")]
        .assert_eq(&format!("{body}\n\n{text}"));
}

fn assert_lowering(name: &str, body: &str) {
    let tree = valid(body);
    let text = Printer(&tree, &lower(&tree)).machine();
    assert_snapshot(&format!("lower/{name}"), body, &text);
}

/// Runs the passes up to this one, whatever `bt_skip` says, and compares what it changes.
fn assert_pass(name: &str, body: &str) {
    let tree = valid(body);
    let mut machine = lower(&tree);
    let index = PASSES.iter().position(|&(it, ..)| it == name).unwrap();
    let (_, pass, _) = PASSES[index];
    for (_, run, _) in &PASSES[..index] {
        run(&mut machine);
    }
    let before = Printer(&tree, &machine).machine();
    match name {
        "split" => split(&mut machine, &TINY),
        _ => pass(&mut machine),
    }
    let after = Printer(&tree, &machine).machine();
    assert!(before != after, "`{name}` changes nothing in {body}");

    // Unchanged lines stay, since the changed ones jump to them.
    let diff = TextDiff::from_lines(&before, &after);
    let lines = diff.iter_all_changes();
    let lines = lines.map(|line| format!("{} {line}", line.tag()).trim_end().to_owned() + "\n");
    assert_snapshot(&format!("passes/{name}"), body, &lines.collect::<String>());
}

/// A module with a test for each tree.
macro_rules! snapshots {
    ($module:ident, $assert:ident, $($name:ident: $body:literal,)*) => {
        mod $module {
            $(#[test]
            fn $name() {
                super::$assert(stringify!($name), $body);
            })*
        }
    };
}

snapshots! {
    lowering, assert_lowering,
    sequence_and_timer: "Sequence { Condition(npc.ready), Wait(1s), Action(npc.fire()) }",
    repeat: "Repeat(3) { Action(npc.fire()) }",
    repeat_every: "Repeat(every = 1s) { Action(npc.fire()) }",
    watching_selector: "Selector { Guard(npc.hurt, abort = both) { Action(npc.flee()) }, Idle }",
    parallel: "Parallel(succeed = all, fail = any) { Wait(1s), WaitUntil(npc.ready) }",
    task_with_time_limit: "TimeLimit(2s) { Task(Walk::new()) }",
    subtree: "Subtree(GoTo { place: npc.home })",
    scope: "Scope { Cooldown(1s) { Action(npc.fire()) } }",
    take: "Take(hit: Hit = npc.hits.pop(), restart) { Wait(1s) }",
    pause: "Pause(npc.is_stunned) { Task(Walk::new()) }",
    abort_limit: "AbortLimit(1s) { Uninterruptible { Wait(2s) } }",
}

/// The same for the passes: all of them, in the order that they run.
macro_rules! pass_snapshots {
    ($($name:ident: $body:literal,)*) => {
        snapshots!(passes, assert_pass, $($name: $body,)*);

        #[test]
        fn every_pass_has_a_snapshot() {
            let passes: Vec<_> = PASSES.iter().map(|&(name, ..)| name).collect();
            assert_eq!(passes, [$(stringify!($name)),*]);
        }
    };
}

pass_snapshots! {
    constants: "Let(aim: u8 = npc.aim) { Action(npc.fire(*aim)) }",
    reason_in_tag: "Task(Walk::new())",
    rest: "Guard(npc.ready, abort = self) { Sequence { Wait(1s), Action(npc.fire()) } }",
    usual_path: "Selector { Guard(npc.hurt, abort = both) { Action(npc.flee()) }, Idle }",
    first_tick: "Task(Walk::new())",
    share_stops: "Guard(npc.ready, abort = self) { Task(Walk::new()) }",
    split: "Sequence { Wait(1s), Action(npc.fire()), Wait(2s) }",
}

//! One tree at each stage, for a reader who is new to the compiler.

use super::{assert_snapshot, valid};
use crate::allocate::{Layout, Place, allocate};
use crate::emit::emit;
use crate::lower::lower;
use crate::machine::print::Printer;
use crate::machine::{End, Function, Label, Purpose};
use crate::passes::PASSES;
use crate::tree::Tree;

const BODY: &str = "Guard(npc.awake, abort = self) { Sequence { Wait(1s), Wait(2s) } }";

const LOWER: &str = "\
# Lowering

The nodes' code is in source order. A tick dispatches on the state, and stops on the way only at nodes
with work to do, such as this guard. `Wait@2` is node 2, and `test@0` is the guard's expression. A block
is one line, and goes on to the next unless it jumps. Only the tick is shown, without the tracer's events.";

const PASS: &str = "\
# The passes

They add or change these blocks. Each state now asks the guard itself, as an arm of a hand-written
`match` would, and the original dispatch is cold.";

const ALLOCATE: &str = "\
# Allocation

The two timers share a field, since they never run together.";

const EMIT: &str = "\
# Emission

A jump is a `break` out of a labeled block. These are the types of run memory, and the tick's first
dispatch, whose empty arm goes on below it.";

#[test]
fn one_tree_at_each_stage() {
    let stages = stages(&valid(BODY)).map(|(heading, text)| format!("{heading}\n\n{text}"));
    assert_snapshot("stages", BODY, &stages.join("\n"));
}

fn stages(tree: &Tree) -> [(&'static str, String); 4] {
    let [mut lowered, mut optimized] = [lower(tree), lower(tree)];
    // This is the same under any `--cfg`, and only `bt_tiny_functions` would split this tree.
    for (_, run, _) in PASSES.iter().filter(|(name, ..)| *name != "split") {
        run(&mut optimized);
    }
    let layout = allocate(&optimized);
    let rust = syn::parse2(emit(tree, &optimized, &layout)).unwrap();
    let tick = lowered.function_for(Purpose::Tick).unwrap();
    abridge(&mut lowered[tick]);
    abridge(&mut optimized[tick]);
    let [lowered, optimized] = [&lowered, &optimized].map(|machine| Printer(tree, machine));
    let (before, after) = (lowered.function(tick), optimized.function(tick));
    [
        (LOWER, lowered.memory() + "\n" + &before),
        (PASS, changed_lines(&before, &after)),
        (ALLOCATE, places(&optimized, &layout)),
        (EMIT, excerpt(&prettyplease::unparse(&rust))),
    ]
}

/// Leaves out the tracer's events, and the blocks that then only jump.
fn abridge(function: &mut Function) {
    for block in &mut function.blocks {
        block.statements.retain(|it| !it.is_trace());
    }
    for label in (0..function.blocks.len()).map(Label) {
        let end = function[label].end.clone().retargeted(|mut target| {
            while let ([], End::Jump(next)) =
                (&function[target].statements[..], &function[target].end)
            {
                target = *next;
            }
            target
        });
        function[label].end = end;
    }
}

fn places(printer: &Printer<'_>, layout: &Layout) -> String {
    let lines = printer.1.slot_ids().map(|slot| {
        let place = match layout[slot] {
            Place::Field(field) => match (layout[field].variant, layout[field].holds) {
                (Some(of), _) => format!("field {} of {:?}", field.0, layout[of].node),
                (None, Some(_)) => format!("field {}, an enum", field.0),
                (None, None) => format!("field {}", field.0),
            },
            other => format!("{other:?}"),
        };
        printer.named(&format!("{slot:?}: {place}\n"))
    });
    lines.collect()
}

/// The lines that lowering did not give.
fn changed_lines(before: &str, after: &str) -> String {
    let lines = after.split_inclusive('\n');
    lines.filter(|line| !before.contains(line)).collect()
}

/// The types of run memory, and the tick's first dispatch.
fn excerpt(rust: &str) -> String {
    let (_, tick) = rust.split_once("fn tick_branch").unwrap();
    let types = braced(rust, "pub struct __Run") + &braced(rust, "pub enum __State");
    types + "\n" + &braced(tick, "match run.")
}

/// From the first line that starts so to its closing brace, without their indentation.
fn braced(rust: &str, start: &str) -> String {
    let mut lines = rust.split_inclusive('\n');
    let first = lines
        .find(|it| it.trim_start().starts_with(start))
        .expect(start);
    let indent = first.len() - first.trim_start().len();
    let inside = lines
        .map(|it| &it[indent..])
        .take_while(|it| !it.starts_with('}'));
    first[indent..].to_owned() + &inside.collect::<String>() + "}\n"
}

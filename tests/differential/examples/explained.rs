//! Prints, as a line of JSON for each scenario, what the debugger recorded of a random tree and what
//! the reference says of it. `tests/browser/explained.test.js` compares the two.

use bt_core::debugger::Debugger;
use bt_core::prelude::*;
use bt_differential::compiled::Traced;
use bt_differential::judge::Judge;
use bt_differential::scenario::{Request, Scenario, Step};
use bt_differential::tree;
use bt_differential::world::World;
use serde_json::{Value, json};

#[allow(
    warnings,
    clippy::all,
    clippy::pedantic,
    reason = "random code is silly code"
)]
mod trees {
    use bt_core::prelude::*;
    use bt_differential::compiled::{Traced, Tracer};
    use bt_differential::impl_traced;
    use bt_differential::jobs::Polled;
    use bt_differential::ports::Ports;
    use bt_differential::probe::Probe;
    use bt_differential::scenario::{Answer, Request};
    use bt_differential::tree::float;
    use bt_differential::world::{World, nonzero, status};

    include!(concat!(env!("OUT_DIR"), "/explained_trees.rs"));
}

const RUNS: u64 = 4;

/// Takes a step through an agent.
type Recorded = Box<dyn FnMut(&Step, &mut World)>;

/// Makes twins: the trace of the first tells the judge which random choices the second makes.
type Start = fn(&Debugger) -> (Box<dyn Traced>, Recorded);

fn start<T>(debugger: &Debugger) -> (Box<dyn Traced>, Recorded)
where
    T: BehaviorTree<World> + Traced + Default + 'static,
{
    let (mut agent, mut tree) = (debugger.agent("tree"), T::default());
    let recorded = move |step: &Step, world: &mut World| {
        step.prepare(world);
        match step.request {
            Request::Tick => _ = agent.tick(&mut tree, world, step.dt),
            Request::Abort => _ = agent.abort(&mut tree, world, step.dt),
            Request::Elapse => agent.elapse(&mut tree, step.dt),
            Request::IdleFor => unreachable!("it makes no frame"),
        }
    };
    (Box::new(T::default()), Box::new(recorded))
}

fn main() {
    for &(seed, start) in trees::CASES {
        for run in 0..RUNS {
            println!("{}", play(seed, run, start));
        }
    }
}

/// With a history of one frame, saving after each step gives a recording that begins at each.
fn play(seed: u64, run: u64, start: Start) -> Value {
    let root = tree::generate(seed);
    let Scenario { mut world, steps } =
        Scenario::new(&root, seed.rotate_left(32) ^ run).with_sleep();
    let debugger = Debugger::new().with_history(1);
    let (mut traced, mut recorded) = start(&debugger);
    let (mut judge, mut twin_world) = (Judge::new(&root, world.clone()), world.clone());
    let (mut page, mut frames, mut expected) = (Value::Null, Vec::new(), Vec::new());
    for step in steps.iter().filter(|step| step.request != Request::IdleFor) {
        let observation = traced.observe_traced(step, &mut world);
        assert!(
            judge.follow(step, &observation) == observation,
            "the tree of BT_SEED={seed} disagrees with the reference"
        );
        expected.push(judge.reference().entries());
        recorded(step, &mut twin_world);
        page = saved_page(&debugger);
        frames.push(page["frames"][0].take());
    }
    page["frames"] = frames.into();
    json!({ "name": format!("BT_SEED={seed}, scenario {run}"), "page": page, "expected": expected })
}

fn saved_page(debugger: &Debugger) -> Value {
    let html = debugger.to_html();
    let data = html
        .split_once(r#"type="application/json">"#)
        .and_then(|(_, rest)| rest.split_once("</script"))
        .expect("a recording has data");
    serde_json::from_str::<Value>(data.0).expect("it is JSON")["pages"][0].take()
}

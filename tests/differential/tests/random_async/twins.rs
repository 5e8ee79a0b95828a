//! An `Await` behaves as a task that takes as long would. The library's documentation says how the
//! two are made to match exactly.

use std::cell::Cell;

use bt_core::prelude::*;
use bt_differential::disturbance::{Disturbance, Entry, Trial};
use bt_differential::errand::Agenda;
use bt_differential::inside::Note;
use bt_differential::report::first_difference;
use bt_differential::scenario::{Answer, Request};
use bt_differential::tree::{self, Kind, Node};
use bt_differential::world::{Call, Event};

use crate::harness::{check_all, require_some};
use crate::trees::TWINS;

/// A call that `run` made, and what came of it.
struct Turn {
    request: Request,
    dt: Duration,
    events: Vec<Event>,
    answer: Answer,
}

#[test]
fn a_tree_of_awaits_does_what_its_twin_of_tasks_does() {
    let cancels = Cell::new(0);
    check_all(tree::has_twin, |subject, scenario| {
        let (_, start) = TWINS.iter().find(|it| it.0 == subject.seed).unwrap();
        let trial = Trial::new(subject.start, scenario);
        let mut disturbances = trial.disturbances();
        // A task has no future to lose.
        disturbances.retain(|it| !matches!(it, Disturbance::Outside(_)));
        for disturbance in disturbances {
            let (mut twin, mut world) = (start(), trial.world(disturbance));
            let turns = read(trial.play(disturbance), &subject.root, &mut world.agenda);
            cancels.set(cancels.get() + u32::from(!world.agenda.cancels.is_empty()));
            for (number, turn) in turns.iter().enumerate() {
                world.agenda.tick = number;
                world.agenda.now += turn.dt;
                let answer = twin.call(turn.request, &mut world, turn.dt);
                let events = std::mem::take(&mut world.events);
                let difference = first_difference("event", &events, &turn.events)
                    .or_else(|| first_difference("answer", &[answer], &[turn.answer]));
                if let Some(difference) = difference {
                    let now = world.agenda.now;
                    return Err(format!(
                        "{disturbance:?}, call {number} at {now:?}, {difference}"
                    ));
                }
            }
        }
        Ok(())
    });
    require_some("runs with a cancel", cancels.get());
}

/// Gives what the twin must do, and writes down what its tasks stand for.
fn read(log: Vec<Entry>, root: &Node, agenda: &mut Agenda) -> Vec<Turn> {
    let nodes = root.walk();
    let of_leaf = |node: usize, call| {
        let Node { id, kind, .. } = nodes[node];
        matches!(kind, Kind::Await(_)).then(|| Event::of_io(*id, call, None))
    };
    let turn = |request, dt, answer| Turn {
        request,
        dt,
        events: Vec::new(),
        answer,
    };
    let mut turns = Vec::<Turn>::new();
    for entry in log {
        let last = turns.len().wrapping_sub(1);
        match entry {
            Entry::Note(Note::Tick(dt)) => {
                turns.push(turn(Request::Tick, dt, Answer::Ticked(Status::Running)));
            }
            Entry::Note(Note::Elapse(dt)) => turns.push(turn(Request::Elapse, dt, Answer::Elapsed)),
            Entry::Note(Note::Enter(node)) => turns[last].events.extend(of_leaf(node, Call::Enter)),
            Entry::Note(Note::Exit(node, outcome)) => {
                turns[last]
                    .events
                    .extend(of_leaf(node, Call::Exit(outcome)));
            }
            Entry::Answer(answer) => turns[last].answer = answer,
            Entry::Event(event) => match event.call {
                Call::Create(plan, _) => _ = agenda.futures.insert((last, event.node), plan),
                Call::Cancel(plan, _) => _ = agenda.cancels.insert((last, event.node), plan),
                Call::Lease(_) | Call::Release => {}
                _ if matches!(nodes[event.node as usize].kind, Kind::Await(_)) => {}
                _ => turns[last].events.push(event),
            },
            _ => {}
        }
    }
    turns
}

//! `useless`, which looks at how one node is set up.

use crate::check::place::Place;
use crate::check::reader::Reader;
use crate::diagnostics::Lint;
use crate::tokens::excerpt;
use crate::tree::{Count, Gate, Kind, Length, Loop, Probability, Test, Time};

fn is_zero(time: &Time) -> bool {
    matches!(time, Time::Fixed(Length::Literal(0)))
}

impl Reader<'_> {
    pub fn lint(&mut self, kind: &Kind) {
        self.useless_argument(kind);
        self.useless_options(kind);
    }

    fn useless_argument(&mut self, kind: &Kind) {
        let why = match kind {
            // With a tag or a `lock`, it is still closed by the others that share its lock.
            Kind::Gate(Gate {
                test: Test::Cooldown(cooldown),
                ..
            }) if is_zero(&cooldown.time) && cooldown.tag.is_none() && cooldown.lock.is_none() => {
                "it never closes"
            }
            Kind::Delay(time) if is_zero(time) => "it enters its child at once",
            Kind::Chance(Probability::Literal(probability)) if *probability >= 1.0 => {
                "it always enters its child"
            }
            Kind::Loop(Loop {
                count: Some(Count::Literal(1)),
                ..
            }) => "the count includes the first run",
            _ => return,
        };
        let argument = self.arguments.positional.unwrap_or_default();
        let message = format!(
            "`{}({})` has no effect: {why}",
            self.kind,
            excerpt(argument)
        );
        self.diagnostics
            .lint(Lint::Useless, argument, message)
            .help("change this value, or put the child in this node's place");
    }

    fn useless_options(&mut self, kind: &Kind) {
        if kind.traits().is_composite && self.node.children().len() == 1 {
            for flag in ["resume", "once", "wait_all", "reactive"] {
                self.useless_option(flag, "this node has only one child");
            }
        }
        match kind {
            Kind::Gate(gate)
                if gate.watch.lower
                    && !gate.watch.own
                    && self.place == (Place::Head { is_last: true }) =>
            {
                self.useless_option(
                    "abort",
                    "the last child of a `Selector` has no lower branch to abort",
                );
            }
            Kind::Loop(rounds) if rounds.every.as_ref().is_some_and(is_zero) => {
                self.useless_option(
                    "every",
                    "without it, the next round is on the next tick too",
                );
            }
            Kind::Service(service) => match &service.every {
                None => {
                    self.useless_option("on_enter", "without `every`, a service runs on each tick");
                }
                Some(every) if is_zero(every) => {
                    self.useless_option("every", "without it, a service runs on each tick too");
                }
                Some(_) => {}
            },
            _ => {}
        }
    }

    /// Warns if the option was given.
    fn useless_option(&mut self, option: &str, why: &str) {
        let (at, written) = match self.arguments.option(option) {
            None => return,
            Some((name, [])) => (name.span(), option.to_owned()),
            Some((_, value)) => (value[0].span(), format!("{option} = {}", excerpt(value))),
        };
        self.diagnostics
            .lint(
                Lint::Useless,
                at,
                format!("`{written}` has no effect: {why}"),
            )
            .help("remove it");
    }
}

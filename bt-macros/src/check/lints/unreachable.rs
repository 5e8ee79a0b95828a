//! Finds children that can never be entered, from the statuses that each node can return.

use crate::check::literal::Number;
use crate::diagnostics::{Diagnostics, Lint};
use crate::tokens;
use crate::tree::{
    Count, Gate, Kind, Loop, NodeId, Order, Parallel, Picking, Probability, Statuses, Test, Tree,
    Verdict,
};

pub fn check(tree: &Tree, diagnostics: &mut Diagnostics) {
    Search { tree, diagnostics }.visit(NodeId::ROOT);
}

struct Search<'a> {
    tree: &'a Tree,
    diagnostics: &'a mut Diagnostics,
}

impl Search<'_> {
    /// Visits only what can be entered, so a dead branch gets one warning.
    fn visit(&mut self, id: NodeId) -> Statuses {
        use Verdict::{Failure, Success};
        let node = &self.tree[id];
        let children = node.children.as_slice();
        if let Some(verdict) = refusal(&node.kind) {
            let source = &node.source;
            self.report(
                children[0],
                &format!("it is below `{}({})`", source.kind, source.arguments),
            );
            return Statuses::only(verdict);
        }
        match &node.kind {
            Kind::Condition(_) => Statuses {
                running: false,
                ..Statuses::ANYTHING
            },
            Kind::Wait(_) | Kind::WaitTicks(_) | Kind::WaitUntil(_) => {
                Statuses::RUNNING.with(Success, true)
            }
            Kind::Constant(verdict) => Statuses::only(*verdict),
            Kind::Idle => Statuses::RUNNING,
            Kind::Sequence(_) => self.in_order(children, Success),
            Kind::Selector => self.in_order(children, Failure),
            Kind::Reactive(goes_on) => self.in_order(children, *goes_on),
            Kind::Picking(picking) => self.picking(children, picking),
            Kind::Parallel(parallel) => self.parallel(children, parallel),
            Kind::Repeater => {
                self.in_order(children, Success);
                Statuses::RUNNING.with(Success, true)
            }
            Kind::Finally(..) | Kind::CleanUp(_) => {
                let body = self.visit(children[0]);
                let running = body.running | self.any(&children[1..]).running;
                Statuses { running, ..body }
            }
            Kind::Gate(_) | Kind::TimeLimit(_) | Kind::Chance(_) => {
                self.any(children).with(Failure, true)
            }
            Kind::Delay(_) => self.any(children).or(Statuses::RUNNING),
            Kind::ForEach(..) => self.any(children).or(Statuses::RUNNING).with(Success, true),
            Kind::Invert => self.any(children).inverted(),
            Kind::Always(verdict) => self.any(children).always(*verdict),
            Kind::Loop(Loop { goes_on, count, .. }) => self
                .any(children)
                .or(Statuses::RUNNING)
                .with(*goes_on, count.is_some()),
            kind if kind.traits().passes_on => self.any(children),
            kind if kind.traits().holds => self.any(children).or(Statuses::RUNNING),
            _ => self.any(children).or(Statuses::ANYTHING),
        }
    }

    fn any(&mut self, children: &[NodeId]) -> Statuses {
        children.iter().fold(Statuses::NOTHING, |so_far, &child| {
            so_far.or(self.visit(child))
        })
    }

    fn in_order(&mut self, children: &[NodeId], goes_on: Verdict) -> Statuses {
        let mut possible = Statuses::NOTHING;
        for (index, &id) in children.iter().enumerate() {
            let child = self.visit(id);
            possible = possible.or(child);
            if child.has(goes_on) {
                continue;
            }
            if let Some(&next) = children.get(index + 1) {
                let never = match goes_on {
                    _ if !child.finishes() => "finishes",
                    Verdict::Success => "succeeds",
                    Verdict::Failure => "fails",
                };
                self.report(
                    next,
                    &format!(
                        "the `{}` before it never {never}",
                        self.tree[id].source.kind
                    ),
                );
            }
            return possible.with(goes_on, false);
        }
        possible
    }

    fn picking(&mut self, children: &[NodeId], picking: &Picking) -> Statuses {
        let mut possible = Statuses::NOTHING;
        let mut can_run_out = true;
        for (index, &id) in children.iter().enumerate() {
            let weight = match &picking.order {
                Order::Weights { weights, .. } => {
                    Number::of(&tokens::list(weights[index].tokens.clone()))
                }
                _ => None,
            };
            if weight.is_some_and(|weight| weight.value() <= 0.0) {
                self.report(id, "its weight is not above zero");
                continue;
            }
            let child = self.visit(id);
            possible = possible.or(child);
            can_run_out &= child.has(picking.goes_on);
        }
        // A weight that turns out to be zero takes its child out of the running.
        possible.with(
            picking.goes_on,
            can_run_out || matches!(picking.order, Order::Weights { .. }),
        )
    }

    fn parallel(&mut self, children: &[NodeId], parallel: &Parallel) -> Statuses {
        let fatal = parallel.fail.min(children.len() - parallel.succeed + 1);
        let (mut may_succeed, mut may_fail, mut must_succeed, mut must_fail) = (0, 0, 0, 0);
        for &id in children {
            if !parallel.wait_all && (must_succeed >= parallel.succeed || must_fail >= fatal) {
                self.report(id, "the children before it decide the `Parallel` at once");
                break;
            }
            let child = self.visit(id);
            may_succeed += usize::from(child.success);
            may_fail += usize::from(child.failure);
            must_succeed += usize::from(child == Statuses::only(Verdict::Success));
            must_fail += usize::from(child == Statuses::only(Verdict::Failure));
        }
        Statuses {
            success: may_succeed >= parallel.succeed,
            failure: may_fail >= fatal,
            running: true,
        }
    }

    fn report(&mut self, id: NodeId, why: &str) {
        let source = &self.tree[id].source;
        self.diagnostics.lint(
            Lint::Unreachable,
            source.span,
            format!("this `{}` can never be entered: {why}", source.kind),
        );
    }
}

/// The result of a wrapper whose literal argument keeps it from ever entering its child.
fn refusal(kind: &Kind) -> Option<Verdict> {
    match kind {
        Kind::Loop(Loop {
            goes_on,
            count: Some(Count::Literal(0)),
            ..
        }) => Some(*goes_on),
        Kind::Gate(Gate {
            test: Test::RunLimit(Count::Literal(0), _),
            ..
        }) => Some(Verdict::Failure),
        Kind::Chance(Probability::Literal(probability)) if *probability <= 0.0 => {
            Some(Verdict::Failure)
        }
        _ => None,
    }
}

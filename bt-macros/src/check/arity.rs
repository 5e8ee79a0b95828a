//! How many children a node has.

use super::spec::{Arity, Spec};
use crate::diagnostics::Diagnostics;
use crate::parse::syntax;

/// Reports a wrong number of children. Gives whether the node can keep its kind, if need be with a
/// stand-in below it, so that editors can complete its arguments before it has any children.
pub fn check(
    node: &syntax::Node,
    spec: &Spec,
    arity: Arity,
    diagnostics: &mut Diagnostics,
) -> bool {
    let name = spec.name;
    let children = node.children();
    // What is not a node has been reported, and may have been meant as any number of them.
    let is_certain = children.iter().all(Option::is_some);
    let head = if node.arguments.is_some() {
        format!("{name}(..)")
    } else {
        name.to_owned()
    };
    let (at, message, help) = match (arity, children, &node.children) {
        (Arity::None, _, None)
        | (Arity::One, [_], _)
        | (Arity::TestAndBody | Arity::BodyAndCleanUp, [_, _], _)
        | (Arity::OneOrMore, [_, ..], _) => return true,
        (Arity::None, _, Some(written)) => {
            let wrapper = match name {
                _ if children.is_empty() => None,
                "Condition" => Some("Guard(..)"),
                "Wait" => Some("Delay(..)"),
                "Succeed" => Some("AlwaysSucceed"),
                "Fail" => Some("AlwaysFail"),
                _ => None,
            };
            let help = match wrapper {
                Some(wrapper) => format!("did you mean `{wrapper} {{ .. }}`?"),
                None if children.is_empty() => "remove the braces".to_owned(),
                None => format!("to run nodes after it, write `Sequence {{ {head}, .. }}`"),
            };
            (
                written.braces,
                format!("`{name}` is a leaf, so it cannot have children"),
                help,
            )
        }
        (Arity::One, [], _) => {
            let leaf = match name {
                "Guard" => ", or `Condition(..)` for a test on its own",
                "Delay" => ", or `Wait(..)` to only wait",
                "AlwaysSucceed" => ", or `Succeed` for a leaf",
                "AlwaysFail" => ", or `Fail` for a leaf",
                _ => "",
            };
            (
                node.kind.span(),
                format!("`{name}` needs a child"),
                format!("write `{head} {{ .. }}`{leaf}"),
            )
        }
        (Arity::One, [_, second, ..], _) => (
            second
                .as_ref()
                .map_or(node.kind.span(), |second| second.kind.span()),
            format!(
                "`{name}` takes exactly one child, but has {}",
                children.len()
            ),
            if spec.bare_arity == Arity::BodyAndCleanUp && children.len() == 2 {
                format!(
                    "to clean up with the second, remove the expression, or else write `{head} {{ Sequence {{ .. }} }}`"
                )
            } else {
                format!("to run them in order, write `{head} {{ Sequence {{ .. }} }}`")
            },
        ),
        (Arity::TestAndBody | Arity::BodyAndCleanUp, ..) => (
            node.kind.span(),
            format!(
                "`{name}` takes exactly two children, but has {}",
                children.len()
            ),
            two_children(name, children.len()),
        ),
        (Arity::OneOrMore, [], _) => (
            node.kind.span(),
            format!("`{name}` needs at least one child"),
            format!("add nodes between the braces of `{head} {{ .. }}`"),
        ),
    };
    if is_certain {
        diagnostics.error(at, message).help(help);
    }
    matches!(arity, Arity::One | Arity::OneOrMore)
}

/// How to write a kind that takes two.
fn two_children(name: &str, given: usize) -> String {
    match (name, given) {
        ("Finally", _) => {
            "write `Finally { body, clean_up }`, or `Finally(expression) { body }`".to_owned()
        }
        ("Repeater", 1) => {
            "write `Repeater { test, body }`, or `Repeat { .. }` to loop without a test".to_owned()
        }
        _ => format!("write `{name} {{ test, body }}`"),
    }
}

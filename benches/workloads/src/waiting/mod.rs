//! A sentry that mostly waits, with a service, a watched cooldown and a subtree.

mod boxed;
mod hand;
mod tree;

pub use tree::Waiting;
use world::Case;

pub(crate) fn cases() -> Vec<Case> {
    vec![
        Case::of::<Waiting>("waiting", "tree"),
        Case::of::<hand::Machine>("waiting", "hand"),
        Case::of::<boxed::Boxed>("waiting", "boxed"),
    ]
}

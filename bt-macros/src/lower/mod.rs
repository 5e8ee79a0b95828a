//! Turns a typed tree into a [`Machine`]. This is the only stage that knows what a kind does.
//!
//! Each kind writes its part of two functions at once: the tick, and its thread's
//! [stop function](Thread::stop). A node's code is entered at its top, and leaves by jumping to one of its
//! [`Exits`], so no status is ever stored or tested twice. It may repeat tests and make jumps that a
//! [pass](crate::passes) will remove. The kind then gives its [`Sleep`], from which `idle_for` is written.

mod abort;
mod builder;
mod clock;
mod constants;
mod context;
mod dry_run;
mod expressions;
mod foresee;
mod heads;
mod identity;
pub mod kinds;
mod lanes;
mod notify;
mod quantity;
mod refusal;
mod run;
mod shape;
mod sleep;
mod states;
mod thread;
mod turns;
mod walk;

/// The words that all of lowering uses.
mod prelude {
    pub use std::collections::{HashMap, HashSet};
    pub use std::{iter, mem, ops::Range, rc::Rc, slice};

    pub use super::heads::{Passed, root};
    pub(super) use super::{
        abort::*, builder::*, clock, dry_run::*, expressions::*, foresee::*, heads, kinds::*,
        lanes, notify, quantity, refusal, run::*, sleep::*, thread::*, turns, walk::*,
    };
    pub use super::{context::*, sleep::Sleep};
    pub use crate::machine::Value::{Borrow, Name, Read};
    pub use crate::{machine::*, tokens::name_of, tree::*};
}

use prelude::*;
pub use prelude::{Cx, Exits, Sleep};

pub fn lower(tree: &Tree) -> Machine<'_> {
    let mut context = Cx::new(tree);
    let cx = &mut context;
    states::number(cx);
    for param in &tree.params {
        let slot = cx.add_slot(NodeId::ROOT, Lifetime::Param, Role::Variable(param));
        cx.params.push(slot);
    }
    thread::declare(cx);
    refusal::analyze(cx);
    heads::declare(cx);
    kinds::declare(cx);

    thread::lower_root(cx);
    sleep::lower_idle_for(cx);
    notify::lower_function(cx, ThreadId::ROOT);
    foresee::lower_foresee(cx);
    heads::root::lower_function(cx);
    constants::add(cx);
    cx.lane = (tree.header.io.as_ref()).map(|_| lanes::lane(cx, NodeId::ROOT));
    cx.has_pending = has_pending(cx, NodeId::ROOT);
    if tree.header.serde.is_some() {
        cx.saved = identity::saved(cx);
    }
    let Machine { start, slots, .. } = &mut cx.machine;
    start.values.sort_by_key(|(slot, _)| slots[slot.0].node);
    context.machine
}

//! Prints a machine and its layout as Rust. It knows no kinds, and optimizes nothing.
//!
//! The generated functions find these in scope:
//!
//! | Name | What it is |
//! |---|---|
//! | `run`, `kept`, `params` | the run memory, the kept memory and the tree's parameters |
//! | `ctx`, `dt`, `probe` | the context, the whole tick's time, and who hears what happens |
//!
//! Each expression of the user's is expanded exactly once, in a function of its own, so it is checked
//! once and sees none of these names.

mod access;
mod blame;
mod blocks;
mod context;
mod describe;
mod expression;
mod flags;
mod function;
mod hook;
mod item;
mod kept;
mod labels;
mod lane_memory;
mod lanes;
pub mod locals;
mod memory;
mod notes;
mod open;
mod operand;
mod outline;
mod params;
mod passing;
mod program;
mod root;
mod rustdoc;
mod save;
mod scope;
mod states;
mod types;
mod value;
mod watches;
mod words;

/// The words that all of emission uses.
mod prelude {
    pub use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
    pub use std::{ops::Range, rc::Rc};

    pub use proc_macro2::{Ident, Literal, Span, TokenStream as Code};
    pub use quote::{ToTokens, format_ident, quote, quote_spanned};
    pub use syn::Type;

    pub(super) use super::{
        access::*, blame, blocks, expression, flags, function, hook, kept, labels, lane_memory,
        memory, notes, open, operand::*, params, program::*, scope, states, types, value, watches,
        words::*,
    };
    pub use crate::{allocate::*, machine::*, tokens::name_of, tree::*};
}

use prelude::*;

/// The struct and everything that is implemented for it.
pub fn emit(tree: &Tree, machine: &Machine<'_>, layout: &Layout) -> Code {
    item::items(&Program::new(tree, machine, layout))
}

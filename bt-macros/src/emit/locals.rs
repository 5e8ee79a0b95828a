//! Keeps the user's items from capturing the names of generated variables.
//!
//! Hygiene does not part a `let state` from a `const state`, which turns it into a pattern. A function
//! of that name hides the constant, and can itself be shadowed.

use super::prelude::*;

/// All but those that start with `__` or end in a number. The fuzzer checks that none is missing.
pub const NAMES: &str = "aborting_from aborts again alarm at below cause child children clock closed ctx decider \
    deserializer done dt f flags for_kept for_run goes_on index input is_last item kept leaf list label locals \
    look looked new next node notes notice now open outcome output params period plan position probe reason report \
    refusing resumed root run running scope serializer shift site sleep start state status stepped target top tracer unheard unused view waits why work";

/// A name that the user's types mention must keep its meaning.
pub(super) fn hide_items(program: &Program<'_>) -> Code {
    let is_free = |it: &&str| !program.type_words.contains(*it);
    let names = NAMES.split(' ').filter(is_free).map(ident);
    quote!(use __bt::{#(nothing as #names),*};)
}

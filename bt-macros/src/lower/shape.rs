//! The text that a tree's fingerprint is the hash of: all that decides what its saved state means.
//!
//! A change to this text makes users' saves unreadable. A new option may add a word to it only in
//! the trees that use the option.

use proc_macro2::{Delimiter, TokenTree};
use quote::ToTokens;
use syn::Type;

use super::prelude::*;
use crate::parse::rust;
use crate::tokens::{self, Peek};

/// A line for each parameter, then one for each node: its kind, its number of children, its options.
pub fn describe(cx: &Cx<'_>) -> String {
    let param = |it: &Variable| format!("param {} {}\n", name_of(&it.name), type_name(&it.ty));
    let nodes = cx.tree.ids().map(|id| {
        let mut words = vec![cx.tree[id].source.kind.to_owned()];
        words.push(cx.children(id).len().to_string());
        words.extend(stored_type(cx, id).map(type_name));
        words.extend(flags(cx.kind(id)).map(str::to_owned));
        if let Kind::Parallel(it) = cx.kind(id) {
            words.push(format!("succeed={} fail={}", it.succeed, it.fail));
        }
        // A cooldown names the earlier one whose lock it shares, so that a tag's name does not matter.
        let owner = cx.lock_owner(id).filter(|owner| *owner != id);
        words.extend(owner.map(|owner| format!("lock={}", owner.0)));
        words.join(" ") + "\n"
    });
    cx.tree.params.iter().map(param).chain(nodes).collect()
}

/// A line for each stored type or subtree that is written with other types in it.
pub fn type_arguments(cx: &Cx<'_>) -> String {
    let params = cx.tree.params.iter().map(|it| (name_of(&it.name), &it.ty));
    let nodes = cx.tree.ids().filter_map(|id| {
        let subtree = cx.kind(id).subtree().map(|it| &it.ty);
        Some((id.0.to_string(), subtree.or(stored_type(cx, id))?))
    });
    let lines = params.chain(nodes).filter_map(|(owner, ty)| {
        let inner = inner_types(ty);
        (!inner.is_empty()).then(|| format!("{owner} {inner}\n"))
    });
    lines.collect()
}

pub fn stored_type<'t>(cx: &Cx<'t>, id: NodeId) -> Option<&'t Type> {
    let slot = cx.slot(id, is!(Node | Variable | Future))?;
    cx[slot].role.user_type()
}

/// The last words of the types that are written in this one.
pub fn inner_types(ty: &Type) -> String {
    let mut words = Vec::new();
    type_names(&tokens::list(ty.to_token_stream()), &mut words);
    let own = usize::from(words.first() == Some(&type_name(ty)));
    words[own..].join(" ")
}

/// The same after its own.
pub fn all_types(ty: &Type) -> String {
    format!("{} {}", type_name(ty), inner_types(ty))
}

/// The last word of each path. Constants are left out as other numbers are, and so are lifetimes.
fn type_names(tokens: &[TokenTree], words: &mut Vec<String>) {
    for (at, token) in tokens.iter().enumerate() {
        match token {
            TokenTree::Punct(punct) if punct.as_char() == ';' => return,
            TokenTree::Group(group) if group.delimiter() != Delimiter::Brace => {
                type_names(&tokens::list(group.stream()), words);
            }
            TokenTree::Ident(word) => {
                let is_module = tokens.is(at + 1, "::") && !tokens.is(at + 3, "<");
                let is_lifetime = at > 0 && tokens.is(at - 1, "'");
                if !is_module && !is_lifetime && word != "true" && word != "false" {
                    words.push(name_of(word));
                }
            }
            _ => {}
        }
    }
}

fn flags(kind: &Kind) -> impl Iterator<Item = &'static str> {
    let mut flags = match kind {
        Kind::Sequence(resume) => vec![("resume", *resume)],
        Kind::Picking(it) => match &it.order {
            Order::Weights { once, .. } => vec![("once", *once)],
            Order::Scores(scores) => vec![("reactive", scores.reactive)],
            Order::Uniform => Vec::new(),
        },
        Kind::ForEach(each) => vec![("resume", each.resume)],
        Kind::Parallel(parallel) => vec![("wait_all", parallel.wait_all)],
        Kind::Match(choice) => vec![("reactive", choice.reactive)],
        Kind::Service(it) => vec![("every", it.every.is_some()), ("stagger", it.stagger)],
        Kind::Loop(rounds) => vec![
            ("counted", rounds.count.is_some()),
            ("every", rounds.every.is_some()),
            ("resume", rounds.resume),
        ],
        Kind::Gate(gate) => vec![
            ("self", gate.watch.own),
            ("lower", gate.watch.lower),
            ("restart", gate.test.binding().is_some_and(|it| it.restart)),
            ("lock", kind.lock().is_some()),
            ("start_locked", kind.starts_locked()),
        ],
        _ => Vec::new(),
    };
    flags.extend(kind.user_node().map(|user| ("keep", user.keep)));
    flags.into_iter().filter(|it| it.1).map(|it| it.0)
}

/// The last word of a path, so that moving a type keeps saves valid but swapping two does not.
fn type_name(ty: &Type) -> String {
    match ty {
        Type::Group(group) => type_name(&group.elem),
        Type::Paren(paren) => type_name(&paren.elem),
        Type::Verbatim(tokens) => {
            rust::outline(&tokens::list(tokens.clone())).map_or("_".to_owned(), |it| type_name(&it))
        }
        Type::Path(it) => (it.path.segments.last()).map_or(String::new(), |it| name_of(&it.ident)),
        _ => "_".to_owned(),
    }
}

//! What a save says of each node, by which a patched tree knows it again.
//!
//! A change to what is hashed here makes the nodes in users' saves unknown.

use quote::ToTokens;

use super::prelude::*;
use super::shape::{self, all_types, inner_types};
use crate::tokens::{digest, without_layout};

pub fn saved(cx: &Cx<'_>) -> Saved {
    let param = |it: &Variable| format!("{} {},", name_of(&it.name), all_types(&it.ty));
    Saved {
        shape: shape::describe(cx),
        type_arguments: shape::type_arguments(cx),
        identities: cx.tree.ids().map(|id| identity(cx, id)).collect(),
        parameters: digest_or_zero(&cx.tree.params.iter().map(param).collect::<String>()),
    }
}

fn identity(cx: &Cx<'_>, id: NodeId) -> Identity {
    let kind = cx.kind(id);
    let source = &cx.tree[id].source;
    let arguments = without_layout(&source.arguments);
    let subtree = kind.subtree().map(|it| &it.ty);
    let stored = shape::stored_type(cx, id).map(all_types);
    let types = subtree.map(inner_types).or(stored);
    let untuned = subtree.map(|ty| without_layout(&ty.to_token_stream().to_string()));
    // The number of a macro's call says only where that is.
    let label = source.full_label().filter(|it| !it.contains('#'));
    let texts = [
        format!("{} {}", source.kind, types.unwrap_or_default()),
        label.unwrap_or_default(),
        arguments.clone(),
        untuned.unwrap_or_else(|| without_literals(&arguments)),
        without_layout(&source.key),
        detail(kind),
    ];
    let watches = kind.gate().is_some_and(|gate| gate.watch.lower);
    let longest = kind.cooldown().map_or(0, |it| it.time.longest());
    let counts_abort = kind.gate().and(kind.endings()).is_some_and(|it| it.abort);
    let keeps = !cx[id].kept.is_empty();
    Identity {
        digests: texts.map(|it| digest_or_zero(&it)),
        flags: [kind.gate().is_some(), watches, keeps, kind.tag().is_some()],
        title: match cx.children(id) {
            // Gates that keep a count often differ only below.
            &[child] if keeps => format!("{} {{ {} }}", title(cx, id), title(cx, child)),
            _ => title(cx, id),
        },
        counts_abort: counts_abort.then_some(longest),
    }
}

/// Zero is the shortest number in a save.
fn digest_or_zero(text: &str) -> u32 {
    if text.is_empty() { 0 } else { digest(text) }
}

/// A cooldown's tag, or the options without which a node's run means something else.
fn detail(kind: &Kind) -> String {
    let count = match (kind, kind.gate()) {
        (Kind::ForEach(each), _) => usize::from(each.resume),
        (_, Some(Gate { watch, .. })) if kind.user_node().is_some() => {
            usize::from(watch.own) + usize::from(watch.own && watch.lower)
        }
        _ => usize::from(kind.user_node().is_some_and(|it| it.keep)),
    };
    kind.tag().map_or("+".repeat(count), name_of)
}

/// What a report calls a node that has no label.
fn title(cx: &Cx<'_>, id: NodeId) -> String {
    const LONGEST: usize = 48;

    let source = &cx.tree[id].source;
    let arguments = &source.arguments;
    match arguments.char_indices().nth(LONGEST) {
        _ if arguments.is_empty() => source.kind.to_owned(),
        Some((end, _)) => format!("{}({}..)", source.kind, &arguments[..end]),
        None => format!("{}({arguments})", source.kind),
    }
}

/// Leaves out numbers, with their units and signs, and strings.
fn without_literals(text: &str) -> String {
    let is_in_word = |it: char| it.is_alphanumeric() || it == '_';
    let outside_strings = text.split('"').step_by(2);
    let words = outside_strings.flat_map(|it| it.split(|it| !is_in_word(it)));
    let names = words.filter(|it| !it.starts_with(|it: char| it.is_ascii_digit()));
    let names = names.filter(|it| !["", "true", "false"].contains(it));
    names.collect::<Vec<_>>().join(" ")
}

//! Finds a tag that only one cooldown has, which is usually a slip for another.

use crate::check::suggest;
use crate::diagnostics::{Diagnostics, Lint};
use crate::tokens::name_of;
use crate::tree::Tree;

pub fn check(tree: &Tree, diagnostics: &mut Diagnostics) {
    let tags = tree.nodes.iter().filter_map(|node| node.kind.tag());
    let tags: Vec<_> = tags.map(|tag| (tag, name_of(tag))).collect();
    let names = || tags.iter().map(|(_, name)| name.as_str());
    for (tag, name) in &tags {
        if names().filter(|other| other == name).count() > 1 {
            continue;
        }
        let message =
            format!("`tag = {name}` has no effect: no other `Cooldown` in this tree has it");
        let warning = diagnostics.lint(Lint::Useless, *tag, message);
        match suggest::closest(name, names().filter(|other| other != name)) {
            Some(meant) => warning.help(format!("did you mean `{meant}`?")),
            None if tree.header.io.is_some() => warning.help(
                "remove it; to share it among subtrees, put a `Cooldown` with this tag around each",
            ),
            None => warning.help(
                "remove it; to share a lock with a subtree or another tree, write `lock = ..`",
            ),
        };
    }
}

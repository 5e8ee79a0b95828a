//! The text outline in the struct's documentation. It reads like `Outline`'s, but a macro cannot
//! see into a subtree.

use syn::parse::Parser;
use syn::{Attribute, Meta};

use super::prelude::*;

/// An attribute to follow the user's own.
pub fn outline_doc(tree: &Tree) -> Code {
    let mut text = String::new();
    write_branch(tree, NodeId::ROOT, "", &mut text);
    // A longer fence than any in the users' text keeps all of it inside a block that is not Rust.
    let longest = text.split(|c| c != '`').map(str::len).fold(2, usize::max);
    let fence = "`".repeat(longest + 1);
    let doc = format!("\n# Outline\n\n{fence}text\n{text}{fence}");
    let attributes = Attribute::parse_outer.parse2(tree.header.attributes.clone());
    let is_doc =
        |it: &Attribute| matches!(&it.meta, Meta::NameValue(it) if it.path.is_ident("doc"));
    if attributes.iter().flatten().any(is_doc) {
        return quote!(#[doc = #doc]);
    }
    // Only for rustdoc, so that the compiler still warns of `missing_docs`.
    quote!(#[cfg_attr(doc, doc = #doc)])
}

fn write_branch(tree: &Tree, id: NodeId, indent: &str, text: &mut String) {
    let source = &tree[id].source;
    let parts = [
        ["", &source.key, " => "],
        ["", &source.full_label().unwrap_or_default(), ": "],
        ["", source.kind, ""],
        ["(", &source.arguments, ")"],
        ["  // ", &source.doc, ""],
    ];
    let parts = parts.into_iter().filter(|it| !it[1].is_empty());
    let line: String = parts.flatten().collect();
    *text += &(line.replace(char::is_control, " ") + "\n");
    for child in &tree[id].children {
        let is_last = tree[id].children.last() == Some(child);
        let [twig, rail] = [["├─ ", "│  "], ["└─ ", "   "]][usize::from(is_last)];
        text.extend([indent, twig]);
        write_branch(tree, *child, &format!("{indent}{rail}"), text);
    }
}

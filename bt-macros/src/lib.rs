//! The compiler behind `behavior_tree!`. Depend on `bt-core`, which re-exports and documents it.

#![forbid(unsafe_code)]

mod allocate;
mod branch;
mod check;
mod editor;
mod emit;
mod kinds;
mod lower;
mod machine;
mod passes;
#[cfg(test)]
mod tests;
mod tree;

use bt_syntax::{diagnostics, parse, tokens};
use proc_macro2::TokenStream;

use crate::editor::Editor;
use crate::tree::Tree;

/// This macro is implemented in `bt-macros`, and used through `bt-core`.
#[proc_macro]
pub fn behavior_tree(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input.into(), editor::is_host()).into()
}

/// This attribute is implemented in `bt-macros`, and used through `bt-core`.
#[proc_macro_attribute]
pub fn branch(
    settings: proc_macro::TokenStream,
    item: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    branch::attribute::expand(settings.into(), item.into()).into()
}

/// Removes its item. For generated code only.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn discard(_: proc_macro::TokenStream, _: proc_macro::TokenStream) -> proc_macro::TokenStream {
    proc_macro::TokenStream::new()
}

/// The words of the language as items, in rust-analyzer alone, all defined at the given token. For `bt-core` only.
#[doc(hidden)]
#[proc_macro]
pub fn vocabulary(place: proc_macro::TokenStream) -> proc_macro::TokenStream {
    if !editor::is_host() {
        return proc_macro::TokenStream::new();
    }
    let package = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
    let reference = editor::vocabulary::reference(package.as_ref());
    editor::vocabulary::items(&reference, tokens::ends(place.into()).0).into()
}

fn expand(input: TokenStream, is_for_editor: bool) -> TokenStream {
    let mut editor = is_for_editor.then(|| Editor::new(input.clone()));
    let progress = branch::advance(input);
    let mut output = progress.later;
    if let Some(editor) = &mut editor {
        let trees = progress.ready.iter().filter_map(|it| it.0.as_ref());
        let mut indexes: TokenStream = trees.map(|tree| editor.index(tree)).collect();
        indexes.extend(editor.relay(output));
        output = indexes;
    }
    for (tree, diagnostics) in check::trees(progress.ready) {
        let Some(mut tree) = tree else {
            output.extend(diagnostics.emit(&TokenStream::new()));
            continue;
        };
        let reports = diagnostics.emit(&tree.header.cfgs);
        if diagnostics.has_errors() {
            // What was left out may have been the only use of something.
            tree.header.cfgs.extend(quote::quote!(#[allow(unused)]));
        }
        tree.header.is_for_editor = is_for_editor;
        let mut code = compile(&tree);
        if let Some(editor) = &mut editor {
            code = editor.tree(&tree, code);
        }
        output.extend([code, reports]);
    }
    output
}

fn compile(tree: &Tree) -> TokenStream {
    let mut machine = lower::lower(tree);
    passes::optimize(&mut machine);
    emit::emit(tree, &machine, &allocate::allocate(&machine))
}

//! The constant table behind `outline()`.

use super::prelude::*;
use crate::tokens::digest;

/// The constants of `Inspect`.
pub fn constants(program: &Program<'_>) -> Code {
    let file = quote_spanned!(program.header.name.span()=> __bt::file!());
    let name = name_of(&program.header.name);
    let mut texts = vec![program.header.name.to_string()];
    let mut rows = Vec::new();
    for id in program.tree.ids() {
        let source = &program.tree[id].source;
        borrow!(source => kind, key, arguments, doc);
        let label = source.full_label().unwrap_or_default();
        let children = program[id].children.len();
        texts.push(format!("{key}=>{label}:{kind}({arguments}){children},"));
        let end = number(program[id].end);
        // `line!` gives the line of its own tokens.
        let line = quote_spanned!(source.span=> __bt::line!());
        rows.push(quote!((#kind, #label, #key, #arguments, #doc, #line, #end)));
    }
    let [grafts, bare_grafts] = ["OUTLINE", "BARE_OUTLINE"].map(ident).map(|constant| {
        let slots = || program.subtrees().map(|it| it.0);
        let ids = slots().map(|it| program[it].node);
        let trees = slots().map(|it| types::subtree_as(program, it, "Inspect"));
        quote!(&__bt::Graft::accumulate([#(__bt::Graft::new(#ids, #trees::#constant)),*]))
    });
    let count = number(rows.len());
    let shape = digest(&texts.concat());
    quote! {
        const OUTLINE: &'static __bt::Outline = &__bt::Table::outline(&__bt::Table {
            name: #name, file: #file, shape: #shape, count: #count, rows: &[#(#rows),*], grafts: #grafts,
        });
        const BARE_OUTLINE: &'static __bt::Outline = &__bt::Table::outline(&__bt::Table::bare(#count, #bare_grafts));
    }
}

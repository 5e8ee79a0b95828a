//! Names each kind, option, value and subtree's parameter of a tree where Rust would complete it.
//!
//! To complete, rust-analyzer expands the macro again with a [`MARKER`] typed in, and looks at the same offset
//! of the real expansion. So entries are in source order, and each list ends with a spare one, which is what it
//! finds there if the word has no letter yet.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};

use super::spans::Words;
use super::vocabulary;
use crate::check::spec::{Setting, Spec};
use crate::parse::form::{Form, split_tree};
use crate::parse::syntax::{Children, Node, Tree};
use crate::tokens::{self, Peek};
use crate::{check, kinds};

const MARKER: &str = "raCompletionMarker";

pub fn of(tree: &Tree, words: &mut Words) -> TokenStream {
    let (krate, cfgs) = check::crate_and_cfgs(tree);
    let mut index = Index {
        krate,
        words,
        entries: TokenStream::new(),
    };
    if let Some(roots) = &tree.roots {
        index.children(roots, false);
    }
    let entries = index.entries;
    quote!(#cfgs #[allow(unused)] const _: fn() = || { #entries };)
}

struct Index<'a> {
    krate: TokenStream,
    words: &'a mut Words,
    entries: TokenStream,
}

impl Index<'_> {
    fn children(&mut self, children: &Children, need_keys: bool) {
        let list = format_ident!("Kind");
        for node in children.nodes.iter().flatten() {
            // Until its `=>` is typed, a key looks like a kind.
            if node.key.is_some() || !need_keys {
                self.entry(&list, &node.kind, false);
                self.words.clear(&node.kind);
            }
            self.node(node);
        }
        self.entry(&list, &format_ident!("Idle"), false);
    }

    fn node(&mut self, node: &Node) {
        let kind = kinds::find(&node.kind.to_string());
        if let (Some(kind), Some(arguments)) = (kind, &node.arguments) {
            self.arguments(kind, &tokens::list(arguments.stream()));
        }
        if let Some(children) = &node.children {
            self.children(children, kind.is_some_and(|it| it.key.is_some()));
        }
    }

    fn arguments(&mut self, kind: &Spec, mut rest: &[TokenTree]) {
        let (form, list) = (Form::of(kind.name), vocabulary::options(kind));
        let mut is_first = true;
        while !rest.is_empty() {
            let len = form.argument_len(rest, is_first);
            let argument = &rest[..len];
            if let Some(name) = option_name(kind, argument, is_first) {
                self.entry(&list, name, false);
                if let Some(option) = kind.option(&name.to_string()) {
                    self.words.clear(name);
                    self.values(kind, option, argument.after(2));
                }
            } else if is_first && form == Form::Tree {
                self.parameters(argument);
            }
            (rest, is_first) = (rest.after(len + 1), false);
        }
        if let Some(spare) = kind.options.first() {
            self.entry(&list, &format_ident!("{}", spare.name), false);
        }
    }

    fn values(&mut self, kind: &Spec, option: &Setting, value: &[TokenTree]) {
        let Some(spare) = option.words.first() else {
            return;
        };
        let list = vocabulary::values(kind, option);
        let has_self = option.words.contains(&"self");
        for token in value {
            if let TokenTree::Ident(word) = token {
                self.entry(&list, word, has_self);
                self.words.clear(word);
            }
        }
        self.entry(&list, &format_ident!("{spare}"), has_self);
    }

    fn entry(&mut self, list: &Ident, word: &Ident, has_self: bool) {
        let krate = &self.krate;
        // In braces, `self` is offered too.
        let import = if has_self {
            quote!({ #word as _ })
        } else {
            quote!(#word as _)
        };
        self.entries
            .extend(quote!(use #krate::language::#list::#import;));
    }

    fn parameters(&mut self, argument: &[TokenTree]) {
        let (ty, Some(fields)) = split_tree(argument) else {
            return;
        };
        let fields = tokens::list(fields.stream());
        let fields = tokens::split(&fields, tokens::expression_len);
        let names = fields.iter().filter_map(|it| it.ident(0));
        let names: Vec<_> = names.filter(|it| !tokens::is_keyword(it)).collect();
        let krate = &self.krate;
        let any = quote!(#krate::__private::any());
        // The real expression is found only if this one, less the marker, is no longer.
        let is_real = !names.iter().any(|it| it.to_string().contains(MARKER));
        let spare = is_real.then(|| quote!(__marker: #any,));
        self.entries.extend(quote! {
            let _ = #krate::__private::Params::<#(#ty)*> { #(#names: #any,)* #spare ..#any };
        });
    }
}

/// The word that an argument starts with, if that is an option or may become one.
fn option_name<'a>(kind: &Spec, argument: &'a [TokenTree], is_first: bool) -> Option<&'a Ident> {
    let name = argument.ident(0).filter(|_| !kind.options.is_empty())?;
    let is_option = match kind.argument.filter(|_| is_first) {
        None => true,
        Some(positional) if positional.required => false,
        Some(_) => {
            let text = name.to_string();
            let typed = text.split(MARKER).next().unwrap_or_default();
            (argument.len() == 1 || argument.is_equals(1))
                && kind.options.iter().any(|it| it.name.starts_with(typed))
        }
    };
    is_option.then_some(name)
}

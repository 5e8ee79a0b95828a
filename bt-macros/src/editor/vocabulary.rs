//! The words of the language as enums, made from the table of kinds and documented by the reference.
//!
//! They are variants because an editor offers to import any other item.

use std::fs;
use std::path::Path;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use crate::check::spec::{Setting, Spec};
use crate::kinds::KINDS;

/// The enum of a kind's options.
pub fn options(kind: &Spec) -> Ident {
    format_ident!("OptionOf{}", kind.name)
}

/// The enum of the words that an option can be set to.
pub fn values(kind: &Spec, option: &Setting) -> Ident {
    format_ident!("{}_{}", kind.name, option.name)
}

/// The pages of the reference, given the root of `bt-core`. rust-analyzer would not expand an `include_str!` in a doc.
pub fn reference(package: &Path) -> String {
    let pages = fs::read_dir(package.join("src/reference")).into_iter();
    let mut text = String::new();
    for page in pages.flatten().flatten() {
        text += &fs::read_to_string(page.path()).unwrap_or_default();
        text.push('\n');
    }
    text
}

/// What follows the heading that lists this name, up to the next that is not below it.
pub fn section(reference: &str, name: &str) -> String {
    let mut text = String::new();
    let (mut level, mut is_code) = (None, false);
    for line in reference.lines() {
        is_code ^= line.starts_with("```");
        let title = line.trim_start_matches('#');
        let depth = line.len() - title.len();
        let is_heading = depth > 0 && !is_code;
        match level {
            Some(level) if is_heading && depth <= level => break,
            Some(_) => text.extend([line, "\n"]),
            None if is_heading && title.split(',').any(|it| it.trim() == name) => {
                level = Some(depth);
            }
            None => {}
        }
    }
    text
}

pub fn items(reference: &str, place: Span) -> TokenStream {
    let variant = |name: &str, doc: &str| {
        let name = Ident::new(name, place);
        quote!(#[doc = #doc] #name,)
    };
    let enumeration = |mut name: Ident, doc: &str, variants: TokenStream| {
        name.set_span(place);
        (!variants.is_empty()).then(|| {
            quote! {
                #[doc = #doc]
                #[allow(non_camel_case_types)]
                #[rust_analyzer::completions(ignore_flyimport)]
                pub enum #name { #variants }
            }
        })
    };
    let (mut items, mut kinds) = (TokenStream::new(), TokenStream::new());
    for kind in KINDS {
        let own = section(reference, kind.name);
        kinds.extend(variant(kind.name, &own));
        let mut names = TokenStream::new();
        for option in kind.options {
            let shared = option.topic.map(|topic| section(reference, topic));
            let doc = shared.as_ref().unwrap_or(&own);
            names.extend(variant(option.name, doc));
            let mut words = TokenStream::new();
            // No variant can be named `self`, so the enum itself stands for that.
            for word in option.words.iter().filter(|it| **it != "self") {
                words.extend(variant(word, doc));
            }
            items.extend(enumeration(values(kind, option), doc, words));
        }
        items.extend(enumeration(options(kind), "", names));
    }
    items.extend(enumeration(format_ident!("Kind"), "", kinds));
    items
}

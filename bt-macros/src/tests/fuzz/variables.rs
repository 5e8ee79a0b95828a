//! Checks that no item of the user's can capture the name of a generated variable.

use syn::visit::{self, Visit};

use crate::emit::locals::NAMES;

pub fn assert_all_are_listed(file: &syn::File) {
    Search { depth: 0 }.visit_file(file);
}

struct Search {
    /// How many constants it is in. The generated functions are in the second.
    depth: usize,
}

impl Visit<'_> for Search {
    fn visit_item_const(&mut self, item: &syn::ItemConst) {
        self.depth += 1;
        visit::visit_item_const(self, item);
        self.depth -= 1;
    }

    fn visit_impl_item_fn(&mut self, function: &syn::ImplItemFn) {
        if self.depth == 2 {
            visit::visit_impl_item_fn(self, function);
        }
    }

    // The code for saving is in the first braces of `with_serde!`.
    fn visit_stmt_macro(&mut self, call: &syn::StmtMacro) {
        let first = call.mac.tokens.clone().into_iter().take(1).collect();
        if let Ok(block) = syn::parse2::<syn::Block>(first) {
            self.visit_block(&block);
        }
    }

    // The user's types may have variables of their own.
    fn visit_type(&mut self, _: &syn::Type) {}

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        let name = pattern.ident.to_string();
        let is_apart = name.starts_with("__") || name.ends_with(|last: char| last.is_ascii_digit());
        let is_listed = NAMES.split(' ').any(|listed| listed == name);
        assert!(
            self.depth < 2 || is_apart || is_listed,
            "`{name}` is not listed"
        );
    }
}

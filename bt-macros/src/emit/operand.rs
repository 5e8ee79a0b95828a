//! The user's tokens as part of a generated expression.

use proc_macro2::{Delimiter, Group, TokenTree};

use super::prelude::*;
use crate::tokens::{self, Peek};

/// The expression as one operand. Errors in it are still reported on its own tokens.
pub fn operand(expr: &Expr) -> Code {
    let written = tokens::list(expr.tokens.clone());
    let span = located(expr.ends().0);
    match &written[..] {
        [TokenTree::Ident(_) | TokenTree::Literal(_)] => expr.tokens.clone(),
        [TokenTree::Group(it)] if it.delimiter() == Delimiter::Parenthesis => expr.tokens.clone(),
        // Editors need a half-typed `npc.` as it is. rustc reads that as `npc`, whose type is wrong.
        [.., dot] if tokens::is_half_typed(&written) => {
            let rest = quote_spanned!(located(dot.span())=> , || loop {});
            let field = quote_spanned!(located(dot.span())=> .1());
            let pair = parentheses(quote!(#(#written)* #rest), span);
            quote!(#pair #field)
        }
        _ => parentheses(expr.tokens.clone(), span),
    }
}

/// Parentheses that span less than their contents leave those their span, and ones that come from a
/// macro are never called unnecessary.
fn parentheses(inside: Code, span: Span) -> Code {
    let mut group = Group::new(Delimiter::Parenthesis, inside);
    group.set_span(span);
    group.into_token_stream()
}

/// The same for a function that holds more than this expression, which `return` must not leave.
pub fn contained(expr: &Expr) -> Code {
    contain(expr, operand(expr))
}

/// What follows the `if` of an arm, where a `let` cannot be in parentheses.
pub fn arm_guard(expr: &Expr) -> Code {
    let written = tokens::list(expr.tokens.clone());
    let has_let = (0..written.len()).any(|at| written.is_word(at, "let"));
    let test = has_let.then(|| quote!(match () { () if #(#written)* => true, _ => false }));
    contain(expr, test.unwrap_or_else(|| operand(expr)))
}

fn contain(expr: &Expr, code: Code) -> Code {
    if !tokens::may_return(&tokens::list(expr.tokens.clone())) {
        return code;
    }
    quote_spanned!(located(expr.ends().0)=> __bt::evaluate(|| #code))
}

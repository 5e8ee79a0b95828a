//! The user's tokens as part of a generated expression.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};

use super::blame::at_start;
use crate::tokens::{self, Peek};
use crate::tree::Expr;

/// The expression as one operand. Errors in it are still reported on its own tokens.
pub fn operand(expr: &Expr) -> TokenStream {
    let written = tokens::list(expr.tokens.clone());
    let span = at_start(expr);
    match &written[..] {
        [TokenTree::Ident(_) | TokenTree::Literal(_)] => expr.tokens.clone(),
        [TokenTree::Group(it)] if it.delimiter() == Delimiter::Parenthesis => expr.tokens.clone(),
        // Editors need a half-typed `npc.` as it is. rustc reads that as `npc`, whose type is wrong.
        [.., dot] if tokens::is_half_typed(&written) => {
            let end = Span::call_site().located_at(dot.span());
            let rest = quote_spanned!(end=> , || loop {});
            let field = quote_spanned!(end=> .1());
            let pair = parentheses(quote!(#(#written)* #rest), span);
            quote!(#pair #field)
        }
        _ => parentheses(expr.tokens.clone(), span),
    }
}

/// Parentheses that span less than their contents leave those their span, and ones that come from a
/// macro are never called unnecessary.
fn parentheses(inside: TokenStream, span: Span) -> TokenStream {
    let mut group = Group::new(Delimiter::Parenthesis, inside);
    group.set_span(span);
    group.into_token_stream()
}

/// The same for a function that holds more than this expression, which `return` must not leave.
pub fn contained(expr: &Expr) -> TokenStream {
    contain(expr, operand(expr))
}

/// What follows the `if` of an arm, where a `let` cannot be in parentheses.
pub fn arm_guard(expr: &Expr) -> TokenStream {
    let written = tokens::list(expr.tokens.clone());
    if !(0..written.len()).any(|at| written.is_word(at, "let")) {
        return contained(expr);
    }
    contain(
        expr,
        quote!(match () { () if #(#written)* => true, _ => false }),
    )
}

fn contain(expr: &Expr, code: TokenStream) -> TokenStream {
    if tokens::may_return(&tokens::list(expr.tokens.clone())) {
        quote_spanned!(at_start(expr)=> __bt::evaluate(|| #code))
    } else {
        code
    }
}

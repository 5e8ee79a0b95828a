//! Small pieces of Rust.

use super::prelude::*;

/// Borrows each of these fields under its own name, for `quote!`.
macro_rules! borrow {
    ($owner:expr => $($field:ident),+) => {
        $(let $field = &$owner.$field;)+
    };
}
pub(crate) use borrow;

/// A literal that takes whatever integer type is expected.
pub fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

impl ToTokens for NodeId {
    fn to_tokens(&self, tokens: &mut Code) {
        number(self.0).to_tokens(tokens);
    }
}

pub fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// A generated name in a function that holds the user's code, which can neither see nor shadow it.
pub fn hidden(name: &str) -> Ident {
    format_ident!("__{name}", span = Span::mixed_site())
}

/// A span at which errors are reported, and that lints still know to be generated.
pub fn located(span: Span) -> Span {
    Span::call_site().located_at(span)
}

/// An item of the run time, such as `Timer::DUE`.
pub fn runtime(path: &str) -> Code {
    /// Those of its module `short`.
    const SHORT: &str =
        "Done Failure Running Success Outcome Timer is_some keep_one_copy read_again u32";

    let mut segments = path.split("::").peekable();
    let short = segments.next_if(|first| SHORT.split(' ').any(|it| it == *first));
    let first = format_ident!("__{}", short.unwrap_or("bt"));
    let rest = segments.map(ident);
    quote!(#first #(::#rest)*)
}

pub fn invoke(function: impl ToTokens, operands: &[Code]) -> Code {
    quote!(#function(#(#operands),*))
}

pub fn optional(value: Option<impl ToTokens>) -> Code {
    value.map_or(quote!(__bt::None), |it| quote!(__Some(#it)))
}

/// The code, unless it is empty.
pub fn if_any(code: Code) -> Option<Code> {
    Some(code).filter(|it| !it.is_empty())
}

/// Joins tests with `&&` or `||`. Nested by halves, because the compiler recurses along a chain.
pub fn join(operator: &Code, tests: &[Code]) -> Code {
    match tests {
        [] => quote!(false),
        [first, rest @ ..] if rest.len() < 16 => quote!((#first #(#operator #rest)*)),
        _ => {
            let (left, right) = tests.split_at(tests.len() / 2);
            join(operator, &[left, right].map(|half| join(operator, half)))
        }
    }
}

//! Durations: literals with units, expressions, and ranges of either.

use proc_macro2::{Span, TokenTree};
use quote::quote_spanned;

use super::literal::{Number, bare};
use super::reader::Reader;
use super::suggest;
use super::units::{UNITS, Unit, guess_unit, nanoseconds, unit};
use crate::tokens::{Peek, excerpt, range_at};
use crate::tree::{Expr, Length, Time};

impl Reader<'_> {
    /// The positional argument as a duration.
    pub fn time(&mut self) -> Option<Time> {
        self.time_of(self.arguments.positional?)
    }

    /// An expression of any type, which may be a literal with a unit.
    pub fn expr_or_duration(&mut self, tokens: &[TokenTree]) -> Option<Expr> {
        if Number::of(tokens).is_none_or(|number| unit(&number.suffix).is_none()) {
            return self.expr(tokens);
        }
        let (length, span) = (
            self.length(tokens, None)?,
            Span::call_site().located_at(tokens[0].span()),
        );
        let tokens = match length {
            Length::Literal(u64::MAX) => quote_spanned!(span=> ::core::time::Duration::MAX),
            Length::Literal(nanos) => {
                quote_spanned!(span=> ::core::time::Duration::from_nanos(#nanos))
            }
            Length::Expr(expr) => return Some(expr),
        };
        Some(Expr {
            tokens,
            hidden: Vec::new(),
            reads_dt: false,
            may_read_outside: false,
        })
    }

    /// The period of a service or a loop, if it has one.
    pub fn every(&mut self) -> Option<Time> {
        self.time_of(self.value("every")?)
    }

    fn time_of(&mut self, written: &[TokenTree]) -> Option<Time> {
        let tokens = bare(written);
        let Some(dots) = range_at(&tokens) else {
            return self.length(written, None).map(Time::Fixed);
        };
        let inclusive = tokens.is(dots, "..=");
        let (start, end) = (
            &tokens[..dots],
            tokens.after(dots + 2 + usize::from(inclusive)),
        );
        if start.is_empty() || end.is_empty() || end.is(0, ".") {
            self.diagnostics
                .error(written, "a range of durations needs a start and an end")
                .help("write it like `1s..3s` or `1s..=3s`");
            return None;
        }
        let lacks_unit = |tokens| Number::of(tokens).is_some_and(|number| number.suffix.is_empty());
        if lacks_unit(start) && lacks_unit(end) {
            let dots = if inclusive { "..=" } else { ".." };
            self.diagnostics
                .error(written, "these durations have no unit")
                .help(format!(
                    "for seconds, write `{}s{dots}{}s`",
                    plain(start),
                    plain(end)
                ));
            return None;
        }
        let unit_of = |tokens| Number::of(tokens).and_then(|number| unit(&number.suffix));
        let (first, last) = (
            self.length(start, unit_of(end)),
            self.length(end, unit_of(start)),
        );
        if let (Some(Length::Literal(first)), Some(Length::Literal(last))) = (&first, &last) {
            // Two lengths that both count as forever may well differ.
            if first > last || (first == last && !inclusive && *first != u64::MAX) {
                let fix = if first == last {
                    excerpt(start)
                } else {
                    format!("{}..{}", excerpt(end), excerpt(start))
                };
                self.diagnostics
                    .error(written, "this range of durations is empty")
                    .help(format!("write `{fix}`"));
                return None;
            }
        }
        Some(Time::Range {
            start: first?,
            end: last?,
            inclusive,
        })
    }

    /// `likely` is the unit at the other end of a range.
    fn length(&mut self, tokens: &[TokenTree], likely: Option<&Unit>) -> Option<Length> {
        // `2 s` and `2.s`
        let detached = tokens
            .ident(tokens.len() - 1)
            .filter(|_| tokens.len() == 2 || tokens.len() == 3 && tokens.is(1, "."));
        if let (Some(unit), Some(_)) = (
            detached.and_then(|word| guess_unit(&word.to_string())),
            Number::of(&tokens[..1]),
        ) {
            self.diagnostics
                .error(tokens, "a unit goes directly after its number")
                .help(format!("write `{}{}`", plain(&tokens[..1]), unit.name));
            return None;
        }
        let Some(number) = Number::of(tokens) else {
            return self.expr(tokens).map(Length::Expr);
        };
        let (digits, suffix) = (plain(tokens), &number.suffix);
        let names = UNITS.map(|unit| unit.name);
        let (message, help) = match unit(suffix) {
            _ if number.is_negative => (
                "a duration cannot be negative".to_owned(),
                "the shortest is `0s`".to_owned(),
            ),
            Some(unit) => match nanoseconds(&number.digits, unit) {
                Some(length) => return Some(Length::Literal(length)),
                None => (
                    "this duration is finer than a nanosecond".to_owned(),
                    "round it to a whole number of nanoseconds".to_owned(),
                ),
            },
            None if suffix.is_empty() => (
                "this duration has no unit".to_owned(),
                match likely {
                    Some(unit) => format!("write `{digits}{}`", unit.name),
                    None => {
                        format!("write `{digits}s` for seconds or `{digits}ms` for milliseconds")
                    }
                },
            ),
            None => (
                format!("`{suffix}` is not a unit of time"),
                match guess_unit(suffix) {
                    Some(unit) => format!("write `{digits}{}`", unit.name),
                    None => format!("expected {}", suggest::one_of(&names)),
                },
            ),
        };
        self.diagnostics.error(tokens, message).help(help);
        None
    }
}

/// A number's digits, ready to take a unit.
fn plain(tokens: &[TokenTree]) -> String {
    Number::of(tokens).map_or_else(String::new, |number| {
        number.digits.trim_end_matches('.').to_owned()
    })
}

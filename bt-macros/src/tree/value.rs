//! The checked arguments of nodes.

use proc_macro2::{Ident, Span, TokenStream};
use syn::Type;

use crate::tokens;

/// Rust that the user wrote, passed on untouched so that rustc and editors see their tokens.
#[derive(Clone)]
pub struct Expr {
    pub tokens: TokenStream,
    pub hidden: Vec<Hidden>,
    /// Whether it names the tick's `dt`, so that its value may differ on every tick.
    pub reads_dt: bool,
    /// Whether its value may change with no change to the context, as that of a call may.
    pub may_read_outside: bool,
}

/// A binding of an enclosing `Match` arm that is spelled like a name further out. The expression may
/// use neither, unless hygiene parts them, which only rustc can tell.
#[derive(Clone)]
pub struct Hidden {
    pub binding: Ident,
    /// Where the expression surely uses a variable of that spelling.
    pub used: Option<Ident>,
    pub message: String,
}

impl Expr {
    /// The spans of the first and last tokens. Stable Rust cannot join them, but a generated
    /// expression that starts and ends with them is reported as the whole.
    pub fn ends(&self) -> (Span, Span) {
        tokens::ends(self.tokens.clone())
    }
}

/// A duration that is not a range.
pub enum Length {
    /// In nanoseconds; `u64::MAX` is forever.
    Literal(u64),
    Expr(Expr),
}

pub enum Time {
    Fixed(Length),
    Range {
        start: Length,
        end: Length,
        inclusive: bool,
    },
}

impl Time {
    /// One that is no range is both.
    pub fn ends(&self) -> [&Length; 2] {
        match self {
            Self::Fixed(length) => [length, length],
            Self::Range { start, end, .. } => [start, end],
        }
    }

    /// Whether its literals rule out zero.
    pub fn is_never_zero(&self) -> bool {
        matches!(self.ends()[0], Length::Literal(1..))
    }

    /// The most nanoseconds that it can come to.
    pub fn longest(&self) -> u64 {
        match self.ends() {
            [Length::Literal(start), Length::Literal(end)] => *start.max(end),
            _ => u64::MAX,
        }
    }
}

pub enum Count {
    Literal(u32),
    Expr(Expr),
}

impl Count {
    /// The most that it can come to.
    pub fn most(&self) -> u32 {
        match self {
            Self::Literal(count) => *count,
            Self::Expr(_) => u32::MAX,
        }
    }
}

pub enum Probability {
    /// From 0 to 1.
    Literal(f64),
    Expr(Expr),
}

pub struct Variable {
    pub name: Ident,
    pub ty: Type,
    /// Only a `param` without `mut` is.
    pub is_read_only: bool,
}

/// A node that the user wrote.
pub struct UserNode {
    pub ty: Type,
    pub constructor: Expr,
    /// Always true for a `Decorator`.
    pub keep: bool,
    /// The context of a `Task` that has one of its own.
    pub on: Option<Expr>,
}

/// The value of `abort =`.
#[derive(Clone, Copy)]
pub struct Watch {
    pub own: bool,
    /// Only ever true in a head of a plain `Selector`, or in the chain at the root.
    pub lower: bool,
    /// The value's span, or the kind's if it was left out.
    pub span: Span,
}

/// The value of `after =`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub struct Endings {
    pub success: bool,
    pub failure: bool,
    pub refusal: bool,
    pub abort: bool,
}

/// A way to finish.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Success,
    Failure,
}

impl Verdict {
    pub fn opposite(self) -> Self {
        match self {
            Self::Success => Self::Failure,
            Self::Failure => Self::Success,
        }
    }
}

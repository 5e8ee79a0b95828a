//! The arguments of `Await`, and what a tree with futures cannot have.

use proc_macro2::TokenTree;

use super::expression::question_mark;
use super::reader::Reader;
use crate::diagnostics::Diagnostics;
use crate::tokens::{self, Peek, excerpt};
use crate::tree::{Await, Expr, Kind, Poll, Tree};

impl Reader<'_> {
    pub fn await_(&mut self) -> Option<Kind> {
        let then = self.value("then").map(|then| self.then(then));
        if !self.scope.is_async {
            return self.poll(if_given(then));
        }
        if let Some(turbofish) = self.node.turbofish.as_deref() {
            self.diagnostics
                .error(turbofish, "`Await` takes no type in an async tree")
                .help("remove it");
        }
        let cancel = self.value("cancel").map(|it| self.with_io(it, "a future"));
        let future = self.with_io(self.arguments.positional?, "a future")?;
        // An option with an error may have been `then`, without which the output would be another error.
        (!self.arguments.incomplete).then_some(Kind::Await(Await {
            future,
            then: if_given(then).ok()?,
            cancel: if_given(cancel).ok()?,
        }))
    }

    fn poll(&mut self, then: Result<Option<Expr>, Reported>) -> Option<Kind> {
        let tokens = self.arguments.positional?;
        let future = self.expr(tokens)?;
        let Some(turbofish) = &self.node.turbofish else {
            self.diagnostics
                .error(tokens, "a plain tree stores its futures, so it needs the type of this one")
                .note("the future of an `async fn` or an `async` block has no type that can be written")
                .help("declare the tree as an `async struct`, which can await any future")
                .help(format!("for an `Unpin` future, such as the handle of a job, write `Await::<Type>({})`", excerpt(tokens)));
            return None;
        };
        if let Some(cancel) = self.value("cancel") {
            self.diagnostics
                .error(cancel, "only an async tree can await a `cancel`")
                .help("declare the tree as an `async struct`, or clean up in the future's `Drop`");
        }
        let ty = self.given_type(turbofish)?;
        (!self.arguments.incomplete).then_some(Kind::Poll(Poll {
            ty,
            future,
            then: then.ok()?,
        }))
    }

    /// An expression that can use `io`. It stands in the generated future, which it must not leave.
    pub fn with_io(&mut self, tokens: &[TokenTree], what: &str) -> Option<Expr> {
        if let Some(question) = question_mark(tokens) {
            self.diagnostics
                .error(
                    question.span(),
                    format!("`?` is not allowed in the expression of {what}"),
                )
                .help(
                    "move it into an `async { .. }` block, or test the value with an `IfLet` above",
                );
            return None;
        }
        self.scope.sees_io = true;
        let expr = self.in_place(tokens, &format!("the expression of {what}"));
        self.scope.sees_io = false;
        expr
    }

    fn then(&mut self, tokens: &[TokenTree]) -> Option<Expr> {
        let written = tokens::ungrouped(tokens);
        let start = usize::from(written.is_word(0, "move"));
        let is_path = written.iter().all(|token| match token {
            TokenTree::Punct(it) => ":<>,".contains(it.as_char()),
            _ => matches!(token, TokenTree::Ident(_)),
        });
        let body = if written.is(start, "||") {
            written.after(start + 2)
        } else if written.is(start, "|") || is_path && !is_bool(&written) {
            return self.expr(tokens);
        } else {
            &written
        };
        self.diagnostics
            .error(
                tokens,
                "`then` takes a closure, which is given the future's output",
            )
            .help(format!("write `then = |_| {}`", excerpt(body)));
        None
    }
}

fn is_bool(tokens: &[TokenTree]) -> bool {
    tokens.is_word(0, "true") || tokens.is_word(0, "false")
}

/// An option has an error.
pub struct Reported;

/// The checked value of an option that may be left out.
#[expect(
    clippy::option_option,
    reason = "whether it was given, and then whether it is right"
)]
pub fn if_given(option: Option<Option<Expr>>) -> Result<Option<Expr>, Reported> {
    option.map(|value| value.ok_or(Reported)).transpose()
}

pub fn refuse_paused_cancels(tree: &Tree, diagnostics: &mut Diagnostics) {
    for id in tree.ids() {
        if let Some(cancel) = tree[id].kind.cancel().filter(|_| tree.can_be_paused(id)) {
            diagnostics
                .error(
                    cancel.ends(),
                    "an `Await` with `cancel` cannot be below a `Pause`",
                )
                .note(Await::WHY_NOT_PAUSED)
                .help(Await::HOW_TO_PAUSE);
        }
    }
}

pub fn refuse_saving(tree: &mut Tree, diagnostics: &mut Diagnostics) {
    let holds_future = |kind: &Kind| kind.has_port() || matches!(kind, Kind::Poll(_));
    let Some(node) = tree.nodes.iter().find(|node| holds_future(&node.kind)) else {
        return;
    };
    if let Some(serde) = tree.header.serde.take() {
        let (kind, arguments) = (node.source.kind, &node.source.arguments);
        diagnostics
            .error(serde, "a tree that holds futures cannot be saved")
            .note(format!("`{kind}({arguments})` holds one"))
            .help("save the context instead, and let a new tree find its way from that");
    }
}

//! Sorts what is between a node's parentheses into its positional argument and its options.

use proc_macro2::{Delimiter, Ident, TokenTree};

use super::arguments::{Arguments, Form};
use super::scope::Scope;
use super::spec::{Arity, Spec};
use super::suggest;
use crate::diagnostics::Diagnostics;
use crate::kinds;
use crate::tokens::{self, Peek, excerpt, expression_len};

impl<'a> Arguments<'a> {
    pub fn sort(
        spec: &Spec,
        mut rest: &'a [TokenTree],
        scope: &Scope,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut arguments = Self::default();
        let mut is_first = true;
        while !rest.is_empty() {
            let mut len = Form::of(spec.name).argument_len(rest, is_first);
            let mut next = len + 1;
            let stray = tokens::stray_operand(&rest[..len]);
            if let Some(at) = stray.filter(|&at| starts_option(spec, &rest[at..len])) {
                diagnostics.error(
                    &rest[at..=at],
                    format!("expected `,` before `{}`", rest[at]),
                );
                (len, next) = (at, at);
            }
            if len == 0 {
                diagnostics.error(&rest[..1], "expected an argument, found `,`");
                arguments.incomplete = true;
            } else {
                arguments.add(spec, &rest[..len], scope, diagnostics);
                is_first = false;
            }
            rest = rest.after(next);
        }
        arguments
    }

    fn add(
        &mut self,
        spec: &Spec,
        tokens: &'a [TokenTree],
        scope: &Scope,
        diagnostics: &mut Diagnostics,
    ) {
        let has_value = tokens.is_equals(1) || tokens.is_colon(1);
        let name = tokens.ident(0).filter(|_| has_value || tokens.len() == 1);
        let is_free = spec.argument.is_some() && self.positional.is_none();
        let is_option = |name: &&Ident| {
            let is_known = spec.option(&name.to_string()).is_some();
            match spec.form() {
                _ if !is_free => has_value || !spec.options.is_empty(),
                Some(Form::Variable) => is_known && !tokens.is_colon(1),
                // Variables are references, so `name = value` is never an assignment to one.
                _ if has_value => is_known || !scope.knows(name) && *name != "_",
                _ => {
                    !scope.knows(name)
                        && (is_known || !self.options.is_empty() && !tokens::is_capitalized(name))
                }
            }
        };
        if let Some(name) = name.filter(is_option) {
            self.add_option(spec, name, tokens, diagnostics);
        } else if is_free {
            if let (Some((option, _)), Some(argument)) = (self.options.first(), spec.argument) {
                diagnostics
                    .error(
                        tokens,
                        format!(
                            "`{}` takes {} first, then options",
                            spec.name, argument.noun
                        ),
                    )
                    .help(format!("move this before `{option}`"));
            }
            self.positional = Some(tokens);
        } else if !self.incomplete {
            self.incomplete = true;
            unexpected(spec, tokens, diagnostics);
        }
    }

    fn add_option(
        &mut self,
        spec: &Spec,
        name: &'a Ident,
        tokens: &'a [TokenTree],
        diagnostics: &mut Diagnostics,
    ) {
        let value = tokens.after(2);
        let Some(setting) = spec.option(&name.to_string()) else {
            self.incomplete = true;
            return unknown_option(spec, name, value, diagnostics);
        };
        if self.option(setting.name).is_some() {
            diagnostics
                .error(name, format!("`{name}` is given twice"))
                .help("remove one of them");
            return;
        }
        match setting.example {
            Some(example) if value.is_empty() => {
                diagnostics
                    .error(name, format!("`{name}` needs a value"))
                    .help(format!("write it like `{name} = {example}`"));
                self.incomplete = true;
                return;
            }
            Some(_) if tokens.is_colon(1) => {
                diagnostics
                    .error(&tokens[1..2], "options are set with `=`")
                    .help(format!("write `{name} = {}`", excerpt(value)));
            }
            None if tokens.len() > 1 => {
                diagnostics
                    .error(
                        &tokens[1..],
                        format!("`{name}` is a flag and takes no value"),
                    )
                    .help(format!(
                        "write `{name}` alone to turn it on, or leave it out"
                    ));
            }
            _ => {}
        }
        self.options.push((name, value));
    }
}

fn starts_option(spec: &Spec, tokens: &[TokenTree]) -> bool {
    let setting = tokens
        .ident(0)
        .and_then(|name| spec.option(&name.to_string()));
    setting.is_some_and(|setting| setting.example.is_none() || tokens.is_equals(1))
}

/// Whether the arguments end with what can only be a child, as in `Invert(Condition(..))`.
pub fn hold_children(spec: &Spec, tokens: &[TokenTree]) -> bool {
    let is_node = |item: &&[TokenTree]| {
        let is_kind = item
            .ident(0)
            .is_some_and(|name| kinds::find(&name.to_string()).is_some());
        is_kind && !item.is(1, "::")
            || item.group(0, Delimiter::Bracket).is_some() && spec.argument.is_none()
    };
    spec.arity != Arity::None
        && tokens::split(tokens, expression_len)
            .last()
            .is_some_and(is_node)
}

fn unexpected(spec: &Spec, tokens: &[TokenTree], diagnostics: &mut Diagnostics) {
    let kind = spec.name;
    let options: Vec<_> = spec.options.iter().map(|option| option.name).collect();
    let takes = match (spec.argument, options.is_empty()) {
        (None, true) => "no arguments".to_owned(),
        (None, false) => "only options".to_owned(),
        (Some(argument), true) => format!("only {}", argument.noun),
        (Some(argument), false) => format!("only {} and options", argument.noun),
    };
    let error = diagnostics.error(
        tokens,
        format!("unexpected argument: `{kind}` takes {takes}"),
    );
    if kind == "Repeater" {
        error.help(format!(
            "to run one child several times, write `Repeat({}) {{ .. }}`",
            excerpt(tokens)
        ));
    } else if options.is_empty() {
        error.help("remove it");
    } else {
        error.help(format!("expected {}", suggest::one_of(&options)));
    }
}

fn unknown_option(spec: &Spec, name: &Ident, value: &[TokenTree], diagnostics: &mut Diagnostics) {
    let (kind, written) = (spec.name, name.to_string());
    let options: Vec<_> = spec.options.iter().map(|option| option.name).collect();
    let error = diagnostics.error(name, format!("`{kind}` has no option `{name}`"));
    let owners: Vec<_> = kinds::KINDS
        .iter()
        .filter(|other| other.option(&written).is_some())
        .map(|other| other.name)
        .collect();
    if options.contains(&"abort") && ["self", "lower", "both"].contains(&&*written) {
        error.help(format!("write `abort = {name}`"));
    } else if !options.is_empty() {
        error.help(suggest::advice(&written, &options));
    }
    if !owners.is_empty() {
        error.note(format!(
            "`{name}` can be set on {}",
            suggest::one_of(&owners)
        ));
    } else if options.is_empty() && spec.argument.is_some() && !value.is_empty() {
        error.help(format!(
            "its argument has no name: write `{kind}({})`",
            excerpt(value)
        ));
    }
}

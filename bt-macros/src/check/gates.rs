//! Gates, and where they may watch.

use proc_macro2::TokenTree;
use quote::quote_spanned;

use super::place::Place;
use super::reader::Reader;
use crate::kinds::{ABORT, AFTER};
use crate::tokens::{self, Peek, excerpt};
use crate::tree::{Binding, Cooldown, Endings, Expr, Gate, Kind, Test, Watch};

impl Reader<'_> {
    pub fn guard(&mut self) -> Option<Kind> {
        let test = self.expression().map(Test::Guard);
        gate(test, self.watch())
    }

    pub fn decorator(&mut self) -> Option<Kind> {
        let test = self.user_node().map(Test::Decorator);
        gate(test, self.watch())
    }

    pub fn run_limit(&mut self) -> Option<Kind> {
        let (count, after) = (self.count(), self.endings(false));
        gate(
            count.map(|count| Test::RunLimit(count, after)),
            self.watch(),
        )
    }

    pub fn if_let(&mut self) -> Option<Kind> {
        let variable = self.variable("=");
        let errors = self.diagnostics.list.len();
        let watch = self.watch();
        let is_as_meant = errors == self.diagnostics.list.len() && !self.arguments.incomplete;
        let restart = self.arguments.option("restart");
        if let Some((flag, _)) = restart.filter(|_| !watch.own && is_as_meant) {
            let fix = if self.flag("abort") && watch.lower {
                "write `abort = both`"
            } else {
                "add `abort = self`"
            };
            self.diagnostics
                .error(flag, "`restart` needs `abort = self` or `abort = both`")
                .note("without it, the option is not read again while the child runs")
                .help(fix);
        }
        let restart = restart.is_some() && watch.own;
        gate(
            variable.map(|(variable, option)| {
                Test::IfLet(Binding {
                    variable,
                    option,
                    restart,
                })
            }),
            watch,
        )
    }

    pub fn take(&mut self) -> Option<Kind> {
        let take = self.variable("=").map(|(variable, option)| Binding {
            variable,
            option,
            restart: self.flag("restart"),
        });
        gate(take.map(Test::Take), self.watch())
    }

    /// The place of a cooldown's lock, if it is the user's.
    fn lock(&mut self) -> Option<Expr> {
        let place = self.value("lock")?;
        for (option, why) in [
            ("tag", "cooldowns with the same `lock` share it already"),
            (
                "start_locked",
                "give the `Countdown` its first value where you make it",
            ),
        ] {
            if let Some((name, _)) = self.arguments.option(option) {
                self.diagnostics
                    .error(
                        name,
                        format!("a `Cooldown` takes `lock` or `{option}`, not both"),
                    )
                    .help(format!("remove this: {why}"));
            }
        }
        let mut lock = self.in_place(place, "`lock`")?;
        // The context and variables are references.
        if let [TokenTree::Ident(name)] = place {
            lock.tokens = quote_spanned!(name.span()=> *#name);
        }
        Some(lock)
    }

    pub fn cooldown(&mut self) -> Option<Kind> {
        let lock = self.lock();
        let start_locked = self.flag("start_locked") && lock.is_none();
        let time = self.time().filter(|_| {
            let tokens = self.arguments.positional.unwrap_or_default();
            !start_locked
                || self
                    .without_variables(
                        tokens,
                        "the duration of a `start_locked` cooldown",
                        "use the context instead, or remove `start_locked`",
                    )
                    .is_some()
        });
        let after = self.endings(false);
        let locks_early = lock.is_some() && !self.flag("after");
        let tag = self.value("tag").and_then(|value| {
            let tag = tokens::ungrouped(value);
            let name = tag
                .ident(0)
                .filter(|name| tag.len() == 1 && !tokens::is_keyword(name));
            if name.is_none() {
                self.diagnostics
                    .error(value, "a tag is a plain name")
                    .help("write it like `tag = attacks`");
            }
            name.cloned()
        });
        gate(
            time.map(|time| {
                Test::Cooldown(Cooldown {
                    time,
                    after,
                    tag: tag.filter(|_| lock.is_none()),
                    start_locked,
                    lock,
                    locks_early,
                })
            }),
            self.watch(),
        )
    }

    /// Without an `after`, all endings count but perhaps a `refusal`.
    pub fn endings(&mut self, refusal: bool) -> Endings {
        let Some(value) = self.value("after") else {
            return Endings {
                success: true,
                failure: true,
                refusal,
                abort: true,
            };
        };
        let mut words = Vec::new();
        let listed = tokens::ungrouped(value);
        for item in listed.split(|token| std::slice::from_ref(token).is(0, "|")) {
            if item.is_empty() {
                self.diagnostics
                    .error(value, "expected endings with one `|` between them")
                    .help("write it like `after = success | failure`");
                break;
            }
            match self.word("after", item, AFTER.words) {
                Some(word) if words.contains(&word) => {
                    self.diagnostics
                        .error(item, format!("`{word}` is listed twice"))
                        .help("remove one of them");
                }
                word => words.extend(word),
            }
        }
        Endings {
            success: words.contains(&"success"),
            failure: words.contains(&"failure"),
            refusal: words.contains(&"refusal"),
            abort: words.contains(&"abort"),
        }
    }

    fn watch(&mut self) -> Watch {
        let mut watch = Watch {
            own: false,
            lower: false,
            span: self.node.kind.span(),
        };
        let Some(value) = self.value("abort") else {
            return watch;
        };
        watch.span = value[0].span();
        let word = self.word("abort", value, ABORT.words);
        let (own, lower) = (
            matches!(word, Some("self" | "both")),
            matches!(word, Some("lower" | "both")),
        );
        if own && self.kind == "Cooldown" {
            self.diagnostics
                .error(value, "a `Cooldown` cannot abort its own child")
                .note("it closes when the child's run ends")
                .help(if lower {
                    "write `abort = lower`"
                } else {
                    "remove this option, or use `TimeLimit` to stop a child that runs too long"
                });
            return watch;
        }
        if own && self.kind == "Take" {
            self.diagnostics
                .error(value, "a `Take` cannot close on its own child")
                .note("the value that it was entered with stays in its variable")
                .help(if lower {
                    "write `abort = lower`, and add `restart` to start over with each new value"
                } else {
                    "to start over with each new value, write `restart` instead"
                });
            return watch;
        }
        watch.own = own;
        watch.lower = lower && self.may_watch_lower(value, own);
        watch
    }

    fn may_watch_lower(&mut self, value: &[TokenTree], own: bool) -> bool {
        let word = excerpt(value);
        let otherwise = if own {
            "write `abort = self`"
        } else {
            "remove the option"
        };
        let (why, fix) = match self.place {
            Place::Head { .. } => return true,
            Place::Unknown => return false,
            Place::Below("Take") => (
                "is below a `Take`, which ends a chain of gates".to_owned(),
                "move it above the `Take`".to_owned(),
            ),
            Place::Below(kind) if kind.ends_with("Selector") => (
                format!("is in a `{kind}`, and only a plain `Selector` watches"),
                "use a `Selector`".to_owned(),
            ),
            Place::Below(kind) => (
                format!("is inside `{kind}`"),
                format!("move it above the `{kind}`, directly under a `Selector`"),
            ),
        };
        self.diagnostics
            .error(
                value,
                format!("`abort = {word}` is only allowed at the start of a `Selector`'s child"),
            )
            .note(format!("this `{}` {why}", self.kind))
            .help(format!("{fix}, or {otherwise}"));
        false
    }
}

fn gate(test: Option<Test>, watch: Watch) -> Option<Kind> {
    Some(Kind::Gate(Gate { test: test?, watch }))
}

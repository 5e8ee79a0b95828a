//! Walks the syntax tree and lays its nodes out in source order.

use std::collections::HashSet;

use proc_macro2::{Delimiter, Span, TokenTree};

use super::arguments::{Arguments, Form};
use super::place::Place;
use super::reader::Reader;
use super::scope::{Meaning, Scope};
use super::spec::{Arity, Spec};
use super::{attributes, keys, sort, variable};
use crate::diagnostics::Diagnostics;
use crate::kinds;
use crate::parse::{form, syntax};
use crate::tokens::{self, Peek, excerpt, qualified};
use crate::tree::{Kind, Node, NodeId, Source};

pub fn nodes(tree: &syntax::Tree, scope: Scope, diagnostics: &mut Diagnostics) -> Vec<Node> {
    let roots = tree.roots.as_ref().map_or(&[][..], |roots| &roots.nodes);
    match (&tree.roots, roots) {
        (Some(body), []) => {
            diagnostics
                .error(body.braces, format!("`{}` has no root node", tree.name))
                .help("add one, such as `Sequence { .. }` or `Idle`");
        }
        (_, [Some(_), Some(second), ..]) => {
            diagnostics
                .error(
                    &second.kind,
                    "a tree has exactly one root, and this is a second",
                )
                .help("put them all in a `Sequence { .. }` or a `Selector { .. }`");
        }
        _ => {}
    }
    keys::check(None, roots, diagnostics);
    let mut walk = Walk {
        scope,
        diagnostics,
        labels: HashSet::new(),
        nodes: Vec::new(),
    };
    walk.exactly_one(roots, None, Place::ROOT);
    walk.nodes
}

struct Walk<'a> {
    scope: Scope,
    diagnostics: &'a mut Diagnostics,
    labels: HashSet<String>,
    nodes: Vec<Node>,
}

impl Walk<'_> {
    /// Adds the only node, or else a stand-in that holds however many there are.
    fn exactly_one(
        &mut self,
        nodes: &[Option<syntax::Node>],
        parent: Option<NodeId>,
        place: Place,
    ) {
        if let [only] = nodes {
            return self.node(only.as_ref(), parent, place);
        }
        let stand_in = self.stand_in(parent);
        for node in nodes {
            self.node(node.as_ref(), Some(stand_in), Place::Unknown);
        }
    }

    fn node(&mut self, node: Option<&syntax::Node>, parent: Option<NodeId>, place: Place) {
        let Some(node) = node else {
            self.stand_in(parent);
            return;
        };
        let spec = self.spec(node);
        let source = self.source(node, spec);
        let arguments = node
            .arguments
            .as_ref()
            .map_or_else(Vec::new, |group| tokens::list(group.stream()));
        let built = spec.and_then(|spec| self.kind(node, spec, &arguments, place));
        let (kind, arity) = built.unzip();

        let (mark, outer_kept) = (self.scope.mark(), self.scope.kept_sees);
        match &kind {
            Some(Kind::Scope) => self.scope.kept_sees = Some(mark),
            Some(kind) => {
                if let Some(variable) = kind.variable() {
                    self.scope.declare(&variable.name, Meaning::Variable);
                }
            }
            None if spec.is_none_or(|spec| spec.form() == Some(Form::Variable)) => {
                if let Some(name) = variable::declared_name(&arguments) {
                    self.scope.declare(&name, Meaning::Broken);
                }
            }
            None => {}
        }
        let id = self.push(kind.unwrap_or(Kind::Invalid), parent, source);
        self.children(node, spec, arity, id, place);
        self.scope.leave(mark);
        self.scope.kept_sees = outer_kept;
    }

    /// A node with an error has no `arity`.
    fn children(
        &mut self,
        node: &syntax::Node,
        spec: Option<&Spec>,
        arity: Option<Arity>,
        id: NodeId,
        place: Place,
    ) {
        let children = node.children();
        let Node { kind, source, .. } = &self.nodes[id.0];
        let [inner, last] = [false, true].map(|is_last| place.of_child(kind, source.kind, is_last));
        match arity {
            Some(Arity::One) => return self.exactly_one(children, Some(id), last),
            Some(Arity::OneOrMore) if children.is_empty() => {
                return self.node(None, Some(id), last);
            }
            _ => {}
        }
        let has_patterns = spec.is_some_and(|spec| form::has_patterns(spec.name));
        for (index, child) in children.iter().enumerate() {
            let mark = self.scope.mark();
            let key = child.as_ref().and_then(|child| child.key.as_deref());
            for name in key
                .filter(|_| has_patterns)
                .map(keys::bindings)
                .unwrap_or_default()
            {
                self.scope.declare(&name, Meaning::ArmBinding);
            }
            self.node(
                child.as_ref(),
                Some(id),
                if index + 1 == children.len() {
                    last
                } else {
                    inner
                },
            );
            self.scope.leave(mark);
        }
    }

    fn spec(&mut self, node: &syntax::Node) -> Option<&'static Spec> {
        let name = node.kind.to_string();
        let spec = kinds::find(&name);
        if spec.is_none() {
            let error = self
                .diagnostics
                .error(&node.kind, format!("unknown node kind `{name}`"));
            let arguments = node.arguments.clone().map(|group| excerpt(&[group.into()]));
            let call = format!("{name}{}", arguments.unwrap_or_default());
            let has_several = node.children().len() > 1;
            let fits = |meant: &&Spec| !has_several || meant.arity != Arity::None;
            error.help(match kinds::guess(&name).filter(fits) {
                Some(meant) => format!("did you mean `{}`?", meant.name),
                None if has_several => format!("a node of your own with several children is written `Composite({call}) {{ .. }}`"),
                None if node.children.is_some() => format!("a node of your own with children is written `Composite({call}) {{ .. }}` or `Decorator({call}) {{ .. }}`"),
                None if tokens::is_capitalized(&node.kind) => format!("write `Task({call})` for a task of your own, or `Subtree({name})` for another tree"),
                None => format!("to run Rust code, write `Action({call})` or `Condition({call})`"),
            });
        }
        spec
    }

    fn kind(
        &mut self,
        node: &syntax::Node,
        spec: &'static Spec,
        arguments: &[TokenTree],
        place: Place,
    ) -> Option<(Kind, Arity)> {
        let name = spec.name;
        if node.children.is_none() && sort::hold_children(spec, arguments) {
            let argument = if spec.argument.is_some()
                && tokens::expression_len(arguments) + 1 < arguments.len()
            {
                "(..)"
            } else {
                ""
            };
            self.diagnostics
                .error(arguments, "children go in braces, not parentheses")
                .help(format!("write `{name}{argument} {{ .. }}`"));
            return None;
        }
        if let Some(turbofish) = node
            .turbofish
            .as_deref()
            .filter(|_| spec.form() != Some(Form::Constructor) && name != "Await")
        {
            let error = self
                .diagnostics
                .error(turbofish, format!("`{name}` takes no type"));
            if spec.form() == Some(Form::Tree) && arguments.is_empty() {
                error.help("the tree goes in parentheses, as in `Subtree(Patrol)`");
                return None;
            }
            error.help("remove it");
        }
        let arguments = Arguments::sort(spec, arguments, &self.scope, self.diagnostics);
        let is_missing = arguments.positional.is_none() && !arguments.incomplete;
        if let Some(argument) = spec
            .argument
            .filter(|argument| argument.required && is_missing)
        {
            // In `Action { npc.reload() }` the parser has already shown the fix.
            if spec.arity != Arity::None || node.children().iter().all(Option::is_some) {
                self.diagnostics
                    .error(&node.kind, format!("`{name}` needs {}", argument.noun))
                    .help(format!("write it like `{name}({})`", argument.example));
            }
        }
        // An argument with an error was meant to be there, unless the children say otherwise.
        let is_bare = arguments.positional.is_none() && (is_missing || node.children().len() > 1);
        let arity = if is_bare { spec.bare_arity } else { spec.arity };
        let mut reader = Reader {
            kind: name,
            takes: spec.argument,
            node,
            arguments,
            place,

            scope: &mut self.scope,
            diagnostics: self.diagnostics,
        };
        let kind = (spec.build)(&mut reader).inspect(|kind| reader.lint(kind));
        let children = node.children();
        let fits = super::arity::check(node, spec, arity, self.diagnostics);
        keys::check(Some(spec), children, self.diagnostics);
        Some((kind?, arity)).filter(|_| fits && !self.scope.context_is_broken)
    }

    fn source(&mut self, node: &syntax::Node, spec: Option<&Spec>) -> Source {
        let label = node.label.clone().filter(|label| {
            let name = qualified(&node.label_owner, label);
            let is_new = self.labels.insert(name.clone());
            if !is_new {
                self.diagnostics
                    .error(
                        label,
                        format!("the label `{name}` is already used in this tree"),
                    )
                    .help("give each node a label of its own");
            }
            is_new
        });
        let arguments = node
            .arguments
            .as_ref()
            .map(|group| tokens::parenthesized_throughout(&[group.clone().into()]))
            .and_then(|it| Some(it.group(0, Delimiter::Parenthesis)?.stream().to_string()))
            .map(|text| tokens::one_line(&text));
        Source {
            kind: spec.map_or("Invalid", |spec| spec.name),
            span: node.kind.span(),
            label,
            label_owner: node.label_owner.clone(),
            doc: attributes::doc_of_node(&node.attributes, self.diagnostics),
            key: (node.key.as_deref())
                .map(|key| tokens::text(&tokens::parenthesized_throughout(key)))
                .unwrap_or_default(),
            arguments: arguments
                .unwrap_or_default()
                .trim_end_matches([',', ' '])
                .to_owned(),
        }
    }

    fn stand_in(&mut self, parent: Option<NodeId>) -> NodeId {
        let source = Source {
            kind: "Invalid",
            span: Span::call_site(),
            label: None,
            label_owner: String::new(),
            doc: String::new(),
            key: String::new(),
            arguments: String::new(),
        };
        self.push(Kind::Invalid, parent, source)
    }

    fn push(&mut self, kind: Kind, parent: Option<NodeId>, source: Source) -> NodeId {
        let id = NodeId(self.nodes.len());
        self.nodes.push(Node {
            kind,
            parent,
            children: Vec::new(),
            source,
        });
        if let Some(parent) = parent {
            self.nodes[parent.0].children.push(id);
        }
        id
    }
}

//! A machine as text, for the snapshots.
//!
//! `Wait@3` is node 3, and `test@3` one of its expressions. `t0` is a thread, `f0` a function, `b0` a
//! block, and `timer2` is slot 2. A block is one line, and one without an end goes on to the next.

use std::fmt::{self, Debug, Formatter, Write};
use std::time::Duration;

use super::{End, FunctionId, Machine, Op, Role, SlotId, Statement, Value};
use crate::tree::{NodeId, Tree};

/// The tree only gives the nodes their names.
pub struct Printer<'a>(pub &'a Tree, pub &'a Machine<'a>);

impl Printer<'_> {
    pub fn machine(&self) -> String {
        let functions = (0..self.1.functions.len()).map(|id| self.function(FunctionId(id)));
        functions.fold(self.memory(), |text, function| text + "\n" + &function)
    }

    /// The threads, the slots, and what the first tick does.
    pub fn memory(&self) -> String {
        let mut lines = Vec::new();
        let condition =
            |test: Option<&Value>| test.map_or(String::new(), |it| format!(" if {it:?}"));
        for (id, thread) in self.1.threads.iter().enumerate() {
            let in_tag = [", reason in tag", ""][usize::from(!thread.reason_in_tag)];
            lines.push(format!("thread t{id}: {:?}{in_tag}", thread.top));
            for (index, state) in thread.states.iter().enumerate().skip(1) {
                let node = state.node.unwrap_or_default();
                let condition = condition(state.can_occur.as_ref());
                lines.push(format!("  state {index}: {node:?}{condition}"));
            }
            for (index, reason) in thread.reasons.iter().enumerate().skip(2) {
                let what = format!("{:?} {}", reason.node.unwrap_or_default(), reason.plan);
                let condition = condition(Some(&reason.can_occur).filter(|it| **it != true.into()));
                lines.push(format!("  reason {index}: {}{condition}", what.trim_end()));
            }
        }
        for id in self.1.slot_ids() {
            let slot = &self.1[id];
            let detail = match (slot.role, slot.role.span(), slot.role.most()) {
                (Role::Tag(thread) | Role::Reason(thread), ..) => format!(", of {thread:?}"),
                (Role::RareFlag, ..) => ", rare".to_owned(),
                (_, Some(span), _) => format!(", up to {:?}", Duration::from_nanos(span)),
                (.., most) => most.map_or(String::new(), |it| format!(", up to {it}")),
            };
            let owner = format!("{:?}, {:?}", slot.node, slot.lifetime);
            lines.push(format!("slot {id:?}: {owner}{detail}"));
        }
        let start = [self.1.start.makes(), self.1.start.statements.clone()].concat();
        lines.extend(start.iter().map(|it| format!("start {}", statement(it))));
        self.named(&(lines.join("\n") + "\n"))
    }

    pub fn function(&self, id: FunctionId) -> String {
        let function = &self.1[id];
        let mut text = format!("fn {id:?}: {:?} of {:?}", function.purpose, function.node);
        let labels = function.reachable();
        for (index, &label) in labels.iter().enumerate() {
            let block = &function[label];
            let marks = [(block.is_loop, " (loop)"), (block.is_cold, " (cold)")];
            let marks: String = marks.iter().filter(|it| it.0).map(|it| it.1).collect();
            let mut code: Vec<_> = block.statements.iter().map(statement).collect();
            if labels.get(index + 1).map(|&it| End::Jump(it)).as_ref() != Some(&block.end) {
                code.push(end(&block.end));
            }
            let line = format!("{label:?} {}{marks}: {}", block.name, code.join("; "));
            _ = write!(text, "\n  {}", line.trim_end());
        }
        self.named(&(text + "\n"))
    }

    /// Gives short names to the ids in a text that `Debug` has written.
    pub fn named(&self, text: &str) -> String {
        let mut text = text.replace("Label(", "LabelId(");
        while let Some((before, after)) = text.split_once("Id(") {
            let start = before.rfind(char::is_uppercase).unwrap();
            let (number, after) = after.split_once(')').unwrap();
            let id: usize = number.parse().unwrap();
            let expression = self.1.expressions.get(id);
            let name = match (&before[start..], expression) {
                ("Node", _) => format!("{}@{id}", self.0[NodeId(id)].source.kind),
                ("Slot", _) => format!("{}{id}", self.1[SlotId(id)].role.name()),
                ("Expr", Some(it)) => format!("{}@{}", it.name, it.node.0),
                ("Label", _) => format!("b{id}"),
                (list, _) => format!("{}{id}", list[..1].to_lowercase()),
            };
            text = [&before[..start], &name, after].concat();
        }
        text
    }
}

fn statement(statement: &Statement) -> String {
    match statement {
        Statement::Do(value) | Statement::Trace(value) => format!("{value:?}"),
        Statement::Set(local, value) => format!("{local:?} = {value:?}"),
        Statement::Store(slot, value) => format!("{slot:?} = {value:?}"),
        _ => format!("{statement:?}"),
    }
}

fn end(end: &End) -> String {
    match end {
        End::Jump(target) => format!("goto {target:?}"),
        End::Return(value) => format!("return {value:?}"),
        End::Branch(test, usual, then, otherwise) => {
            let usual = usual.map_or(String::new(), |it| format!(" (usually {it})"));
            format!("if {test:?} {then:?} else {otherwise:?}{usual}")
        }
        End::Switch(..) | End::Dispatch(..) => format!("{end:?}").replace(" Either,", ""),
    }
}

impl Debug for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (op, operands) = match self {
            Self::Bool(value) => return value.fmt(f),
            Self::Int(value) => return value.fmt(f),
            Self::Name(name) => return f.write_str(name),
            Self::Local(local) => return local.fmt(f),
            Self::Read(slot) => return slot.fmt(f),
            Self::Borrow(slot) => return write!(f, "&{slot:?}"),
            Self::Apply(op, operands) => (op, operands.iter().map(|it| format!("{it:?}"))),
        };
        let operands: Vec<_> = operands.collect();
        let (name, separator) = match op {
            Op::Not => return write!(f, "!{}", operands[0]),
            Op::All => (String::new(), " && "),
            Op::Any => (String::new(), " || "),
            Op::Equal => (String::new(), " == "),
            Op::Less => (String::new(), " < "),
            Op::Runtime(function) => ((*function).to_owned(), ", "),
            Op::Probe(method) => (format!("probe.{method}"), ", "),
            Op::Hook(slot, name) | Op::Constant(slot, name) => (format!("{slot:?}.{name}"), ", "),
            Op::Evaluate(id) => (format!("{id:?}"), ", "),
            _ => (format!("{op:?}"), ", "),
        };
        match operands.len() {
            0 => f.write_str(&name),
            _ => write!(f, "{name}({})", operands.join(separator)),
        }
    }
}

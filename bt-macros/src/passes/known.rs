//! What is known on one way through a function, and so where a block goes on.

use super::prelude::*;

#[derive(Clone, Default)]
pub struct Known {
    /// The locals that hold constants.
    locals: BTreeMap<Local, Value>,
    /// A thread that is in this state, and has no abort pending.
    pub state: Option<(ThreadId, usize)>,
}

impl Known {
    pub fn in_state(thread: ThreadId, state: usize) -> Self {
        Self {
            state: Some((thread, state)),
            ..Self::default()
        }
    }

    /// Takes note of statements. If a thread's state is known, they must not change that or the reason.
    pub fn run<'s>(&mut self, statements: impl IntoIterator<Item = &'s Statement>) {
        for statement in statements {
            if let Statement::Set(local, value) = statement {
                match self.constant(value) {
                    Some(constant) => self.locals.insert(*local, constant),
                    None => self.locals.remove(local),
                };
            }
        }
    }

    /// Where a block goes on, if that is certain.
    pub fn follow(&self, end: &End) -> Option<Label> {
        let (arm, otherwise) = match end {
            End::Jump(target) => (None, target),
            End::Branch(test, _, yes, no) => (self.constant(test)?.may_hold().then_some(yes), no),
            End::Switch(value, arms, otherwise) => {
                let value = self.constant(value)?;
                let arm = arms.iter().find(|it| it.0 == value);
                (arm.map(|it| &it.1), otherwise)
            }
            End::Dispatch(thread, _, arms, otherwise) => {
                let state = self.state_of(*thread)?;
                let arm = arms.iter().find(|it| it.0.contains(&state));
                (arm.map(|it| &it.1), otherwise)
            }
            End::Return(_) => return None,
        };
        Some(*arm.unwrap_or(otherwise))
    }

    fn state_of(&self, wanted: ThreadId) -> Option<usize> {
        self.state.filter(|it| it.0 == wanted).map(|it| it.1)
    }

    pub fn constant(&self, value: &Value) -> Option<Value> {
        let (op, operands) = match value {
            Value::Local(local) => return self.locals.get(local).cloned(),
            Value::Apply(op, operands) => (op, operands),
            _ => return value.is_constant().then(|| value.clone()),
        };
        let operand = |index: usize| self.constant(&operands[index]);
        let folded = match op {
            Op::Not => !operand(0)?,
            Op::Equal => operand(0)?.equals(operand(1)?),
            Op::Less => operand(0)?.less_than(operand(1)?),
            Op::InStates(thread, states) => states.contains(&self.state_of(*thread)?).into(),
            Op::ReasonIn(thread, _) if self.state_of(*thread).is_none() => return None,
            Op::ReasonIn(_, reasons) => reasons.contains(&Reason::NONE).into(),
            _ => return None,
        };
        folded.is_constant().then_some(folded)
    }
}

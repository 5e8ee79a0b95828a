//! The machine's own expressions. `&`, `|` and `!` make tests of them, and fold constants.

use std::iter;
use std::ops::{BitAnd, BitOr, Not, Range};

use super::{ExprId, FunctionId, Local, NodeId, SlotId, ThreadId, Ticket};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Value {
    Bool(bool),
    /// A `u32`, or nanoseconds.
    Int(u64),
    /// A constant of the run time, such as a status.
    Name(&'static str),
    Local(Local),
    Read(SlotId),
    Borrow(SlotId),
    Apply(Op, Vec<Value>),
}

/// An [`Op`] with its operands. A string stands for the run time's function of that name.
macro_rules! apply {
    ($op:expr $(, $operand:expr)* $(,)?) => {
        Value::Apply($op.into(), vec![$(Value::from($operand)),*])
    };
}
pub(crate) use apply;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Not,
    /// Stops at the first operand that is false.
    All,
    Any,
    /// The second operand if the first is true, and otherwise the third.
    If,
    Equal,
    Less,
    /// A borrow of the operand.
    Lend,

    InStates(ThreadId, Range<usize>),
    /// The node at which a thread is suspended.
    Leaf(ThreadId),
    Reason(ThreadId),
    ReasonIn(ThreadId, Range<usize>),
    Flag(SlotId),
    /// Whether these flags are clear, and the operand, if there is one, is zero.
    AllClear(Vec<SlotId>),
    /// The whole tick's time.
    Dt,
    /// What a slot reads the time from, out of the operand, which is a [`Local::Now`].
    Instant(SlotId),
    /// The operands are that instant and, for an interval, its longest period.
    IsDue(SlotId),
    /// Advances the clock of a thread that can be paused, and gives what it reads. The operands are the
    /// [`Local::Now`] of its parent, the time of this tick, and whether the tick goes on to the thread.
    Advance(ThreadId),
    /// A constant: whether a tracer is listening.
    IsTraced,
    /// A constant: whether this is within an [`Op::Forced`].
    IsForced,
    /// A constant: whether flash is scarce on the target.
    IsSmallTarget,

    /// A function of the run time.
    Runtime(&'static str),
    /// The operands are its parameters.
    Call(FunctionId),
    /// A call of a stop function, and whether its abort is done.
    Stop(FunctionId),
    /// Evaluates the call of a stop function so that it ends all that runs without asking any task.
    Forced,
    /// Evaluates the call of a step function, whose own aborts are not forced even if this one is.
    Unforced,
    /// A call of a step function that reports its work. The operands are the time and the run time's `Link`.
    Linked(FunctionId),
    /// A constant of the subtree that has this slot.
    Constant(SlotId, &'static str),
    /// A function of its `Memory`.
    Memory(SlotId, &'static str),
    /// An option of a borrow of a subtree's notes.
    Notes(SlotId),
    /// Has a `Look` note a gate in this flag. The operands are that look, the gate, and whether it is open.
    Note(SlotId),
    /// A method of a user's node. The operands follow the context.
    Hook(SlotId, &'static str),
    /// The `tick` of a user's composite. The function steps one of its children, and the operands say which run.
    Drive(SlotId, FunctionId),
    /// A method of the probe.
    Probe(&'static str),
    /// A constant.
    Ticket(Ticket),
    /// Evaluates the second operand, a call of the async subtree whose node has the first as its ticket.
    WithTicketsFrom,
    /// A random `u32`.
    Draw,

    Evaluate(ExprId),
    /// A constant: whether the type of an action can stand for `Running`.
    MayRun(ExprId),
    /// The same for `Failure`.
    MayFail(ExprId),
    /// The item of a list at an index, as an option.
    Item(ExprId),
    /// Whether a list has an item after the one at an index.
    HasNext(ExprId),

    /// If the option is `Some`, opens the scope of this variable's node with its value, and is true.
    TryOpen(SlotId),
    /// Gives a variable that is only [peeked](super::Lifetime::Peeked) at the option's value, and is true if there is one.
    Peek(SlotId),
    /// Whether the kept node in this slot is yet to be made, as it may be after a load.
    IsMissing(SlotId),
    /// Makes it from the operand, if so.
    Make(SlotId),
    /// For an option: 0 if it is `None`, 1 if it differs from this variable, and otherwise 2.
    Compare(SlotId),
}

macro_rules! conversions {
    ($($From:ty => $To:ty: $convert:expr;)*) => {$(
        impl From<$From> for $To {
            fn from(it: $From) -> Self {
                $convert(it)
            }
        }
    )*};
}

conversions! {
    &'static str => Op: Op::Runtime;
    bool => Value: Value::Bool;
    usize => Value: |it| Value::Int(it as u64);
    NodeId => Value: |id: NodeId| id.0.into();
    Local => Value: Value::Local;
    Op => Value: |op| Value::Apply(op, Vec::new());
    &Value => Value: Value::clone;
}

impl Default for Value {
    fn default() -> Self {
        Self::Bool(false)
    }
}

impl Not for Value {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Bool(value) => Self::Bool(!value),
            Self::Apply(Op::Not, mut operands) => operands.remove(0),
            _ => apply!(Op::Not, self),
        }
    }
}

impl<T: Into<Value>> BitAnd<T> for Value {
    type Output = Self;

    fn bitand(self, other: T) -> Self {
        Self::all([self, other.into()])
    }
}

impl<T: Into<Value>> BitOr<T> for Value {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self::any([self, other.into()])
    }
}

/// Anything that stands for a value.
pub trait Operand: Into<Value> {
    fn value(self) -> Value {
        self.into()
    }

    fn equals(self, other: impl Into<Value>) -> Value {
        match (self.into(), other.into()) {
            (Value::Int(left), Value::Int(right)) => Value::Bool(left == right),
            (left, right) => apply!(Op::Equal, left, right),
        }
    }

    fn less_than(self, other: impl Into<Value>) -> Value {
        match (self.into(), other.into()) {
            (Value::Int(left), Value::Int(right)) => Value::Bool(left < right),
            (left, right) => apply!(Op::Less, left, right),
        }
    }

    fn plus(self, other: impl Into<Value>) -> Value {
        apply!("u32::wrapping_add", self.into(), other.into())
    }

    fn minus(self, other: impl Into<Value>) -> Value {
        apply!("u32::wrapping_sub", self.into(), other.into())
    }

    fn lend(self) -> Value {
        apply!(Op::Lend, self.into())
    }

    /// For an option of a borrow.
    fn reborrow(self) -> Value {
        apply!("reborrow", self.lend())
    }
}

impl<T: Into<Value>> Operand for T {}

impl Value {
    pub const SUCCESS: Self = Self::Name("Success");
    pub const FAILURE: Self = Self::Name("Failure");
    pub const RUNNING: Self = Self::Name("Running");
    pub const NONE: Self = Self::Name("None");

    pub const fn call(function: &'static str) -> Self {
        Self::Apply(Op::Runtime(function), Vec::new())
    }

    pub fn in_states(thread: ThreadId, states: Range<usize>) -> Self {
        Op::InStates(thread, states.clone()).value() & !states.is_empty()
    }

    pub fn all(tests: impl IntoIterator<Item = Self>) -> Self {
        Self::join(Op::All, true, tests)
    }

    pub fn any(tests: impl IntoIterator<Item = Self>) -> Self {
        Self::join(Op::Any, false, tests)
    }

    /// A constant that decides drops the other tests.
    fn join(op: Op, neutral: bool, tests: impl IntoIterator<Item = Self>) -> Self {
        let mut operands = Vec::new();
        for test in tests {
            match test {
                Self::Apply(inner, more) if inner == op => operands.extend(more),
                test => operands.extend(Some(test).filter(|it| *it != Self::Bool(neutral))),
            }
        }
        match operands.len() {
            _ if operands.contains(&Self::Bool(!neutral)) => Self::Bool(!neutral),
            0 => Self::Bool(neutral),
            1 => operands.remove(0),
            _ => Self::Apply(op, operands),
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Self::Bool(_) | Self::Int(_) | Self::Name(_))
    }

    /// Whether it is not plainly false.
    pub fn may_hold(&self) -> bool {
        *self != Self::Bool(false)
    }

    pub fn op(&self) -> Option<&Op> {
        match self {
            Self::Apply(op, _) => Some(op),
            _ => None,
        }
    }

    pub fn operands(&self) -> &[Self] {
        match self {
            Self::Apply(_, operands) => operands,
            _ => &[],
        }
    }

    /// Itself and all its operands, however deep.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        iter::from_fn(move || {
            let value = waiting.pop()?;
            waiting.extend(value.operands().iter().rev());
            Some(value)
        })
    }
}

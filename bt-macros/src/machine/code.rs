//! Functions: blocks of statements, and jumps between them.
//!
//! Jumps go forward, but for those to the head of a loop, and a loop is only entered at its head.
//! So labeled blocks and `loop` can spell any function.

use std::mem;
use std::ops::Range;

use super::{FunctionId, NodeId, SlotId, ThreadId, Value, apply, ids, push};

/// Besides its [parameters](Purpose::parameters), it sees all memory, the context and the tracer.
#[derive(Default)]
pub struct Function {
    pub purpose: Purpose,
    /// The top of the branch that it is for.
    pub node: NodeId,
    pub blocks: Vec<Block>,
    /// The blocks in the order of the code. The first is the entry.
    pub order: Vec<Label>,
    /// The last of the blocks at the start of the code that a usual tick goes through.
    pub last_usual: Option<Label>,
    /// The functions that it has been [cut](Purpose::Part) into.
    pub parts: Vec<FunctionId>,
}

ids!(Function: Label => blocks: Block);

/// The run time's trait `Branch` says what those do that have a method in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Tick,
    Abort,
    IdleFor,
    Alarm,
    Rest,
    Foresee,
    /// Also for any other thread that can be paused.
    Notify,
    /// Goes over the head of a selector's child, and says whether its [`Local::Look`] has found something.
    Look,
    /// The same for the root's, in a tree that is not running.
    RootLook,
    /// See [`Thread::stop`](super::Thread::stop).
    Stop,
    /// Ticks or aborts one child of a node that does so from several places, and gives its status.
    Step,
    /// A stretch of another function, whose locals it shares. It is told where to begin, and gives where to go on.
    Part,
}

impl Purpose {
    pub fn parameters(self) -> &'static [Local] {
        match self {
            Self::Tick => &[Local::Now, Local::Waits, Local::Notes, Local::Work],
            Self::Look | Self::RootLook => &[Local::Now, Local::Look, Local::Sleep, Local::Notes],
            Self::Rest => &[Local::Now],
            Self::Alarm => &[Local::Now, Local::Alarm],
            Self::Notify => &[Local::Now, Local::Notice],
            Self::IdleFor => &[Local::Now, Local::Sleep, Local::Notes, Local::Work],
            Self::Foresee => &[Local::Now, Local::Sleep],
            Self::Abort => &[Local::Now, Local::Again],
            Self::Stop => &[Local::Now, Local::Why, Local::Again],
            Self::Step => &[Local::Now, Local::Child, Local::Aborts, Local::Work],
            Self::Part => &[Local::Next],
        }
    }
}

/// A variable of a function. Those that last while children run are numbered by their node's depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Local {
    /// What the clocks read.
    Now,
    /// What the clock of a thread that can be paused reads.
    Below(usize),
    /// Whether a node was entered in this tick.
    Entered(usize),
    /// The reason for an abort.
    Why,
    /// Whether what is aborted was already stepped in this tick: its pending tasks have had their call.
    Again,
    /// The same for a child that is about to be aborted.
    Stepped,
    /// Whether an abort has ended.
    Done,
    /// How a run ended.
    Outcome,
    /// The index of a child.
    Index,
    /// The child that a user's composite steps, and whether it aborts it.
    Child,
    Aborts,
    /// The reason that a node is about to give for an abort.
    Plan,
    /// The child whose result began an abort.
    Decider,
    /// One more than the gate that has just turned its child away or aborted it.
    Closed,
    /// Whether the gates of a head are open so far.
    Open(usize),
    /// The [branch](super::Branch::number) that a selector is coming back to, or zero. The heads before it have notes.
    Target,
    /// The run time's `Look` that the function is given, and the one that it has last given to another.
    Look,
    Looked,
    /// Where the parent holds its notes of this tree, if it watches the root's head.
    Notes,
    /// One more than the outermost node that minds a refusal, and has had no work since its entry.
    Refusing,
    /// Where to report work to the caller, if it asks.
    Work,
    /// Whether an abort was pending before this tick.
    Resumed,
    /// The gate that has opened, for a tracer alone.
    Cause,
    /// What a `Pause` announces to the tasks below it.
    Notice,
    /// How long the tree may sleep, for all that has been looked at.
    Sleep,
    /// Set by a tick after which the tree may well be able to rest.
    Waits,
    /// When a tree that rests must wake.
    Alarm,
    /// Whether a watcher has been found that may or may not abort its branch.
    MayAbort,
    /// The block at which a function that is in parts goes on.
    Next,
}

#[derive(Clone, Default)]
pub struct Block {
    /// A word for it in generated names. A tick goes on in a node at a block called `resume`.
    pub name: &'static str,
    pub is_loop: bool,
    /// Whether it is only reached while an abort is pending, or as rarely.
    pub is_cold: bool,
    /// Set where a tick starts on its way to the state of this thread.
    pub dispatches: Option<ThreadId>,
    /// Set if it branches on a call of a thread's stop function, with the lowest reason that it gives.
    pub stops: Option<(ThreadId, usize)>,
    pub statements: Vec<Statement>,
    pub end: End,
}

#[derive(Clone, PartialEq, Eq, Hash)]
#[cfg_attr(test, derive(Debug))]
pub enum Statement {
    Do(Value),
    Set(Local, Value),
    Store(SlotId, Value),
    SetFlags(Vec<SlotId>, Value),
    /// The scopes of the nodes on the way to the state must be open.
    SetState(ThreadId, usize),
    SetReason(ThreadId, Value),
    /// Makes a node's run memory. Slots that are not given start blank.
    Open(NodeId, Vec<(SlotId, Value)>),
    /// Drops it. The thread's state then means nothing until it is set.
    Close(NodeId),
    /// Takes the time of this tick off a timer, on the targets whose walk over memory leaves that out.
    CountDown(SlotId),
    /// Exchanges what is noted of the root's head with the parent's [`Local::Notes`], if there are any.
    SwapNotes,
    /// Hands the variables of the function over to its [parts](Purpose::Part).
    Share,
    /// A call of the probe that only a tracer needs.
    Trace(Value),
}

/// Where a block goes on. The last label is for any value or state that has no other.
#[derive(Clone, PartialEq)]
#[cfg_attr(test, derive(Debug))]
pub enum End {
    Jump(Label),
    /// The option is the answer on a tick in which nothing happens, if there is such an answer.
    Branch(Value, Option<bool>, Label, Label),
    /// The arms are for constants.
    Switch(Value, Vec<(Value, Label)>, Label),
    /// A switch on a thread's state.
    Dispatch(ThreadId, Phase, Arms, Label),
    Return(Value),
}

/// Where each range of states goes on.
pub type Arms = Vec<(Range<usize>, Label)>;

/// Adds an arm, or widens the last if that has this label and the states before.
pub fn add_arm(arms: &mut Arms, states: Range<usize>, label: Label) {
    match arms.last_mut() {
        Some((last, to)) if *to == label && last.end == states.start => last.end = states.end,
        _ => arms.push((states, label)),
    }
}

/// Whether an abort may be pending, where the [tag says](super::Thread::reason_in_tag) that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Running,
    Stopping,
    Either,
}

impl Default for End {
    fn default() -> Self {
        Self::Return(Value::default())
    }
}

impl Statement {
    /// A fence that keeps the optimizer from moving loads and stores across it. It is no instruction.
    pub const READ_AGAIN: Self = Self::Do(Value::call("read_again"));
    /// The same on a microcontroller alone.
    pub const FREE_REGISTERS: Self = Self::Do(Value::call("free_registers"));

    /// Keeps rustc from copying the block. It is no instruction either.
    pub const KEEP_ONE_COPY: Self = Self::Do(Value::call("keep_one_copy"));

    /// Sets [`Local::Waits`].
    pub fn note_waiting() -> Self {
        Self::Do(apply!("note_waiting", Local::Waits))
    }

    /// Whether it is only for the optimizer.
    pub fn is_hint(&self) -> bool {
        [Self::READ_AGAIN, Self::FREE_REGISTERS, Self::KEEP_ONE_COPY].contains(self)
    }

    /// Whether it does nothing on a host.
    pub fn is_for_small_targets(&self) -> bool {
        matches!(self, Self::CountDown(_)) || *self == Self::FREE_REGISTERS
    }

    /// Whether it matters to a tracer alone.
    pub fn is_trace(&self) -> bool {
        matches!(self, Self::Trace(_) | Self::Set(Local::Cause, _))
    }

    pub fn values(&self) -> Vec<&Value> {
        match self {
            Self::Do(it)
            | Self::Trace(it)
            | Self::Set(_, it)
            | Self::Store(_, it)
            | Self::SetFlags(_, it)
            | Self::SetReason(_, it) => vec![it],
            Self::Open(_, given) => given.iter().map(|it| &it.1).collect(),
            _ => Vec::new(),
        }
    }
}

impl End {
    pub fn branch(test: impl Into<Value>, then: Label, otherwise: Label) -> Self {
        Self::Branch(test.into(), None, then, otherwise)
    }

    pub fn value(&self) -> Option<&Value> {
        match self {
            Self::Branch(value, ..) | Self::Switch(value, ..) | Self::Return(value) => Some(value),
            Self::Jump(_) | Self::Dispatch(..) => None,
        }
    }

    pub fn targets(&self) -> Vec<Label> {
        match self {
            Self::Jump(target) => vec![*target],
            Self::Branch(.., then, otherwise) => vec![*then, *otherwise],
            Self::Switch(_, arms, last) => arms.iter().map(|it| it.1).chain([*last]).collect(),
            Self::Dispatch(.., arms, last) => arms.iter().map(|it| it.1).chain([*last]).collect(),
            Self::Return(_) => Vec::new(),
        }
    }

    pub fn retargeted(mut self, mut change: impl FnMut(Label) -> Label) -> Self {
        let (arms, last): (Vec<&mut Label>, &mut Label) = match &mut self {
            Self::Jump(target) => (Vec::new(), target),
            Self::Branch(.., then, otherwise) => (vec![then], otherwise),
            Self::Switch(_, arms, last) => (arms.iter_mut().map(|it| &mut it.1).collect(), last),
            Self::Dispatch(.., arms, last) => (arms.iter_mut().map(|it| &mut it.1).collect(), last),
            Self::Return(_) => return self,
        };
        for label in arms.into_iter().chain([last]) {
            *label = change(*label);
        }
        self
    }
}

impl Block {
    /// Every value in it, however deep.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        let values = self.statements.iter().flat_map(Statement::values);
        values.chain(self.end.value()).flat_map(Value::parts)
    }
}

impl Function {
    /// Adds a block, which has yet to be put in [`order`](Self::order).
    pub fn add(&mut self, name: &'static str, code: impl Into<Vec<Statement>>, end: End) -> Label {
        let label = Label(push(&mut self.blocks, Block::default()));
        let block = &mut self[label];
        block.name = name;
        block.statements = code.into();
        block.end = end;
        label
    }

    /// The same for a copy of one.
    pub fn copy(&mut self, label: Label) -> Label {
        let block = self[label].clone();
        Label(push(&mut self.blocks, block))
    }

    /// Changes where a block goes on. `change` may add blocks.
    pub fn retarget(&mut self, from: Label, mut change: impl FnMut(&mut Self, Label) -> Label) {
        let end = mem::take(&mut self[from].end);
        self[from].end = end.retargeted(|to| change(self, to));
    }

    /// Puts blocks in order, after one that is.
    pub fn insert_after(&mut self, earlier: Label, labels: impl IntoIterator<Item = Label>) {
        let position = self.order.iter().position(|&it| it == earlier);
        let at = position.map_or(0, |it| it + 1);
        self.order.splice(at..at, labels);
    }

    /// For each block, how many jumps there are to it from those that can be reached.
    pub fn ways_in(&self) -> Vec<usize> {
        let mut ways = vec![0; self.blocks.len()];
        for &label in &self.order {
            if ways[label.0] > 0 || label == self.order[0] {
                for it in self[label].end.targets() {
                    ways[it.0] += 1;
                }
            }
        }
        ways
    }

    /// The blocks that can be reached from the entry, in order.
    pub fn reachable(&self) -> Vec<Label> {
        let ways = self.ways_in();
        let is_reached = |it: &Label| ways[it.0] > 0 || *it == self.order[0];
        self.order.iter().copied().filter(is_reached).collect()
    }
}

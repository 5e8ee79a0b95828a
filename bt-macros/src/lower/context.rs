//! What the lowering of every kind works with.

use std::ops::{Deref, DerefMut};

use super::prelude::*;

pub struct Cx<'t> {
    pub tree: &'t Tree,
    pub machine: Machine<'t>,
    /// One for each node.
    pub facts: Vec<Facts<'t>>,
    /// The function that is being written: the tick, except [in the stop function](Self::in_stop).
    pub code: Draft,
    /// The [stop function](Thread::stop) of the thread at hand.
    pub stop: Draft,
    pub params: Vec<SlotId>,
    /// The lock of the cooldowns with each tag.
    pub tags: HashMap<String, SlotId>,
    /// The variables whose nodes have not been entered at this point, each with the slot that stands in for it.
    pub peeked: Vec<(SlotId, SlotId)>,
}

/// What lowering knows of a node, and later stages do not need. Editing a duration or a count never changes it.
#[derive(Default)]
pub struct Facts<'t> {
    /// Whether the run memory of its branch can hold a timer.
    pub timed: bool,
    pub depth: usize,
    pub ticket: Ticket,
    pub passed: heads::Passed,
    /// Whether it is in a chain of the root's head, or at the end of one.
    pub is_in_root_head: bool,
    /// The statuses that its first tick may give without [work](refusal).
    pub workless: Statuses,
    pub listeners: refusal::Listeners,
    pub expressions: Vec<ExprId>,
    pub sleep: Sleep<'t>,
    pub foresight: Option<Foresight<'t>>,
    /// What a `Scope` does on entry.
    pub start: Start,
    /// The [peeked](Lifetime::Peeked) variable of an `IfLet`.
    pub peek: Option<SlotId>,
    /// The function of the head that begins here.
    pub look: Option<FunctionId>,
    /// The function that gives notices to the thread that begins here.
    pub notify: Option<FunctionId>,
}

/// Where a node's code goes on.
#[derive(Clone, Copy, Default)]
pub struct Exits {
    pub success: Label,
    pub failure: Label,
    pub running: Label,
    /// In the stop function: its abort has ended.
    pub stopped: Label,
    /// In the stop function: its abort is pending.
    pub pending: Label,
}

impl Exits {
    pub fn of(self, verdict: Verdict) -> Label {
        match verdict {
            Verdict::Success => self.success,
            Verdict::Failure => self.failure,
        }
    }

    pub fn with(self, verdict: Verdict, label: Label) -> Self {
        match verdict {
            Verdict::Success => self.ending_at(label, self.failure),
            Verdict::Failure => self.ending_at(self.success, label),
        }
    }

    pub fn ending_at(mut self, success: Label, failure: Label) -> Self {
        self.success = success;
        self.failure = failure;
        self
    }

    pub fn stopping_at(mut self, stopped: Label, pending: Label) -> Self {
        self.stopped = stopped;
        self.pending = pending;
        self
    }
}

impl<'t> Cx<'t> {
    pub fn new(tree: &'t Tree) -> Self {
        Self {
            tree,
            machine: Machine::default(),
            facts: tree.ids().map(|_| Facts::default()).collect(),
            code: Draft::new(Purpose::Tick, NodeId::ROOT),
            stop: Draft::default(),
            params: Vec::new(),
            tags: HashMap::new(),
            peeked: Vec::new(),
        }
    }

    pub fn kind(&self, id: NodeId) -> &'t Kind {
        &self.tree[id].kind
    }

    pub fn children(&self, id: NodeId) -> &'t [NodeId] {
        &self.tree[id].children
    }

    pub fn only_child(&self, id: NodeId) -> NodeId {
        self.children(id)[0]
    }

    /// Whether the node was entered in this tick, if its code has set that.
    pub fn just_entered(&self, id: NodeId) -> Local {
        Local::Entered(self.facts[id.0].depth)
    }

    pub fn now(&self) -> Value {
        self.code.now.clone()
    }

    /// Writes to the stop function in place of the tick.
    pub fn in_stop(&mut self, write: impl Writer<'t>) {
        mem::swap(&mut self.code, &mut self.stop);
        write(self);
        mem::swap(&mut self.code, &mut self.stop);
    }

    /// Writes a function for a node, in the middle of any other.
    pub fn function(&mut self, of: Purpose, id: NodeId, body: impl Writer<'t>) -> FunctionId {
        let outer = mem::replace(&mut self.code, Draft::new(of, id));
        body(self);
        let function = mem::replace(&mut self.code, outer).function;
        FunctionId(push(&mut self.functions, function))
    }

    /// The same for one that returns the status of the exit that `body` takes.
    pub fn status_function(&mut self, of: Purpose, id: NodeId, body: impl Body<'t>) -> FunctionId {
        self.function(of, id, |cx| {
            labels!(cx => success, failure, running);
            // No abort reaches a node that has no thread, and one that has gives it other exits.
            let exits = Exits::default().ending_at(success, failure);
            body(cx, Exits { running, ..exits });
            let statuses = [Value::SUCCESS, Value::FAILURE, Value::RUNNING];
            for (label, status) in [success, failure, running].into_iter().zip(statuses) {
                cx.place(label);
                cx.end(End::Return(status));
            }
        })
    }

    pub fn add_slot(&mut self, node: NodeId, lifetime: Lifetime, role: Role<'t>) -> SlotId {
        let slot = Slot {
            node,
            role,
            lifetime,
        };
        let id = SlotId(push(&mut self.slots, slot));
        if let Some(owner) = self[id].owner() {
            self[owner].slots.push(id);
        }
        if let Lifetime::Kept | Lifetime::Scoped(_) = lifetime {
            self[node].kept.push(id);
        }
        id
    }

    pub fn run_slot(&mut self, node: NodeId, role: Role<'t>) -> SlotId {
        self.add_slot(node, Lifetime::Run, role)
    }

    pub fn kept_slot(&mut self, node: NodeId, role: Role<'t>) -> SlotId {
        self.add_slot(node, self.kept_lifetime(node), role)
    }

    pub fn kept_lifetime(&self, node: NodeId) -> Lifetime {
        (self.tree.scope_of(node)).map_or(Lifetime::Kept, Lifetime::Scoped)
    }

    /// A slot that the node has been given.
    pub fn slot_of(&self, node: NodeId, wanted: impl Fn(Role<'_>) -> bool) -> SlotId {
        self.slot(node, wanted).unwrap_or_default()
    }

    /// What makes the node's kept memory: the tree's first tick, or the entry of its `Scope`.
    pub fn start_of(&mut self, node: NodeId) -> &mut Start {
        match self.tree.scope_of(node) {
            Some(scope) => &mut self.facts[scope.0].start,
            None => &mut self.start,
        }
    }
}

impl Builder for Cx<'_> {
    fn draft(&mut self) -> &mut Draft {
        &mut self.code
    }
}

impl<'t> Deref for Cx<'t> {
    type Target = Machine<'t>;

    fn deref(&self) -> &Machine<'t> {
        &self.machine
    }
}

impl DerefMut for Cx<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.machine
    }
}

/// A closure that writes code, and one that is given its exits.
pub trait Writer<'t>: FnOnce(&mut Cx<'t>) {}
impl<'t, F: FnOnce(&mut Cx<'t>)> Writer<'t> for F {}
pub trait Body<'t>: FnOnce(&mut Cx<'t>, Exits) {}
impl<'t, F: FnOnce(&mut Cx<'t>, Exits)> Body<'t> for F {}

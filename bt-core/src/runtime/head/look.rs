//! One pass over a head, and what it does at each gate.

use core::mem;

use super::{Marks, Notes};
use crate::probe::{Cause, Probe};
use crate::runtime::Bits;

/// Why a head is gone over. In brackets is what it means if the pass ends early, having *found* something.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// Starts the watchers and notes the gates, except in the heads that end before the target.
    Note,
    /// Stops the watchers and drops the notes, with the same exception.
    Forget,
    /// Updates the notes. (A branch interrupts, and is now the target.)
    Watch,
    /// The same after a pending abort, as far as the target.
    WatchAgain,
    /// Changes nothing. (A branch would interrupt.)
    Foresee,
    /// Limits the sleep. (A note is out of date.)
    Compare,
    /// Tests the chain at the top. (It is open.)
    Test,
}

/// The part of a pass that a subtree is called for. They are apart since its chain goes on from its parent's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    /// The hooks of the decorators in the chain at its root, which come before any test of that chain.
    Hooks,
    /// Its `watch_stop`s, which come in reverse order.
    Stops,
    /// All else.
    Gates,
}

#[derive(Clone, Copy)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent")]
pub struct Look {
    aim: Aim,
    stage: Stage,
    /// Whether all the gates above the head are open.
    is_open: bool,
    target: u32,
    /// Whether the target is a branch in a subtree, below the chain at its root.
    is_deep: bool,
    /// One more than a gate that counts as closed, or zero.
    closed: u32,
    /// Whether a watching gate of the chain at hand has just opened.
    has_opened: bool,
    /// The first here that did, or whose note is out of date.
    cause: Option<Cause>,
    is_stale: bool,
    /// Whether an argument may have read something outside the tree, which `run` is yet to be told.
    reads_outside: bool,
}

impl Look {
    /// For a variable that has yet to be set.
    pub const BLANK: Self = Self::new(Aim::Test, 0, 0);

    #[inline(always)]
    pub const fn new(aim: Aim, target: u32, closed: u32) -> Self {
        Self {
            aim,
            stage: Stage::Gates,
            is_open: !matches!(aim, Aim::Forget),
            target,
            is_deep: false,
            closed,
            has_opened: matches!(aim, Aim::Test),
            cause: None,
            is_stale: false,
            reads_outside: false,
        }
    }

    #[inline(always)]
    pub fn target(&self) -> u32 {
        self.target
    }

    #[inline(always)]
    pub fn cause(&self) -> Option<Cause> {
        self.cause
    }

    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    #[inline(always)]
    pub fn has_opened(&self) -> bool {
        self.has_opened
    }

    #[inline(always)]
    pub fn is_for(&self, aim: Aim) -> bool {
        self.aim == aim
    }

    #[inline(always)]
    pub fn is_at(&self, stage: Stage) -> bool {
        self.stage == stage
    }

    #[inline(always)]
    #[allow(clippy::unnecessary_wraps, reason = "it stands where `None` may")]
    pub fn lend(&mut self) -> Option<&mut Self> {
        Some(self)
    }

    /// For an argument of a subtree, which may then change while the tree would sleep.
    #[inline(always)]
    pub(super) fn reads(&mut self, dt: bool, outside: bool) {
        self.is_stale |= dt && self.aim == Aim::Compare;
        self.reads_outside |= outside && self.aim == Aim::Compare;
    }

    /// Whether a decorator gets its `watch_tick`.
    #[inline(always)]
    pub fn ticks(&self) -> bool {
        matches!(self.aim, Aim::Watch | Aim::WatchAgain)
    }

    /// Whether one that is not watching starts. After a load, some have yet to.
    #[inline(always)]
    pub fn starts(&self) -> bool {
        self.aim == Aim::Note || self.ticks()
    }

    /// Whether it leaves out the head whose last branch has this number.
    #[inline(always)]
    pub fn passes(&self, last: u32) -> bool {
        matches!(self.aim, Aim::Note | Aim::Forget) && self.target > last
    }

    /// Whether a decorator stops watching, in the chain above the branches with these numbers. One that also
    /// watches its `own` run goes on if the tree comes back through it.
    #[inline(always)]
    pub fn stops(&self, first: u32, last: u32, own: bool) -> bool {
        self.target <= last && !(own && first <= self.target)
    }

    /// Whether nothing before this branch has won instead. If the target `is_deep`, that is yet to be seen.
    #[inline(always)]
    pub fn is_back_at(&self, branch: u32, is_deep: bool) -> bool {
        self.aim == Aim::WatchAgain && self.target == branch && !is_deep
    }

    /// For a watching gate with a note in this bit. Gives whether it counts as open.
    #[inline]
    pub fn note<const BYTES: usize>(
        &mut self,
        notes: &mut Bits<BYTES>,
        bit: u16,
        gate: u16,
        is_open: bool,
    ) -> bool {
        let is_open = is_open && self.closed != u32::from(gate) + 1;
        self.compare(gate, notes.get(bit.into()), is_open);
        if self.starts() || self.aim == Aim::Forget {
            notes.set(bit.into(), is_open);
        }
        is_open
    }

    /// The same for one whose note is with the parent, if that watches.
    #[inline]
    pub fn note_in_parent(
        &mut self,
        notes: Option<&mut impl Notes>,
        bit: u16,
        gate: u16,
        is_open: bool,
    ) -> bool {
        match notes.and_then(Notes::open_gates) {
            Some(bits) => self.note(bits, bit, gate, is_open),
            None => self.note_nothing(gate, is_open),
        }
    }

    /// The same for one that has no note, and so interrupts whenever its chain is open.
    #[inline]
    pub fn note_nothing(&mut self, gate: u16, is_open: bool) -> bool {
        self.compare(gate, false, is_open);
        is_open
    }

    #[inline(always)]
    fn compare(&mut self, gate: u16, was_open: bool, is_open: bool) {
        if self.aim == Aim::Compare && was_open != is_open {
            self.is_stale = true;
            self.cause.get_or_insert(Cause::Here(gate));
        }
        if is_open && !was_open && (self.ticks() || self.aim == Aim::Foresee) {
            self.has_opened = true;
            self.cause.get_or_insert(Cause::Here(gate));
        }
    }

    /// At the end of a branch's chain: whether the pass has found something.
    #[inline]
    pub fn ends_at(&mut self, branch: u32, is_open: bool) -> bool {
        if mem::take(&mut self.has_opened) && is_open {
            self.target = branch;
            return true;
        }
        if !self.is_stale {
            self.cause = None;
        }
        self.is_stale
    }

    /// Goes on in the subtree at the end of a branch's chain, and gives whether `pass` has found something.
    #[inline(always)]
    pub(crate) fn descend<N: Notes, P: Probe>(
        &mut self,
        (branch, stage, is_open): (u32, Stage, bool),
        notes: &mut N,
        probe: &mut P,
        pass: impl FnOnce(&mut N, &mut Self, &mut P) -> bool,
    ) -> bool {
        if mem::take(&mut self.reads_outside) {
            probe.poll_regularly();
        }
        let forgets = self.aim == Aim::Forget;
        let has_work = match stage {
            Stage::Hooks => self.starts() || self.aim == Aim::Compare,
            Stage::Stops | Stage::Gates => {
                !forgets || !notes.equals(N::NONE) && !self.passes(branch)
            }
        };
        if !has_work {
            return false;
        }
        let is_dropped = forgets && self.target != branch;
        let marks = if is_dropped {
            Marks::NONE
        } else {
            notes.marks()
        };
        let mut inner = Self {
            stage,
            is_open,
            target: marks.target.into(),
            is_deep: false,
            closed: marks.closed.into(),
            cause: None,
            ..*self
        };
        let has_found = pass(notes, &mut inner, probe);
        if has_found {
            self.target = branch;
            self.is_deep = inner.target != 1 || inner.is_deep;
            self.cause = self.cause.or(inner.cause.map(|cause| probe.locate(cause)));
        }
        if has_found && self.ticks() {
            notes.set_marks(Marks {
                target: u16::try_from(inner.target).unwrap_or(0),
                is_deep: self.is_deep,
                ..Marks::NONE
            });
        } else if stage == Stage::Gates && (is_dropped || self.aim == Aim::Note) {
            notes.set_marks(Marks::NONE);
        }
        has_found
    }
}

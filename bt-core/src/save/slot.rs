//! The pieces of a tree's memory that are saved.

use super::form::Fact;
use super::site::Site;

pub struct Slot {
    pub node: u16,
    /// The node for whose run it lasts: its own, or a `Scope` above. With none it is kept by the tree.
    pub owner: Option<u16>,
    /// The `Scope` above it, which in format 2 also had what a `Take` holds.
    pub scope: Option<u16>,
    pub role: Role,
    /// The greatest count or the most nanoseconds that the node's literals allow.
    pub limit: u64,
    /// Whether it is a lock that several cooldowns have.
    pub is_shared: bool,
}

/// The macro's `Role` says what each is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Node,
    Variable,
    Future,
    Held,
    SubtreeParams,
    SubtreeRun,
    SubtreeKept,
    Timer,
    Lock,
    Interval,
    Grace,
    Since,
    Clock,
    Backlog,
    Tried,
    TicksLeft,
    RoundsLeft,
    Index,
    Runs,
    ResumeAt,
    Successes,
    Failures,
    Finished,
    Bit,
    Trigger,
    Verdict,
}

impl Role {
    /// Whether it is a value of the user's.
    #[inline]
    pub(super) fn is_value(self) -> bool {
        matches!(self, Self::Node | Self::Variable | Self::Future)
    }

    /// Whether it is a count of a `Parallel`, which follows from the children that run.
    #[inline]
    pub(super) fn is_tally(self) -> bool {
        matches!(self, Self::Successes | Self::Failures | Self::Verdict)
    }

    /// Whether such kept memory is saved as this fact.
    #[inline]
    pub(super) fn takes(self, fact: Fact) -> bool {
        match fact {
            _ if self == Self::SubtreeKept => true,
            Fact::Size(_) => self.is_value(),
            Fact::Locked(_) => self == Self::Lock,
            Fact::LocksAtStart => self == Self::Trigger,
            Fact::Runs(_) => self == Self::Runs,
            Fact::ResumeAt(_) => matches!(self, Self::ResumeAt | Self::Finished),
            Fact::Due | Fact::DueIn(_) | Fact::Late(_) => self == Self::Interval,
            Fact::Yes | Fact::No => matches!(self, Self::Bit | Self::Held),
            Fact::Since(_) => self == Self::Backlog,
            _ => false,
        }
    }
}

/// A slot in one use of its tree.
#[derive(Clone, Copy)]
pub struct Piece {
    /// Its position in the table, by which generated code finds it.
    pub position: usize,
    pub site: Site,
    pub(super) slot: &'static Slot,
}

impl Piece {
    #[inline]
    pub(super) fn role(self) -> Role {
        self.slot.role
    }

    #[inline]
    pub(super) fn is_kept(self) -> bool {
        self.slot.owner != Some(self.slot.node)
    }

    /// Whether it is kept by this `Scope`, or with none by the tree, and is saved as this fact.
    #[inline]
    pub(super) fn takes(self, scope: Option<u16>, fact: Fact) -> bool {
        self.slot.owner == scope && self.role().takes(fact)
    }

    /// The limit of a counter.
    #[inline]
    pub(super) fn most(self) -> u32 {
        u32::try_from(self.slot.limit).unwrap_or(u32::MAX)
    }
}

/// Those of a stretch of nodes.
#[derive(Clone)]
pub(super) struct Pieces {
    site: Site,
    position: usize,
    /// The node after the last.
    end: u16,
}

impl Pieces {
    /// Those from this node on, and before the node `end`.
    #[inline]
    pub(super) fn new(site: Site, end: u16) -> Self {
        let slots = site.shape.tables.slots;
        let position = slots.partition_point(|it| it.node < site.id);
        Self {
            site,
            position,
            end,
        }
    }
}

impl Iterator for Pieces {
    type Item = Piece;

    #[inline]
    fn next(&mut self) -> Option<Piece> {
        let position = self.position;
        let slots = self.site.shape.tables.slots;
        let slot = slots.get(position).filter(|it| it.node < self.end)?;
        self.position += 1;
        Some(Piece {
            position,
            site: self.site.at(slot.node),
            slot,
        })
    }
}

/// The order in which a `Scope`'s memory is saved.
pub(super) fn values_first(
    pieces: impl Iterator<Item = Piece> + Clone,
) -> impl Iterator<Item = Piece> {
    let values = pieces.clone().filter(|it| it.role().is_value());
    values.chain(pieces.filter(|it| !it.role().is_value()))
}

//! The run memory of a node that has a future.

use crate::{Abort, Status};

/// Where the tick and the node's future leave word for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Port(Phase);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    /// Its first future is yet to be made.
    Asked,
    /// So is the next, after one that ended with `Running`.
    AskedAgain,
    Working,
    /// Its `cancel` is yet to be made.
    Aborted,
    Cancelling,
    EndedRunning,
    Succeeded,
    Failed,
}

/// The side of the tick.
impl Port {
    pub const ASKED: Self = Self(Phase::Asked);

    #[inline]
    pub fn tick(&mut self) -> Status {
        match self.0 {
            Phase::Succeeded => return Status::Success,
            Phase::Failed => return Status::Failure,
            Phase::EndedRunning => self.0 = Phase::AskedAgain,
            _ => {}
        }
        Status::Running
    }

    /// Begins the abort of a leaf that has a `cancel`, or carries it on.
    #[inline]
    pub fn abort(&mut self) -> Abort {
        match self.0 {
            Phase::Asked | Phase::Succeeded | Phase::Failed => return Abort::Done,
            Phase::AskedAgain | Phase::Working | Phase::EndedRunning => self.0 = Phase::Aborted,
            Phase::Aborted | Phase::Cancelling => {}
        }
        Abort::Pending
    }

    /// Whether a future of this leaf, or one in this subtree, has been started.
    #[inline]
    pub fn has_started(self) -> bool {
        self.0 != Phase::Asked
    }

    #[inline]
    pub fn has_ended(self) -> bool {
        matches!(
            self.0,
            Phase::EndedRunning | Phase::Succeeded | Phase::Failed
        )
    }

    /// Whether its `cancel` is yet to begin.
    #[inline]
    pub fn is_aborted(self) -> bool {
        self.0 == Phase::Aborted
    }

    #[inline]
    pub(crate) fn phase(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    pub(crate) fn is_cancelling(self) -> bool {
        matches!(self.0, Phase::Aborted | Phase::Cancelling)
    }
}

/// The side of the futures.
impl Port {
    /// Whether the future that its lane has picked is to be made. If the port has one already, that was lost
    /// with an earlier `run`.
    #[inline]
    pub(super) fn start(&mut self, cancels: bool, cleans_up: bool) -> bool {
        let starts;
        (self.0, starts) = match self.0 {
            Phase::Aborted if cancels => (Phase::Cancelling, true),
            Phase::Cancelling if cancels => (Phase::Aborted, false),
            Phase::Working if cancels && !cleans_up => (Phase::Aborted, false),
            Phase::Working if !cleans_up => (Phase::Failed, false),
            _ => (Phase::Working, true),
        };
        starts
    }

    /// A future in this subtree has been started.
    #[inline]
    pub(super) fn note_start(&mut self) {
        self.0 = Phase::Working;
    }

    #[inline]
    pub(super) fn end(&mut self, status: Status) {
        self.0 = match status {
            Status::Success => Phase::Succeeded,
            Status::Failure => Phase::Failed,
            Status::Running => Phase::EndedRunning,
        };
    }
}

//! Sets of statuses, for what can be known of a node without running it.

use super::Verdict;

/// The statuses that a node may return. It may include more than can happen, never fewer.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Statuses {
    pub success: bool,
    pub failure: bool,
    pub running: bool,
}

impl Statuses {
    pub const NOTHING: Self = Self {
        success: false,
        failure: false,
        running: false,
    };
    pub const RUNNING: Self = Self {
        running: true,
        ..Self::NOTHING
    };
    pub const ANYTHING: Self = Self {
        success: true,
        failure: true,
        running: true,
    };

    pub fn only(verdict: Verdict) -> Self {
        Self::NOTHING.with(verdict, true)
    }

    pub fn has(self, verdict: Verdict) -> bool {
        match verdict {
            Verdict::Success => self.success,
            Verdict::Failure => self.failure,
        }
    }

    pub fn with(self, verdict: Verdict, can: bool) -> Self {
        match verdict {
            Verdict::Success => Self {
                success: can,
                ..self
            },
            Verdict::Failure => Self {
                failure: can,
                ..self
            },
        }
    }

    pub fn or(self, other: Self) -> Self {
        Self {
            success: self.success || other.success,
            failure: self.failure || other.failure,
            running: self.running || other.running,
        }
    }

    pub fn or_running(self, running: bool) -> Self {
        self.or(Self {
            running,
            ..Self::NOTHING
        })
    }

    pub fn finishes(self) -> bool {
        self.success || self.failure
    }

    /// Those of an `Invert` around it.
    pub fn inverted(self) -> Self {
        self.with(Verdict::Success, self.failure)
            .with(Verdict::Failure, self.success)
    }

    /// Those of an `AlwaysSucceed` or an `AlwaysFail`.
    pub fn always(self, verdict: Verdict) -> Self {
        self.with(verdict, self.finishes())
            .with(verdict.opposite(), false)
    }
}

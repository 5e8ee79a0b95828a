//! The types of the slots that hold nothing of the user's. Slots of one type can share a field.

use crate::machine::{Machine, Role, SlotId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Storage {
    Flag {
        rare: bool,
    },
    /// An unsigned integer of this many bits.
    Integer(u32),
    Reason(u32),
    /// A set, in this many bytes.
    Set(usize),
    Timer(Width),
    Interval(Width, u64),
    Stopwatch,
    Port,
    Lags {
        count: usize,
        timed: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    /// 32 bits of nanoseconds.
    Short,
    /// 64 bits.
    Long,
    /// 64 bits, or forever.
    Open,
}

impl Storage {
    /// A tag has this type unless it is an enum.
    pub fn of(machine: &Machine<'_>, slot: SlotId) -> Option<Self> {
        let role = machine[slot].role;
        let width = role.span().map(|span| match span {
            0..=0xFFFF_FFFF => Width::Short,
            u64::MAX => Width::Open,
            _ => Width::Long,
        });
        Some(match role {
            Role::Tag(thread) => Self::Integer(bits(machine[thread].states.len() - 1)),
            Role::Reason(thread) => Self::Reason(bits(machine[thread].reasons.len() - 1)),
            Role::Flag { rare } => Self::Flag { rare },
            Role::Tried { count } => Self::Set(count.div_ceil(8)),
            Role::Timer { .. } | Role::Grace { .. } | Role::Lock { .. } => Self::Timer(width?),
            Role::Interval { longest } => Self::Interval(width?, longest),
            Role::Since | Role::Untold => Self::Stopwatch,
            Role::Port => Self::Port,
            Role::Lags { count, timed } => Self::Lags { count, timed },
            _ => Self::Integer(bits(role.most()? as usize)),
        })
    }

    /// An estimate, for choosing a layout.
    pub fn bytes(self) -> usize {
        match self {
            Self::Flag { .. } => 0,
            Self::Port => 1,
            Self::Integer(bits) | Self::Reason(bits) => bits as usize / 8,
            Self::Set(bytes) => bytes,
            Self::Timer(Width::Short) | Self::Interval(Width::Short, _) => 4,
            Self::Timer(_) | Self::Interval(..) | Self::Stopwatch => 8,
            Self::Lags { count, timed } => count * if timed { 8 } else { 1 },
        }
    }
}

/// The width of the narrowest unsigned integer that holds this number.
fn bits(most: usize) -> u32 {
    match most {
        0..=0xFF => 8,
        0x100..=0xFFFF => 16,
        _ => 32,
    }
}

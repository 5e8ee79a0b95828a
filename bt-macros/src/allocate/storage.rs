//! The types of the slots that are plain fields. Slots of one type can share a field.

use super::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Storage {
    Flag,
    RareFlag,
    /// An unsigned integer of this many bits.
    Integer(u32),
    Reason(u32),
    /// A set, in this many bytes.
    Set(usize),
    Port,
    Turns(usize),
    /// Those of one subtree.
    Notes(SlotId),
    /// The run time's type of this name. A field is shifted with its clock whichever slot it holds, if any.
    OnClock(&'static str, Clock),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clock {
    Kept,
    /// That of the run memory below so many pauses.
    Run(usize),
    /// The same as for no pause, but the timer is [counted down](Machine::is_countdown).
    Countdown,
}

/// A timer may start when its clock reads this much, and its deadline must still fit.
const LATEST_START: u64 = (1 << 30) - 1;
/// The latest deadlines that the timers for literals hold.
const SHORT: u64 = (1 << 32) - 1;
/// These are short on bare metal, where a clock always reads zero.
const MEDIUM: u64 = SHORT + LATEST_START;
const LONG: u64 = (1 << 62) - 1;

impl Storage {
    /// A tag has this type unless it is an enum.
    pub fn of(machine: &Machine<'_>, slot: SlotId) -> Option<Self> {
        let role = machine[slot].role;
        let on_clock = |ty| Self::OnClock(ty, Clock::of(machine, slot));
        let deadline = role.span().map(|span| span.saturating_add(LATEST_START));
        Some(match (role, deadline) {
            (Role::Interval(..=LATEST_START), _) => on_clock("BriefInterval"),
            (_, Some(..=SHORT)) => on_clock("ShortTimer"),
            (Role::Interval(_), Some(..=MEDIUM)) => on_clock("MediumInterval"),
            (Role::Interval(_), Some(..=LONG)) => on_clock("LongInterval"),
            (Role::Interval(_), _) => on_clock("OpenInterval"),
            (_, Some(..=MEDIUM)) => on_clock("MediumTimer"),
            (_, Some(..=LONG)) => on_clock("LongTimer"),
            (_, Some(_)) => on_clock("OpenTimer"),
            (Role::Since, _) => on_clock("Stopwatch"),
            (Role::Clock, _) => on_clock("PauseClock"),
            (Role::Tag(thread), _) => Self::Integer(bits(machine[thread].states.len() - 1)),
            (Role::Reason(thread), _) => Self::Reason(bits(machine[thread].reasons.len() - 1)),
            (Role::Flag, _) => Self::Flag,
            (Role::RareFlag, _) => Self::RareFlag,
            (Role::Tried(count), _) => Self::Set(count.div_ceil(8)),
            (Role::SubtreeNotes, _) => Self::Notes(slot),
            (Role::Port, _) => Self::Port,
            (Role::Turns(count), _) => Self::Turns(count),
            _ => Self::Integer(bits(role.most()? as usize)),
        })
    }

    /// In bytes, on a small processor.
    pub fn alignment(self) -> u32 {
        match self {
            Self::Integer(bits) | Self::Reason(bits) => bits / 8,
            Self::OnClock(..) => 4,
            _ => 1,
        }
    }
}

impl Clock {
    pub fn of(machine: &Machine<'_>, slot: SlotId) -> Self {
        match machine[slot].lifetime {
            _ if machine.is_countdown(slot) => Self::Countdown,
            Lifetime::Run => Self::Run(machine.pauses_above(machine[slot].node).count()),
            _ => Self::Kept,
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

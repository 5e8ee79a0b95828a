//! The unit in which async trees are compared: all that happens at one time on the clock. How that
//! is divided among polls is unspecified.

use bt_core::prelude::*;

use crate::inside::Note;
use crate::scenario::{Answer, Request, Step};
use crate::tree::YEAR;
use crate::world::{Call, Event};

/// No simulation gets this far, so all later alarms are as good as none.
pub const HORIZON: Duration = YEAR.saturating_mul(300);

#[derive(Clone, Copy, Debug)]
pub enum Moment {
    /// Of a `run` or an `abort`, which begins now unless it is under way.
    Run {
        /// What it does to the root.
        request: Request,
        now: Duration,
        period: Duration,
        /// Whether it is dropped at one of its awaits in this moment.
        is_dropped: bool,
    },
    /// An `elapse` between runs.
    Between(Step),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    pub events: Vec<Event>,
    /// The events of dropping `run`, [sorted](sort_drops).
    pub drops: Vec<Event>,
    pub answer: Option<Answer>,
    /// Until when `run` sleeps, if it goes on.
    pub alarm: Option<Duration>,
    pub trace: Option<Vec<Note>>,
    pub polls: u32,
}

/// Their order is unspecified.
pub fn sort_drops(drops: &mut [Event]) {
    drops.sort_by_key(|event| match event.call {
        Call::Drop(serial) => (event.node, serial),
        _ => (event.node, 0),
    });
}

//! The wording of live values. Each is also passed to `time` or `number`, since `==` and `Hash` go by those.

use core::fmt::{self, Debug, Display, Formatter};
use core::time::Duration;

use super::report::{Observer, Report};
use crate::runtime::futures::Port;
use crate::runtime::{Bits, FOREVER, Interval, Phase, Stopwatch, Timer};

impl<O: Observer> Report<'_, O> {
    pub fn time_left(&mut self, node: u16, timer: impl Timer) {
        // Nothing waits for it any more.
        if self.is_aborting(node) {
            return;
        }
        match self.time(timer.left_at(self.run_time)) {
            FOREVER => self.say(node, "never due"),
            0 => self.say(node, "time is up"),
            left => self.say(node, format_args!("{} left", Rounded(left))),
        }
    }

    /// The timer of an abort that is pending.
    pub fn grace(&mut self, node: u16, timer: impl Timer) {
        match self.time(timer.left_at(self.run_time)) {
            FOREVER => {}
            _ if !self.is_aborting(node) => {}
            0 => self.say(node, "about to give up"),
            nanos => self.say(node, format_args!("gives up in {}", Rounded(nanos))),
        }
    }

    pub fn word(&mut self, node: u16, applies: bool, word: &str) {
        self.number(applies.into());
        if applies {
            self.say(node, word);
        }
    }

    pub fn lock(&mut self, node: u16, timer: impl Timer) {
        match self.time(timer.left_at(self.kept_time)) {
            0 => {}
            FOREVER => self.say(node, "locked forever"),
            nanos => self.say(node, format_args!("unlocks in {}", Rounded(nanos))),
        }
    }

    pub fn interval(&mut self, node: u16, interval: impl Interval, longest: u64) {
        self.phase(node, "run", interval.phase(self.kept_time, longest));
    }

    pub fn next_round(&mut self, node: u16, interval: impl Interval, longest: u64) {
        if !self.is_aborting(node) {
            self.phase(node, "round", interval.phase(self.run_time, longest));
        }
    }

    fn phase(&mut self, node: u16, what: &str, phase: Phase) {
        self.time(phase.lateness);
        match self.time(phase.until_due) {
            0 => {}
            FOREVER => self.say(node, "never due"),
            nanos => self.say(node, format_args!("next {what} in {}", Rounded(nanos))),
        }
    }

    pub fn since(&mut self, stopwatch: Stopwatch) {
        self.time(stopwatch.read(self.run_time));
    }

    pub fn port(&mut self, node: u16, port: Port) {
        self.number(port.phase());
        self.word(node, port.is_cancelling(), "awaits its `cancel`");
    }

    /// Such as `2 ticks left`.
    pub fn count(&mut self, node: u16, count: u32, unit: &str, state: &str) {
        self.number(count);
        let plural = if count == 1 { "" } else { "s" };
        self.say(node, format_args!("{count} {unit}{plural} {state}"));
    }

    /// Such as `2 of 3 running`.
    pub fn share(&mut self, node: u16, count: u32, total: u32, state: &str) {
        self.number(count);
        self.say(node, format_args!("{count} of {total} {state}"));
    }

    #[allow(clippy::cast_possible_truncation, reason = "they count children")]
    pub fn children_running(&mut self, node: u16, running: &[bool]) {
        let count = running.iter().filter(|running| **running).count();
        self.share(node, count as u32, running.len() as u32, "children running");
    }

    /// A `total` of `u32::MAX` is unknown.
    pub fn runs(&mut self, node: u16, runs: u32, total: u32) {
        match total {
            u32::MAX => self.count(node, runs, "run", "used"),
            _ => self.share(node, runs, total, "runs used"),
        }
    }

    /// Such as `round 2 of 3`. The rounds that are `left` include this one.
    pub fn round(&mut self, node: u16, unit: &str, left: u32, total: u32) {
        if total == u32::MAX {
            return self.count(node, left, unit, "left");
        }
        let round = total.saturating_sub(self.number(left)).saturating_add(1);
        self.say(node, format_args!("{unit} {round} of {total}"));
    }

    pub fn item(&mut self, node: u16, index: u32) {
        self.number(index);
        self.say(node, format_args!("item {}", u64::from(index) + 1));
    }

    pub fn resume(&mut self, node: u16, unit: &str, index: u32) {
        match self.number(index) {
            0 => {}
            index => self.say(
                node,
                format_args!("resumes at {unit} {}", u64::from(index) + 1),
            ),
        }
    }

    pub fn tried<const BYTES: usize>(&mut self, node: u16, tried: &Bits<BYTES>, children: usize) {
        for byte in tried.0 {
            self.number(byte.into());
        }
        let count = (0..children).filter(|&child| tried.get(child)).count();
        self.say(node, format_args!("{count} of {children} tried"));
    }

    /// The verdict that a `Parallel` holds back: 1 for success and 2 for failure.
    pub fn verdict(&mut self, node: u16, verdict: u32) {
        match self.number(verdict) {
            1 => self.say(node, "will succeed"),
            2 => self.say(node, "will fail"),
            _ => {}
        }
    }

    /// A user's `describe`.
    pub fn describe(&mut self, node: u16, describe: impl Fn(&mut Formatter<'_>) -> fmt::Result) {
        self.say(node, FromFn(describe));
    }

    fn say(&mut self, node: u16, value: impl Display) {
        self.show(self.node(node), value);
    }
}

/// Nanoseconds to three significant digits, rounded up so that a timer never looks due too soon. The
/// work is done only if it is shown.
struct Rounded(u64);

impl Display for Rounded {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let unit = 10_u64.pow(self.0.checked_ilog10().unwrap_or(0).saturating_sub(2));
        Duration::from_nanos(self.0.div_ceil(unit).saturating_mul(unit)).fmt(f)
    }
}

struct FromFn<F>(F);

impl<F: Fn(&mut Formatter<'_>) -> fmt::Result> Display for FromFn<F> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        (self.0)(f)
    }
}

/// A variable's name and value. `(&Variable(..)).report(..)` shows it if its type has `Debug`, since
/// method lookup tries [`ShowVariable`] before it adds the reference that [`SkipVariable`] needs.
pub struct Variable<'a, T>(pub &'static str, pub &'a T);

pub trait ShowVariable {
    /// With no `node`, it is a parameter.
    fn __report(&self, node: Option<u16>, report: &mut Report<'_, impl Observer>);
}

impl<T: Debug> ShowVariable for Variable<'_, T> {
    fn __report(&self, node: Option<u16>, report: &mut Report<'_, impl Observer>) {
        let node = node.map_or(report.caller, |node| report.node(node));
        report.show(node, format_args!("{} = {:?}", self.0, self.1));
    }
}

pub trait SkipVariable {
    fn __report(&self, _: Option<u16>, _: &mut Report<'_, impl Observer>) {}
}

impl<T> SkipVariable for &Variable<'_, T> {}

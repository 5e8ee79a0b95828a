//! Polls a `run` only after a wake-up, so that a lost one shows.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::task::{Context, Poll, Wake, Waker};

use crate::executor::Run;
use crate::moment::Record;

/// A `run` that is polled this often in one moment is spinning.
pub const MOST_POLLS: u32 = 1000;

pub struct Wakes(AtomicBool);

impl Wake for Wakes {
    fn wake(self: Arc<Self>) {
        self.add();
    }
}

impl Wakes {
    /// It starts out woken.
    pub fn new() -> Arc<Self> {
        Arc::new(Self(true.into()))
    }

    pub fn add(&self) {
        self.0.store(true, Relaxed);
    }

    /// Polls for as long as it is woken. The record has only the polls and the answer.
    pub fn poll(self: &Arc<Self>, run: &mut Run<'_>, most: u32) -> Record {
        let waker = Waker::from(self.clone());
        let mut record = Record::default();
        while record.answer.is_none() && record.polls < most && self.0.swap(false, Relaxed) {
            record.polls += 1;
            if let Poll::Ready(answer) = run.as_mut().poll(&mut Context::from_waker(&waker)) {
                record.answer = Some(answer);
            }
        }
        record
    }
}

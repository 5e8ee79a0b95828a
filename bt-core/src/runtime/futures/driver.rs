//! The loop of `run` and `abort`.

use core::convert::Infallible;
use core::future::poll_fn;
use core::mem;
use core::pin::{Pin, pin};
use core::task::{Context, Poll, Waker};

use super::awaiting::Exchange;
use super::budget::unconstrained;
use super::site::NO_TICKET;
use super::{AsyncRoot, Calls, Hub, Schedule, Shared, poll_lane};
use crate::runtime::Branch;
use crate::{Clock, Status};

/// Calls the tree and polls its futures until the root is no longer running.
#[allow(
    clippy::manual_async_fn,
    reason = "that would store each argument twice"
)]
#[inline]
pub fn drive<T: AsyncRoot + Branch<C>, C: ?Sized>(
    hub: &Hub<'_, Shared<'_, '_, T, C>>,
    mut futures: Pin<&mut impl Future<Output = Infallible>>,
    schedule: &mut Schedule<impl Clock>,
    mut calls: impl Calls<T, C>,
) -> impl Future<Output = Status> {
    async move {
        loop {
            let is_first = schedule.is_new();
            let mut status = Status::Failure;
            let mut alarm = pin!(hub.with(|shared| {
                let time = schedule.lap(shared.tree.last_tick());
                status = tick(hub, shared, futures.as_mut(), time, &mut calls);
                if status != Status::Running {
                    return None;
                }
                let (idle, needs_polling) = shared.idle_for();
                let alarm = schedule.alarm(*shared.tree.last_tick(), idle, needs_polling)?;
                Some(unconstrained(alarm))
            }));
            if status != Status::Running && !is_first {
                return status;
            }

            let futures = &mut futures;
            let mut is_due = status != Status::Running;
            let mut has_yielded = false;
            poll_fn(move |cx| {
                let mut rings = |cx: &mut Context<'_>| {
                    (alarm.as_mut().as_pin_mut()).is_some_and(|alarm| alarm.poll(cx).is_ready())
                };
                // It comes first, since the futures may spend an executor's budget. But they may also
                // be ready at once, and then the clock need not sleep at all.
                is_due = is_due || has_yielded && rings(cx);
                hub.turns.round(|| poll_lane(futures.as_mut(), cx));
                is_due = is_due || hub.has_news.get() || !has_yielded && rings(cx);
                // Other tasks get a turn between any two ticks, and in a run that has only one.
                match (is_due, mem::replace(&mut has_yielded, true)) {
                    (true, true) => return Poll::Ready(()),
                    (true, false) => cx.waker().wake_by_ref(),
                    (false, _) => {}
                }
                Poll::Pending
            })
            .await;
            if status != Status::Running {
                return status;
            }
        }
    }
}

#[inline]
fn tick<'t, 'c, T: AsyncRoot + Branch<C>, C: ?Sized>(
    hub: &Hub<'_, Shared<'t, 'c, T, C>>,
    shared: &mut Shared<'t, 'c, T, C>,
    mut futures: Pin<&mut impl Future<Output = Infallible>>,
    (slept, dt): (u64, u64),
    calls: &mut impl Calls<T, C>,
) -> Status {
    if slept != 0 {
        calls.elapse(shared.tree, slept);
    }
    shared.dt = dt;
    let mut exchange = Exchange::sparing(hub.spared.get());
    hub.spared.set(NO_TICKET);
    let release = |ticket| {
        hub.released.set(ticket);
        // None of the user's futures is polled, so none can keep this waker.
        poll_lane(futures.as_mut(), &mut Context::from_waker(Waker::noop()));
        hub.released.set(NO_TICKET);
    };
    let status = calls.tick(shared.tree, shared.ctx, dt, &mut exchange, release);
    hub.has_news.set(exchange.is_urgent);
    status
}

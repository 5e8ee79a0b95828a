//! What the firmwares with an async tree share.

use core::future::poll_fn;
use core::hint::black_box;
use core::pin::pin;
use core::task::{Context, Poll, Waker};

use bt_core::{Clock, prelude::*};

/// A peripheral or a clock, of which the optimizer knows nothing.
pub struct Device;

impl Device {
    /// May end on any poll, with any number.
    pub fn ask(&mut self, question: u32) -> impl Future<Output = u32> {
        poll_fn(move |_| black_box(Poll::Ready(question)))
    }
}

impl Clock for Device {
    fn now(&mut self) -> Duration {
        black_box(Duration::ZERO)
    }

    fn sleep_until(&mut self, deadline: Duration) -> impl Future<Output = ()> {
        poll_fn(move |_| black_box(Poll::Ready(deadline)).map(drop))
    }
}

/// Polls a future for a while, with its state hidden from the optimizer, and drops it.
pub fn exercise(future: impl Future) {
    let mut future = pin!(future);
    while black_box(true) {
        let mut cx = Context::from_waker(black_box(Waker::noop()));
        _ = black_box(black_box(future.as_mut()).poll(&mut cx));
    }
}

/// Defines a firmware that runs an async tree on two [`Device`]s, and in which a panic links.
#[macro_export]
macro_rules! async_firmware {
    ($tree:expr) => {
        #[panic_handler]
        #[inline(never)]
        fn panic(info: &core::panic::PanicInfo<'_>) -> ! {
            loop {
                core::hint::black_box(info);
            }
        }

        #[startup::entry]
        fn main() -> ! {
            use core::hint::black_box;
            use $crate::futures::{Device, exercise};

            let (mut tree, mut world) = ($tree, every_kind::World::new(every_kind::Opaque));
            loop {
                let (world, period) = black_box((&mut world, core::time::Duration::ZERO));
                exercise(black_box(&mut tree).run(world, &mut (Device, Device), Device, period));
                black_box(&mut tree).elapse(period);
                exercise(black_box(&mut tree).abort(world, &mut (Device, Device), Device, period));
            }
        }
    };
}

use bt_core::prelude::*;

behavior_tree! {
    async struct Frozen(lock: &mut Countdown, _: &mut ()) {
        Cooldown(1s, lock = lock) { Succeed }
    }

    #[bt(allow(frozen_lock))]
    async struct Advanced(lock: &mut Countdown, _: &mut (), dt: Duration) {
        Service(run = lock.elapse(dt)) { Cooldown(1s, lock = lock) { Succeed } }
    }
}

fn main() {}

use bt_core::prelude::*;

behavior_tree! {
    async struct Drive(_: &mut Countdown, _: &mut ()) { Await(async {}, cancel = async {}) }

    async struct Route(_: &mut Countdown, io: &mut ()) { Subtree(Drive, io = io) }

    async struct Paused(lock: &mut Countdown, io: &mut ()) {
        Pause(lock.is_due()) { Subtree(Route, io = io) }
    }

    struct Throw(lock: &mut Countdown) { Cooldown(1s, lock = lock) { Succeed } }

    struct Attack(_: &mut Countdown) { Subtree(Throw) }

    async struct Frozen(_: &mut Countdown, _: &mut ()) { Subtree(Attack) }

    #[bt(allow(frozen_lock))]
    async struct Advanced(lock: &mut Countdown, _: &mut (), dt: Duration) {
        Service(run = lock.elapse(dt)) { Subtree(Attack) }
    }
}

fn main() {}

use std::task::Poll;

use bt_core::prelude::*;

struct Arm;

impl Arm {
    fn park(&mut self) -> Status {
        Status::Running
    }

    fn flush(&mut self) -> Poll<()> {
        Poll::Pending
    }
}

async fn power_off() {}

behavior_tree! {
    struct Ai(arm: &mut Arm) {
        Parallel {
            Finally(arm.park()) { Idle },
            Finally(arm.flush()) { Idle },
            Finally(power_off()) { Idle },
            Service(run = power_off()) { Idle },
        }
    }
}

fn main() {}

use bt_core::prelude::*;

behavior_tree! {
    struct Ai(npc: &mut u32) {
        Sequence {
            Finally { Idle },
            Finally(after = abort) { Idle, Succeed, Fail },
            Finally(*npc = 0) { Idle, Wait(1s) },
            Finally(after = aborted) { Idle, Wait(1s) },
        }
    }
}

fn main() {}

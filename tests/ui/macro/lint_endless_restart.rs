use bt_core::prelude::*;

behavior_tree! {
    struct Ai(npc: &mut u32) {
        Parallel {
            ReactiveSequence { WaitTicks(1), WaitTicks(1) },
            ReactiveSelector { Invert { Wait(1s) }, Condition(*npc > 0), Delay(1s) { Succeed } },
            ReactiveSequence { Condition(*npc > 0), WaitTicks(*npc), Wait(1s), Succeed },
        }
    }

    async struct Mission(_: &mut (), _: &mut ()) {
        ReactiveSequence { TimeLimit(1s) { Await(async {}) }, Await(async {}) }
    }
}

fn main() {
    Ai::new().tick(&mut 0, Duration::ZERO);
}

use bt_core::prelude::*;

struct Read<'a>(&'a mut u32);

impl Task<u32> for Read<'_> {
    fn tick(&mut self, _: &mut u32, _: Duration) -> Status {
        Status::Success
    }
}

behavior_tree! {
    struct Ai(npc: &mut u32) {
        Parallel {
            Task(Read(npc)),
            Let(read: Option<Read> = Some(Read(npc))) { Idle },
        }
    }
}

fn main() {
    Ai::new().tick(&mut 0, Duration::ZERO);
}

//! The gate of a [frame](crate::tree::FRAME).

use bt_core::prelude::*;

use crate::world::World;

/// Closes at the world's `curfew`. A `Guard` could not make `run` tick at that very instant.
#[derive(Default)]
pub struct Curfew {
    age: Duration,
}

impl Decorator<World> for Curfew {
    fn allows(&self, world: &World) -> bool {
        self.age < world.curfew
    }

    fn elapse(&mut self, dt: Duration) {
        self.age += dt;
    }

    fn idle_for(&self, world: &World) -> Duration {
        world.curfew.saturating_sub(self.age)
    }
}

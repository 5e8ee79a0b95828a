//! It keeps deadlines on a clock that would wrap after 584 years. Every state waits in the same way, so a
//! tick in which nothing happens does not look at the state.

use std::time::Duration;

use world::{Enemy, brain};

const MS: u64 = 1_000_000;
const LOOK_EVERY: u64 = 1000 * MS;

brain!(Enemy => Machine);

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Start,
    Startled,
    Stand,
    Linger,
}

#[derive(Default)]
pub struct Machine {
    state: State,
    now: u64,
    /// When the state ends.
    deadline: u64,
    /// Zero before the first look.
    look: u64,
    /// From when it turns to a noise.
    listens: u64,
}

impl Machine {
    #[inline]
    fn tick(&mut self, enemy: &mut Enemy, dt: Duration) {
        // Ten seconds outlast every timer.
        self.now += dt.as_secs().min(10) * 1000 * MS + u64::from(dt.subsec_nanos());
        if self.now >= self.look {
            enemy.look_around();
            let is_on_time = self.look != 0 && self.now - self.look < LOOK_EVERY;
            self.look = LOOK_EVERY + if is_on_time { self.look } else { self.now };
        }
        if enemy.heard_noise && self.now >= self.listens {
            self.listens = u64::MAX;
            self.start(State::Startled, 400 * MS);
        } else if self.now >= self.deadline {
            self.go_on(enemy);
        }
    }

    #[inline]
    fn go_on(&mut self, enemy: &mut Enemy) {
        match self.state {
            State::Start => self.start(State::Stand, 3000 * MS),
            State::Stand => {
                enemy.pick_waypoint();
                self.start(State::Linger, 2000 * MS);
            }
            State::Linger => {
                enemy.taunt();
                self.state = State::Start;
            }
            State::Startled => {
                enemy.turn_to_noise();
                self.listens = self.now + 6000 * MS;
                self.state = State::Start;
            }
        }
    }

    #[inline]
    fn start(&mut self, state: State, nanos: u64) {
        self.state = state;
        self.deadline = self.now + nanos;
    }
}

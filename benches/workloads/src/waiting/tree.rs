use bt_core::prelude::*;
use world::{Enemy, brain};

behavior_tree! {
    pub struct Waiting(enemy: &mut Enemy) {
        Service(run = enemy.look_around(), every = 1s) {
            Selector {
                Guard(enemy.heard_noise, abort = lower) {
                    Cooldown(6s, abort = lower) {
                        Sequence { Wait(400ms), Action(enemy.turn_to_noise()) }
                    }
                },
                Subtree(Watch),
            }
        }
    }

    struct Watch(enemy: &mut Enemy) {
        Sequence { Wait(3s), Action(enemy.pick_waypoint()), Wait(2s), Action(enemy.taunt()) }
    }
}

brain!(Enemy => Waiting);

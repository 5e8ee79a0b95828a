use bt_core::prelude::*;

include!("../board.rs");

behavior_tree! {
    async struct Transmit(s: &mut State, io: &mut Board) {
        Pause(s.value > 0) { Retry(3) { Await(io.radio.send(&[1]), cancel = io.radio.send(&[0])) } }
    }
}

fn main() {}

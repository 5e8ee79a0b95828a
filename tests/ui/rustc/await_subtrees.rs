use bt_core::prelude::*;

include!("../board.rs");

behavior_tree! {
    async struct Transmit(_: &mut State, radio: &mut Radio) {
        Await(radio.send(&[]))
    }

    struct Nap(_: &mut State) { Wait(1s) }

    struct InPlain(_: &mut State) { Subtree(Transmit) }

    async struct WithoutIo(_: &mut State, _: &mut Board) { Subtree(Transmit) }

    async struct NeedlessIo(_: &mut State, io: &mut Board) { Subtree(Nap, io = io) }

    async struct WrongIo(_: &mut State, io: &mut Board) { Subtree(Transmit, io = io) }

    async struct NotBorrowed(_: &mut State, io: &mut Board) { Subtree(Transmit, io = io.radio) }

    async struct NoTree(_: &mut State, _: &mut Board) { Subtree(Radio) }
}

fn main() {}

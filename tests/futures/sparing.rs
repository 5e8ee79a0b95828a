//! What a leaf's own `then` writes does not abort it.

use crate::support::*;

#[test]
fn a_gate_lets_the_result_through() {
    check!(|s, io| {
        Guard(!s.flag, abort = self) {
            Await(io.bus.job("a", 5), then = |()| s.flag = true, cancel = io.bus.job("not needed", 1))
        }
    } => Success, "0 +a, 5 -a, 5 end");
    check!(|s, io| {
        IfLet(id: u32 = Some(s.value), abort = self, restart) { Await(io.bus.job(*id, 5), then = |()| s.value += 1) }
    } => Success, "0 +0, 5 -0, 5 end");
    check!(|s, io| {
        Take(id: u32 = (!std::mem::replace(&mut s.flag, true)).then_some(1), restart) {
            Await(io.bus.job(*id, 5), then = |()| s.flag = false)
        }
    } => Success, "0 +1, 5 -1, 5 end");
    check!(|s, io| {
        Pause(s.flag) { Await(io.bus.job("a", 5), then = |()| s.flag = true) }
    } => Success, "0 +a, 5 -a, 5 end");
}

#[test]
fn so_does_each_composite_that_watches() {
    check!(|s, io| {
        Selector { Guard(s.flag, abort = lower) { Fail }, Await(io.bus.job("a", 5), then = |()| s.flag = true) }
    } => Success, "0 +a, 5 -a, 5 end");
    check!(|s, io| {
        ReactiveSequence { Condition(!s.flag), Await(io.bus.job("a", 5), then = |()| s.flag = true) }
    } => Success, "0 +a, 5 -a, 5 end");
    check!(|s, io| {
        ReactiveSelector { Guard(s.flag) { Action(s.note("stolen")) }, Await(io.bus.job("a", 5), then = |()| s.flag = true) }
    } => Success, "0 +a, 5 -a, 5 end");
    check!(|s, io| {
        Match(s.flag, reactive) { true => Fail, false => Await(io.bus.job("a", 5), then = |()| s.flag = true) }
    } => Success, "0 +a, 5 -a, 5 end");
    check!(|s, io| {
        PrioritySelector(reactive) {
            s.value => Action(s.note("stolen")),
            1 => Await(io.bus.job("a", 5), then = |()| s.value = 2),
        }
    } => Success, "0 +a, 5 -a, 5 end");
}

#[test]
fn so_does_a_gate_outside_its_subtree() {
    behavior_tree! {
        async struct Raise(flag: &mut bool, port: &mut Port) {
            Sequence { Await(port.job("a", 1)), Await(port.job("b", 1), then = |()| *flag = true) }
        }
    }
    check!(|s, io| {
        Let(other: bool = false) {
            Sequence {
                Subtree(Raise, on = other, io = &mut io.bus),
                Guard(!s.flag, abort = self) { Subtree(Raise, on = &mut s.flag, io = &mut io.bus) },
            }
        }
    } => Success, "0 +a, 1 -a, 1 +b, 2 -b, 2 +a, 3 -a, 3 +b, 4 -b, 4 end");
}

#[test]
fn the_gate_is_heard_again_before_any_later_result() {
    check!(|s, io| {
        Guard(!s.flag, abort = self) {
            Sequence {
                Await(io.bus.job("a", 5), then = |()| s.flag = true),
                Await(io.bus.job("b", 1), then = |()| s.note("then")),
                Action(s.note("never")),
            }
        }
    } => Failure, "0 +a, 5 -a, 5 +b, 6 -b, 6 then, 6 end");
}

#[test]
fn what_another_leaf_wrote_still_aborts_it_and_its_output_is_kept() {
    check!(|s, io| {
        Parallel {
            Await(io.radio.job("stop", 5), then = |()| s.flag = true),
            Guard(!s.flag, abort = self) {
                Sequence { Await(io.bus.job("a", 5), then = |()| s.note("then")), Action(s.note("never")) }
            },
        }
    } => Failure, "0 +stop, 0 +a, 5 -stop, 5 -a, 5 then, 5 end");
}

#[test]
fn a_gate_beside_it_sees_the_write_at_once() {
    check!(|s, io| {
        Parallel {
            AlwaysSucceed { Guard(!s.flag, abort = self) { Await(io.radio.job("other", 50), then = |()| ()) } },
            Guard(!s.flag, abort = self) { Await(io.bus.job("a", 5), then = |()| s.flag = true) },
        }
    } => Success, "0 +other, 0 +a, 5 -a, 5 -other, 5 end");
}

#[test]
fn two_leaves_that_end_together_are_both_spared() {
    check!(|s, io| {
        Parallel {
            Guard(!s.flag, abort = self) { Await(io.bus.job("a", 5), then = |()| s.flag = true) },
            Guard(s.value == 0, abort = self) { Await(io.radio.job("b", 5), then = |()| s.value = 1) },
        }
    } => Success, "0 +a, 0 +b, 5 -a, 5 -b, 5 end");
}

#[test]
fn a_second_step_in_the_same_tick_hears_the_gate() {
    struct Twice;

    impl<C> Composite<C> for Twice {
        fn tick(&mut self, ctx: &mut C, _: Duration, children: &mut impl ChildNodes<C>) -> Status {
            children.tick(0, ctx);
            children.tick(0, ctx)
        }

        fn idle_for(&self, _: &C) -> Duration {
            Duration::MAX
        }
    }

    check!(|s, io| {
        Composite(Twice) {
            Guard(!s.flag, abort = self) {
                Sequence { Await(io.bus.job("a", 5), then = |()| s.flag = true), Await(io.bus.job("b", 5)) }
            }
        }
    } => Failure, "0 +a, 5 -a, 5 end");
}

//! What an `Await` sees, and the status that it gives.

use crate::support::*;

#[test]
fn the_output_is_the_status() {
    check!(|s, io| {
        Selector {
            Await(io.bus.answer("no", 5, false)),
            Await(io.bus.answer("error", 5, Err::<(), u8>(1))),
            Sequence { Await(io.bus.job("unit", 5)), Await(io.bus.answer("some", 5, Some(()))) },
        }
    } => Success, "0 +no, 5 -no, 5 +error, 10 -error, 10 +unit, 15 -unit, 15 +some, 20 -some, 20 end");
}

#[test]
fn then_follows_the_drop_and_can_write_the_context_and_variables() {
    check!(|s, io| {
        Let(total: u32 = 1) {
            Sequence {
                Await(io.bus.answer("read", 5, 7), then = |value| { s.note("then"); *total += value; s.value = value }),
                Await(io.radio.job(*total + s.value, 5), then = |()| *total == 0),
            }
        }
    } => Failure, "0 +read, 5 -read, 5 then, 5 +15, 10 -15, 10 end");
}

#[test]
fn then_may_be_a_function_and_may_use_a_question_mark() {
    check!(|s, io| {
        Selector {
            Await(io.bus.answer("a", 1, 3_u8), then = u8::is_power_of_two),
            Await(io.bus.answer("b", 1, None::<u32>), then = |value| { s.value = value?; Some(()) }),
        }
    } => Failure, "0 +a, 1 -a, 1 +b, 2 -b, 2 end");
}

#[test]
fn running_awaits_anew_at_once() {
    check!(|s, io| {
        Await(io.bus.job(s.value, 3), then = |()| { s.value += 1; if s.value < 3 { Running } else { Success } })
    } => Success, "0 +0, 3 -0, 3 +1, 6 -1, 6 +2, 9 -2, 9 end");
}

#[test]
fn each_round_sees_its_own_item() {
    check!(|s, io| {
        ForEach(item: u8 in [4, 5]) { Await(io.bus.job(*item, 1)) }
    } => Success, "0 +4, 1 -4, 1 +5, 2 -5, 2 end");
}

#[test]
fn the_future_is_made_when_the_tick_that_enters_it_has_ended() {
    check!(|s, io| {
        Parallel { Await(io.bus.job(s.value, 1)), Action(s.value = 9) }
    } => Success, "0 +9, 1 -9, 1 end");
    check!(|s, io| {
        Parallel { Await(io.bus.job("never", 1), cancel = io.bus.job("nor this", 1)), Fail }
    } => Failure, "0 end");
}

#[test]
fn then_may_heed_an_error_or_ignore_it_in_so_many_words() {
    check!(|s, io| {
        Sequence {
            Await(io.bus.answer("a", 1, Err::<u32, ()>(())), then = |read| { s.flag = read.is_ok(); true }),
            Await(io.bus.answer("b", 1, Err::<u32, ()>(())), then = |read| read.map(|it| s.value = it)),
            Await(io.bus.answer("c", 1, Ok::<u32, ()>(1)), then = |_| todo!()),
        }
    } => Failure, "0 +a, 1 -a, 1 +b, 2 -b, 2 end");
}

#[test]
fn a_paused_future_is_polled_to_its_end_and_the_next_waits() {
    check!(|s, io| {
        Parallel {
            Sequence { Wait(10ms), Action(s.flag = true), Wait(100ms), Action(s.flag = false) },
            Pause(s.flag) {
                Await(io.bus.job("a", 50), then = |()| { s.note("then"); s.value += 1; if s.value < 2 { Running } else { Success } })
            },
        }
    } => Success, "0 +a, 50 -a, 50 then, 110 +a, 160 -a, 160 then, 160 end");
}

#[test]
fn a_lane_may_begin_at_a_node_that_picks() {
    check!(|s, io| {
        PrioritySelector { s.value => Await(io.bus.job("low", 1)), 1 => Await(io.bus.job("high", 1)) }
    } => Success, "0 +high, 1 -high, 1 end");
}

#[test]
fn anything_that_can_be_awaited_will_do() {
    struct Request(bool);

    impl IntoFuture for Request {
        type Output = bool;
        type IntoFuture = std::future::Ready<bool>;

        fn into_future(self) -> Self::IntoFuture {
            std::future::ready(self.0)
        }
    }

    check!(|s, io| {
        Sequence {
            Await(Request(true)),
            Await(async { io.bus.job("a", 1).await; io.radio.answer("b", 1, false).await }),
        }
    } => Failure, "0 +a, 1 -a, 1 +b, 2 -b, 2 end");
}

#[test]
fn futures_and_then_see_the_last_ticks_dt() {
    behavior_tree! {
        async struct Timed(s: &mut State, io: &mut Board, dt: Duration) {
            Delay(4ms) { Await(io.bus.job(dt.as_millis(), 1), then = |()| s.note(dt.as_millis())) }
        }
    }
    let (sim, mut state, mut board) = set_up();
    sim.finish(Timed::new().run(&mut state, &mut board, sim.clone(), PERIOD));
    assert_eq!(sim.log(), "4 +4, 5 -4, 5 4");
}

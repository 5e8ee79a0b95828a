//! `Finally`

use crate::support::prelude::*;

#[test]
fn runs_after_its_childs_exit_and_keeps_the_result() {
    let tree = tree! { |w| Finally(w.note("end")) { Task(Loud::<'a'>) } };
    tree.given("a=RSF")
        .traces("a.enter a+R R; a:S a.exit(S) end S; a.enter a+F a.exit(F) end F");
}

#[test]
fn runs_once_when_an_abort_has_ended() {
    let tree = tree! { |w| Finally(w.note("end")) { Task(A) } };
    tree.given("a=R")
        .traces("a+R R; abort !a end Done; abort Done");
    tree.given("a=R !a=PPD")
        .traces("a+R R; abort !a? Pending; ~a? R; ~a end F");
}

#[test]
fn runs_when_its_child_refuses_to_be_entered() {
    let tree = tree! { |w| Finally(w.note("end")) { Guard(w.p) { Task(A) } } };
    tree.given("p=F").traces("end F");
}

#[test]
fn does_not_run_if_it_was_never_entered() {
    let tree = tree! { |w| Sequence { Task(A), Finally(w.note("end")) { Task(B) } } };
    tree.given("a=R").traces("a+R R; abort !a Done");
}

#[test]
fn runs_innermost_first_and_sees_variables_and_dt() {
    let tree = tree! { |w, dt|
        Finally(w.note(dt.as_millis())) { Let(n: u32 = 1) { Finally(w.note(n)) { Idle } } }
    };
    tree.given("dt=5,6").traces("R; abort 1 6 Done");
}

#[test]
fn after_chooses_the_endings() {
    let tree = tree! { |w| Finally(w.note("end"), after = failure | abort) { Task(A) } };
    tree.given("a=SFR")
        .traces("a+S S; a+F end F; a+R R; abort !a end Done");

    let tree = tree! { Finally(after = failure) { Task(A), Task(B) } };
    tree.given("a=SFR b=S")
        .traces("a+S S; a+F b+S F; a+R R; abort !a Done");

    let tree = tree! { Finally(after = success | abort) { Task(A), Task(B) } };
    tree.given("a=SFR b=F")
        .traces("a+S b+F S; a+F F; a+R R; abort !a b+F Done");
}

#[test]
fn drops_any_value_that_is_finished_and_takes_one_that_never_comes() {
    let tree = tree! { |w|
        Finally(w.p.then_some(Status::Running)) {
            Finally({ _ = std::future::ready(()); }) {
                Finally(if w.p { todo!() } else { unreachable!() }, after = failure) {
                    Finally(todo!(), after = failure) { Service(run = Status::Running) { Task(A) } }
                }
            }
        }
    };
    tree.given("a=S").traces("a+S S");
}

#[test]
fn a_clean_up_begins_in_the_same_tick_and_leaves_the_result_alone() {
    let tree = tree! { Finally { Task(A), Task(B) } };
    tree.given("a=RSFS b=RFRSS")
        .traces("a+R R; a:S b+R R; b:F S; a+F b+R R; b:S F; a+S b+S S");
}

#[test]
fn a_clean_up_follows_the_abort_of_the_body_and_keeps_it_pending() {
    let tree = tree! { Finally { Task(A), Task(B) } };
    tree.given("a=R !a=PD b=RRS")
        .traces("a+R R; abort !a? Pending; ~a b+R R; abort b:R Pending; b:S F");
}

#[test]
fn an_abort_does_not_reach_a_clean_up_or_begin_another() {
    let tree = tree! { Finally { Task(A), Task(B) } };
    tree.given("a=S b=RRS")
        .traces("a+S b+R R; abort b:R Pending; b:S F");
}

#[test]
fn a_clean_up_is_ticked_once_in_the_tick_of_an_abort() {
    let tree = tree! { TimeLimit(100ms) { Finally { Task(A), Task(B) } } };
    tree.given("a=R b=RS dt=100")
        .traces("a+R R; a:R !a b+R R; b:S F");
    tree.given("a=RS b=RS dt=100")
        .traces("a+R R; a:S b+R R; b:S F");
}

#[test]
fn the_branch_that_interrupts_waits_for_the_clean_ups_from_the_inside_out() {
    let tree = tree! { |w|
        Selector {
            Guard(w.p, abort = lower) { Task(X) },
            Finally { Finally { Task(A), Task(B) }, Task(C) },
        }
    };
    tree.given("p=FT a=R b=RS c=RS x=R")
        .traces("a+R R; !a b+R R; b:S c+R R; c:S x+R R");
}

#[test]
fn an_abort_limit_bounds_both_children_but_each_clean_up_has_a_tick() {
    let tree = tree! { AbortLimit(100ms) { Finally { Finally { Task(A), Task(B) }, Task(C) } } };
    tree.given("a=R !a=P b=R c=S dt=100")
        .traces("a+R R; abort !a? Pending; a.cut b+R b.cut c+S F");
    tree.given("a=R b=R c=R dt=100")
        .traces("a+R R; abort !a b+R Pending; b.cut c+R c.cut F");
}

#[test]
fn the_tick_of_a_clean_up_that_is_out_of_time_aborts_as_usual() {
    let tree = tree! {
        AbortLimit(Duration::ZERO) { Finally { Task(A), Parallel(succeed = any) { Task(B), Succeed } } }
    };
    tree.given("a=R !a=P b=R")
        .traces("a+R R; abort !a? a.cut b+R !b Done");
}

#[test]
fn a_clean_up_sees_variables_and_lets_the_tree_sleep() {
    let tree =
        tree! { |w| Let(n: u32 = 7) { Finally { Idle, Delay(100ms) { Action(w.note(n)) } } } };
    tree.given("")
        .traces("R")
        .idles(Duration::MAX)
        .traces("abort Pending")
        .idles(ms(100))
        .elapse(ms(100))
        .traces("7 F");
}

#[test]
fn children_that_only_test_will_do() {
    let tree = tree! { |w| Let(n: u32 = 1) { Finally { Condition(w.p), Condition(*n == 0) } } };
    tree.given("p=TF").traces("S; F");
}

#[test]
fn an_abort_unpauses_a_clean_up() {
    let tree = tree! { |w| Pause(w.p) { Finally { Task(A), Task(B) } } };
    tree.given("p=FT a=S b=RRS")
        .traces("a+S b+R R; b.pause R; abort b.unpause b:R Pending; b:S F");
    tree.given("p=FT a=R b=S")
        .traces("a+R R; a.pause R; abort !a b+S Done");
}

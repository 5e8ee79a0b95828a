//! Run for its instruction counts.

#![no_std]
#![no_main]

mod count;

board::entry!(count::report::<bench::Machine<bench::Micros>>);

//! Linked for its size.

#![no_std]
#![no_main]

bench::firmware!(bench::Machine<bench::Nanos>);

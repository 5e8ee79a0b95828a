use std::future::{Ready, ready};

use bt_core::prelude::*;

type Reading = Result<u32, ()>;

behavior_tree! {
    async struct Read(last: &mut Reading, _: &mut ()) {
        Await(async { Reading::Ok(1) }, then = |result| *last = result)
    }

    struct Poll(last: &mut Reading) {
        Await::<Ready<Reading>>(ready(Ok(1)), then = |result| *last = result)
    }
}

fn main() {}
